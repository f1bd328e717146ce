package hmm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// A Candidate is one of the fits that [Compare] makes.
type Candidate struct {
	States     int
	Covariance Covariance // 0 for a discrete model
	Model      *Model
	Report     *Report
}

// Compare fits each number of states from options.States to most. For several
// dimensions it tries both kinds of covariance, unless options names one or full
// ones would pass their limit. It returns every fit, and the index of the lowest BIC
// among those with the fewest collapsed states.
func Compare(ctx context.Context, sequences []Sequence, most int, options Options) (fits []Candidate, best int, err error) {
	if options.Init != nil {
		return nil, 0, errors.New("a given model has its number of states: leave out the range")
	}
	if options.States < 1 || most < options.States || most > maxStates {
		return nil, 0, fmt.Errorf("cannot compare %d to %d states: use a rising range within 1 to %d", options.States, most, maxStates)
	}
	kinds := []Covariance{options.Covariance}
	if dimensions := dimensionsOf(sequences); dimensions > 0 && options.Covariance == 0 {
		kinds = []Covariance{Diagonal}
		if dimensions > 1 && checkFullSize(most, dimensions) == nil {
			kinds = append(kinds, Full)
		}
	}
	fewest := options.States
	for _, kind := range kinds {
		for states := fewest; states <= most; states++ {
			options.States, options.Covariance = states, kind
			model, report, err := Fit(ctx, sequences, options)
			if err != nil {
				return nil, 0, err
			}
			fits = append(fits, Candidate{states, kind, model, report})
		}
	}
	lowest := slices.MinFunc(fits, func(a, b Candidate) int {
		return cmp.Or(a.Report.Collapsed-b.Report.Collapsed, cmp.Compare(a.Report.BIC, b.Report.BIC))
	})
	return fits, slices.Index(fits, lowest), nil
}
