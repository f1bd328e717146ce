package lattice

import (
	"fmt"
	"math"

	"github.com/seqtag/seqtag/internal/vec"
)

// secondOrderMaxCells holds the table of one sequence to 1 GiB.
const secondOrderMaxCells = 1 << 27

// SecondOrder is like Lattice for a SecondOrderChain. It visits only the labels
// whose state score is finite, and refuses a sequence in which they make more
// than 2²⁷ adjacent pairs. The zero value is ready for Reset.
type SecondOrder struct {
	chain *SecondOrderChain
	n     int
	state []float64

	// A column holds the open labels of a position. Columns -2, -1 and n hold
	// the boundary.
	open       []int
	openStarts []int

	// The table of position t, from -1 to n, has a row for each open label at
	// t and in it a cell for each open label at t-1.
	cells      []float64
	cellStarts []int
	holdsAlpha bool      // and not δ
	betas      []float64 // laid out as cells; empty until RunProbability needs them

	slots           []int // by label: its place in the column at hand, or -1
	best            []float64
	sums            []secondOrderSum
	beta, laterBeta []float64
	marginals       []float64
	run, laterRun   []float64
}

// Reset prepares for a sequence of n positions whose state scores are 0.
func (l *SecondOrder) Reset(c *SecondOrderChain, n int) {
	l.chain, l.n = c, n
	clear(vec.Resize(&l.state, n*c.labels))
}

// State returns the scores of the labels at position t, to read or change.
func (l *SecondOrder) State(t int) []float64 {
	return l.state[t*l.chain.labels:][:l.chain.labels:l.chain.labels]
}

// Allow forbids every other label at position t.
func (l *SecondOrder) Allow(t int, labels ...int) {
	forbidOthers(l.State(t), labels, math.Inf(-1))
}

func (l *SecondOrder) column(t int) []int { return l.open[l.openStarts[t+2]:l.openStarts[t+3]] }

func (l *SecondOrder) table(t int) []float64 { return l.cells[l.cellStarts[t+1]:l.cellStarts[t+2]] }

// layOut finds the open labels and makes room for their tables.
func (l *SecondOrder) layOut() error {
	if l.chain.overflowed || vec.Overflowed(l.state) {
		return ErrOverflow
	}
	l.holdsAlpha = false
	l.betas = l.betas[:0]
	boundary := l.chain.labels
	l.open = append(l.open[:0], boundary, boundary)
	l.openStarts = append(l.openStarts[:0], 0, 1, 2)
	for t := range l.n {
		for j, score := range l.State(t) {
			if finite(score) {
				l.open = append(l.open, j)
			}
		}
		l.openStarts = append(l.openStarts, len(l.open))
	}
	l.open = append(l.open, boundary)
	l.openStarts = append(l.openStarts, len(l.open))

	total := 0
	l.cellStarts = append(l.cellStarts[:0], 0)
	for t := -1; t <= l.n; t++ {
		total += len(l.column(t-1)) * len(l.column(t))
		if total > secondOrderMaxCells {
			return fmt.Errorf("a sequence of %d tokens with %d labels needs more than 1 GiB at order 2; split it, or use order 1",
				l.n, boundary)
		}
		l.cellStarts = append(l.cellStarts, total)
	}
	vec.Resize(&l.cells, total)[0] = 0
	return nil
}

// findSlots points slots at the column of t.
func (l *SecondOrder) findSlots(t int) {
	l.slots = l.slots[:0]
	for range l.chain.labels + 1 {
		l.slots = append(l.slots, -1)
	}
	for k, label := range l.column(t) {
		l.slots[label] = k
	}
}

// arrival returns the part of the score of c at t that is blind to t-2.
func (l *SecondOrder) arrival(t, b, c int) float64 {
	score := l.chain.pairs[l.chain.index(b, c)]
	if t < l.n {
		score += l.state[t*l.chain.labels+c]
	}
	return score
}

func (l *SecondOrder) highest(t int) float64 {
	best := math.Inf(-1)
	for _, score := range l.table(t) {
		best = max(best, score)
	}
	return best
}

// failure explains a total score that is not finite.
func (l *SecondOrder) failure() error {
	for t := 0; t <= l.n; t++ {
		if math.IsInf(l.highest(t), -1) {
			return &ImpossibleError{Position: min(t, l.n-1)}
		}
	}
	return ErrOverflow
}
