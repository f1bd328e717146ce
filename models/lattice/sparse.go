package lattice

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/seqtag/seqtag/internal/vec"
)

// A Sparse lattice has only a few candidates among the labels at each position, so
// its time does not depend on how many labels there are. It answers as a Lattice
// would in which all the others were forbidden. The zero value is ready for Reset.
type Sparse struct {
	starts []int // position t has the candidates from starts[t] up to starts[t+1]
	labels []int
	scores []float64
	// The moves into position t begin at moveStarts[t], with a row for each of its candidates.
	moveStarts []int
	moves      []float64
	labelLimit int // above every label

	delta, alpha, shares []float64 // laid out as scores
	pairs                []float64 // as moves
	// Paths and runs are left to a Lattice whose labels are places among the candidates.
	hasPlaceSums bool
	places       Lattice
	chains       map[int]*Chain // without scores, by width
	spreads      []float64
}

// Reset empties the lattice. Marginal will cover that many labels, and any higher ones that are added.
func (l *Sparse) Reset(labels int) {
	l.starts = append(l.starts[:0], 0)
	l.labels = l.labels[:0]
	l.scores = l.scores[:0]
	l.moveStarts = l.moveStarts[:0]
	l.moves = l.moves[:0]
	l.labelLimit = labels
}

// Add appends a position with different labels, and their state scores. Move
// scores one label after another, and is nil if all moves score 0.
func (l *Sparse) Add(labels []int, scores []float64, move func(previous, next int) float64) {
	var before []int
	if n := l.len(); n > 0 {
		before = l.Labels(n - 1)
	}
	l.moveStarts = append(l.moveStarts, len(l.moves))
	for _, next := range labels {
		l.labelLimit = max(l.labelLimit, next+1)
		for _, previous := range before {
			score := 0.0
			if move != nil {
				score = move(previous, next)
			}
			l.moves = append(l.moves, score)
		}
	}
	l.labels = append(l.labels, labels...)
	l.scores = append(l.scores, scores...)
	l.starts = append(l.starts, len(l.labels))
}

func (l *Sparse) len() int { return len(l.moveStarts) }

// Labels returns the candidates at position t.
func (l *Sparse) Labels(t int) []int { return l.labels[l.starts[t]:l.starts[t+1]] }

// State returns the scores of the candidates at t, to read or change.
func (l *Sparse) State(t int) []float64 { return l.row(l.scores, t) }

func (l *Sparse) row(values []float64, t int) []float64 { return values[l.starts[t]:l.starts[t+1]] }

// Allow forbids every other label at position t.
func (l *Sparse) Allow(t int, labels ...int) {
	for i, label := range l.Labels(t) {
		if !slices.Contains(labels, label) {
			l.State(t)[i] = math.Inf(-1)
		}
	}
}

// arrivals returns the scores of the moves from each candidate at t-1 to candidate j at t.
func (l *Sparse) arrivals(t, j int) []float64 {
	before := l.starts[t] - l.starts[t-1]
	return l.moves[l.moveStarts[t]+j*before:][:before]
}

// Viterbi writes the best path and returns its score. Among equal paths it prefers
// earlier candidates, from the end backwards.
func (l *Sparse) Viterbi(path []int) (score float64, err error) {
	n := l.len()
	if n == 0 {
		return 0, nil
	}
	if vec.Overflowed(l.scores) || vec.Overflowed(l.moves) {
		return 0, ErrOverflow
	}
	l.delta = append(l.delta[:0], l.scores...)
	delta := func(t int) []float64 { return l.row(l.delta, t) }
	var place int
	for t := range n {
		row := delta(t)
		score = math.Inf(-1)
		for j := range row {
			if t > 0 {
				_, best := bestSum(delta(t-1), l.arrivals(t, j))
				row[j] += best
			}
			if row[j] > score {
				place, score = j, row[j]
			}
		}
		if math.IsInf(score, -1) {
			return 0, &ImpossibleError{Position: t}
		}
	}
	for t := n - 1; t >= 0; t-- {
		path[t] = l.Labels(t)[place]
		if t > 0 {
			place, _ = bestSum(delta(t-1), l.arrivals(t, place))
		}
	}
	return score, nil
}

// fillPlaces gives the Lattice of places the scores.
func (l *Sparse) fillPlaces() {
	width := 1
	for t := range l.len() {
		width = max(width, len(l.Labels(t)))
	}
	if l.chains == nil {
		l.chains = map[int]*Chain{}
	}
	if l.chains[width] == nil {
		l.chains[width] = NewChain(width, nil, nil, nil)
	}
	l.hasPlaceSums = false
	l.places.Reset(l.chains[width], l.len())
	for t := range l.len() {
		row := l.places.State(t)
		for i := copy(row, l.State(t)); i < width; i++ {
			row[i] = math.Inf(-1)
		}
	}
	l.places.SetEdges((*sparseEdges)(l))
}

