package stage

import (
	"slices"
	"sync"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/tagger/internal/vectors"
)

// SourceFor returns how a head that is trained for the stage reads an encoder.
func (d *Definition) SourceFor(e *vectors.Encoder) vectors.Source {
	if traits := d.Kind.Traits(); traits.Characters || traits.MarksWords {
		return vectors.Source{Encoder: e, Reading: vectors.Characters}
	}
	return vectors.Source{Encoder: e, Reading: vectors.Words}
}

// Recalling returns a stage that answers alike, and encodes no sentence that a memo has.
func (st *Stage) Recalling(memo *vectors.Memo) *Stage {
	if st.Head == nil {
		return st
	}
	d := st.Definition
	d.Head = new(*d.Head)
	d.Head.Memo = memo
	return New(d, st.Scorer)
}

// spareLayers serve the instances that are part of no document.
var spareLayers = sync.Pool{New: func() any { return new(vectors.Layer) }}

// addHead adds the head's scores for the worker's instance.
func (w *worker) addHead(scores func(t int) []float64) error {
	s := &vectors.Sentence{Tokens: w.instance.Columns[0], Given: w.instance.Source}
	if w.doc != nil {
		return w.Head.AddScores(scores, s, w.doc.Vectors())
	}
	spare := spareLayers.Get().(*vectors.Layer)
	defer spareLayers.Put(spare)
	defer spare.Drop()
	return w.Head.AddScores(scores, s, spare)
}

// Vectors returns the document's layer of vectors.
func (d *Doc) Vectors() *vectors.Layer {
	if d.vectors == nil {
		d.vectors = new(vectors.Layer)
	}
	return d.vectors
}

// headVote returns what the head adds to each label of token t of an instance.
func (st *Stage) headVote(s *corpus.Sentence, t int) ([]float64, error) {
	own, others := make([]float64, len(st.Labels)), make([]float64, len(st.Labels))
	w := &worker{Stage: st, instance: &Instance{Columns: []layer.Column{new(layer.Builder).Column(s.Words)}, Source: s}}
	return own, w.addHead(func(i int) []float64 {
		if i == t {
			return own
		}
		return others
	})
}

// ImportedMethod names the method of HeadAlone.
const ImportedMethod = "imported"

// HeadAlone is the scorer of a stage whose head does all the weighing, as an imported one's does.
var HeadAlone = headAlone{}

type headAlone struct{}

// Method loads the scorer. Nothing trains it.
func (h headAlone) Method() Method {
	load := func(r *wire.Reader, d *Definition, _ []Function) (Scorer, error) {
		r.Require(d.Head != nil)
		return h, r.Err()
	}
	return Method{Name: ImportedMethod, Load: load}
}

func (headAlone) Describe() Description              { return Description{Method: ImportedMethod, Columns: 1} }
func (headAlone) Transition(_, _ int) float64        { return 0 }
func (h headAlone) NewAdder() Adder                  { return h }
func (headAlone) AddScores(Lattice, *Instance) error { return nil }
func (headAlone) Store(*wire.Writer)                 {}

func (headAlone) Strongest(int) ([][]Weight, error)                    { return nil, nil }
func (headAlone) Votes(*corpus.Sentence, []int, int) ([]Weight, error) { return nil, nil }

// HasEncoder reports whether answering may run an encoder.
func (m Model) HasEncoder() bool { return slices.ContainsFunc(m.Stages, (*Stage).hasEncoder) }

func (st *Stage) hasEncoder() bool {
	return st.Head != nil || slices.ContainsFunc(st.Inputs, (*Stage).hasEncoder)
}
