package crf

import (
	"context"
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/parallel"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/models/lattice"
)

// The units of parallel work. They depend on the data alone, and their sums are
// merged in order, so the thread count cannot change a result.
const (
	chunkPositions = 1024
	blockVariables = 2048
)

// The objective is the function that every trainer minimises.
type objective struct {
	data          *Data
	states, edges *layout
	variables
	transitions int // how many of the first variables are the bare transitions
	l1, l2      float64

	// Every term of the gradient is rounded to a multiple of unit. Sums of such
	// terms are exact, so it does not matter which worker adds which.
	unit float64

	table   []float64
	chain   *lattice.Chain
	chunks  [][]Sequence
	workers []*worker
}

func newObjective(p *Plan) *objective {
	d, labels := p.data, p.data.Labels
	o := &objective{data: d, states: p.states, edges: p.edges, l1: p.options.L1, l2: p.options.L2}
	o.slots, o.scales = make([]uint32, 0, p.size.variables), make([]float32, 0, p.size.variables)
	if d.Transitions {
		o.transitions = labels * labels
	}
	for cell := range o.transitions {
		o.add(padded(uint32(cell), labels), 1)
	}
	o.tableSize = o.edges.width
	o.states.place(&o.variables)
	o.edges.place(&o.variables)
	o.states.recordFactors(&o.variables)
	o.edges.recordFactors(&o.variables)
	o.states.list(d.Sequences, o.states.width)
	o.edges.list(d.Sequences, 0)
	o.table, o.unit = make([]float64, o.tableSize), o.exactUnit()

	for first, i := 0, 0; i < len(d.Sequences); i++ {
		if d.Sequences[i].End-d.Sequences[first].Start >= chunkPositions || i == len(d.Sequences)-1 {
			o.chunks, first = append(o.chunks, d.Sequences[first:i+1]), i+1
		}
	}
	for range p.workers {
		o.workers = append(o.workers, &worker{objective: o, gradient: make([]float64, o.tableSize), pairs: make([]float64, o.edges.width)})
	}
	return o
}

func (o *objective) layouts() [2]*layout { return [2]*layout{o.states, o.edges} }

// exactUnit returns the finest grid on which no sum of the gradient can
// outgrow the 53 bits of a float64.
func (o *objective) exactUnit() float64 {
	count, value, weight := float64(len(o.data.Gold)), 1.0, 0x1p-100
	for _, l := range o.layouts() {
		if len(l.counts) > 0 {
			count = max(count, float64(slices.Max(l.counts)))
		}
		for _, v := range l.items.values {
			value = max(value, math.Abs(v))
		}
	}
	for _, s := range o.data.Sequences {
		weight = max(weight, s.Weight)
	}
	_, exponent := math.Frexp(count * value * weight)
	return math.Ldexp(1, exponent-50)
}

// eachBlock splits the variables among the workers and adds up the results.
func (o *objective) eachBlock(run func(from, to int) float64) float64 {
	n := len(o.slots)
	return o.sum((n+blockVariables-1)/blockVariables, func(_ *worker, block int) float64 {
		return run(block*blockVariables, min((block+1)*blockVariables, n))
	})
}

func (o *objective) sum(jobs int, run func(w *worker, job int) float64) (total float64) {
	results := make([]float64, jobs)
	parallel.Do(len(o.workers), jobs, func(w, job int) { results[job] = run(o.workers[w], job) })
	for _, r := range results {
		total += r
	}
	return total
}

// load writes the weights that x stands for into the table.
func (o *objective) load(x []float64) {
	o.eachBlock(func(from, to int) float64 {
		for i := from; i < to; i++ {
			o.table[o.slots[i]] = o.entry(i, x[i])
		}
		return 0
	})
	o.loadChain()
}

func (o *objective) loadChain() {
	var moves []float64
	if o.transitions > 0 {
		moves = make([]float64, o.transitions)
		for i := range moves {
			moves[i] = o.table[o.slots[i]]
		}
	}
	o.chain = lattice.NewChain(o.data.Labels, nil, nil, moves)
}

