package crf

import (
	"math"
	"math/rand/v2"
)

// The settings of AdaGrad, tuned on held-out chunking data. The rate falls in a
// straight line over the run.
const (
	batchPositions = 500
	firstRate      = 0.5
	lastRate       = 0.075
	squaresFloor   = 0.3 // keeps the first steps of a rare feature short
)

// adagrad takes stochastic steps on small batches. Each batch bears the share
// of an attribute's penalty that it has of the attribute's occurrences.
type adagrad struct {
	*objective
	x       []float64
	squares []float32 // of the past gradients
	rate    float64
	random  *rand.Rand
	hits    [2][]uint32 // occurrences of each attribute in the batch, by layout
	touched []uint32
}

func newAdagrad(o *objective, x []float64, seed uint64) *adagrad {
	a := &adagrad{objective: o, x: x, squares: make([]float32, len(x)), random: rand.New(rand.NewPCG(seed, 0))}
	for k, l := range o.layouts() {
		a.hits[k] = make([]uint32, len(l.counts))
	}
	o.load(x)
	return a
}

// online makes the given passes over the corpus, changing x.
func (r *run) online(x []float64, passes int) Stop {
	a := newAdagrad(r.objective, x, r.options.Seed)
	for pass := range passes {
		loss := 0.0
		var batch []Sequence
		positions := 0
		for k, i := range a.random.Perm(len(r.data.Sequences)) {
			s := r.data.Sequences[i]
			batch, positions = append(batch, s), positions+s.End-s.Start
			if positions >= min(batchPositions, len(r.data.Gold)/50) || k == len(r.data.Sequences)-1 {
				if r.ctx.Err() != nil {
					r.keep(x, math.NaN())
					return Interrupted
				}
				done := (float64(pass) + float64(k)/float64(len(r.data.Sequences))) / float64(passes)
				a.rate = firstRate + done*(lastRate-firstRate)
				loss += a.step(batch, positions)
				batch, positions = batch[:0], 0
			}
		}
		if stop := r.acceptPass(x, loss+r.penalty(x, 0, len(x))); stop != running {
			return stop
		}
	}
	return running
}

func (a *adagrad) step(batch []Sequence, positions int) (loss float64) {
	for _, s := range batch {
		loss += a.workers[0].addSequence(s)
	}
	a.update(0, a.transitions, float64(positions)/float64(len(a.data.Gold)))
	a.loadChain()
	for k, l := range a.layouts() {
		if l.items.Len() == 0 {
			continue
		}
		hits, touched := a.hits[k], a.touched[:0]
		for _, s := range batch {
			for _, id := range l.items.ids[l.items.starts[s.Start]:l.items.starts[s.End]] {
				if hits[id]++; hits[id] == 1 {
					touched = append(touched, id)
				}
			}
		}
		for _, id := range touched {
			a.update(int(l.variables[id]), int(l.variables[id+1]), float64(hits[id])/float64(l.counts[id]))
			hits[id] = 0
		}
		a.touched = touched
	}
	return loss
}

// update moves the variables from from to to, which bear share of their penalty.
func (a *adagrad) update(from, to int, share float64) {
	gradient, table, slots := a.workers[0].gradient, a.table, a.slots[from:to]
	xs, squares, scales := a.x[from:to], a.squares[from:to], a.scales[from:to]
	l1, l2 := a.l1*share, 2*a.l2*share
	for i, slot := range slots {
		x, scale, factor := xs[i], float64(scales[i]), a.factor(from+i)
		g := scale*gradient[slot] + l2*x*factor*factor
		gradient[slot] = 0
		squares[i] += float32(g * g)
		rate := a.rate * scale * float64(roughInverseRoot(squares[i]+squaresFloor))
		if x -= rate * g; l1 > 0 {
			x = shrink(x, rate*l1*scale*factor)
		}
		xs[i], table[slot] = x, a.entry(from+i, x)
	}
}

// roughInverseRoot is within 4% of 1/√x, which is enough for a learning rate:
// halving the bits of a float halves its logarithm.
func roughInverseRoot(x float32) float32 {
	return math.Float32frombits(0x5f376000 - math.Float32bits(x)>>1)
}
