// Package hmm evaluates, decodes and learns hidden Markov models whose
// observations are symbols or vectors of numbers.
//
// Make a [Model] with [New], [Parse] or [Fit]. Its methods take a [Sequence],
// in which any observation may be missing and any state may be known.
// Logarithms are natural, and positions count from 0.
package hmm

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/seqtag/seqtag/internal/stochastic"
	"github.com/seqtag/seqtag/models/lattice"
)

// Limits, far above real use, that turn a mistake into a quick refusal.
const (
	maxStates     = 2048
	maxDimensions = 1 << 16
	maxCells      = 1 << 27 // of a table by state and step, or by state and symbol
)

// Parameters are the numbers of a model, and the form of its JSON. A discrete
// model has Symbols and Emissions. A Gaussian model has Means, with a row for
// each state and a value for each dimension, and either Variances of that shape or
// Covariances, a symmetric and positive definite matrix for each state.
type Parameters struct {
	States      []string    `json:"states"`
	Start       []float64   `json:"start"`
	Transitions [][]float64 `json:"transitions"` // [from][to]

	Symbols   []string    `json:"symbols,omitempty"`
	Emissions [][]float64 `json:"emissions,omitempty"` // [state][symbol]

	// Columns are optional: the names of the dimensions, or one name for the symbols.
	Columns     []string      `json:"columns,omitempty"`
	Means       [][]float64   `json:"means,omitempty"`
	Variances   [][]float64   `json:"variances,omitempty"`
	Covariances [][][]float64 `json:"covariances,omitempty"`
}

// Gaussian reports whether the observations are numbers rather than symbols.
func (p Parameters) Gaussian() bool {
	return p.Means != nil || p.Variances != nil || p.Covariances != nil
}

func (p Parameters) clone() Parameters {
	p.States, p.Symbols, p.Columns = slices.Clone(p.States), slices.Clone(p.Symbols), slices.Clone(p.Columns)
	p.Start, p.Transitions, p.Emissions = slices.Clone(p.Start), cloneRows(p.Transitions), cloneRows(p.Emissions)
	p.Means, p.Variances = cloneRows(p.Means), cloneRows(p.Variances)
	p.Covariances = slices.Clone(p.Covariances)
	for state, matrix := range p.Covariances {
		p.Covariances[state] = cloneRows(matrix)
	}
	return p
}

// A Model is a first-order hidden Markov model. It is immutable and safe to share.
type Model struct {
	p Parameters
	alphabet
	chain   *lattice.Chain
	emitter emitter
	urns    func() []stochastic.Urn // of Emissions, made for the first sample
}

// An emitter is a family of distributions over observations.
type emitter interface {
	// score writes the log-probability of each observation under each state.
	score(l *lattice.Lattice, s *encoded)
	// newSums returns zeroed memory for collect.
	newSums() []float64
	// collect adds up what the update needs, given a padded row of weights for each step.
	collect(sums []float64, s *encoded, weights []float64)
}

// New checks the parameters and makes a model of a copy of them.
func New(p Parameters) (*Model, error) {
	a, err := p.check()
	if err != nil {
		return nil, err
	}
	return compile(p.clone(), a), nil
}

// Parse reads a model from the JSON form of [Parameters], and checks it.
func Parse(text []byte) (*Model, error) {
	var p Parameters
	if err := stochastic.Decode(text, &p); err != nil {
		return nil, err
	}
	return New(p)
}

// WriteJSON writes the model in the form that [Parse] reads, to full precision.
func (m *Model) WriteJSON(w io.Writer) error { return stochastic.Encode(w, m.p) }

// Parameters returns a copy of the model's numbers. Every result that has a
// value for each state or symbol follows their order here.
func (m *Model) Parameters() Parameters { return m.p.clone() }

