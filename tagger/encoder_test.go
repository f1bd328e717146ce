package tagger

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/models/encoder/encodertest"
)

var placeLabels = []string{"O", "B-LOC", "B-PER"}

// knowing returns the folder of a checkpoint that knows what each of some words is. No template
// can tell: w0, w3, w6 and so on are ordinary words, w1, w4 and w7 places, and the rest people.
func knowing(t *testing.T) string {
	var entries []string
	for i := range 900 {
		entries = append(entries, fmt.Sprintf("w%d/%s", i, placeLabels[i%3]))
	}
	return encodertest.Lookup(t, placeLabels, entries...)
}

// drawn returns sentences of those words, from w<first> to 300 further.
func drawn(n, first int) (sentences []corpus.Sentence) {
	r := rand.New(rand.NewPCG(uint64(first), 1))
	for range n {
		var s corpus.Sentence
		for range 10 {
			i := first + r.IntN(300)
			s.Words = append(s.Words, fmt.Sprint("w", i))
			s.Labels = append(s.Labels, placeLabels[i%3])
		}
		sentences = append(sentences, s)
	}
	return sentences
}

func marginalsOf(m *Tagger, s corpus.Sentence) any {
	return must(m.Analyze(strings.Join(s.Words, " "), Query{Marginals: true, NBest: 2}))
}

func TestAnEncoderLabelsWordsThatTheCorpusLacks(t *testing.T) {
	e, unseen := must(OpenEncoder(knowing(t), 0)), drawn(20, 300)
	if without := accuracy(train(drawn(60, 0), Options{}), unseen); without > 0.6 {
		t.Fatalf("the templates alone score %v", without)
	}
	partial := drawn(60, 0)
	for _, s := range partial {
		s.Labels[3] = "?"
	}
	for name, c := range map[string]struct {
		sentences []corpus.Sentence
		Options
	}{
		"default":      {drawn(60, 0), Options{}},
		"online":       {drawn(60, 0), Options{Trainer: Online}},
		"l1":           {drawn(60, 0), Options{L1: 0.1}},
		"dev":          {drawn(60, 0), Options{Dev: drawn(10, 600), Patience: 3}},
		"unknown":      {partial, Options{Unknown: "?"}},
		"init":         {drawn(200, 600), Options{Init: train(drawn(20, 0), Options{})}},
		"hidden layer": {drawn(3100, 0), Options{Iterations: 4, Templates: "U:%x[0,0]\nB\n", Dev: drawn(10, 600)}},
	} {
		c.Encoder, c.Threads = e, 1
		devScore := math.NaN()
		c.Progress = func(p Progress) { devScore = p.DevScore }
		m := train(c.sentences, c.Options)
		if got := accuracy(m, unseen); got < 0.98 || c.Dev != nil && !(devScore > 0.98) {
			t.Errorf("%s: accuracy %v, and %v on dev", name, got, devScore)
		}
		equal(t, name+": layers of the head", len(m.pipeline.Main.Head.Layers) == 2, name == "hidden layer")
		equal(t, name+": after saving", marginalsOf(reopened(m), unseen[0]), marginalsOf(m, unseen[0]))
		c.Threads = 3
		if !bytes.Equal(bytesOf(m), bytesOf(train(c.sentences, c.Options))) {
			t.Errorf("%s: the model depends on the threads", name)
		}
	}
}

func TestCorrectingAStageWithAnEncoderChangesLittleElse(t *testing.T) {
	folder, unseen := knowing(t), drawn(20, 300)
	for name, base := range map[string]*Tagger{
		"trained":  reopened(train(drawn(60, 0), Options{Encoder: must(OpenEncoder(folder, 0))})),
		"imported": must(Import(folder, ImportOptions{})),
	} {
		m := reopened(train(slash("w600/O w601/B-PER w603/O"), Options{Init: base}))
		equal(t, name+": corrected", tagged(m, "w600 w601 w603"), "O B-PER O")
		equal(t, name+": elsewhere", accuracy(m, unseen), 1)

		m = reopened(train(slash("w606/O w607/B-ORG w609/O"), Options{Init: m}))
		equal(t, name+": a new type", tagged(m, "w606 w607 w609"), "O B-ORG O")
		equal(t, name+": elsewhere still", accuracy(m, unseen), 1)
	}
}

