package template

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/vec"
)

const testTemplates = `Ubias
U1:%fold[-2,0]
U2:%fold[1,0]
U3:%fold[-1,0] %fold[0,0]
U4:%fold[0,0] %fold[1,0]
U5:%shape[0,0]/%fold.suffix[0,0,1]
U6:%cluster.prefix[1,0,2]
U7:<%lextag[-1,0]%x[0,1]%len[0,1]>
U8:%lexsplit[0,0]%gazetteer[1,0]
U9:%x[2,1]`

// randomColumns has words of every length around that of a short one, and tags by number.
func randomColumns(r *rand.Rand, n int) []layer.Column {
	common := strings.Fields("研 究 生 書 May dogs New York a\x00 a _B-1")
	words, tags := make([]string, n), make([]int, n)
	for t := range words {
		words[t], tags[t] = common[r.IntN(len(common))], r.IntN(3)
		if r.IntN(3) == 0 {
			words[t] = strings.Repeat("x", r.IntN(20)) + fmt.Sprint(r.IntN(30))
		}
	}
	columns := columnsOf(words, []string{"N", "", "VERB"})
	columns[1].Numbers = tags
	return columns
}

// randomTable gives some attributes one weight and others many, of up to largest steps.
func randomTable(r *rand.Rand, ts *Templates, resources Resources, labels, largest int, step float64) *Table {
	var states Alphabet
	e, x := ts.NewExpander(resources, WordTags{}), ts.NewExtractor(&states, new(Alphabet))
	e.Load(randomColumns(r, 400))
	x.StateIDs(e)
	cells, weights := make([][]uint32, states.Len()), make([][]float32, states.Len())
	for id := range cells {
		for label := r.IntN(labels); label < labels; label += 1 + id%2*r.IntN(labels) {
			cells[id] = append(cells[id], uint32(label))
			weights[id] = append(weights[id], float32(r.IntN(2*largest+1)-largest)/256)
		}
	}
	return ts.NewTable(&states, labels, step, func(id uint32) ([]uint32, []float32) { return cells[id], weights[id] })
}

// The plain twin spells each attribute out, and reads its weight. The smaller caches are
// replaced many times over, while other goroutines read them.
func TestSharedSumsEqualPlainWeights(t *testing.T) {
	ts, err := Parse(testTemplates, "test")
	if err != nil {
		t.Fatal(err)
	}
	resources := testResources(t)
	for seed, c := range []struct {
		labels, largest, maxTypes int
		step                      float64
		narrow                    bool
	}{
		{17, 3000, maxCapacity, 1.0 / 256, true},
		{17, 3000, 1, 1.0 / 256, true},
		{3, 3000, 30, 1.0 / 256, true},
		{vec.MaxNarrowLabels, 3000, 30, 1.0 / 256, true},
		{vec.MaxNarrowLabels + 1, 3000, 30, 1.0 / 256, false},
		{17, math.MaxInt16, 30, 1.0 / 256, false},
		{17, 3000, 30, 0, false},
	} {
		table := randomTable(rand.New(rand.NewPCG(uint64(seed), 1)), ts, resources, c.labels, c.largest, c.step)
		if table.Narrow() != c.narrow {
			t.Fatalf("%+v: narrow is %v", c, table.Narrow())
		}
		engine := table.NewEngine(resources, WordTags{})
		engine.maxTypes = c.maxTypes
		var all sync.WaitGroup
		for goroutine := range uint64(4) {
			all.Go(func() {
				r, e := rand.New(rand.NewPCG(uint64(seed), 2+goroutine)), engine.NewExpander()
				for range 25 {
					e.Load(randomColumns(r, 1+r.IntN(20)+r.IntN(25)/24*600))
					if err := checkSums(r, e); err != nil {
						t.Errorf("%+v: %v", c, err)
						return
					}
				}
			})
		}
		all.Wait()
		if got := engine.caches[0].table.Load().capacity; got > c.maxTypes {
			t.Errorf("%+v: the cache has grown to %d types", c, got)
		}
	}
}

