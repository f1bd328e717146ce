package lattice

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/vec"
)

// Forbidden stands for -Inf among whole steps.
const Forbidden = math.MinInt16

// AddSteps adds scores that are whole multiples of step, in a matrix shaped like that
// of States. The lattice may use and change the matrix until its next Reset.
//
// Where these are the only state scores and the chain's are whole steps too, Viterbi
// works in 16 bits. It gives the same answer several times as fast.
func (l *Lattice) AddSteps(steps []int16, step float64) {
	if l.narrow.steps != nil || !l.deferred {
		l.States()
		l.addSteps(steps, step)
		return
	}
	l.narrow.steps = slices.Grow(steps[:l.n*l.chain.stride], vec.Overhang)
	l.narrow.step = step
}

func (l *Lattice) addSteps(steps []int16, step float64) {
	for i, n := range steps[:len(l.state)] {
		if n == Forbidden {
			l.state[i] = math.Inf(-1)
		}
		l.state[i] += float64(n) * step
	}
}

// A narrowChain is a chain as vec.Viterbi16 reads it. A cost is how many steps a score
// lies below top, and vec.MaxCost if it is -Inf.
type narrowChain struct {
	step              float64
	top, width        int
	arrivals          []uint16
	start, end, moves []uint16 // nil if the chain does not fit
}

// narrowed returns the chain in whole steps, and keeps that for the next call.
func (c *Chain) narrowed(step float64) *narrowChain {
	if known := c.narrow.Load(); known != nil && known.step == step {
		return known
	}
	n := &narrowChain{step: step, width: vec.NarrowStride(c.stride)}
	if scores := slices.Concat(c.start, c.end, c.moves); c.labels <= vec.MaxNarrowLabels && areWholeSteps(scores, step) {
		n.top = int(max(0, slices.Max(scores)) / step)
		n.start = n.costs(c.start)
		n.end = n.costs(c.end)
		n.moves = slices.Repeat([]uint16{vec.MaxCost}, 2*n.width*n.width)
		n.arrivals = slices.Clone(n.moves[:n.width*n.width])
		for label := range c.labels {
			copy(n.moves[2*label*n.width:], n.costs(c.row(c.moves, label)))
			copy(n.arrivals[label*n.width:], n.costs(c.row(c.arrivals, label)))
		}
		n.setMargins(c.labels)
	}
	c.narrow.Store(n)
	return n
}

// areWholeSteps also asks for a step that is a power of two, since sums of floats are
// then as exact as those of integers.
func areWholeSteps(scores []float64, step float64) bool {
	fraction, _ := math.Frexp(step)
	return fraction == 0.5 && !slices.ContainsFunc(scores, func(score float64) bool {
		steps := score / step
		return !math.IsInf(score, -1) && !(steps == math.Round(steps) && math.Abs(steps) <= math.MaxInt16)
	})
}

func (c *narrowChain) costs(scores []float64) []uint16 {
	costs := slices.Repeat([]uint16{vec.MaxCost}, c.width)
	for j, score := range scores {
		costs[j] = uint16(min(float64(c.top)-score/c.step, vec.MaxCost))
	}
	return costs
}

func (c *narrowChain) move(from, to int) int { return int(c.moves[2*from*c.width+to]) }

// setMargins finds the most that a move from each label can gain on one from each leader.
// A label that ties may still win by being the lower, so a margin is one more than that.
func (c *narrowChain) setMargins(labels int) {
	for leader := range labels {
		margins := c.moves[(2*leader+1)*c.width:][:c.width]
		clear(margins)
		for rival := range labels {
			for to := 0; to < labels && rival != leader; to++ {
				margin := min(c.move(leader, to)-c.move(rival, to)+1, vec.MaxCost)
				margins[rival] = uint16(max(int(margins[rival]), margin))
			}
		}
	}
}

// A narrowLattice holds state scores until something needs them as floats.
type narrowLattice struct {
	steps  []int16
	step   float64
	costs  []uint16
	rivals []uint64
}

// viterbi fails if the best path meets a cost that has stopped growing. Any other such
// cost is too low, which can only have helped a path that lost, so the answer is exact.
func (l *narrowLattice) viterbi(chain *Chain, path []int) (score float64, ok bool) {
	c, stride := chain.narrowed(l.step), chain.stride
	if c.moves == nil {
		return 0, false
	}
	costs, rivals := vec.Resize(&l.costs, len(path)*c.width), vec.Resize(&l.rivals, len(path))
	vec.Viterbi16(costs, path, rivals, l.steps[:len(l.steps)+vec.Overhang], stride, c.start, c.moves)

	last, least := len(path)-1, math.MaxInt
	for label, cost := range costs[last*c.width:][:chain.labels] {
		least = min(least, (int(cost)+int(c.end[label]))*vec.MaxNarrowLabels+label)
	}
	path[last] = least % vec.MaxNarrowLabels
	vec.Trace16(costs, path, rivals, stride, c.arrivals)
	total, ok := c.total(l.steps, stride, costs, path)
	return float64(total) * l.step, ok
}

// total returns the score of a path in steps, unless it meets a cost that has stopped growing.
func (c *narrowChain) total(steps []int16, stride int, costs []uint16, path []int) (total int64, ok bool) {
	width, moves := c.width, c.start
	for t, label := range path {
		if costs[t*width+label] == vec.MaxCost {
			return 0, false
		}
		total += int64(steps[t*stride+label]) - int64(moves[label])
		moves = c.moves[2*label*width:]
	}
	end := c.end[path[len(path)-1]]
	return total - int64(end) + int64(len(path)+1)*int64(c.top), end != vec.MaxCost
}
