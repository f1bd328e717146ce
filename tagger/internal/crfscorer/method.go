package crfscorer

import (
	"errors"
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/template"
)

// Name is what options and model files call the method.
const Name = "crf"

// Method trains and loads CRFs.
var Method = stage.Method{Name: Name, ReadsColumns: true, Iterates: true, Takes: stage.Is[Tuning], Prepare: prepare, Load: load}

// Tuning has those fields of tagger.Options that steer the fitting of weights.
type Tuning struct {
	L1, MinWeight                  float64
	L2                             *float64
	MinCount, Iterations, Patience int
	WeightSet, Trainer             string
	Seed                           uint64
}

// Check implements stage.Tuning.
func (t Tuning) Check(heeded bool) error {
	isBad := func(x *float64) bool { return x != nil && (!(*x >= 0) || math.IsInf(*x, 0)) }
	switch {
	case isBad(&t.L1) || isBad(t.L2) || isBad(&t.MinWeight) || min(t.MinCount, t.Iterations) < 0:
		return errors.New("l1, l2, min-weight, min-count and iterations must be finite and not negative")
	case !heeded && t != Tuning{MinCount: min(t.MinCount, 1), Patience: t.Patience, Seed: t.Seed}:
		return errors.New("l1, l2, min-count, min-weight, weights, trainer and iterations are for a CRF")
	}
	return nil
}

// Store implements stage.Scorer.
func (sc *Scorer) Store(w *wire.Writer) {
	w.Text(sc.Templates.Source)
	w.Texts(sc.functionNames())
	w.Int(sc.nonZero)
	if sc.listed.Pruning != nil {
		storePruning(w, sc.listed.Pruning)
	}
	sc.WordTags.Store(w)
	sc.table.Store(w)
	wire.Put(w, sc.listed.Transitions)
	storeListed(w, &sc.own, &sc.listed.States)
	storeListed(w, &sc.edges, &sc.listed.Edges)
}

func storeListed(w *wire.Writer, index *nameIndex, weights *crf.Weights) {
	storeWeights(w, weights)
	index.index.Store(w)
	w.Set(index.names)
}

func storeWeights(w *wire.Writer, weights *crf.Weights) {
	wire.Put(w, weights.Starts)
	wire.Put(w, weights.Cells)
	wire.Put(w, weights.Values)
}

// LoadSources compiles a stored scorer's templates, and finds its functions.
func LoadSources(templates string, functions []string, r template.Resources, supplied []stage.Function) (src Sources, err error) {
	src.Resources = r
	if src.Functions, err = pickFunctions(functions, supplied); err != nil {
		return src, err
	}
	if src.Templates, err = template.Parse(templates, "the model's templates"); err != nil {
		return src, err
	}
	if src.Templates.CheckResources(r) != nil {
		return src, wire.ErrDamaged
	}
	return src, nil
}

func load(r *wire.Reader, d *stage.Definition, supplied []stage.Function) (stage.Scorer, error) {
	templates := r.Text()
	functions := r.Texts()
	if err := r.Err(); err != nil {
		return nil, err
	}
	src, err := LoadSources(templates, functions, d.Resources, supplied)
	if err != nil {
		return nil, err
	}
	labels := len(d.Labels)
	sc := &Scorer{Sources: src, nonZero: r.Int(), listed: crf.Model{Labels: labels}}
	if d.Pruned {
		if sc.listed.Pruning = loadPruning(r, d.Labels); r.Err() != nil {
			return nil, r.Err()
		}
		labels = sc.listed.Pruning.Cells
		sc.listed.Labels = labels
		sc.setClasses(d)
	}
	sc.WordTags = template.LoadWordTags(r)
	sc.setTable(src.Templates.LoadTable(r, labels))
	moves := wire.View[float32](r)
	r.Require((moves == nil || len(moves) == labels*labels) && areFinite(moves))
	sc.listed.Transitions = moves
	sc.own = loadListed(r, &sc.listed.States, labels)
	sc.edges = loadListed(r, &sc.listed.Edges, labels*labels)
	return sc, r.Err()
}

func loadListed(r *wire.Reader, weights *crf.Weights, cells int) nameIndex {
	loadWeights(r, weights, cells)
	return nameIndex{keys.LoadIndex(r, weights.Len()), r.Set()}
}

func loadWeights(r *wire.Reader, weights *crf.Weights, cells int) {
	weights.Starts = wire.View[uint32](r)
	weights.Cells = wire.View[uint32](r)
	weights.Values = wire.View[float32](r)
	r.Require(len(weights.Cells) == len(weights.Values) && areFinite(weights.Values) && slices.IsSorted(weights.Starts))
	r.Require(len(weights.Starts) == 0 || int(weights.Starts[len(weights.Starts)-1]) == len(weights.Cells))
	r.Require(!slices.ContainsFunc(weights.Cells, func(cell uint32) bool { return cell >= uint32(cells) }))
}

func areFinite(weights []float32) bool {
	return !slices.ContainsFunc(weights, func(w float32) bool { return !(math.Abs(float64(w)) <= math.MaxFloat32) })
}
