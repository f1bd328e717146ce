package hmmtagger

import (
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/seqtag/seqtag/models/lattice"
)

// In these tests a label is one letter, and _ is not annotated.
const (
	labelNames = "DNVPC"
	animals    = `the/D dog/N sees/V a/D cat/N
		a/D cat/N chases/V the/D bird/N
		the/D bird/N watches/V a/D dog/N
		a/D fox/N sees/V the/D hen/N`
)

func parse(text string) (sentences []Sentence) {
	for line := range strings.Lines(text) {
		var s Sentence
		for token := range strings.FieldsSeq(line) {
			word, label, _ := strings.Cut(token, "/")
			s.Words, s.Labels = append(s.Words, word), append(s.Labels, strings.Index(labelNames, label))
		}
		sentences = append(sentences, s)
	}
	return sentences
}

func train(t testing.TB, text string, o Options) *Model {
	t.Helper()
	m, err := Train(len(labelNames), parse(text), o, nil)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func expectTags(t *testing.T, m *Model, text, want string, allowed ...[]int) {
	t.Helper()
	words := strings.Fields(text)
	path := make([]int, len(words))
	score, err := m.Fill(new(Scratch), words, allowed).Viterbi(path)
	got := ""
	for _, label := range path {
		got += labelNames[label : label+1]
	}
	if err != nil || got != want || score-score != 0 {
		t.Errorf("order %d, %q: got %s with score %v and error %v, want %s", m.Order(), text, got, score, err, want)
	}
}

func TestUnseenWordLeavesTheRestRight(t *testing.T) {
	for order := 1; order <= 2; order++ {
		expectTags(t, train(t, animals, Options{Order: order}), "the blorf sees a cat", "DNVDN")
	}
}

func TestSpellingDecidesAnUnseenWord(t *testing.T) {
	// One word a sentence, so that context cannot help.
	m := train(t, strings.ReplaceAll("walking/V talking/V singing/V kindness/N darkness/N illness/N the/D "+
		"Anna/P Oslo/P Peter/P 12/C 7/C 1999/C 科学家/N 画家/N 作家/N 美化/V 绿化/V 简化/V", " ", "\n"), Options{})
	for word, want := range map[string]string{
		"jumping": "V", "sadness": "N", "Zurich": "P", "305": "C", "４２": "C", "THE": "D", "音乐家": "N", "净化": "V",
	} {
		expectTags(t, m, word, want)
	}
}

func TestNoSmoothingGivesRelativeFrequencies(t *testing.T) {
	const dry, wet = 0, 1
	for order := 1; order <= 2; order++ {
		m, err := Train(2, []Sentence{{Words: []string{"sun", "rain"}, Labels: []int{dry, wet}}}, Options{order, new(0.0)}, nil)
		if err != nil {
			t.Fatal(err)
		}
		sun, rain, never := make([]float64, 2), make([]float64, 2), math.Inf(-1)
		m.Emissions("sun", sun)
		m.Emissions("rain", rain)
		got := slices.Concat(sun, rain, []float64{m.Transition(dry, wet), m.Transition(dry, dry), m.Transition(wet, -1)})
		if want := []float64{0, never, never, 0, 0, never, 0}; !slices.Equal(got, want) {
			t.Errorf("order %d: got log-probabilities %v, want %v", order, got, want)
		}
		if logZ, err := m.Fill(new(Scratch), []string{"sun", "rain"}, nil).ForwardBackward(); err != nil || math.Abs(logZ) > 1e-12 {
			t.Errorf("order %d: the training sentence has log-probability %v, %v", order, logZ, err)
		}
		_, err = m.Fill(new(Scratch), []string{"sun", "snow"}, nil).NBest(1)
		if e, ok := errors.AsType[*lattice.ImpossibleError](err); !ok || e.Position != 1 {
			t.Errorf("order %d: an unseen word gave %v", order, err)
		}
	}
}

func TestTransitionsSumToOne(t *testing.T) {
	m := train(t, animals+"\nthe/D old/_ dog/N runs/V", Options{})
	floors, trigrams := m.estimateTrigrams()
	for a := boundary; a < m.labels; a++ {
		for b := boundary; b < m.labels; b++ {
			pairs, triples := 0.0, 0.0
			for c := boundary; c < m.labels; c++ {
				context := floors[m.pairIndex(a, b)]
				for _, g := range trigrams {
					if g.First == m.place(a) && g.Second == m.place(b) && g.Third == m.place(c) {
						context = g.Score
					}
				}
				pairs, triples = pairs+math.Exp(m.Transition(b, c)), triples+math.Exp(m.Transition(b, c)+context)
			}
			if !(math.Abs(pairs-1)+math.Abs(triples-1) < 1e-12) {
				t.Errorf("after %d, %d: pairs sum to %v and trigrams to %v", a, b, pairs, triples)
			}
		}
	}
}

func TestSecondOrderSeesTwoLabelsBack(t *testing.T) {
	m := train(t, strings.Repeat("a/D and/C run/N\nwe/P and/C run/V\n", 5), Options{Order: 2})
	expectTags(t, m, "a and run", "DCN")
	expectTags(t, m, "we and run", "PCV")
}

func TestAnyWordCanBePinnedToAnyLabel(t *testing.T) {
	for order := 1; order <= 2; order++ {
		m := train(t, strings.Repeat(animals+"\n", 500), Options{Order: order})
		for label, name := range labelNames { // P and C are never seen in training
			expectTags(t, m, "the dog sees a cat", string(name)+"NVDN", []int{label})
		}
	}
}

func TestMaskOverridesAWordsOnlyLabel(t *testing.T) {
	nounOnlyAfterD := func(previous, next int) bool { return next != 1 || previous == 0 }
	for order := 1; order <= 2; order++ {
		m := train(t, strings.Repeat("Lake/D Tarn/N\n", 5000), Options{Order: order})
		masked := m.WithMask(nounOnlyAfterD)
		paths, err := masked.Fill(new(Scratch), []string{"Tarn"}, nil).NBest(10)
		if err != nil || len(paths) != m.labels-1 || slices.ContainsFunc(paths, func(p lattice.Path) bool { return p.Labels[0] == 1 }) {
			t.Errorf("order %d: got %v, %v, want every label but N", order, paths, err)
		}
		expectTags(t, masked, "Lake Tarn", "DN")
		expectTags(t, m, "Tarn", "N")
		expectTags(t, masked.WithMask(nil), "Tarn", "N")
	}
}

func TestUnannotatedWordsAreNotCounted(t *testing.T) {
	m := train(t, "the/D old/_ dog/N runs/V\nthe/D cat/N\nthe/D cat/N", Options{Smoothing: new(0.0)})
	if got := m.Transition(0, 1); got != 0 {
		t.Errorf("log P(N|D) = %v, want 0", got)
	}
	if got := math.Exp(m.Transition(1, 2)); math.Abs(got-1.0/3) > 1e-12 {
		t.Errorf("P(V|N) = %v, want 1/3", got)
	}
	if got, want := m.TopWords(1, 5), []WordProbability{{"cat", 2.0 / 3}, {"dog", 1.0 / 3}}; !slices.Equal(got, want) {
		t.Errorf("nouns are %v, want %v", got, want)
	}
	if got := m.Weights(); got != 4+5 {
		t.Errorf("%d counts, want 4 of words and 5 of trigrams", got)
	}
}

func TestTrainRefuses(t *testing.T) {
	good := parse(animals)
	for _, c := range []struct {
		want      string
		labels    int
		sentences []Sentence
		options   Options
		base      *Model
	}{
		{want: "1 or 2", labels: 5, sentences: good, options: Options{Order: 3}},
		{want: "smoothing", labels: 5, sentences: good, options: Options{Smoothing: new(math.NaN())}},
		{want: "2048 labels", labels: maxLabels + 1, sentences: good},
		{want: "word 3 has label 2", labels: 2, sentences: good},
		{want: "continue from", labels: 3, sentences: good, base: train(t, animals, Options{})},
		{want: "no labelled word", labels: 5, sentences: parse("a/_ b/_")},
		{want: "1 words have 0 labels", labels: 5, sentences: []Sentence{{Words: []string{"a"}}}},
		{want: "sentence 1: the weight", labels: 5, sentences: []Sentence{{Weight: -1}}},
	} {
		if _, err := Train(c.labels, c.sentences, c.options, c.base); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

func TestSharedModel(t *testing.T) {
	m := train(t, animals, Options{})
	var group sync.WaitGroup
	for range 32 {
		group.Go(func() { expectTags(t, m, "the blorf sees a cat", "DNVDN") })
	}
	group.Wait()
}

func TestWarmDecodingDoesNotAllocate(t *testing.T) {
	words := strings.Fields("The blorf sees a 猫")
	path := make([]int, len(words))
	for order := 1; order <= 2; order++ {
		m, s := train(t, animals, Options{Order: order}), new(Scratch)
		if n := testing.AllocsPerRun(10, func() {
			if _, err := m.Fill(s, words, nil).Viterbi(path); err != nil {
				t.Error(err)
			}
		}); n > 0 {
			t.Errorf("order %d: %v allocations", order, n)
		}
	}
}
