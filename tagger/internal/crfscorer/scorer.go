// Package crfscorer is the linear-chain CRF as a stage's scorer. It joins templates
// to weights: it turns sentences into training data, and trained weights into the
// scores of a lattice.
package crfscorer

import (
	"cmp"
	"sync"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/models/lattice"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/template"
)

// A Scorer implements stage.Scorer and stage.Templated.
type Scorer struct {
	Sources
	nonZero int
	table   *template.Table // the weights of the state templates
	engine  func() *template.Engine
	// The rest are looked up one by one: the input's and the functions' state
	// attributes, and every edge attribute. Their weights are in listed.
	own, edges nameIndex
	listed     crf.Model
	classes    map[string]int // by which a pruned stage limits its labels, or nil
}

// setTable leaves the engine to be made when the stage first runs.
func (sc *Scorer) setTable(table *template.Table) {
	sc.table = table
	sc.engine = sync.OnceValue(func() *template.Engine { return table.NewEngine(sc.Resources, sc.WordTags) })
}

// Describe implements stage.Scorer.
func (sc *Scorer) Describe() stage.Description {
	return stage.Description{
		Method:     Name,
		Weights:    sc.nonZero,
		Columns:    sc.Templates.Columns(),
		Templates:  sc.Templates.Source,
		Functions:  sc.functionNames(),
		Shortlists: sc.listed.Pruning != nil,
	}
}

// Transition implements stage.Scorer.
func (sc *Scorer) Transition(previous, next int) float64 {
	switch {
	case previous < 0 || next < 0:
		return 0
	case sc.listed.Pruning != nil:
		return sc.listed.Pruning.Move(previous, next)
	case sc.listed.Transitions == nil:
		return 0
	}
	return float64(sc.listed.Transitions[previous*sc.listed.Labels+next])
}

// NewAdder implements stage.Scorer.
func (sc *Scorer) NewAdder() stage.Adder { return sc.newAdder() }

type adder struct {
	*Scorer
	columns   columnReader
	expander  *template.Expander
	hasEdges  bool
	takesRuns bool

	// The scores of the table, in the one form that it has, and the position of each sentence if they are a run's.
	steps     []int16
	scores    []float64
	starts    []int
	sentences [][]layer.Column

	stateItems, edgeItems crf.Items
	instance              crf.Instance
	err                   error // the first value past the limit

	pruner crf.Pruner
	cells  []float64
}

func (sc *Scorer) newAdder() *adder {
	f := &adder{Scorer: sc, columns: newColumnReader(sc.Templates), expander: sc.engine().NewExpander(), hasEdges: sc.hasEdges()}
	f.takesRuns = sc.Templates.TakesRuns() && !f.hasEdges && len(sc.Functions) == 0 && sc.listed.Pruning == nil
	return f
}

// TakesRuns implements stage.RunAdder.
func (f *adder) TakesRuns() bool { return f.takesRuns }

// Expect implements stage.RunAdder.
func (f *adder) Expect(run []stage.Instance) {
	f.starts = nil
	for i := range vec.Resize(&f.sentences, len(run)) {
		if f.sentences[i] = run[i].Columns; len(run[i].Columns) < len(f.columns.columns) {
			return
		}
	}
	f.starts = f.expander.LoadRun(f.sentences)
	f.sumTable()
}

func (f *adder) sumTable() {
	if f.table.Narrow() {
		f.steps = f.expander.Steps()
	} else {
		f.scores = f.expander.Scores()
	}
}

// addTable adds the sums from a position on.
func (f *adder) addTable(l *lattice.Lattice, start int) {
	if first := start * vec.Stride(f.listed.Labels); f.table.Narrow() {
		l.AddSteps(f.steps[first:], f.table.Step())
	} else {
		vec.Add(l.States(), f.scores[first:])
	}
}

func (f *adder) AddScores(scores stage.Lattice, in *stage.Instance) error {
	if in.InRun > 0 && f.starts != nil {
		f.addTable(scores.(*lattice.Lattice), f.starts[in.InRun-1])
		return nil
	}
	f.starts = nil // the scores of any run are overwritten
	columns, err := f.columns.complete(in.Columns, in.Source)
	if err != nil || in.Len() == 0 {
		return err
	}
	f.err = nil
	f.expander.Load(columns)
	s := in.Source
	if len(f.Functions) > 0 {
		s = in.Sentence()
	}
	l, isFull := scores.(*lattice.Lattice)
	if !isFull {
		f.shortlist(scores.(*stage.Shortlist), columns, s)
		return f.err
	}
	f.sumTable()
	f.addTable(l, 0)
	if f.hasEdges || f.hasOwn(s) {
		f.addListed(l, s, in.Len())
	}
	return f.err
}

func (f *adder) addListed(l *lattice.Lattice, s *corpus.Sentence, n int) {
	f.stateItems.Reset()
	f.edgeItems.Reset()
	for t := range n {
		f.stateItems.Next()
		f.eachListed(s, t, false, f.stateItems.Add)
		f.edgeItems.Next()
		if t > 0 {
			f.eachListed(s, t, true, f.edgeItems.Add)
		}
	}
	f.instance = crf.Instance{Model: &f.listed, States: &f.stateItems, Edges: &f.edgeItems}
	f.instance.AddTo(l, n)
}

// eachListed visits the listed state or edge attributes at t that have weights.
func (f *adder) eachListed(s *corpus.Sentence, t int, edge bool, visit func(id uint32, value float64)) {
	names := &f.own
	if edge {
		names = &f.edges
	}
	lookUp := func(key uint64, value float64) {
		if id, found := names.find(key); found {
			visit(id, value)
		}
	}
	for i := 0; edge && i < len(f.Templates.List); i++ {
		if template := &f.Templates.List[i]; template.Edge {
			lookUp(f.expander.Key(template, t), 1)
		}
	}
	if f.hasOwn(s) {
		f.eachOwn(s, t, edge, func(name string, value float64) {
			f.err = cmp.Or(f.err, checkValue(name, value))
			lookUp(keys.Of(name).After(keys.Of(ownHead).Key), value)
		})
	}
}
