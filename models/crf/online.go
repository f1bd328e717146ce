package crf

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/seqtag/seqtag/internal/parallel"
	"github.com/seqtag/seqtag/internal/vec"
)

// The settings of AdaGrad, tuned on held-out chunking data. The rate falls in a
// straight line over the run.
const (
	batchPositions = 500
	firstRate      = 0.5
	lastRate       = 0.075
	squaresFloor   = 0.3 // keeps the first steps of a rare feature short
)

// denseRate is the share of that rate for dense attributes, hundreds of which move each score at once.
const denseRate = 0.3

// mostOnlineWorkers is as many as the sequences of one batch can keep busy.
const mostOnlineWorkers = 4

// adagrad takes stochastic steps on small batches. Each batch bears the share
// of an attribute's penalty that it has of the attribute's occurrences.
//
// The workers share out a batch's sequences, and then its attributes. Their sums
// are exact, so the result does not depend on how many there are.
type adagrad struct {
	*objective
	x       []float64
	squares []float32 // of the past gradients
	rate    float64
	team    *parallel.Team
	tallies [][2]*tally // by worker and layout
	losses  []float64   // of the batch's sequences
}

// A tally counts the attributes that a worker has met in a batch.
type tally struct {
	hits    []uint32 // by attribute
	touched []uint32 // those that have any
}

func (t *tally) add(ids []uint32) {
	// An id is written whether or not it is new, since a branch on that would be a guess.
	n := len(t.touched)
	touched := slices.Grow(t.touched, len(ids))[:n+len(ids)]
	for _, id := range ids {
		touched[n] = id
		if t.hits[id] == 0 {
			n++
		}
		t.hits[id]++
	}
	t.touched = touched[:n]
}

// online makes the given passes over the corpus, changing x.
func (r *run) online(x []float64, passes int) Stop {
	workers := min(len(r.workers), mostOnlineWorkers)
	a := &adagrad{objective: r.objective, x: x, squares: make([]float32, len(x)), team: parallel.NewTeam(workers)}
	defer a.team.Close()
	a.tallies = make([][2]*tally, workers)
	for w := range workers {
		for k, l := range a.layouts() {
			a.tallies[w][k] = &tally{hits: make([]uint32, len(l.counts))}
		}
	}
	a.load(x)

	random := rand.New(rand.NewPCG(r.options.Seed, 0))
	sequences, batchSize := r.data.Sequences, min(batchPositions, len(r.data.Gold)/50)
	var batch []Sequence
	for pass := range passes {
		loss, positions := 0.0, 0
		for k, i := range random.Perm(len(sequences)) {
			batch = append(batch, sequences[i])
			positions += sequences[i].End - sequences[i].Start
			if positions < batchSize && k < len(sequences)-1 {
				continue
			}
			if r.ctx.Err() != nil {
				return Interrupted
			}
			done := (float64(pass) + float64(k)/float64(len(sequences))) / float64(passes)
			a.rate = firstRate + done*(lastRate-firstRate)
			loss += a.step(batch, positions)
			batch, positions = batch[:0], 0
		}
		if stop := r.acceptPass(loss + r.wholePenalty(x)); stop != running {
			return stop
		}
	}
	return running
}

func (a *adagrad) step(batch []Sequence, positions int) (loss float64) {
	// With the longest first, the workers finish together.
	slices.SortStableFunc(batch, func(s, t Sequence) int { return (t.End - t.Start) - (s.End - s.Start) })
	losses := vec.Resize(&a.losses, len(batch))
	a.team.Do(len(batch), func(w, job int) {
		s := batch[job]
		losses[job] = a.workers[w].addGradient(s)
		for k, l := range a.layouts() {
			if items := l.items; items.Len() > 0 {
				a.tallies[w][k].add(items.ids[items.starts[s.Start]:items.starts[s.End]])
			}
		}
	})
	parts := len(a.tallies)
	share := float64(positions) / float64(len(a.data.Gold))
	a.team.Do(1+parts, func(_, job int) {
		if job < parts {
			a.updateAttributes(uint32(job), uint32(parts))
			return
		}
		a.updateCommon(0, a.transitions, share, a.rate)
		a.loadChain()
		a.updateCommon(a.dense.firstVariable, len(a.x), share, a.rate*denseRate)
		a.dense.load(a.table)
	})
	for _, tallies := range a.tallies {
		for _, t := range tallies {
			t.touched = t.touched[:0]
		}
	}
	for _, l := range losses {
		loss += l
	}
	return loss
}

// updateCommon updates variables that every position bears on.
func (a *adagrad) updateCommon(from, to int, share, rate float64) {
	for _, w := range a.workers[1:len(a.tallies)] {
		a.workers[0].take(w, a.slots[from:to])
	}
	a.update(a.workers[0].gradient, from, to, share, rate)
}

// updateAttributes updates one part of the batch's attributes.
func (a *adagrad) updateAttributes(part, parts uint32) {
	const neighbours = 64 // stay in one part, so that the parts seldom share a cache line
	for k, l := range a.layouts() {
		for first, tallies := range a.tallies {
			w, own := a.workers[first], tallies[k]
			for _, id := range own.touched {
				if id/neighbours%parts != part || own.hits[id] == 0 {
					continue
				}
				from, to := int(l.variables[id]), int(l.variables[id+1])
				hits := own.hits[id]
				own.hits[id] = 0
				for later := first + 1; later < len(a.tallies); later++ {
					if other := a.tallies[later][k]; other.hits[id] > 0 {
						hits += other.hits[id]
						other.hits[id] = 0
						w.take(a.workers[later], a.slots[from:to])
					}
				}
				a.update(w.gradient, from, to, float64(hits)/float64(l.counts[id]), a.rate)
			}
		}
	}
}

// take moves some slots of another worker's gradient into w's.
func (w *worker) take(other *worker, slots []uint32) {
	for _, slot := range slots {
		w.gradient[slot] += other.gradient[slot]
		other.gradient[slot] = 0
	}
}

// update moves the variables from from to to, which bear share of their penalty,
// and clears their gradient.
func (a *adagrad) update(gradient []float64, from, to int, share, fullRate float64) {
	xs, squares, roots := a.x[from:to], a.squares[from:to], a.roots[from:to]
	l1, l2 := a.l1*share, 2*a.l2*share
	for i, slot := range a.slots[from:to] {
		x, root, factor := xs[i], float64(roots[i]), a.factor(from+i)
		g := root*gradient[slot] + l2*x*factor*factor
		gradient[slot] = 0
		squares[i] += float32(g * g)
		rate := fullRate * root * float64(roughInverseRoot(squares[i]+squaresFloor))
		x -= rate * g
		if l1 > 0 {
			x = shrink(x, rate*l1*root*factor)
		}
		xs[i] = x
		a.table[slot] = a.centre(from+i) + root*x
	}
}

// roughInverseRoot is within 4% of 1/√x, which is enough for a learning rate:
// halving the bits of a float halves its logarithm.
func roughInverseRoot(x float32) float32 {
	return math.Float32frombits(0x5f376000 - math.Float32bits(x)>>1)
}
