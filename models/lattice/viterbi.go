package lattice

import (
	"math"

	"github.com/seqtag/seqtag/internal/vec"
)

// Viterbi writes the best path, one label per position, and returns its score.
// Among equal paths it prefers lower labels, from the end backwards.
func (l *Lattice) Viterbi(path []int) (score float64, err error) {
	if l.n == 0 {
		return 0, nil
	}
	if l.narrow.steps != nil && l.edges == nil {
		if score, ok := l.narrow.viterbi(l.chain, path[:l.n]); ok {
			return score, nil
		}
	}
	l.fillDelta()
	if l.overflowed || vec.Overflowed(l.delta) {
		return 0, ErrOverflow
	}
	last := l.n - 1
	path[last], score = bestSum(l.chain.row(l.delta, last), l.chain.end)
	if !finite(score) {
		return 0, l.failure(l.delta)
	}
	if !l.hasChoices() {
		l.trace(path[:l.n])
		return score, nil
	}
	for t, label := last-1, path[last]; t >= 0; t-- {
		label = vec.Choice(l.choices[t], label)
		path[t] = label
	}
	return score, nil
}

// hasChoices picks the fast path for segmenters, which have four labels.
func (l *Lattice) hasChoices() bool { return l.chain.labels == 4 && l.edges == nil }

// fillDelta computes δ[t][j] = maxᵢ (δ[t-1][i] + move[i][j]) + state[t][j].
func (l *Lattice) fillDelta() {
	c := l.chain
	vec.Resize(&l.delta, len(l.States()))
	copy(l.delta, c.start)
	vec.Add(l.delta[:c.stride], l.state)
	if l.hasChoices() {
		vec.ViterbiFour(l.delta, l.state, c.moves, vec.Resize(&l.choices, l.n-1))
		return
	}
	if l.edges == nil {
		vec.Viterbi(l.delta, l.state, c.moves, c.labels, c.stride)
		return
	}
	for t := 1; t < l.n; t++ {
		vec.Viterbi(l.step(l.delta, t), l.step(l.state, t), l.movesInto(t), c.labels, c.stride)
	}
}

// trace fills the path with the best way to its last label.
// Finding each predecessor again costs less than recording them all.
func (l *Lattice) trace(path []int) {
	if l.edges == nil {
		vec.Trace(l.delta, l.chain.arrivals, path, l.chain.stride)
		return
	}
	for t := len(path) - 1; t > 0; t-- {
		path[t-1], _ = bestSum(l.chain.row(l.delta, t-1), l.arrivals(t, path[t]))
	}
}

// arrivals returns the scores of the moves from each label to label at t.
func (l *Lattice) arrivals(t, label int) []float64 {
	c := l.chain
	if l.edges == nil {
		return c.row(c.arrivals, label)
	}
	moves := l.movesInto(t)
	for i := range vec.Resize(&l.column, c.labels) {
		l.column[i] = moves[i*c.stride+label]
	}
	return l.column
}

func bestSum(x, y []float64) (index int, best float64) {
	best, y = math.Inf(-1), y[:len(x)]
	for i, v := range x {
		if v+y[i] > best {
			index, best = i, v+y[i]
		}
	}
	return index, best
}

// rivals implements ranked.
func (l *Lattice) rivals(t int, path []int) []float64 {
	if l.deferred { // Viterbi had no need of delta
		l.fillDelta()
	}
	onward := l.chain.end
	if t < l.n-1 {
		onward = l.arrivals(t+1, path[t+1])
	}
	scores := append(l.square[:0], l.chain.row(l.delta, t)...)
	vec.Add(scores, onward)
	l.square = scores
	return scores
}