func TestTrainingWithAnEncoderResumes(t *testing.T) {
	sentences, o := drawn(60, 0), Options{Encoder: must(OpenEncoder(knowing(t), 0))}
	for name, base := range map[string]*Tagger{"anew": nil, "from a model without one": train(drawn(20, 600), Options{})} {
		o.Init, o.Progress = base, nil
		want := train(sentences, o).Info().Objective
		ctx, cancel := context.WithCancel(t.Context())
		o.Progress = func(Progress) { cancel() }
		stopped, err := Train(ctx, sentences, o)
		if !errors.Is(err, context.Canceled) || stopped.Info().Objective < 1.1*want {
			t.Fatalf("%s: it was not stopped: %v", name, err)
		}
		if got := train(sentences, Options{Init: reopened(stopped)}).Info().Objective; math.Abs(got-want) > want/200 {
			t.Errorf("%s: objective %v, and %v in one run", name, got, want)
		}
	}
}

func TestACorpusIsEncodedOnce(t *testing.T) {
	sentences, reports := drawn(40, 0), 0
	o := Options{Encoder: must(OpenEncoder(knowing(t), 0)), Preparing: func(string, float64) { reports++ }}
	scores := must(CrossValidate(t.Context(), sentences, 4, o))
	m := train(sentences, o)
	if reports != 1 || slices.Min(scores) < 0.95 || m.pipeline.Main.Head.Memo != nil {
		t.Errorf("%d batches were encoded, the scores are %v, and the model keeps %v", reports, scores, m.pipeline.Main.Head.Memo)
	}

	// Two stages store one copy.
	o.Init, o.Stage = m, "again"
	if one, two := len(bytesOf(m)), len(bytesOf(train(sentences, o))); reports != 1 || two > one*3/2 {
		t.Errorf("%d batches were encoded; one stage takes %d bytes and two take %d", reports, one, two)
	}
}

func TestEncodingStopsWhenAsked(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reports := 0
	o := Options{Encoder: must(OpenEncoder(knowing(t), 0)), Threads: 1, Preparing: func(string, float64) { reports++; cancel() }}
	if m, err := Train(ctx, drawn(500, 0), o); m != nil || !errors.Is(err, context.Canceled) || reports != 1 {
		t.Errorf("got %v after %d batches", err, reports)
	}
}

func TestWhatAnEncoderCannotServeIsRefused(t *testing.T) {
	e := must(OpenEncoder(knowing(t), 0))
	for want, c := range map[string]struct {
		sentences []corpus.Sentence
		Options
	}{
		"an encoder is for a CRF":        {drawn(5, 0), Options{Method: HMM}},
		"train on part of the corpus":    {drawn(500, 0), Options{MaxMemory: 1 << 20}},
		"shows no words":                 {parseCorpus(attributeCorpus, corpus.Options{Format: corpus.CRFsuite}), Options{}},
		"lacks 66% of the corpus's toke": {slash("Она/O w1/B-LOC дома/O"), Options{}},
	} {
		c.Encoder = e
		c.Preparing = func(string, float64) { t.Errorf("%s: it began to encode", strings.Fields(want)) }
		wantError(t, errorOf(Train(t.Context(), c.sentences, c.Options)), want)
	}
}

func TestUsefulLayers(t *testing.T) {
	for depth, want := range map[int][]int{1: {1}, 2: {1, 2}, 6: {4, 5, 6}, 12: {4, 6, 8}, 24: {8, 12, 16}} {
		equal(t, fmt.Sprint("depth ", depth), usefulLayers(depth, false), want)
	}
	equal(t, "characters", usefulLayers(12, true), []int{8, 10, 12})
}
