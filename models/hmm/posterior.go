package hmm

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/seqtag/seqtag/internal/stochastic"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/models/lattice"
)

// LogLikelihood returns log P(O | λ), the sum over every path. An unknown symbol
// or an impossible step is a [*PositionError], here and in every other method.
func (m *Model) LogLikelihood(s Sequence) (float64, error) {
	p, err := m.Posterior(s)
	if err != nil {
		return 0, err
	}
	return p.LogLikelihood, nil
}

// A Posterior is what a whole sequence says about its hidden states. It serves
// one goroutine at a time.
type Posterior struct {
	LogLikelihood float64

	model   *Model
	trellis *trellis
}

// Posterior runs the forward-backward algorithm.
func (m *Model) Posterior(s Sequence) (*Posterior, error) {
	tr, err := m.newTrellis(s)
	if err != nil {
		return nil, err
	}
	logZ, err := tr.ForwardBackward()
	if err != nil {
		return nil, m.explain(err, tr.encoded)
	}
	return &Posterior{logZ + tr.offset, m, tr}, nil
}

// LogAlpha returns the forward table: α[t][i] = P(O up to t, state i at t).
func (p *Posterior) LogAlpha() [][]float64 { return p.model.table(p.trellis.encoded, lattice.Forward) }

// LogBeta returns the backward table: β[t][i] = P(O after t | state i at t).
func (p *Posterior) LogBeta() [][]float64 { return p.model.table(p.trellis.encoded, lattice.Backward) }

// Gamma returns γ[t][i] = P(state i at t | O).
func (p *Posterior) Gamma() [][]float64 { return p.rows(slices.Clone(p.trellis.Marginals())) }

// Xi returns ξ[i][j] = P(state i at t, state j at t+1 | O), or nil if the
// sequence has no such steps.
func (p *Posterior) Xi(t int) [][]float64 {
	if t < 0 || t >= p.trellis.steps-1 {
		return nil
	}
	pairs := p.newSquare()
	p.trellis.PairMarginals(t+1, pairs)
	return p.rows(pairs)
}

// Visits returns the expected number of steps in each state.
func (p *Posterior) Visits() []float64 {
	visits := make([]float64, len(p.model.p.States))
	for t := range p.trellis.steps {
		vec.Add(visits, p.trellis.Marginal(t))
	}
	return visits
}

// Transitions returns the expected number of moves from each state to each.
func (p *Posterior) Transitions() [][]float64 {
	counts := p.newSquare()
	p.trellis.AddTransitionCounts(counts)
	return p.rows(counts)
}

// MostProbable returns the most probable state of each step, taken alone. That
// gets the most steps right, but need not be a possible path.
func (p *Posterior) MostProbable() []string {
	ids := make([]int, p.trellis.steps)
	for t := range ids {
		ids[t] = floats.MaxIdx(p.trellis.Marginal(t))
	}
	return p.model.stateNames(ids)
}

// BestJoint returns the states that are together most probable at the given
// positions, which must rise, and the logarithm of their posterior probability.
// The states everywhere else are summed out.
func (p *Posterior) BestJoint(positions ...int) (states []string, logProbability float64, err error) {
	for k, t := range positions {
		if t < 0 || t >= p.trellis.steps || k > 0 && t <= positions[k-1] {
			return nil, 0, fmt.Errorf("positions must rise, from 0 to %d: got %v", p.trellis.steps-1, positions)
		}
	}
	if len(positions) == 0 {
		return nil, 0, nil
	}
	// Given O the states still form a Markov chain, and so do the chosen ones.
	var l lattice.Lattice
	l.Reset(lattice.NewChain(len(p.model.p.States), logs(p.trellis.Marginal(positions[0])), nil, nil), len(positions))
	l.SetEdges(leaps{p, positions})
	path := make([]int, len(positions))
	logProbability, err = l.Viterbi(path)
	return p.model.stateNames(path), logProbability, err
}

// leaps scores the moves between chosen positions.
type leaps struct {
	*Posterior
	positions []int
}

// AddMoves adds log P(state j at position k | state i at position k-1, O).
func (e leaps) AddMoves(k int, moves []float64) {
	var leap [][]float64
	for t := e.positions[k-1]; t < e.positions[k]; t++ {
		step := e.Xi(t)
		for _, row := range step {
			if stochastic.Sum(row) > 0 {
				stochastic.Normalize(row)
			}
		}
		if leap == nil {
			leap = step
			continue
		}
		for i, row := range leap {
			leap[i] = mix(row, step)
		}
	}
	for i, row := range e.rows(moves) {
		for j := range row {
			row[j] += math.Log(leap[i][j])
		}
	}
}

func (p *Posterior) newSquare() []float64 {
	return make([]float64, len(p.model.p.States)*p.model.chain.Stride())
}

func (p *Posterior) rows(padded []float64) [][]float64 {
	return splitRows(padded, len(p.model.p.States), p.model.chain.Stride())
}

// mix returns the weighted sum of rows.
func mix(weights []float64, rows [][]float64) []float64 {
	sum := make([]float64, len(rows[0]))
	for i, row := range rows {
		for j, v := range row {
			sum[j] += weights[i] * v
		}
	}
	return sum
}
