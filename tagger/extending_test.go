package tagger

import (
	"context"
	"fmt"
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
	Name: "length",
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

// Bid takes any corpus with the type LOUD.
func (shouting) Bid(o stage.Offer) (int, []*stage.Stage) {
	switch {
	case !slices.Contains(o.Labels, "B-LOUD"):
		return 0, nil
	case o.Tags == nil:
		return 3, nil
	}
	return 3, []*stage.Stage{o.Tags}
}

func TestTrainingChoosesANewKindOfStage(t *testing.T) {
	register(t, &stage.Kinds, stage.Kind(shouting{}))
	sentences := slash("ox/B-LOUD ran/O", "ran/O ox/B-LOUD", "ran/O ran/O")
	alone := reopened(train(sentences, Options{Templates: "U0:%x[0,0]"}))
	equal(t, "kind", alone.pipeline.Main.Kind.Traits().Name, "shouting")
	equal(t, "labels", written(must(alone.Tag("Ran rAn oX"))), "Ran/O rAn/O oX/B-LOUD")

	reading := reopened(train(sentences, Options{Init: trained("crf")}))
	equal(t, "inputs", reading.Info().Stages[1].Reads, []string{"upos"})
	equal(t, "the old stage", tagged(must(reading.WithStage("upos")), "They knock"), "PRON VERB")
	equal(t, "another corpus", train(testdata("entities.txt"), Options{Iterations: 1}).pipeline.Main.Kind.Traits().Name, "word labels")
}

func TestANewScorerGetsTheInputsThatItCanRead(t *testing.T) {
	for _, readsColumns := range []bool{false, true} {
		method := toyMethod
		method.ReadsColumns = readsColumns
		t.Run(fmt.Sprint(readsColumns), func(t *testing.T) {
			register(t, &methods.All, method)
			o := Options{Method: "length", Init: trained("crf")}
			m := reopened(train(slash("in/O Vladivostok/B-LOC"), o))
			equal(t, "reads upos", slices.Equal(m.Info().Stages[1].Reads, []string{"upos"}), readsColumns)
			equal(t, "labels", tagged(m, "to Novosibirsk"), "O B-LOC")
			o.L1 = 1
			wantError(t, errorOf(Train(t.Context(), slash("in/O Ulm/B-LOC"), o)), "for a CRF")
		})
	}
}
