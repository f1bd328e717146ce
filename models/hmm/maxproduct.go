package hmm

import (
	"slices"

	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/models/lattice"
)

// weighBestPaths is the E-step of max-product re-estimation. It adds to moves
//
//	ξ[t][i][j] = exp(best path through i at t and j at t+1 − best path)
//
// and sets weights[t][i] to the sum of ξ[t][i], as Baum-Welch would. The last
// step, which no move leaves, is weighed by the moves into it.
func (m *Model) weighBestPaths(l *lattice.Lattice, weights, moves []float64) {
	before, after := l.Table(lattice.BestForward), l.Table(lattice.BestBackward)
	states, stride, end := len(m.states), m.chain.Stride(), len(before)-1
	best := slices.Max(before[end])
	clear(weights)
	final := weights[end*stride:][:states]
	if end == 0 {
		for j, score := range before[0] {
			final[j] = score - best
		}
		vec.Exp(final, final)
		return
	}
	scores := make([][]float64, states)
	for i, row := range m.p.Transitions {
		scores[i] = logs(row)
	}
	onward, xi := make([]float64, states), make([]float64, states)
	for t := range end {
		copy(onward, l.State(t+1))
		vec.Add(onward, after[t+1])
		for i, score := range before[t] {
			for j := range xi {
				// Rounding must not let any path beat the best.
				xi[j] = min(score+scores[i][j]+onward[j]-best, 0)
			}
			vec.Exp(xi, xi)
			for j, w := range xi {
				moves[i*stride+j] += w
				weights[t*stride+i] += w
			}
			if t == end-1 {
				vec.Add(final, xi)
			}
		}
	}
}
