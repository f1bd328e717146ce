// Package lattice decodes label sequences from scores alone, for HMMs and CRFs
// alike. The score of a path y is
//
//	start[y₀] + Σ state[t][yₜ] + Σ transition[yₜ₋₁][yₜ] + end[yₙ₋₁]
//
// Scores are natural logarithms, and -Inf forbids. A score of NaN or +Inf gives
// ErrOverflow, whether or not the best path meets it. Matrices are flat slices
// whose rows are padded to the chain's Stride.
package lattice

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/seqtag/seqtag/internal/vec"
)

// ErrOverflow means that a score was NaN or +Inf.
var ErrOverflow = errors.New("a score is too large or not a number")

// An ImpossibleError says that every path is forbidden.
type ImpossibleError struct {
	Position int // the first one, from 0, that no path can get past
}

func (e *ImpossibleError) Error() string {
	return fmt.Sprintf("no label is possible at position %d", e.Position+1)
}

// A Chain holds the scores that are the same for every sequence. It is
// immutable and safe to share.
type Chain struct {
	labels, stride int
	start, end     []float64
	moves          []float64 // [from][to]
	arrivals       []float64 // [to][from]
	factors        factors
	reversed       []float64 // factors.values as [to][from]
	overflowed     bool      // some score is NaN or +Inf
	narrow         atomic.Pointer[narrowChain]
}

// NewChain makes a chain over at least one label. The move from i to j scores
// transitions[i*labels+j]. A nil slice means zeros.
func NewChain(labels int, start, end, transitions []float64) *Chain {
	c := &Chain{labels: labels, stride: vec.Stride(labels)}
	c.start = c.pad(start, 1)
	c.end = c.pad(end, 1)
	c.moves = c.pad(transitions, labels)
	c.overflowed = vec.Overflowed(c.start) || vec.Overflowed(c.end) || vec.Overflowed(c.moves)
	c.factors.set(c.moves, c)
	c.arrivals = c.transpose(c.moves)
	c.reversed = c.transpose(c.factors.values)
	return c
}

// Stride returns the length of a padded row.
func (c *Chain) Stride() int { return c.stride }

func (c *Chain) pad(values []float64, rows int) []float64 {
	padded := slices.Repeat([]float64{math.Inf(-1)}, rows*c.stride)
	for i := range rows {
		row := c.row(padded, i)
		clear(row)
		if values != nil {
			copy(row, values[i*c.labels:])
		}
	}
	return padded
}

func (c *Chain) transpose(matrix []float64) []float64 {
	flipped := slices.Clone(matrix)
	for i := range c.labels {
		for j, v := range c.row(matrix, i) {
			flipped[j*c.stride+i] = v
		}
	}
	return flipped
}

func (c *Chain) row(matrix []float64, i int) []float64 {
	return matrix[i*c.stride:][:c.labels:c.labels]
}

// Edges supplies transition scores that depend on the position.
type Edges interface {
	// AddMoves adds to moves[i*stride+j] the further score of label i at t-1
	// and label j at t.
	AddMoves(t int, moves []float64)
}

// A Lattice holds the scores of one sequence and the memory to decode it. The
// zero value is ready for Reset. It serves one goroutine at a time.
type Lattice struct {
	chain *Chain
	n     int
	state []float64
	edges Edges
	// deferred says that state is not filled yet: the scores are those in narrow, or 0.
	deferred bool
	narrow   narrowLattice
	// overflowed says that a transition score was NaN or +Inf. A maximum would hide it.
	overflowed bool

	delta   []float64
	choices []byte

	// In logarithms, alpha holds log α and emit holds log β.
	alpha, emit, scales, marginals []float64
	inLogs                         bool

	moves, square, column []float64
	run                   []float64
	factors               factors
}

// Reset prepares for a sequence of n positions whose state scores are 0.
func (l *Lattice) Reset(c *Chain, n int) {
	l.chain, l.n, l.edges = c, n, nil
	l.overflowed = c.overflowed
	vec.Resize(&l.state, n*c.stride)
	l.deferred = n > 0
	l.narrow.steps = nil
}

// fillStates makes the state scores floats.
func (l *Lattice) fillStates() {
	c := l.chain
	clear(l.state[:c.labels])
	copy(l.state[c.labels:c.stride], c.start[c.labels:])
	for done := c.stride; done < len(l.state); done *= 2 {
		copy(l.state[done:], l.state[:done])
	}
	if l.narrow.steps != nil {
		l.addSteps(l.narrow.steps, l.narrow.step)
	}
	l.narrow.steps = nil
	l.deferred = false
}

// State returns the scores of the labels at position t, to read or change.
func (l *Lattice) State(t int) []float64 { return l.chain.row(l.States(), t) }

// States returns all state scores as a matrix. Its padding must stay -Inf.
func (l *Lattice) States() []float64 {
	if l.deferred {
		l.fillStates()
	}
	return l.state
}

// SetEdges adds transition scores that look at the position. They are asked
// for when needed, never stored for the whole sequence.
func (l *Lattice) SetEdges(e Edges) { l.edges = e }

// Allow forbids every other label at position t.
func (l *Lattice) Allow(t int, labels ...int) {
	if l.narrow.steps != nil {
		forbidOthers(l.narrow.steps[t*l.chain.stride:][:l.chain.labels], labels, Forbidden)
		return
	}
	forbidOthers(l.State(t), labels, math.Inf(-1))
}

func forbidOthers[T any](row []T, allowed []int, forbidden T) {
	for j := range row {
		if !slices.Contains(allowed, j) {
			row[j] = forbidden
		}
	}
}

// movesInto returns the transition scores between t-1 and t.
func (l *Lattice) movesInto(t int) []float64 {
	if l.edges == nil {
		return l.chain.moves
	}
	l.moves = append(l.moves[:0], l.chain.moves...)
	l.edges.AddMoves(t, l.moves)
	l.overflowed = l.overflowed || vec.Overflowed(l.moves)
	return l.moves
}

// step returns the padded rows t-1 and t of a matrix.
func (l *Lattice) step(matrix []float64, t int) []float64 {
	return matrix[(t-1)*l.chain.stride:][:2*l.chain.stride]
}

// failure explains a total score that is not finite, given the forward table.
func (l *Lattice) failure(forward []float64) error {
	for t := range l.n {
		best := slices.Max(l.chain.row(forward, t))
		if math.IsInf(best, -1) {
			return &ImpossibleError{Position: t}
		}
		if !finite(best) {
			return ErrOverflow
		}
	}
	if _, best := bestSum(l.chain.row(forward, l.n-1), l.chain.end); math.IsInf(best, 1) {
		return ErrOverflow
	}
	return &ImpossibleError{Position: l.n - 1}
}

func finite(x float64) bool { return x-x == 0 }
