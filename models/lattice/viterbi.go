package lattice

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/vec"
)

// Viterbi writes the best path, one label per position, and returns its score.
// Among equal paths it prefers lower labels, from the end backwards.
func (l *Lattice) Viterbi(path []int) (score float64, err error) {
	if l.n == 0 {
		return 0, nil
	}
	l.fillDelta()
	last := l.n - 1
	path[last], score = bestSum(l.chain.row(l.delta, last), l.chain.end)
	if !finite(score) {
		return 0, l.failure(l.delta)
	}
	if !l.hasChoices() {
		l.trace(path, last)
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
	vec.Resize(&l.delta, len(l.state))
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

// trace fills the path before position from with the best way to get there.
// Finding each predecessor again costs less than recording them all.
func (l *Lattice) trace(path []int, from int) {
	if l.edges == nil {
		vec.Trace(l.delta, l.chain.arrivals, path[:from+1], l.chain.stride)
		return
	}
	for t := from; t > 0; t-- {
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

// A Path is a label for each position, with its score.
type Path struct {
	Labels []int
	Score  float64
}

// A detour follows a known path from the end back to position at, takes
// another label there, and comes to it by the best way.
type detour struct {
	parent, at, label int
	score             float64
}

// NBest returns the n best paths, best first, or all that are possible if there
// are fewer. Every path is one detour from a better one, so the time is linear
// in both n and the length.
func (l *Lattice) NBest(n int) ([]Path, error) {
	best := Path{Labels: make([]int, l.n)}
	var err error
	if best.Score, err = l.Viterbi(best.Labels); err != nil || n < 1 {
		return nil, err
	}
	paths := []Path{best}
	var queue []detour
	for free := l.n; len(paths) < n; {
		queue = l.addDetours(queue, paths, free, n-len(paths))
		if len(queue) == 0 {
			break
		}
		next := queue[0]
		labels := slices.Clone(paths[next.parent].Labels)
		labels[next.at] = next.label
		l.trace(labels, next.at)
		paths, queue, free = append(paths, Path{labels, next.score}), queue[1:], next.at
	}
	return paths, nil
}

// addDetours adds those that leave the last path before position free, and
// keeps the queue sorted and at most limit long.
func (l *Lattice) addDetours(queue []detour, paths []Path, free, limit int) []detour {
	parent := len(paths) - 1
	path := paths[parent]
	for t := range free {
		delta, onward := l.chain.row(l.delta, t), l.chain.end
		if t < l.n-1 {
			onward = l.arrivals(t+1, path.Labels[t+1])
		}
		taken := path.Labels[t]
		for label := range delta {
			score := path.Score - (delta[taken] + onward[taken] - (delta[label] + onward[label]))
			if label == taken || !finite(score) || len(queue) >= limit && score <= queue[limit-1].score {
				continue
			}
			rank, _ := slices.BinarySearchFunc(queue, score, func(d detour, score float64) int {
				if d.score >= score {
					return -1
				}
				return 1
			})
			queue = slices.Insert(queue, rank, detour{parent, t, label, score})
			queue = queue[:min(len(queue), limit)]
		}
	}
	return queue
}