func checkSums(r *rand.Rand, e *Expander) error {
	table := e.table
	scores := make([]float64, e.n*table.stride)
	if table.Narrow() {
		for i, steps := range e.Steps() {
			scores[i] = float64(steps) * table.step
		}
	} else {
		scores = e.Scores()
	}
	for at := range e.n {
		for _, label := range []int{0, r.IntN(table.labels), table.labels - 1} {
			want := 0.0
			for i := range e.templates.List {
				want += table.Weight(e, &e.templates.List[i], at, label)
			}
			if got := scores[at*table.stride+label]; got != want {
				return fmt.Errorf("token %d of %q scores %v for label %d, want %v", at, e.columns[0].Strings(), got, label, want)
			}
		}
	}
	return nil
}

func TestARunScoresAsItsSentencesDoAlone(t *testing.T) {
	ts, err := Parse(strings.Replace(testTemplates, "%lexsplit[0,0]%gazetteer", "%x", 1), "test")
	if err != nil || !ts.TakesRuns() {
		t.Fatal("the templates take no runs: ", err)
	}
	r, resources := rand.New(rand.NewPCG(3, 1)), testResources(t)
	table := randomTable(r, ts, resources, 5, 3000, 1.0/256)
	engine := table.NewEngine(resources, WordTags{})
	engine.maxTypes = 200
	together, alone := engine.NewExpander(), engine.NewExpander()
	tags := layer.Constant("N", "", "VERB")
	for round := range 200 {
		run := make([][]layer.Column, 1+r.IntN(6))
		for i := range run {
			run[i] = randomColumns(r, 1+r.IntN(8))
			if tags.Numbers = run[i][1].Numbers; round%3 == 0 {
				run[i][1] = tags
			}
		}
		starts, steps := together.LoadRun(run), together.Steps()
		for i, columns := range run {
			alone.Load(columns)
			want := alone.Steps()
			if got := steps[starts[i]*table.stride:][:len(want)]; !slices.Equal(got, want) {
				t.Fatalf("sentence %d of %d, %q, scores %v, want %v", i+1, len(run), columns[0].Strings(), got, want)
			}
		}
	}
}

func TestAnAffixHasTheTermOfItsText(t *testing.T) {
	e := new(Templates).NewExpander(Resources{}, WordTags{})
	for _, word := range []string{"", "a", "b", "dogs", "é研a究", "", strings.Repeat("書x", 40)} {
		runes := []rune(word)
		for _, length := range []int{1, 2, 5, 70} {
			n := min(length, len(runes))
			if got, want := applyPrefix(e, &field{length: length}, valueOf(word)), valueOf(string(runes[:n])); got != want {
				t.Errorf("%q has the prefix %v, want %v", word, got, want)
			}
			if got, want := applySuffix(e, &field{length: length}, valueOf(word)), valueOf(string(runes[len(runes)-n:])); got != want {
				t.Errorf("%q has the suffix %v, want %v", word, got, want)
			}
		}
	}
}

// A value near the end of its text is read in another way.
func TestAValueHashesAlikeAnywhere(t *testing.T) {
	seen := map[uint64]string{}
	for n := range 2 * maxShort {
		for _, value := range []string{strings.Repeat("\x00", n), "b" + strings.Repeat("a", n), strings.Repeat("a", n) + "\xff"} {
			spans := []layer.Span{{Start: 0, End: len(value)}, {Start: len(value) + 20, End: 2*len(value) + 20}}
			var hashes [2]uint64
			hashValues(hashes[:], &layer.Column{Text: value + strings.Repeat("?", 20) + value, Values: spans})
			if other, taken := seen[hashes[0]]; taken || hashes[0] != hashes[1] {
				t.Errorf("%q hashes to %x, which may be that of %q", value, hashes, other)
			}
			seen[hashes[0]] = value
		}
	}
}
