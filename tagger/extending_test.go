package tagger

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/internal/wire"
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
func (sc byLength) NewAdder() stage.Adder       { return sc }
func (sc byLength) Store(w *wire.Writer)        { wire.Put(w, sc.counts) }
func (sc byLength) Transition(int, int) float64 { return 0 }

func (sc byLength) AddScores(l stage.Lattice, in *stage.Instance) error {
	for t := range in.Len() {
		vec.Add(l.State(t), sc.row(in.Columns[0].At(t)))
	}
	return nil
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
	wantError(t, errorOf(m.Explain(sentence("I"), 0)), "length cannot explain")
}

// The shouting kind shows its scorer every word in capitals.
type shouting struct{}

func (shouting) Traits() *stage.Traits        { return &stage.Traits{Name: "shouting"} }
func (shouting) Accepts(st *stage.Stage) bool { return st.Scorer != nil }

func (shouting) Show(in *stage.Instance, _ *stage.Definition, d *stage.Doc, tokens []stage.Span) error {
	in.Reset(strings.ToUpper(d.Text), tokens)
	return nil
}

func TestANewKindOfStageNeedsOneLine(t *testing.T) {
	register(t, &stage.Kinds, stage.Kind(shouting{}))
	capitals := train(slash("OX/NOUN RAN/VERB", "RAN/VERB OX/NOUN"), Options{Templates: "U0:%x[0,0]"}).pipeline.Main
	d := capitals.Definition
	d.Name, d.Kind = "loud", shouting{}
	m := reopened(new(Tagger).with(trained("crf").pipeline.WithLabeller(stage.New(d, capitals.Scorer)), stage.Choices{}))
	equal(t, "the new stage", written(must(m.Tag("ran ran ox"))), "ran/VERB ran/VERB ox/NOUN")
	equal(t, "the old one", tagged(must(m.WithStage("upos")), "They knock"), "PRON VERB")
}
