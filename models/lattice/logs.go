package lattice

import (
	"math"

	"github.com/seqtag/seqtag/internal/vec"
)

// A TableKind names one of the lattice's recurrences.
type TableKind int

// Forward tables include the start score and the state score at t. Backward
// tables hold what comes after t, the end score included.
const (
	Forward      TableKind = iota // α: summed over the paths up to t
	Backward                      // β: summed over the paths on from t
	BestForward                   // δ: the best path up to t
	BestBackward                  // the best path on from t
)

// Table returns a recurrence as logarithms, by position and label. It means
// nothing if Viterbi would return ErrOverflow.
func (l *Lattice) Table(kind TableKind) [][]float64 {
	if l.n == 0 {
		return nil
	}
	flat := make([]float64, len(l.States()))
	switch kind {
	case Forward:
		l.sweepForward(flat)
	case Backward:
		l.sweepBackward(flat, logSumExp)
	case BestForward:
		l.fillDelta()
		copy(flat, l.delta)
	case BestBackward:
		l.sweepBackward(flat, func(x []float64) float64 { return vec.ShiftRows(x, x, len(x)) })
	}
	rows := make([][]float64, l.n)
	for t := range rows {
		rows[t] = l.chain.row(flat, t)
	}
	return rows
}

// forwardBackwardInLogs is the slow twin of the scaled recurrences. It cannot underflow.
func (l *Lattice) forwardBackwardInLogs() (logZ float64, err error) {
	c := l.chain
	l.sweepForward(l.alpha)
	terms := append(l.column[:0], c.end...)
	vec.Add(c.row(terms, 0), c.row(l.alpha, l.n-1))
	logZ = logSumExp(terms)
	if !finite(logZ) {
		return 0, l.failure(l.alpha)
	}
	l.sweepBackward(l.emit, logSumExp)
	for t := range l.n {
		row := l.marginals[t*c.stride:][:c.stride]
		copy(row, l.alpha[t*c.stride:])
		vec.Add(row[:c.labels], c.row(l.emit, t))
		softmax(row)
	}
	return logZ, nil
}

// sweepForward computes α[t][j] = log Σᵢ exp(α[t-1][i] + move[i][j]) + state[t][j].
func (l *Lattice) sweepForward(alpha []float64) {
	c := l.chain
	copy(alpha, l.state)
	vec.Add(alpha[:c.stride], c.start)
	terms := vec.Resize(&l.column, c.stride)
	for t := 1; t < l.n; t++ {
		moves, row := l.movesInto(t), c.row(alpha, t)
		for j := range row {
			copy(terms, l.step(alpha, t))
			for i := range c.labels {
				terms[i] += moves[i*c.stride+j]
			}
			row[j] += logSumExp(terms)
		}
	}
}

// sweepBackward computes β[t-1][i] = combineⱼ (move[i][j] + state[t][j] + β[t][j]).
func (l *Lattice) sweepBackward(beta []float64, combine func([]float64) float64) {
	c := l.chain
	copy(c.row(beta, l.n-1), c.end)
	terms := vec.Resize(&l.column, c.stride)
	for t := l.n - 1; t > 0; t-- {
		moves, state, next := l.movesInto(t), l.State(t), c.row(beta, t)
		for i := range c.labels {
			copy(terms, moves[i*c.stride:])
			for j := range state {
				terms[j] += state[j] + next[j]
			}
			beta[(t-1)*c.stride+i] = combine(terms)
		}
	}
}

// logSumExp returns log Σ exp(x) of a padded row, which it overwrites.
func logSumExp(x []float64) float64 {
	largest := vec.ShiftRows(x, x, len(x))
	if !finite(largest) {
		return largest
	}
	vec.Exp(x, x)
	total := 0.0
	for _, v := range x {
		total += v
	}
	return largest + math.Log(total)
}
