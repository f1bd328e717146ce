package segmenter

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/tagger/internal/scan"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

var (
	words = strings.Fields("山 水 人 山水 水山 人山 山水人 人人人 山山水水 人山人海 水水山山人 人山人海山山水水 海 ， OK 12 山OK")
	// oddities meet every rule.
	oddities = slices.Concat(words, []string{" ", "\u200b", "\u0301", "\ufe0f", "\xff"}, strings.Fields(
		"， 。 “ ” ： ！ ？ … — · - _ . , : % $ + ( ) / @ ' 1 000 2024 ３ a Mr x.pdf www.a.com é 😂 𠀀 か ア ่ ก "+
			"一 三 十 万 点 分 之 壹 元 多 第 月 海海"))
)

func randomText(random *rand.Rand, parts []string, n int) string {
	var text strings.Builder
	for range n {
		text.WriteString(parts[random.IntN(len(parts))])
	}
	return text.String()
}

// randomExamples leaves a share of the bonds unknown.
func randomExamples(random *rand.Rand, n int, unknown float64) (examples []example) {
	for range n {
		e := example{weight: 0.5 + random.Float64()}
		for range 1 + random.IntN(10) {
			word := words[random.IntN(len(words))]
			e.text += word
			e.bonds = append(append(e.bonds, scan.Cut), slices.Repeat([]scan.Bond{scan.Joined}, len(word)-1)...)
		}
		for i := range e.bonds {
			if random.Float64() < unknown {
				e.bonds[i] = scan.Free
			}
		}
		examples = append(examples, e)
	}
	return examples
}

func testOptions(t testing.TB) options {
	var entries []lexicon.Entry
	for i, word := range words[:10] {
		entries = append(entries, lexicon.Entry{Word: word, Frequency: 1 + i*i, Label: "nv"[i%2:][:1]})
	}
	list, err := lexicon.New(entries, map[rune]rune{'嗨': '海'})
	if err != nil {
		t.Fatal(err)
	}
	return options{lexicon: list, l1: 0.1, l2: 0.2, iterations: 6}
}

// trained returns a trainer that has run.
func trained(t testing.TB, examples []example, o options) *trainer {
	tr, err := newTrainer(context.Background(), examples, o)
	if err != nil {
		t.Fatal(err)
	}
	tr.train(context.Background(), func(stage.Progress) bool { return true })
	return tr
}

func randomModel(t testing.TB, random *rand.Rand) *model {
	tr := trained(t, randomExamples(random, 40, 0), testOptions(t))
	for i := range tr.weights {
		tr.weights[i] = 2 * random.NormFloat64()
	}
	return tr.compile(nil)
}

func TestScanningFollowsTheRulesForUnits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	a := randomModel(t, random).alphabet
	texts := []string{"三点二五万亿元", "百分之3.5kg的", "第一点五米", "10，000元", "8：30到", "山\xe4\xb8水\xe4\xb8"}
	for range 30_000 {
		texts = append(texts, randomText(random, oddities, 1+random.IntN(8)))
	}
	for r := range rune(len(a.byRune)) {
		if c := string(r); a.byRune[r] >= quick {
			texts = append(texts, "山"+c+"水"+c+c+"a"+c+"1"+c)
		}
	}
	for _, text := range texts {
		var want, got []scan.Unit
		for _, u := range scan.AppendUnits(nil, text) {
			if u.Bond == scan.Joined {
				want[len(want)-1].End = u.End
			} else {
				want = append(want, u)
			}
		}
		pieces := a.scanAll(nil, text)
		for _, p := range pieces[1 : len(pieces)-1] {
			got = append(got, scan.Unit{Start: p.Start, End: p.End, Bond: scan.Bond(p.cut / certain * int32(scan.Cut))})
			if p.symbol != number && p.symbol != link && p.symbol != a.symbolOf(p.In(text)) {
				t.Fatalf("%q: %q has the symbol %s", text, p.In(text), a.names[p.symbol])
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q: pieces %v, want %v", text, got, want)
		}
	}
}

func TestVariantsAndWidthsHaveOneSymbol(t *testing.T) {
	a := randomModel(t, rand.New(rand.NewPCG(1, 2))).alphabet
	got, want := appendSymbols(nil, a.scanAll(nil, "人嗨，１２ＯＫ")), appendSymbols(nil, a.scanAll(nil, "人海,12OK"))
	if !slices.Equal(got, want) || slices.Contains(got, otherHan) {
		t.Errorf("symbols %v, want %v", got, want)
	}
}