type sparseEdges Sparse

func (e *sparseEdges) AddMoves(t int, moves []float64) {
	l := (*Sparse)(e)
	for j := range l.Labels(t) {
		for i, score := range l.arrivals(t, j) {
			moves[i*l.places.chain.stride+j] += score
		}
	}
}

// NBest is as for a Lattice.
func (l *Sparse) NBest(n int) ([]Path, error) {
	l.fillPlaces()
	paths, err := l.places.NBest(n)
	for _, path := range paths {
		for t, place := range path.Labels {
			path.Labels[t] = l.Labels(t)[place]
		}
	}
	return paths, err
}

// ForwardBackward is as for a Lattice. It works in logarithms, which few candidates make affordable.
func (l *Sparse) ForwardBackward() (logZ float64, err error) {
	l.hasPlaceSums = false
	n := l.len()
	if n == 0 {
		return 0, nil
	}
	if vec.Overflowed(l.scores) || vec.Overflowed(l.moves) {
		return 0, ErrOverflow
	}
	l.alpha = append(l.alpha[:0], l.scores...)
	for t := range n {
		row := l.row(l.alpha, t)
		for j := 0; t > 0 && j < len(row); j++ {
			row[j] += logSumOfSums(l.row(l.alpha, t-1), l.arrivals(t, j))
		}
		if len(row) == 0 || math.IsInf(slices.Max(row), -1) {
			return 0, &ImpossibleError{Position: t}
		}
	}
	logZ = floats.LogSumExp(l.row(l.alpha, n-1))
	clear(vec.Resize(&l.shares, len(l.scores)))
	for j, alpha := range l.row(l.alpha, n-1) {
		l.Shares(n - 1)[j] = math.Exp(alpha - logZ)
	}
	// A candidate's probability is divided among those before it, by what each gave to its α.
	clear(vec.Resize(&l.pairs, len(l.moves)))
	for t := n - 1; t > 0; t-- {
		before, earlier := l.row(l.alpha, t-1), l.Shares(t-1)
		for j, share := range l.Shares(t) {
			arrived, pairs := l.row(l.alpha, t)[j]-l.State(t)[j], l.pairs[l.moveStarts[t]+j*len(before):]
			for i := 0; share > 0 && i < len(before); i++ {
				pairs[i] = share * math.Exp(before[i]+l.arrivals(t, j)[i]-arrived)
				earlier[i] += pairs[i]
			}
		}
	}
	return logZ, nil
}

// logSumOfSums returns log Σ exp(x[i] + y[i]).
func logSumOfSums(x, y []float64) float64 {
	_, best := bestSum(x, y)
	if len(x) == 1 || math.IsInf(best, -1) {
		return best
	}
	sum := 0.0
	for i := range x {
		sum += math.Exp(x[i] + y[i] - best)
	}
	return best + math.Log(sum)
}

// Shares returns the probability of each candidate at t, after ForwardBackward.
func (l *Sparse) Shares(t int) []float64 { return l.row(l.shares, t) }

// Marginal is Shares by label, with 0 for those that are no candidates. It is valid until the next call.
func (l *Sparse) Marginal(t int) []float64 {
	marginal := vec.Resize(&l.spreads, l.labelLimit)
	clear(marginal)
	for i, share := range l.Shares(t) {
		marginal[l.Labels(t)[i]] = share
	}
	return marginal
}

// EachPair visits each candidate at t-1 with each at t, and their probability, after ForwardBackward.
func (l *Sparse) EachPair(t int, visit func(previous, next int, probability float64)) {
	pairs := l.pairs[l.moveStarts[t]:]
	for j, next := range l.Labels(t) {
		for i, previous := range l.Labels(t - 1) {
			visit(previous, next, pairs[j*len(l.Labels(t-1))+i])
		}
	}
}

// RunProbability is as for a Lattice.
func (l *Sparse) RunProbability(start int, sets ...[]int) float64 {
	if !l.hasPlaceSums {
		l.fillPlaces()
		_, err := l.places.ForwardBackward()
		if l.hasPlaceSums = err == nil; err != nil {
			return 0
		}
	}
	places := make([][]int, len(sets))
	for k, set := range sets {
		for place, label := range l.Labels(start + k) {
			if slices.Contains(set, label) {
				places[k] = append(places[k], place)
			}
		}
	}
	return l.places.RunProbability(start, places...)
}
