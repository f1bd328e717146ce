package tagger

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
)

// agreeing returns 3n pairs of words with 216 labels of three parts. A word's last three letters show
// its parts, but the second word hides one, which is that of the first.
func agreeing(seed uint64, n int) (sentences []corpus.Sentence) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range 3 * n {
		var s corpus.Sentence
		a := 0
		for t := range 2 {
			shown := "?"
			if t == 0 {
				a = random.IntN(6)
				shown = "abcdef"[a : a+1]
			}
			b, c := random.IntN(6), random.IntN(6)
			s.Words = append(s.Words, "x"+shown+"ghijkl"[b:b+1]+"mnopqr"[c:c+1])
			s.Labels = append(s.Labels, fmt.Sprintf("A=%d|B=%d|C=%d", a, b, c))
		}
		sentences = append(sentences, s)
	}
	return sentences
}

// manySpans returns sentences with spans of 80 types, which only their first token shows.
func manySpans(seed uint64, n int, first func(spanType int) string, inner, outer string) (sentences []corpus.Sentence) {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		var s corpus.Sentence
		add := func(word, label string) { s.Words, s.Labels = append(s.Words, word), append(s.Labels, label) }
		add(outer, "O")
		add(first(i%80), fmt.Sprint("B-T", i%80))
		for range 1 + random.IntN(2) {
			add(inner, fmt.Sprint("I-T", i%80))
		}
		add(outer, "O")
		sentences = append(sentences, s)
	}
	return sentences
}

func spelledSpans(seed uint64, n int) []corpus.Sentence {
	return manySpans(seed, n, func(k int) string { return string([]rune{'a' + rune(k/9), 'k' + rune(k%9), 'z'}) }, "more", "so")
}

const agreement = "U0:%suffix[0,0,1]\nU1:%suffix[0,0,2]\nU2:%prefix[0,0,2]\nB\n"

var (
	withParts = sync.OnceValue(func() *Tagger { return train(agreeing(1, 400), Options{Templates: agreement}) })
	withSpans = sync.OnceValue(func() *Tagger { return train(spelledSpans(1, 1600), Options{}) })
)

func isPruned(m *Tagger) bool { return m.pipeline.Main.Pruned }

func TestManyLabelsArePrunedWithoutBeingAsked(t *testing.T) {
	for name, c := range map[string]struct {
		m    *Tagger
		gold []corpus.Sentence
	}{"parts": {withParts(), agreeing(2, 100)}, "spans": {withSpans(), spelledSpans(2, 160)}} {
		if got := accuracy(c.m, c.gold); !isPruned(c.m) || got < 0.97 {
			t.Errorf("%s: pruned is %v, and the accuracy %.3f", name, isPruned(c.m), got)
		}
		q := Query{NBest: 4, Marginals: true}
		tagging := must(c.m.Label(&c.gold[0], q))
		equal(t, name+", after saving", must(reopened(c.m).Label(&c.gold[0], q)), tagging)
		equal(t, name+", the best reading", tagging.Readings[0].Labels, must(c.m.TagWords(c.gold[0].Words)))
		for _, row := range tagging.Marginals {
			sum := 0.0
			for _, p := range row {
				sum += p
			}
			if len(row) != len(c.m.Labels()) || math.Abs(sum-1) > 1e-9 {
				t.Errorf("%s: %d marginals sum to %g", name, len(row), sum)
			}
		}
	}
}

func TestWhatKeepsEveryPairOfLabels(t *testing.T) {
	few := agreeing(1, 60)
	for name, o := range map[string]Options{
		"lbfgs":   {Templates: agreement, Trainer: LBFGS, Iterations: 1},
		"a macro": {Templates: "U0:%suffix[0,0,1]\nB1:%len[0,0]\n", Iterations: 1},
	} {
		if m := train(few, o); isPruned(m) || len(m.Labels()) <= 128 {
			t.Errorf("%s: %d labels, and pruned is %v", name, len(m.Labels()), isPruned(m))
		}
	}
	if isPruned(train(few[:45], Options{Templates: agreement, Iterations: 1})) {
		t.Error("90 tokens were pruned")
	}
	wantError(t, errorOf(Train(context.Background(), few, Options{Init: withParts(), Trainer: LBFGS})), "every pair")
}

func TestManyLabelsExport(t *testing.T) {
	o := Options{Templates: "U0:%x[0,0]\nB\n", Iterations: 3}
	wantError(t, train(agreeing(1, 60), o).Export(io.Discard), "share weights", "lbfgs")
	var file bytes.Buffer
	m := train(spelledSpans(1, 800), o)
	if err := m.Export(&file); err != nil || !isPruned(m) {
		t.Fatalf("pruned is %v: %v", isPruned(m), err)
	}
	equal(t, "the exported model", tagged(must(Read(&file)), "so alz more so"), "O B-T1 I-T1 O")
	o.Trainer = LBFGS
	if err := train(agreeing(1, 60), o).Export(io.Discard); err != nil {
		t.Error(err)
	}
}

