package tagger

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/models/lattice"
	"github.com/seqtag/seqtag/tagger/internal/methods"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// A byLength scorer counts the labels that words of each length took.
type byLength struct {
	labels int
	counts []float64 // by length, then by label
}

const toyLengths = 8

var toyMethod = stage.Method{
	Name:  "length",
	Check: func(*stage.Settings) error { return nil },
	Prepare: func(j *stage.Job) (stage.TrainFunc, error) {
		return func(context.Context) (stage.Scorer, error) {
			sc := byLength{len(j.Stage.Labels), make([]float64, toyLengths*len(j.Stage.Labels))}
			for t, word := range slices.Collect(stage.WordsOf(j.Sentences)) {
				sc.row(word)[j.Gold[t]]++
			}
			return sc, nil
		}, nil
	},
	Load: func(r *wire.Reader, d *stage.Definition, _ []stage.Function) (stage.Scorer, error) {
		sc := byLength{len(d.Labels), wire.View[float64](r)}
		r.Require(len(sc.counts) == toyLengths*sc.labels)
		return sc, r.Err()
	},
}

func (sc byLength) row(word string) []float64 {
	return sc.counts[min(len(word), toyLengths-1)*sc.labels:][:sc.labels]
}
func (sc byLength) Describe() stage.Description {
	return stage.Description{Method: "length", Columns: 1}
}
func (sc byLength) WithMask(stage.Mask) stage.Scorer        { return sc }
func (sc byLength) NewFiller() stage.Filler                 { return sc }
func (sc byLength) Store(w *wire.Writer)                    { wire.Put(w, sc.counts) }
func (sc byLength) Transition(int, int) float64             { return 0 }
func (sc byLength) Strongest(int) ([][]stage.Weight, error) { return nil, nil }

func (sc byLength) Votes(s *corpus.Sentence, path []int, t int) ([]stage.Weight, error) {
	return []stage.Weight{{Attribute: "length", Weight: sc.row(s.Words[t])[path[t]]}}, nil
}

func (sc byLength) Fill(s *corpus.Sentence, allowed stage.Constraints) (stage.Lattice, error) {
	l := new(lattice.Lattice)
	l.Reset(lattice.NewChain(sc.labels, nil, nil, nil), s.Len())
	for t, word := range s.Words {
		copy(l.State(t), sc.row(word))
	}
	allowed.Apply(l)
	return l, nil
}

func register[T any](t *testing.T, list *[]T, item T) {
	old := *list
	*list = append(slices.Clip(old), item)
	t.Cleanup(func() { *list = old })
}

func TestAThirdScorerNeedsOneLine(t *testing.T) {
	register(t, &methods.All, toyMethod)
	m := reopened(train(slash("a/SHORT lengthy/LONG"), Options{Method: "length"}))
	equal(t, "tags", written(must(m.Tag("I wandered"))), "I/SHORT wandered/LONG")
	equal(t, "with a dictionary", tagged(m.WithDict(dictionaryOf("I\tLONG")), "I wandered"), "LONG LONG")
	equal(t, "vote", must(m.Explain(sentence("I"), 0)).Votes, []Vote{{"length", 1, 0}})
}

// The shouting kind shows its scorer every word in capitals.
type shouting struct{}

func (shouting) Name() string                 { return "shouting" }
func (shouting) Unit() stage.Unit             { return stage.Words }
func (shouting) Accepts(st *stage.Stage) bool { return st.Scorer != nil }

func (shouting) Instance(_ *stage.Definition, s *corpus.Sentence, room *stage.Instance) (*corpus.Sentence, error) {
	room.Words = room.Words[:0]
	for _, word := range s.Words {
		room.Words = append(room.Words, strings.ToUpper(word))
	}
	return &room.Sentence, nil
}

func TestANewKindOfStageNeedsOneLine(t *testing.T) {
	register(t, &stage.Kinds, stage.Kind(shouting{}))
	capitals := train(slash("OX/NOUN RAN/VERB", "RAN/VERB OX/NOUN"), Options{Templates: "U0:%x[0,0]"}).pipeline.Main
	d := capitals.Definition
	d.Name, d.Kind = "loud", shouting{}
	m := reopened(choices{}.tagger(trained("crf").pipeline.WithLabeller(stage.New(d, capitals.Scorer))))
	equal(t, "the new stage", written(must(m.Tag("ran ran ox"))), "ran/VERB ran/VERB ox/NOUN")
	equal(t, "the old one", tagged(must(m.WithStage("upos")), "They knock"), "PRON VERB")
}
