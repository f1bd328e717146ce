// Package stochastic holds what visible and hidden Markov models share: rows of
// probabilities, lists of names, and JSON that a person can type.
package stochastic

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sort"
	"unicode/utf8"
)

// tolerance lets through a row that was rounded to six decimals.
const tolerance = 1e-5

// Index numbers a list of names, which is called key in the model.
func Index(key string, names []string, limit int) (map[string]int, error) {
	if len(names) == 0 {
		return nil, fmt.Errorf("%q is missing or empty: give a list of names", key)
	}
	if len(names) > limit {
		return nil, fmt.Errorf("%q has %d names; the limit is %d", key, len(names), limit)
	}
	index := make(map[string]int, len(names))
	for i, name := range names {
		if name == "" || !utf8.ValidString(name) {
			return nil, fmt.Errorf("%q: name %d is empty or not UTF-8", key, i+1)
		}
		if _, repeated := index[name]; repeated {
			return nil, fmt.Errorf("%q has %q twice: rename one", key, name)
		}
		index[name] = i
	}
	return index, nil
}

// CheckRow requires a distribution over width outcomes, each a unit such as "state".
func CheckRow(row []float64, width int, unit string) error {
	if len(row) != width {
		return fmt.Errorf("needs a value for each %s: %d, not %d", unit, width, len(row))
	}
	for i, p := range row {
		if !(p >= 0) {
			return fmt.Errorf("has %v as value %d: a probability is from 0 to 1", p, i+1)
		}
	}
	if total := Sum(row); math.Abs(total-1) > tolerance {
		return fmt.Errorf("sums to %.8g: make it sum to 1", total)
	}
	return nil
}

// CheckRows requires a row for each state, and names the first that check refuses.
func CheckRows[Row any](key string, rows []Row, states []string, check func(Row) error) error {
	if len(rows) != len(states) {
		return fmt.Errorf("%q needs a row for each state: %d, not %d", key, len(states), len(rows))
	}
	for i, row := range rows {
		if err := check(row); err != nil {
			return fmt.Errorf("%q row %d (state %q) %w", key, i+1, states[i], err)
		}
	}
	return nil
}

// CheckChain checks the start and the transitions of a first-order chain.
func CheckChain(states []string, start []float64, transitions [][]float64) error {
	check := func(row []float64) error { return CheckRow(row, len(states), "state") }
	if err := check(start); err != nil {
		return fmt.Errorf(`"start" %w`, err)
	}
	return CheckRows("transitions", transitions, states, check)
}

// Sum adds up a row.
func Sum(row []float64) (total float64) {
	for _, p := range row {
		total += p
	}
	return total
}

// Normalize scales a row with a positive sum to sum to 1, and returns it.
func Normalize(row []float64) []float64 {
	total := Sum(row)
	for i := range row {
		row[i] /= total
	}
	return row
}

// Draw picks an index in proportion to its weight, and never one of weight 0.
func Draw(random *rand.Rand, weights []float64) (index int) {
	left := random.Float64() * Sum(weights)
	for i, weight := range weights {
		if weight > 0 {
			index = i
			left -= weight
			if left < 0 {
				break
			}
		}
	}
	return index
}

// An Urn holds 0 and then the running sums of some weights, to draw often from a long row.
type Urn []float64

// Fill returns an urn of the weights, in the memory of u, which may be nil.
func (u Urn) Fill(weights []float64) Urn {
	u = append(u[:0], 0)
	for i, weight := range weights {
		u = append(u, u[i]+weight)
	}
	return u
}

// Total returns the sum of the weights.
func (u Urn) Total() float64 { return u[len(u)-1] }

// Draw is the function Draw, by bisection.
func (u Urn) Draw(random *rand.Rand) int {
	left := random.Float64() * u.Total()
	return sort.Search(len(u), func(i int) bool { return u[i] > left || u[i] == u.Total() }) - 1
}

// A PositionError reports a step that a model cannot read or cannot produce.
type PositionError struct {
	Sequence int // its index among those given to a fit, and otherwise 0
	Position int // from 0
	Problem  string
}

// ErrorAt returns a PositionError.
func ErrorAt(sequence, position int, format string, args ...any) error {
	return &PositionError{sequence, position, fmt.Sprintf(format, args...)}
}

func (e *PositionError) Error() string {
	return fmt.Sprintf("position %d: %s", e.Position+1, e.Problem)
}