func TestFarRowsLimitTheLabels(t *testing.T) {
	var lines []string
	for i := range 2200 {
		lines = append(lines, fmt.Sprintf("w%d/T%[1]d", i))
	}
	o := Options{Templates: "U0:%x[-7,0]\nU1:%x[7,0]\nU2:%x[0,0]\n", Iterations: 1}
	wantError(t, errorOf(Train(context.Background(), slash(lines...), o)), "nearer rows")
	o.Templates, o.Iterations = "U0:%x[-2,0]\nU1:%x[2,0]\nU2:%x[0,0]\n", 10
	equal(t, "with nearer rows", tagged(train(slash(lines...), o), "w2199"), "T2199")
}

func TestPrunedTrainingGivesTheSameBytes(t *testing.T) {
	o := Options{Templates: agreement, Dev: agreeing(3, 20), Threads: 1}
	first := train(agreeing(1, 100), o)
	o.Threads = 4
	if !bytes.Equal(bytesOf(first), bytesOf(train(agreeing(1, 100), o))) {
		t.Error("the thread count changed the model")
	}
}

func TestAPinNeedNotBeACandidate(t *testing.T) {
	s := sentence("so so so so")
	for _, pin := range []string{"I-T7", "B-T33"} {
		labels := must(withSpans().Label(s, Query{Allowed: [][]string{nil, nil, {pin}, nil}})).Readings[0].Labels
		if labels[2] != pin || len(scheme.Spans(labels)) != 1 || pin == "I-T7" && labels[1] != "B-T7" {
			t.Errorf("pinned to %s, got %v", pin, labels)
		}
	}
	wantError(t, errorOf(withSpans().Label(s, Query{Allowed: [][]string{nil, {"O"}, {"I-T7"}, nil}})), "contradict")
	// The likeliest labels of these are no legal path.
	labels := must(withSpans().TagWords([]string{"more", "more"}))
	if strings.HasPrefix(labels[0], "I-") {
		t.Errorf("got %v", labels)
	}
}

func TestPrunedSpansHaveProbabilities(t *testing.T) {
	a := must(withSpans().Analyze("so alz more so", Query{Entities: true, Marginals: true}))[0].Tagging
	equal(t, "spans", a.Entities, []scheme.Span{{Type: "T1", Start: 1, End: 3}})
	if p := a.SpanProbabilities[0]; p < 0.5 || p > 1 {
		t.Errorf("its probability is %g", p)
	}
}

func TestAPrunedStageAdaptsAndSkipsUnknownLabels(t *testing.T) {
	lesson := slash("so/O qqq/B-NEW more/I-NEW so/?")
	adapted := train(slices.Repeat(lesson, 10), Options{Init: withSpans(), Unknown: "?"})
	equal(t, "the lesson", tagged(adapted, "so qqq more so"), "O B-NEW I-NEW O")
	if got := accuracy(adapted, spelledSpans(2, 160)); !isPruned(adapted) || got < 0.95 {
		t.Errorf("pruned is %v, and the old accuracy fell to %.3f", isPruned(adapted), got)
	}
}

func TestVotesAddUpWhereLabelsShareParts(t *testing.T) {
	s := sentence("x?gm") // which may have any first part
	e := must(withParts().Explain(s, 0))
	lead := 0.0
	for _, v := range e.Votes {
		lead += v.Label - v.RunnerUp
	}
	if want := math.Log(e.Probability / e.RunnerUpProbability); math.Abs(lead-want) > 1e-4 {
		t.Errorf("the votes give a lead of %g, and the probabilities %g", lead, want)
	}
}

func TestPrunedCharactersLabelWords(t *testing.T) {
	first := func(k int) string { return string('丐' + rune(k)) }
	words := train(slash("他/A 在/B 丐山/A", "丑山/A 在/B 他/A"), Options{})
	m := train(manySpans(1, 800, first, "山", "在"), Options{Init: words})
	if !isPruned(m) || !m.pipeline.Main.Kind.Traits().TakesWords {
		t.Fatal("the stage is not of the kind to be tested")
	}
	s := sentence("在 " + first(5) + "山 山 在")
	equal(t, "words", must(m.TagWords(s.Words)), []string{"O", "B-T5", "I-T5", "O"})
	pinned := must(m.Label(s, Query{Allowed: [][]string{nil, nil, {"I-T9"}, nil}, Marginals: true}))
	equal(t, "pinned words", pinned.Readings[0].Labels[1:3], []string{"B-T9", "I-T9"})
}