// evaluate returns the objective at x, and writes the gradient of all but its
// L1 term. It gives +Inf when the scores overflow or ctx ends.
func (o *objective) evaluate(ctx context.Context, x, gradient []float64) float64 {
	o.load(x)
	loss := o.sum(len(o.chunks), func(w *worker, chunk int) (loss float64) {
		if ctx.Err() != nil {
			return math.Inf(1)
		}
		for _, s := range o.chunks[chunk] {
			loss += w.addSequence(s)
		}
		return loss
	})
	return loss + o.eachBlock(func(from, to int) float64 {
		slots, gradient := o.slots[from:to], gradient[from:to]
		clear(gradient)
		for _, w := range o.workers {
			for i, slot := range slots {
				gradient[i] += w.gradient[slot]
				w.gradient[slot] = 0
			}
		}
		for i, scale := range o.scales[from:to] {
			factor := o.factor(from + i)
			gradient[i] = gradient[i]*float64(scale) + 2*o.l2*x[from+i]*factor*factor
		}
		return o.penalty(x, from, to)
	})
}

func (o *objective) penalty(x []float64, from, to int) float64 {
	squares, sizes := 0.0, 0.0
	for i, scale := range o.scales[from:to] {
		v := x[from+i] * o.factor(from+i)
		squares, sizes = squares+v*v, sizes+float64(scale)*math.Abs(v)
	}
	return o.l2*squares + o.l1*sizes
}

// A worker adds up the gradient of the sequences it is given, laid out as the table.
type worker struct {
	*objective
	gradient []float64
	lattice  lattice.Lattice
	sequence Sequence
	pairs    []float64
}

// addSequence returns the sequence's weighted loss and adds its gradient:
//
//	loss     = log Z − log Z(gold)
//	gradient = E[features] − E[features | gold]
//
// where gold is every labelling that agrees with the known labels.
func (w *worker) addSequence(s Sequence) float64 {
	l, gold := &w.lattice, w.data.Gold[s.Start:s.End]
	w.sequence = s
	l.Reset(w.chain, len(gold))
	w.states.score(l.States(), w.table, w.slots, s.Start, s.End)
	if w.hasEdges() {
		l.SetEdges(w)
	}
	logZ, err := l.ForwardBackward()
	if err != nil {
		return math.Inf(1)
	}
	if !slices.Contains(gold, Unknown) {
		w.addExpectations(s.Weight, gold)
		return s.Weight * (logZ - w.pathScore(gold))
	}
	w.addExpectations(s.Weight, nil)
	for t, label := range gold {
		if label != Unknown {
			l.Allow(t, int(label))
		}
	}
	goldZ, err := l.ForwardBackward()
	if err != nil {
		return math.Inf(1)
	}
	w.addExpectations(-s.Weight, nil)
	return s.Weight * (logZ - goldZ)
}

func (w *worker) hasEdges() bool { return len(w.data.Edges.ids) > 0 }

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

// addExpectations adds factor times the expected count of each feature, less
// its count on path, which may be nil.
func (w *worker) addExpectations(factor float64, path []int32) {
	l, s := &w.lattice, w.sequence
	residuals := l.Marginals()
	for t, label := range path {
		residuals[t*w.states.width+int(label)]--
	}
	vec.Round(residuals, factor, w.unit)
	w.states.spread(residuals, w.gradient, w.slots, s.Start, s.End, w.unit)

	addPairs := func() {
		vec.Round(w.pairs, factor, w.unit)
		vec.Add(w.gradient[:len(w.pairs)], w.pairs)
	}
	if !w.hasEdges() {
		clear(w.pairs)
		l.AddTransitionCounts(w.pairs)
		for t := 1; t < len(path); t++ {
			w.pairs[w.move(path, t)]--
		}
		addPairs()
		return
	}
	for t := 1; t < s.End-s.Start; t++ {
		l.PairMarginals(t, w.pairs)
		if path != nil {
			w.pairs[w.move(path, t)]--
		}
		addPairs()
		w.edges.spread(w.pairs, w.gradient, w.slots, s.Start+t, s.Start+t+1, w.unit)
	}
}