// scoreOf returns the twin's score for a split, which is -Inf if it is not one.
func scoreOf(w *twin, split []layer.Span) float64 {
	score, size := 0.0, 0
	for t, p := range w.pieces {
		if size++; len(split) == 0 || size == 1 && split[0].Start != p.Start {
			return math.Inf(-1)
		}
		ends := split[0].End == p.End
		score += w.State(t)[labelOf(min(size, longer), ends)]
		if ends {
			split, size = split[1:], 0
		}
	}
	if len(split) > 0 {
		return math.Inf(-1)
	}
	return score
}

func TestTheSearchFindsTheTwinsBestSplit(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 1))
	for range 10 {
		m := randomModel(t, random)
		for i := range 60 {
			parts, n := [][]string{words, words[:13], oddities}[i%3], 1+random.IntN(20)
			if i == 0 {
				n = 3 * window
			}
			text := "山" + randomText(random, parts, n)
			w := m.twinOf(text)
			best, err := w.NBest(1)
			if err != nil {
				t.Fatal(err)
			}
			if got := scoreOf(w, m.AppendWords(nil, text)); math.Abs(got-best[0].Score) > 1e-6 {
				t.Fatalf("%q: the search's split scores %g, and the twin's %g", text, got, best[0].Score)
			}
		}
	}
}

func TestAssemblyAgreesWithPlainGo(t *testing.T) {
	if !hasAssembly {
		t.Skip("there is none here")
	}
	defer func() { hasAssembly = true }()
	random := rand.New(rand.NewPCG(2, 4))
	for range 10 {
		m := randomModel(t, random)
		for i := range 200 {
			text := randomText(random, [][]string{words, words[:10], oddities}[i%3], random.IntN(1+i*i/40))
			hasAssembly = true
			got := m.AppendWords(nil, text)
			hasAssembly = false
			if want := m.AppendWords(nil, text); !slices.Equal(got, want) {
				t.Fatalf("%q: words %v, want %v", text, got, want)
			}
		}
	}
}

func TestTextsSplitTogetherAsTheyDoAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 5))
	for range 10 {
		m := randomModel(t, random)
		texts := make([]stage.Splitting, 400)
		for i := range texts {
			texts[i].Text = randomText(random, [][]string{words, words[:10], oddities}[i%3], random.IntN(12)+random.IntN(50)/49*random.IntN(window))
		}
		m.SplitEach(texts)
		for _, got := range texts {
			if want := m.AppendWords(nil, got.Text); !slices.Equal(got.Words, want) {
				t.Fatalf("%q: words %v, want %v", got.Text, got.Words, want)
			}
		}
	}
}

func TestTheTwinHasOnePathForEachSplit(t *testing.T) {
	w := randomModel(t, rand.New(rand.NewPCG(2, 2))).twinOf("人山人海山山，水水")
	if paths, err := w.NBest(1000); err != nil || len(paths) != 1<<5*2 {
		t.Errorf("%d paths (%v), want one for each choice of the six free cuts", len(paths), err)
	}
}

func TestVotesSumToTheLeadOverTheRunnerUp(t *testing.T) {
	const text = "人山" // has two splits
	m := randomModel(t, rand.New(rand.NewPCG(2, 3)))
	best, second, err := m.Explain(text, layer.Span{End: 3})
	if err != nil {
		t.Fatal(err)
	}
	lead := 0.0
	for i, v := range best.Votes {
		lead += v.Weight - second.Votes[i].Weight
	}
	want := map[int]string{1: "B", 2: "S"}[len(m.AppendWords(nil, text))]
	if odds := math.Log(best.Probability / second.Probability); best.Label != want || math.Abs(lead-odds) > 1e-6 {
		t.Errorf("label %s with a lead of %g, want %s and %g", best.Label, lead, want, odds)
	}
}

