package crf

import (
	"context"
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/parallel"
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
	dense         denseLayout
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
	o.slots = make([]uint32, 0, p.size.variables)
	o.roots = make([]float32, 0, p.size.variables)
	if d.Transitions {
		o.transitions = labels * labels
	}
	for cell := range o.transitions {
		o.add(padded(uint32(cell), labels), 1)
	}
	o.tableSize = o.edges.width
	o.states.place(&o.variables)
	o.edges.place(&o.variables)
	o.dense = denseLayout{Dense: d.Dense, labels: labels}
	o.dense.place(&o.variables)
	o.states.recordFactors(&o.variables)
	o.edges.recordFactors(&o.variables)
	o.states.list(d.Sequences, o.states.width)
	o.edges.list(d.Sequences, 0)
	o.unit = o.exactUnit()
	if p.options.ReleaseData && p.bySGD {
		d.States = Items{} // the lists have replaced them
	}
	p.returnMemory()
	o.table = make([]float64, o.tableSize)

	for first, i := 0, 0; i < len(d.Sequences); i++ {
		if d.Sequences[i].End-d.Sequences[first].Start >= chunkPositions || i == len(d.Sequences)-1 {
			o.chunks = append(o.chunks, d.Sequences[first:i+1])
			first = i + 1
		}
	}
	for range p.workers {
		o.workers = append(o.workers, newWorker(o))
	}
	return o
}

func (o *objective) layouts() [2]*layout { return [2]*layout{o.states, o.edges} }

// exactUnit returns the finest grid on which no sum of the gradient can
// outgrow the 53 bits of a float64.
func (o *objective) exactUnit() float64 {
	count, value, weight := float64(len(o.data.Gold)), max(1, o.dense.largest()), 0x1p-100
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
	o.dense.load(o.table)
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

func (o *objective) hasEdges() bool { return len(o.data.Edges.ids) > 0 }

// evaluate returns the objective at x, and writes the gradient of all but its
// L1 term. It gives +Inf when the scores overflow or ctx ends.
func (o *objective) evaluate(ctx context.Context, x, gradient []float64) float64 {
	o.load(x)
	loss := o.eachSequence(ctx, (*worker).addGradient)
	return loss + o.eachBlock(func(from, to int) float64 {
		o.collect(gradient[from:to], from)
		for i := from; i < to; i++ {
			size := o.size(i)
			gradient[i] = gradient[i]*o.scale(i) + 2*o.l2*x[i]*size*size
		}
		return o.penalty(x, from, to)
	})
}

// eachSequence splits the corpus among the workers and adds up the results, or
// gives +Inf if ctx ends.
func (o *objective) eachSequence(ctx context.Context, run func(*worker, Sequence) float64) float64 {
	return o.sum(len(o.chunks), func(w *worker, chunk int) (total float64) {
		if ctx.Err() != nil {
			return math.Inf(1)
		}
		for _, s := range o.chunks[chunk] {
			total += run(w, s)
		}
		return total
	})
}

// collect moves the workers' sums for the variables from first on into totals.
func (o *objective) collect(totals []float64, first int) {
	clear(totals)
	for _, w := range o.workers {
		for i, slot := range o.slots[first:][:len(totals)] {
			totals[i] += w.gradient[slot]
			w.gradient[slot] = 0
		}
	}
}

func (o *objective) penalty(x []float64, from, to int) float64 {
	squares, sizes := 0.0, 0.0
	for i := from; i < to; i++ {
		v := x[i] * o.size(i)
		squares += v * v
		sizes += float64(o.roots[i]) * math.Abs(v)
	}
	return o.l2*squares + o.l1*sizes
}

func (o *objective) wholePenalty(x []float64) float64 {
	return o.eachBlock(func(from, to int) float64 { return o.penalty(x, from, to) })
}
