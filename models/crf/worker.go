package crf

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/models/lattice"
)

// A worker adds up the gradient of the sequences it is given, laid out as the table.
type worker struct {
	*objective
	gradient []float64
	lattice  lattice.Lattice
	sequence Sequence

	// The residuals of the last sequence: expected counts, less those given its gold labels.
	stateResiduals []float64 // of each label at each position
	moveResiduals  []float64 // of each pair of labels, over all positions

	marginals, pairs []float64
	products         denseMemory
}

func newWorker(o *objective) *worker {
	return &worker{
		objective:     o,
		gradient:      make([]float64, o.tableSize),
		moveResiduals: make([]float64, o.edges.width),
		pairs:         make([]float64, o.edges.width),
	}
}

// addGradient adds the gradient of a sequence and returns its loss, both weighted.
func (w *worker) addGradient(s Sequence) float64 {
	loss := w.findResiduals(s)
	if math.IsInf(loss, 1) {
		return loss
	}
	w.addResiduals(s)
	return s.Weight * loss
}

func (w *worker) addResiduals(s Sequence) {
	vec.Round(w.stateResiduals, s.Weight, w.unit)
	w.states.spread(w.stateResiduals, w.gradient, w.slots, s.Start, s.End, w.unit)
	w.dense.spread(w.stateResiduals, w.gradient, s, w.unit, &w.products)
	vec.Round(w.moveResiduals, s.Weight, w.unit)
	vec.Add(w.gradient[:len(w.moveResiduals)], w.moveResiduals)
}

// findResiduals returns the loss of a sequence, or +Inf if its scores overflow:
//
//	loss     = log Z − log Z(gold)
//	gradient = E[features] − E[features | gold]
//
// where gold is every labelling that agrees with the known labels. The residuals
// of edge attributes are too many to hold, and go straight into the gradient.
func (w *worker) findResiduals(s Sequence) (loss float64) {
	l, gold := &w.lattice, w.data.Gold[s.Start:s.End]
	w.sequence = s
	l.Reset(w.chain, len(gold))
	w.states.score(l.States(), w.table, w.slots, s.Start, s.End)
	w.dense.score(l.States(), s, &w.products)
	if w.hasEdges() {
		l.SetEdges(w)
	}
	logZ, err := l.ForwardBackward()
	if err != nil {
		return math.Inf(1)
	}
	clear(w.moveResiduals)
	var open []bool
	if w.data.Open != nil {
		open = w.data.Open[s.Start:s.End]
	}
	if !slices.Contains(gold, Unknown) && !slices.Contains(open, true) {
		w.countMoves(1, gold)
		w.stateResiduals = l.Marginals()
		for t, label := range gold {
			w.stateResiduals[t*w.states.width+int(label)]--
		}
		return logZ - w.pathScore(gold)
	}

	w.countMoves(1, nil)
	w.marginals = append(w.marginals[:0], l.Marginals()...)
	for t, label := range gold {
		switch {
		case open != nil && open[t]:
			l.Allow(t, w.data.OpenLabels...)
		case label != Unknown:
			l.Allow(t, int(label))
		}
	}
	goldZ, err := l.ForwardBackward()
	if err != nil {
		return math.Inf(1)
	}
	w.countMoves(-1, nil)
	w.stateResiduals = w.marginals
	floats.Sub(w.stateResiduals, l.Marginals())
	return logZ - goldZ
}

// countMoves adds sign times the expected count of each move, less its count on
// path, which may be nil.
func (w *worker) countMoves(sign float64, path []int32) {
	l, s := &w.lattice, w.sequence
	if !w.hasEdges() {
		clear(w.pairs)
		l.AddTransitionCounts(w.pairs)
		for t := 1; t < len(path); t++ {
			w.pairs[w.move(path, t)]--
		}
		floats.AddScaled(w.moveResiduals, sign, w.pairs)
		return
	}
	for t := 1; t < s.End-s.Start; t++ {
		l.PairMarginals(t, w.pairs)
		if path != nil {
			w.pairs[w.move(path, t)]--
		}
		floats.AddScaled(w.moveResiduals, sign, w.pairs)
		vec.Round(w.pairs, sign*s.Weight, w.unit)
		w.edges.spread(w.pairs, w.gradient, w.slots, s.Start+t, s.Start+t+1, w.unit)
	}
}

// AddMoves implements lattice.Edges.
func (w *worker) AddMoves(t int, moves []float64) {
	t += w.sequence.Start
	w.edges.score(moves, w.table, w.slots, t, t+1)
}

func (w *worker) move(path []int32, t int) int { return int(path[t-1])*w.states.width + int(path[t]) }

func (w *worker) pathScore(path []int32) (score float64) {
	for t, label := range path {
		score += w.lattice.State(t)[label]
		if t == 0 {
			continue
		}
		score += w.table[w.move(path, t)]
		if w.hasEdges() {
			clear(w.pairs)
			w.AddMoves(t, w.pairs)
			score += w.pairs[w.move(path, t)]
		}
	}
	return score
}
