package hmmscorer

import (
	"errors"
	"math"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/models/lattice"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// In these tests a label is one letter, and _ is not annotated.
const (
	labelNames = "DNVPC"
	animals    = `the/D dog/N sees/V a/D cat/N
		a/D cat/N chases/V the/D bird/N
		the/D bird/N watches/V a/D dog/N
		a/D fox/N sees/V the/D hen/N`
)

func countsOf(t testing.TB, text string, weight float64) Counts {
	c := NewCounts()
	for line := range strings.Lines(text) {
		var words []string
		var labels []int32
		for token := range strings.FieldsSeq(line) {
			word, label, _ := strings.Cut(token, "/")
			words, labels = append(words, word), append(labels, int32(strings.Index(labelNames, label)))
		}
		if err := c.addSentence(words, labels, weight); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func encode(sc *Scorer) *wire.Writer {
	var w wire.Writer
	sc.Store(&w)
	return &w
}

// estimate gives the model as a file holds it.
func estimate(t testing.TB, text string, order int, smoothing float64) *Scorer {
	t.Helper()
	sc, err := New(Settings{Labels: len(labelNames), Order: order, Smoothing: smoothing}, countsOf(t, text, 0))
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := load(encode(sc).Reader(), &stage.Definition{Labels: strings.Split(labelNames, "")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return loaded.(*Scorer)
}

func fill(sc stage.Scorer, text string, allowed ...[]int) stage.Lattice {
	words := strings.Fields(text)
	allowed = append(allowed, make([][]int, len(words)-len(allowed))...)
	st := stage.New(stage.Definition{Labels: strings.Split(labelNames, "")}, sc)
	l, _, _ := st.Decode(&corpus.Sentence{Words: words}, allowed)
	return l
}

func expectTags(t *testing.T, m stage.Scorer, text, want string, allowed ...[]int) {
	t.Helper()
	path := make([]int, len(strings.Fields(text)))
	score, err := fill(m, text, allowed...).Viterbi(path)
	got := ""
	for _, label := range path {
		got += labelNames[label : label+1]
	}
	if err != nil || got != want || score-score != 0 {
		t.Errorf("order %d, %q: got %s with score %v and error %v, want %s", m.Describe().Order, text, got, score, err, want)
	}
}

func TestUnseenWordLeavesTheRestRight(t *testing.T) {
	for order := 1; order <= 2; order++ {
		expectTags(t, estimate(t, animals, order, 1), "the blorf sees a cat", "DNVDN")
	}
}

func TestSpellingDecidesAnUnseenWord(t *testing.T) {
	// One word a sentence, so that context cannot help.
	m := estimate(t, strings.ReplaceAll("walking/V talking/V singing/V kindness/N darkness/N illness/N the/D "+
		"Anna/P Oslo/P Peter/P 12/C 7/C 1999/C 科学家/N 画家/N 作家/N 美化/V 绿化/V 简化/V", " ", "\n"), 2, 1)
	for word, want := range map[string]string{
		"jumping": "V", "sadness": "N", "Zurich": "P", "305": "C", "４２": "C", "THE": "D", "音乐家": "N", "净化": "V",
	} {
		expectTags(t, m, word, want)
	}
}

func TestNoSmoothingGivesRelativeFrequencies(t *testing.T) {
	const dry, wet = 0, 1
	for order := 1; order <= 2; order++ {
		m, never := estimate(t, "sun/D rain/N", order, 0), math.Inf(-1)
		sun, rain := fill(m, "sun").State(0)[:2], fill(m, "rain").State(0)[:2]
		got := slices.Concat(sun, rain, []float64{m.Transition(dry, wet), m.Transition(dry, dry), m.Transition(wet, -1)})
		if want := []float64{0, never, never, 0, 0, never, 0}; !slices.Equal(got, want) {
			t.Errorf("order %d: got log-probabilities %v, want %v", order, got, want)
		}
		if logZ, err := fill(m, "sun rain").ForwardBackward(); err != nil || math.Abs(logZ) > 1e-12 {
			t.Errorf("order %d: the training sentence has log-probability %v, %v", order, logZ, err)
		}
		_, err := fill(m, "sun snow").NBest(1)
		if e, ok := errors.AsType[*lattice.ImpossibleError](err); !ok || e.Position != 1 {
			t.Errorf("order %d: an unseen word gave %v", order, err)
		}
	}
}

func TestTransitionsSumToOne(t *testing.T) {
	m := estimate(t, animals+"\nthe/D old/_ dog/N runs/V", 2, 1)
	floors, trigrams := m.Trigrams()
	for a := boundary; a < m.Labels; a++ {
		for b := boundary; b < m.Labels; b++ {
			pairs, triples := 0.0, 0.0
			for c := boundary; c < m.Labels; c++ {
				context := floors[m.pairIndex(int32(a), int32(b))]
				for _, g := range trigrams {
					if g.First == m.place(int32(a)) && g.Second == m.place(int32(b)) && g.Third == m.place(int32(c)) {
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
	m := estimate(t, strings.Repeat("a/D and/C run/N\nwe/P and/C run/V\n", 5), 2, 1)
	expectTags(t, m, "a and run", "DCN")
	expectTags(t, m, "we and run", "PCV")
}

func TestAnyWordCanBePinnedToAnyLabel(t *testing.T) {
	for order := 1; order <= 2; order++ {
		m := estimate(t, strings.Repeat(animals+"\n", 500), order, 1)
		for label, name := range labelNames { // P and C are never seen in training
			expectTags(t, m, "the dog sees a cat", string(name)+"NVDN", []int{label})
		}
	}
}

func TestMaskOverridesAWordsOnlyLabel(t *testing.T) {
	masked := stage.Definition{Labels: strings.Fields("B-X I-X O B-Y B-Z"), Scheme: scheme.BIO, Masked: true}
	for order := 1; order <= 2; order++ {
		m := estimate(t, strings.Repeat("Lake/D Tarn/N\n", 5000), order, 1)
		l, _, _ := stage.New(masked, m).Decode(&corpus.Sentence{Words: []string{"Tarn"}}, nil)
		paths, err := l.NBest(10)
		if err != nil || len(paths) != m.Labels-1 || slices.ContainsFunc(paths, func(p lattice.Path) bool { return p.Labels[0] == 1 }) {
			t.Errorf("order %d: got %v, %v, want every label but N", order, paths, err)
		}
		expectTags(t, m, "Tarn", "N")
	}
}

func TestUnannotatedWordsAreNotCounted(t *testing.T) {
	m := estimate(t, "the/D old/_ dog/N runs/V\nthe/D cat/N\nthe/D cat/N", 2, 0)
	if got := m.Transition(0, 1); got != 0 {
		t.Errorf("log P(N|D) = %v, want 0", got)
	}
	if got := math.Exp(m.Transition(1, 2)); math.Abs(got-1.0/3) > 1e-12 {
		t.Errorf("P(V|N) = %v, want 1/3", got)
	}
	top, _ := m.Strongest(5)
	if got, want := top[1], []stage.Weight{{Attribute: "cat", Weight: 2.0 / 3}, {Attribute: "dog", Weight: 1.0 / 3}}; !slices.Equal(got, want) {
		t.Errorf("nouns are %v, want %v", got, want)
	}
	if got := m.Describe().Weights; got != 4+5 {
		t.Errorf("%d counts, want 4 of words and 5 of trigrams", got)
	}
}

func TestNewRefuses(t *testing.T) {
	good := countsOf(t, animals, 0)
	_, badOrder := New(Settings{Labels: 5, Order: 3}, good)
	_, badSmoothing := New(Settings{Labels: 5, Order: 2, Smoothing: math.NaN()}, good)
	_, noLabels := New(Settings{Labels: 5, Order: 2}, countsOf(t, "a/_ b/_", 0))
	badWeight := good.addSentence([]string{"a"}, []int32{0}, -1)
	for want, err := range map[string]error{"1 or 2": badOrder, "smoothing": badSmoothing, "no labelled word": noLabels, "the weight": badWeight} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAModelGivesItsCountsBack(t *testing.T) {
	text := animals + "\nthe/_ " + strings.Repeat("长", 20) + "a/N b/V"
	if got, err := estimate(t, text, 1, 0.5).counts(); err != nil || !reflect.DeepEqual(got, countsOf(t, text, 0)) {
		t.Errorf("got %v and %v", got, err)
	}
}

func TestWeightEqualsRepetition(t *testing.T) {
	if !reflect.DeepEqual(countsOf(t, animals, 2), countsOf(t, animals+"\n"+animals, 0)) {
		t.Error("the counts differ")
	}
}

func TestSharedModel(t *testing.T) {
	m := estimate(t, animals, 2, 1)
	var group sync.WaitGroup
	for range 32 {
		group.Go(func() { expectTags(t, m, "the blorf sees a cat", "DNVDN") })
	}
	group.Wait()
}

func TestWarmDecodingDoesNotAllocate(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector empties pools at random")
	}
	for order := 1; order <= 2; order++ {
		d := stage.Definition{Kind: stage.WordLabels, Labels: strings.Split(labelNames, "")}
		m := stage.NewModel(stage.Rules(stage.EnglishRules)).WithLabeller(stage.New(d, estimate(t, animals, order, 1)))
		p, doc := stage.NewPipeline(m, stage.Choices{}), new(stage.Doc)
		if n := testing.AllocsPerRun(10, func() {
			doc.Reset("The blorf sees a 猫")
			if err := p.Tag(doc); err != nil {
				t.Error(err)
			}
		}); n > 0 {
			t.Errorf("order %d: %v allocations", order, n)
		}
	}
}