func (p Parameters) check() (a alphabet, err error) {
	if a.states, err = stochastic.Index("states", p.States, maxStates); err != nil {
		return a, err
	}
	if err := stochastic.CheckChain(p.States, p.Start, p.Transitions); err != nil {
		return a, err
	}
	if discrete := p.Symbols != nil || p.Emissions != nil; discrete == p.Gaussian() {
		return a, errors.New(`give either "symbols" and "emissions", or "means" and "variances" or "covariances"`)
	}
	if p.Gaussian() {
		a.dimensions, err = p.checkGaussian()
		return a, err
	}
	if p.Columns != nil {
		if _, err := stochastic.Index("columns", p.Columns, 1); err != nil {
			return a, err
		}
	}
	if a.symbols, err = stochastic.Index("symbols", p.Symbols, maxCells/len(p.States)); err != nil {
		return a, err
	}
	return a, stochastic.CheckRows("emissions", p.Emissions, p.States, func(row []float64) error {
		return stochastic.CheckRow(row, len(p.Symbols), "symbol")
	})
}

func (p Parameters) checkGaussian() (dimensions int, err error) {
	if p.Columns != nil {
		if _, err := stochastic.Index("columns", p.Columns, maxDimensions); err != nil {
			return 0, err
		}
		dimensions = len(p.Columns)
	} else if len(p.Means) > 0 {
		dimensions = min(max(len(p.Means[0]), 1), maxDimensions)
	}
	within := func(low, high float64) func([]float64) error {
		return func(row []float64) error {
			if len(row) != dimensions {
				return fmt.Errorf("needs a value for each dimension: %d, not %d", dimensions, len(row))
			}
			for i, v := range row {
				if !(v >= low && v <= high) {
					return fmt.Errorf("has %v as value %d: use %v to %v", v, i+1, low, high)
				}
			}
			return nil
		}
	}
	if err := stochastic.CheckRows("means", p.Means, p.States, within(-maxValue, maxValue)); err != nil {
		return 0, err
	}
	if p.Covariances == nil {
		return dimensions, stochastic.CheckRows("variances", p.Variances, p.States, within(minVariance, maxVariance))
	}
	if p.Variances != nil {
		return 0, errors.New(`give either "variances" or "covariances", which hold the variances on their diagonals`)
	}
	if err := checkFullSize(len(p.States), dimensions); err != nil {
		return 0, err
	}
	return dimensions, stochastic.CheckRows("covariances", p.Covariances, p.States, func(matrix [][]float64) error {
		return checkCovariance(matrix, dimensions)
	})
}

// compile takes ownership of sound parameters.
func compile(p Parameters, a alphabet) *Model {
	var moves []float64
	for _, row := range p.Transitions {
		moves = append(moves, logs(row)...)
	}
	m := &Model{p: p, alphabet: a, chain: lattice.NewChain(len(p.States), logs(p.Start), nil, moves)}
	m.urns = sync.OnceValue(func() (urns []stochastic.Urn) {
		for _, row := range p.Emissions {
			urns = append(urns, stochastic.Urn{}.Fill(row))
		}
		return urns
	})
	switch {
	case p.Covariances != nil:
		m.emitter = newCorrelated(p, m.chain.Stride())
	case p.Gaussian():
		m.emitter = newGaussian(p, m.chain.Stride())
	default:
		m.emitter = newDiscrete(p, m.chain.Stride())
	}
	return m
}

// logs returns the logarithms of a distribution, undoing any rounding of its sum.
func logs(row []float64) []float64 {
	out := stochastic.Normalize(slices.Clone(row))
	for i, p := range out {
		out[i] = math.Log(p)
	}
	return out
}

func newRows(rows, width int) [][]float64 {
	return splitRows(make([]float64, rows*width), width, width)
}

// splitRows views a padded matrix as rows.
func splitRows(flat []float64, width, stride int) [][]float64 {
	rows := make([][]float64, len(flat)/stride)
	for i := range rows {
		rows[i] = flat[i*stride:][:width:width]
	}
	return rows
}

func cloneRows(rows [][]float64) [][]float64 {
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i] = slices.Clone(rows[i])
	}
	return rows
}
