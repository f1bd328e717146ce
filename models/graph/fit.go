package graph

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/seqtag/seqtag/internal/stochastic"
)

// A CaseError is a fault in one of the cases given to Fit.
type CaseError struct {
	Case int // counted from 0
	Err  error
}

func (e *CaseError) Error() string { return fmt.Sprintf("case %d: %v", e.Case, e.Err) }
func (e *CaseError) Unwrap() error { return e.Err }

// Fit counts a network's tables from complete cases, each of which has a state for
// every variable, in order. The smoothing is added to every count: 1 is Laplace's
// rule, and 0 gives the maximum likelihood. A row without any count is uniform.
func Fit(variables []Variable, parents map[string][]string, cases [][]string, smoothing float64) (*Model, error) {
	if !(smoothing >= 0) || math.IsInf(smoothing*maxModelEntries, 1) {
		return nil, fmt.Errorf("the smoothing is %v; it must be a count of 0 or more", smoothing)
	}
	m, err := newStructure(variables, parents)
	if err != nil {
		return nil, err
	}
	for i, names := range cases {
		if err := m.count(names); err != nil {
			return nil, &CaseError{i, err}
		}
	}
	for v, table := range m.factors {
		for row := range slices.Chunk(table.values, m.sizes[v]) {
			floats.AddConst(smoothing, row)
			if floats.Sum(row) == 0 {
				floats.AddConst(1, row)
			}
			stochastic.Normalize(row)
		}
	}
	return m, nil
}

// newStructure returns a network whose tables are zeros.
func newStructure(variables []Variable, parents map[string][]string) (*Model, error) {
	m, err := NewField(variables, nil)
	if err != nil {
		return nil, err
	}
	if _, err := m.find(slices.Sorted(maps.Keys(parents))...); err != nil {
		return nil, err
	}
	for _, v := range variables {
		scope, err := m.findScope(append(slices.Clone(parents[v.Name]), v.Name))
		if err != nil {
			return nil, err
		}
		m.factors = append(m.factors, factor{scope: scope})
	}
	if err := m.allocate(m.factors); err != nil {
		return nil, err
	}
	return m.finish(true)
}

func (m *Model) count(names []string) (err error) {
	if len(names) != len(m.variables) {
		return fmt.Errorf("there are %d states for %d variables", len(names), len(m.variables))
	}
	states := make([]int, len(names))
	for v, name := range names {
		states[v], err = m.findState(v, name)
		if err != nil {
			return err
		}
	}
	for _, table := range m.factors {
		table.values[m.sizes.position(table.scope, states)]++
	}
	return nil
}
