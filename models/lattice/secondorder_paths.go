package lattice

import (
	"math"
	"slices"
	"sort"

	"github.com/seqtag/seqtag/internal/vec"
)

// Viterbi writes the best labels to path, which has a place for each position,
// and returns their score.
func (l *SecondOrder) Viterbi(path []int) (score float64, err error) {
	if l.n == 0 {
		return 0, nil
	}
	if score, err = l.fillDelta(); err != nil {
		return 0, err
	}
	l.complete(path, l.n-1, nil)
	return score, nil
}

// fillDelta returns the best score, after computing
//
//	δ[t][b,c] = maxₐ (δ[t-1][a,b] + context(a,b,c)) + pair[b][c] + state[t][c]
//
// No trigram scores below its floor, so the floors are tried once for all c.
func (l *SecondOrder) fillDelta() (float64, error) {
	if err := l.layOut(); err != nil {
		return 0, err
	}
	for t := 0; t <= l.n; t++ {
		firsts, seconds, thirds := l.column(t-2), l.column(t-1), l.column(t)
		before, now := l.table(t-1), l.table(t)
		l.findSlots(t)
		best, slots := vec.Resize(&l.best, len(thirds)), l.slots
		for j, b := range seconds {
			floor := math.Inf(-1)
			for k := range best {
				best[k] = floor
			}
			for i, a := range firsts {
				delta, at := before[j*len(firsts)+i], l.chain.index(a, b)
				if math.IsInf(delta, -1) {
					continue
				}
				floor = max(floor, delta+l.chain.floors[at])
				for _, g := range l.chain.listed(at) {
					if k := slots[g.label]; k >= 0 && delta+g.score > best[k] {
						best[k] = delta + g.score
					}
				}
			}
			for k, c := range thirds {
				now[k*len(seconds)+j] = max(floor, best[k]) + l.arrival(t, b, c)
			}
		}
	}
	if score := l.highest(l.n); finite(score) {
		return score, nil
	}
	return 0, l.failure()
}

// complete fills path from position last down to 0 with the best labels, given
// those after last. It shows every other possible choice to passed, if not nil,
// with how much less it scores.
func (l *SecondOrder) complete(path []int, last int, passed func(t, label int, loss float64)) {
	labelAt := func(t int) int {
		if t >= l.n {
			return l.chain.labels
		}
		return path[t]
	}
	for t := last; t >= 0; t-- {
		choices, b, c := l.column(t), labelAt(t+1), labelAt(t+2)
		scores, best := vec.Resize(&l.best, len(choices)), 0
		copy(scores, l.table(t + 1)[slices.Index(l.column(t+1), b)*len(choices):])
		for i, a := range choices {
			if t+1 < l.n {
				scores[i] += l.chain.context(a, b, c)
			}
			if scores[i] > scores[best] {
				best = i
			}
		}
		path[t] = choices[best]
		if passed == nil {
			continue
		}
		for i, a := range choices {
			if i != best && finite(scores[i]) {
				passed(t, a, scores[best]-scores[i])
			}
		}
	}
}

// NBest returns the n best paths, best first, or all if there are fewer.
//
// Every path but the best follows a better one from the end back to some
// position, takes another label there, and is the best from there to the start.
func (l *SecondOrder) NBest(n int) ([]Path, error) {
	if n <= 0 {
		return nil, nil
	}
	if l.n == 0 {
		return []Path{{Labels: []int{}}}, nil
	}
	score, err := l.fillDelta()
	if err != nil {
		return nil, err
	}
	var paths []Path
	var queue []detour // best first, and no more than can still be wanted
	labels, last := make([]int, l.n), l.n-1
	for {
		l.complete(labels, last, func(t, label int, loss float64) {
			rank := sort.Search(len(queue), func(i int) bool { return queue[i].score < score-loss })
			queue = slices.Insert(queue, rank, detour{parent: len(paths), at: t, label: label, score: score - loss})
			queue = queue[:min(len(queue), n-len(paths))]
		})
		paths = append(paths, Path{Labels: labels, Score: score})
		if len(paths) == n || len(queue) == 0 {
			return paths, nil
		}
		next := queue[0]
		labels, last, score, queue = slices.Clone(paths[next.parent].Labels), next.at-1, next.score, queue[1:]
		labels[next.at] = next.label
	}
}
