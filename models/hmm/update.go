package hmm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/seqtag/seqtag/internal/stochastic"
)

// negligible is a weight too small to learn from. A state with less keeps the
// parameters it has.
const negligible = 1e-100

// update is the M-step: it returns the parameters that best explain the counts.
func (f *fitter) update(m *Model, c *counts) Parameters {
	p, states := m.Parameters(), len(f.states)
	seen := Parameters{Start: c.start[:states], Transitions: splitRows(c.moves, states, m.chain.Stride())}
	switch emitter := m.emitter.(type) {
	case gaussian:
		emitter.update(p, c.emitted, f.floors, f.Freeze)
	case correlated:
		emitter.update(p, c.emitted, f.floors, f.Freeze)
	case discrete:
		for state := range states {
			seen.Emissions = append(seen.Emissions, emitter.counts(c.emitted, state))
		}
	}
	rows, allowed := f.freeRows(p), f.freeRows(f.shape)
	for i, row := range f.freeRows(seen) {
		for j := range row {
			if allowed[i][j] > 0 {
				row[j] += f.smoothing
			}
		}
		if stochastic.Sum(row) >= negligible {
			copy(rows[i], stochastic.Normalize(row))
		}
	}
	return p
}

// freeRows lists the distributions of p that are not frozen.
func (f *fitter) freeRows(p Parameters) (rows [][]float64) {
	if f.Freeze&Start == 0 {
		rows = append(rows, p.Start)
	}
	if f.Freeze&Transitions == 0 {
		rows = append(rows, p.Transitions...)
	}
	if f.Freeze&symbolRows == 0 {
		rows = append(rows, p.Emissions...)
	}
	return rows
}

// logPrior is the term that a smoothed update maximises along with the likelihood.
func (f *fitter) logPrior(p Parameters) (total float64) {
	for _, row := range f.freeRows(p) {
		for _, probability := range row {
			if probability > 0 {
				total += math.Log(probability)
			}
		}
	}
	return f.smoothing * total
}

// arrange sorts the states that have no name of their own, so that s1 means the
// same whichever start won: by first mean, or by likeliest symbol.
func (f *fitter) arrange(p Parameters) Parameters {
	order := make([]int, len(p.States))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order[f.named:], func(a, b int) int {
		if p.Gaussian() {
			return slices.Compare(p.Means[a], p.Means[b])
		}
		return floats.MaxIdx(p.Emissions[a]) - floats.MaxIdx(p.Emissions[b])
	})
	p.Start, p.Transitions = permute(p.Start, order), permute(p.Transitions, order)
	for i, row := range p.Transitions {
		p.Transitions[i] = permute(row, order)
	}
	p.Emissions, p.Means, p.Variances = permute(p.Emissions, order), permute(p.Means, order), permute(p.Variances, order)
	p.Covariances = permute(p.Covariances, order)
	return p
}

func permute[T any](items []T, order []int) []T {
	moved := slices.Clone(items)
	for i := range moved {
		moved[i] = items[order[i]]
	}
	return moved
}
