package crfscorer

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/models/lattice"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/template"
)

func randomTemplates(r *rand.Rand) string {
	macros := []string{"%%x[%d,0]", "%%x[%d,1]", "%%fold[%d,0]", "%%fold.suffix[%d,0,1]", "%%shape[%d,1]", "%%class[%d,0]", "%%fold.tags[%d,0]",
		"%%lextag[%d,0]", "%%lexsplit[%d,0]", "%%lexpair[%d,0]", "%%lexsplit.prefix[%d,0,1]", "%%lexend[%d,0]", "%%gazetteer[%d,0]"}
	text := "B\n"
	for i := range 1 + r.IntN(12) {
		parts := make([]string, r.IntN(2)+r.IntN(3)/2+r.IntN(2))
		row, spread := r.IntN(7)-3+r.IntN(20)/19*16, r.IntN(3)
		for k := range parts {
			parts[k] = fmt.Sprintf(macros[r.IntN(len(macros))], row+k*spread)
		}
		// Some identifiers repeat, which CRF++ allows.
		text += fmt.Sprintf("%c%d:%s\n", "UUUUUUUB"[r.IntN(8)], r.IntN(4*i+1), strings.Join(parts, "/"))
	}
	return text
}

func randomSentences(r *rand.Rand, n int) (sentences []corpus.Sentence) {
	words := strings.Fields("山 水 書 书 山水 A a ab 7 ， _B-1 𠮷 \xe5q1 \xe5\xb11")
	for range n {
		s := corpus.Sentence{Extra: make([][]string, 1)}
		characters := r.IntN(3) == 0 // long runs of which have a path of their own
		for t := range 1 + r.IntN(14) {
			word := words[r.IntN(len(words))]
			if characters && t < 8 {
				word = words[r.IntN(4)]
			} else if r.IntN(5) == 0 {
				word = fmt.Sprint(word, r.IntN(1000))
			}
			s.Words, s.Extra[0] = append(s.Words, word), append(s.Extra[0], words[r.IntN(len(words))])
		}
		sentences = append(sentences, s)
	}
	return sentences
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// randomWeights trains a little.
func randomWeights(t *testing.T, r *rand.Rand) (Sources, *Weights) {
	words := must(lexicon.New([]lexicon.Entry{{Word: "山水", Label: "n"}, {Word: "水书", Frequency: 9}, {Word: "山水书a"}}, map[rune]rune{'書': '书'}))
	phrases := must(template.NewGazetteer([]lexicon.Entry{{Word: "山水", Label: "LOC"}, {Word: "a"}}, nil, words))
	src := Sources{Templates: must(template.Parse(randomTemplates(r), "random")), Resources: template.Resources{Lexicon: words, Gazetteer: phrases}}
	labels := strings.Split("abcdefghijklmnopqrstuvwxyzABCDEFGHI", "")[:[]int{1, 3, 4, 9, 35}[r.IntN(5)]]
	sentences := randomSentences(r, 30)
	var gold []int32
	for _, s := range sentences {
		for range s.Words {
			gold = append(gold, r.Int32N(int32(len(labels))))
		}
	}
	w := new(Weights)
	x := newExtraction(src, w)
	plan := must(crf.NewPlan(must(x.learn(t.Context(), sentences, gold, labels)), crf.Options{Iterations: 2, AllFrom: 20}))
	w.Model = *must(plan.Train(t.Context())).Model
	return x.Sources, w
}

func byName(w *Weights, edge bool) map[string]map[uint32]float32 {
	all := map[string]map[uint32]float32{}
	w.each(edge, func(name string, cells []uint32, values []float32) {
		all[name] = map[uint32]float32{}
		for i, cell := range cells {
			all[name][cell] = values[i]
		}
	})
	return all
}

// The plain twin spells out each attribute, and finds it among the trained weights.
func TestStoredTablesEqualPlainWeights(t *testing.T) {
	for seed := range uint64(120) {
		r := rand.New(rand.NewPCG(seed, 1))
		src, weights := randomWeights(t, r)
		step := 0.0
		if seed%2 == 0 {
			step = roundWeights(&weights.Model, 0.01)
		}
		var w wire.Writer
		New(src, weights, step).Store(&w)
		d := &stage.Definition{Labels: make([]string, weights.Labels), Resources: src.Resources}
		sc := must(load(w.Reader(), d, nil)).(*Scorer)

		plain, unpacked := byName(weights, false), must(sc.unpack())
		if !reflect.DeepEqual(byName(unpacked, false), plain) || !reflect.DeepEqual(byName(unpacked, true), byName(weights, true)) {
			t.Fatalf("seed %d: other weights were unpacked, with\n%s", seed, src.Templates.Source)
		}
		f := sc.newAdder()
		for _, s := range randomSentences(r, 40) {
			got, attributes := new(lattice.Lattice), must(sc.Expand(&s))
			got.Reset(d.Chain(sc.Transition), s.Len())
			must(0, f.AddScores(got, &stage.Instance{Columns: []layer.Column{new(layer.Builder).Column(s.Words)}, Source: &s}))
			for at := range s.Words {
				for label, score := range got.State(at) {
					want := 0.0
					for _, name := range attributes[at] {
						want += float64(plain[name][uint32(label)])
					}
					if math.Abs(score-want) > 1e-5 {
						t.Fatalf("seed %d: %q token %d label %d scores %v, want %v, with\n%s", seed, s.Words, at, label, score, want, src.Templates.Source)
					}
				}
			}
		}
	}
}

func TestEveryBuiltInSetCompiles(t *testing.T) {
	for _, file := range must(builtInTemplates.ReadDir("templates")) {
		r := recipe{name: strings.TrimSuffix(file.Name(), ".template")}
		if _, err := template.Parse(r.text(), file.Name()); err != nil {
			t.Error(err)
		}
	}
}

// The best path is found in 16 bits, and every other answer in floats or by name.
func TestEveryAnswerDescribesTheRoundedModel(t *testing.T) {
	narrow := 0
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 2))
		src, weights := randomWeights(t, r)
		sc := New(src, weights, roundWeights(&weights.Model, 0))
		if !sc.table.Narrow() || src.hasEdges() {
			continue
		}
		narrow++
		d, f := &stage.Definition{Labels: make([]string, weights.Labels)}, sc.newAdder()
		for _, s := range randomSentences(r, 10) {
			var l lattice.Lattice
			l.Reset(d.Chain(sc.Transition), s.Len())
			must(0, f.AddScores(&l, &stage.Instance{Columns: []layer.Column{new(layer.Builder).Column(s.Words)}, Source: &s}))
			path := make([]int, s.Len())
			score, voted := must(l.Viterbi(path)), 0.0
			for at := range path {
				for _, vote := range must(sc.Votes(&s, path, at)) {
					if !strings.HasSuffix(vote.Attribute, "(to the next label)") {
						voted += vote.Weight
					}
				}
			}
			must(l.ForwardBackward()) // the lattice holds floats from here on
			if first := must(l.NBest(2))[0]; voted != score || first.Score != score || !slices.Equal(first.Labels, path) {
				t.Fatalf("seed %d: %v scores %v, but its votes are %v and the first reading is %v", seed, path, score, voted, first)
			}
		}
	}
	if narrow < 10 {
		t.Errorf("only %d models were narrow", narrow)
	}
}

func TestTheHelpGivesTheTrueLeastWeight(t *testing.T) {
	flags := string(must(os.ReadFile("../../../cmd/tagger/train.go")))
	if want := fmt.Sprint(largeCorpusMinWeight, " for built-in templates"); !strings.Contains(flags, want) {
		t.Errorf("the help of --min-weight lacks %q", want)
	}
}