// A trainer with an initial model and no weights yet must see that very model.
func TestTrainingSumsOverTheTwinsSplits(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 1))
	o := testOptions(t)
	o.init = randomModel(t, random)
	examples := randomExamples(random, 30, 1)
	examples = append(examples, example{strings.Repeat("人山人海山水", 200), make([]scan.Bond, 3600), 1})
	tr := trained(t, examples, o)
	clear(tr.weights)
	tr.evaluate(context.Background(), tr.weights, make([]float64, tr.size()))
	for i, e := range examples {
		var w worker
		w.fill(&tr.sentences[i], tr.rows)
		got := w.marginals(&w.all, tr.sentences[i].rules)
		if want, err := o.init.twinOf(e.text).ForwardBackward(); err != nil || math.Abs(got-want) > 1e-6 {
			t.Fatalf("%q: log Z is %g, and the twin's %g (%v)", e.text, got, want, err)
		}
	}
	text := randomText(random, oddities, 300)
	if again := tr.compile(nil); again.weights != o.init.weights || !slices.Equal(again.AppendWords(nil, text), o.init.AppendWords(nil, text)) {
		t.Error("compiling no further weights changed the model")
	}
}

func TestTheGradientAgreesWithFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 2))
	tr := trained(t, randomExamples(random, 12, 0.3), testOptions(t))
	for i := range tr.weights {
		tr.weights[i] = random.NormFloat64() / 2
	}
	gradient, unused := make([]float64, tr.size()), make([]float64, tr.size())
	tr.evaluate(context.Background(), tr.weights, gradient)
	const step = 1e-5
	for i, weight := range tr.weights {
		tr.weights[i] = weight + step
		above := tr.evaluate(context.Background(), tr.weights, unused)
		tr.weights[i] = weight - step
		below := tr.evaluate(context.Background(), tr.weights, unused)
		tr.weights[i] = weight
		if want := (above - below) / (2 * step); math.Abs(gradient[i]-want) > 1e-5 {
			t.Fatalf("weight %d has the gradient %g, want %g", i, gradient[i], want)
		}
	}
}

func stored(m *model) *wire.Writer {
	w := new(wire.Writer)
	m.Store(w)
	return w
}

func TestThreadsChangeNoWeight(t *testing.T) {
	examples, o := randomExamples(rand.New(rand.NewPCG(4, 1)), 3000, 0.05), testOptions(t)
	o.threads = 1
	one := trained(t, examples, o)
	o.threads = 3
	three := trained(t, examples, o)
	if len(three.workers) != 3 || !slices.Equal(one.weights, three.weights) ||
		!bytes.Equal(stored(one.compile(nil)).AppendArrays(nil), stored(three.compile(nil)).AppendArrays(nil)) {
		t.Errorf("1 and %d workers gave different models", len(three.workers))
	}
}

func TestAForgedModelStillSplitsTheWholeText(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 1))
	m := randomModel(t, random)
	text := randomText(random, words, 400)
	if again := loadModel(stored(m).Reader(), m.words); !slices.Equal(again.AppendWords(nil, text), m.AppendWords(nil, text)) {
		t.Fatal("storing changed the split")
	}
	for range 300 {
		w := stored(m)
		parts := [][]byte{w.Data, w.AppendArrays(nil)}
		part := parts[random.IntN(2)]
		for range 1 + len(part)/50*random.IntN(10) {
			part[random.IntN(len(part))] = byte(random.Uint32())
		}
		forged := loadModel(wire.NewReader(string(parts[0]), string(parts[1])), m.words)
		if forged == nil {
			continue
		}
		var joined strings.Builder
		texts := []stage.Splitting{{Text: text[:12]}, {Text: text[12:30]}, {Text: text[30:]}}
		forged.SplitEach(texts)
		for _, part := range texts {
			for _, word := range part.Words {
				joined.WriteString(word.In(part.Text))
			}
		}
		if _, err := forged.Strongest(2); err != nil || joined.String() != text {
			t.Fatalf("the words make %q (%v)", joined.String(), err)
		}
	}
}

func TestSplittingTakesLittleMemory(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 1))
	m, text := randomModel(t, random), randomText(random, oddities, 5000)
	var s search
	split := s.split(m, nil, text)
	if allocations := testing.AllocsPerRun(5, func() { split = s.split(m, split[:0], text) }); allocations > 0 || unsafe.Sizeof(s) > 100_000 {
		t.Errorf("%g allocations, and %d bytes for a goroutine", allocations, unsafe.Sizeof(s))
	}
}
