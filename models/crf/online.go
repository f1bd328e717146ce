package crf

import (
	"math"
	"math/rand/v2"
	"os"
	"strconv"
)

func Env(name string, d float64) float64 {
	if v, err := strconv.ParseFloat(os.Getenv(name), 64); err == nil {
		return v
	}
	return d
}

var batchPositions = int(Env("BATCH", 200))
var learningRate = Env("RATE", 0.15)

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
	a := &adagrad{objective: o, x: x, squares: make([]float32, len(x)), rate: learningRate, random: rand.New(rand.NewPCG(seed, 0))}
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
		a.rate = learningRate * math.Pow(Env("DECAY", 1), float64(pass))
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

var floor = Env("FLOOR", 1e-2)

// update moves the variables from from to to, which bear share of their penalty.
func (a *adagrad) update(from, to int, share float64) {
	gradient := a.workers[0].gradient
	for i := from; i < to; i++ {
		slot, scale := a.slots[i], float64(a.scales[i])
		g := scale*gradient[slot] + 2*a.l2*share*a.x[i]
		gradient[slot] = 0
		a.squares[i] += float32(g * g)
		rate := a.rate * scale / math.Sqrt(float64(a.squares[i])+floor)
		x := a.x[i] - rate*g
		if a.l1 > 0 {
			x = shrink(x, rate*a.l1*scale*share)
		}
		a.x[i], a.table[slot] = x, a.entry(i, x)
	}
}
