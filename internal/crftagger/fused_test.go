package crftagger

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/models/crf"
)

func randomTemplates(r *rand.Rand) string {
	macros := []string{"%%x[%d,0]", "%%x[%d,1]", "%%fold[%d,0]", "%%fold.suffix[%d,0,1]", "%%shape[%d,1]", "%%class[%d,0]", "%%fold.tags[%d,0]",
		"%%lextag[%d,0]", "%%lexsplit[%d,0]", "%%lexpair[%d,0]", "%%lexsplit.prefix[%d,0,1]", "%%lexend[%d,0]"}
	text := "B\n"
	for i := range 1 + r.IntN(12) {
		parts := make([]string, r.IntN(2)+r.IntN(3)/2+r.IntN(2))
		row, spread := r.IntN(7)-3, r.IntN(3)
		for k := range parts {
			parts[k] = fmt.Sprintf(macros[r.IntN(len(macros))], row+k*spread)
		}
		// Some identifiers repeat, which CRF++ allows.
		text += fmt.Sprintf("%c%d:%s\n", "UUUUUUUB"[r.IntN(8)], r.IntN(4*i+1), strings.Join(parts, "/"))
	}
	return text
}

func randomSentences(r *rand.Rand, n int) (sentences []corpus.Sentence) {
	words := strings.Fields("山 水 書 书 山水 A a ab 7 ， _B-1 𠮷")
	for range n {
		s := corpus.Sentence{Extra: make([][]string, 1)}
		for range 1 + r.IntN(9) {
			word := words[r.IntN(len(words))]
			if r.IntN(5) == 0 {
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

// randomModel trains a little, then stores and loads the model.
func randomModel(t *testing.T, r *rand.Rand) *Model {
	words := must(lexicon.New([]lexicon.Entry{{Word: "山水", Tag: "n"}, {Word: "水书", Frequency: 9}, {Word: "山水书a"}}, map[rune]rune{'書': '书'}))
	src := Sources{Templates: must(features.Parse(randomTemplates(r), "random")), Knowledge: features.Knowledge{Lexicon: words}}
	labels := strings.Split("abcdefghijklmnopqrstuvwxyzABCDEFGHI", "")[:[]int{1, 3, 4, 9, 35}[r.IntN(5)]]
	sentences := randomSentences(r, 30)
	var gold []int32
	for _, s := range sentences {
		for range s.Words {
			gold = append(gold, r.Int32N(int32(len(labels))))
		}
	}
	training := NewTraining(src, nil)
	plan := must(crf.NewPlan(must(training.Learn(t.Context(), sentences, gold, labels)), crf.Options{Iterations: 2, AllFrom: 20}))
	var w wire.Writer
	training.Model(must(plan.Train(t.Context())).Model).Encode(&w)
	return must(Decode(wire.NewReader(string(w.Data)), src, len(labels)))
}

func TestFusedScoresEqualPlainOnes(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 1))
		m := randomModel(t, r)
		chain := m.Weights.Chain(nil)
		if seed%3 == 0 {
			m.scorer().maxTypes = 5 // so that some sentences count as long
		}
		var fast, plain Scratch
		for _, s := range randomSentences(r, 40) {
			got := must(m.Fill(&fast, chain, &s))
			fast.sheet.MaxTypes = 20
			plain = Scratch{} // it remembers nothing
			must(0, m.load(&plain, &s))
			plain.lattice.Reset(chain, s.Len())
			m.addByName(&plain, &s, true)
			for at := range s.Words {
				for label, want := range plain.lattice.State(at) {
					if score := got.State(at)[label]; math.Abs(score-want) > 1e-5 {
						t.Fatalf("seed %d: %q token %d label %d scores %v, want %v, with\n%s", seed, s.Words, at, label, score, want, m.Templates.Source)
					}
				}
			}
		}
	}
}
