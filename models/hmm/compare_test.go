package hmm

import (
	"math/rand/v2"
	"testing"
)

// twoRegimes has a first and a second half, whose means lie apart in every dimension.
func twoRegimes(seed uint64, steps, dimensions int, apart, firstDeviation float64) []Sequence {
	random := rand.New(rand.NewPCG(seed, 7))
	values := newRows(steps, dimensions)
	for t, row := range values {
		for d := range row {
			row[d] = firstDeviation * random.NormFloat64()
			if t >= steps/2 {
				row[d] = apart + random.NormFloat64()
			}
		}
	}
	return []Sequence{{Values: values}}
}

func TestACollapsedFitDoesNotWin(t *testing.T) {
	for seed, size := range [][2]int{{36, 12}, {24, 8}, {20, 4}, {60, 20}, {16, 16}, {30, 6}, {48, 12}, {24, 3}} {
		for _, kind := range []Covariance{0, Full} {
			data := twoRegimes(uint64(seed), size[0], size[1], 3, 1)
			fits, best, err := Compare(t.Context(), data, 6, Options{States: 2, Covariance: kind})
			if err != nil {
				t.Fatal(err)
			}
			if fit := fits[best]; fit.States != 2 || kind == 0 && fit.Covariance != Diagonal {
				t.Errorf("%v, asking for %q: kept %d %v states, %d collapsed", size, kind, fit.States, fit.Covariance, fit.Report.Collapsed)
			}
		}
	}
}

func TestAStateThatIsTrulyConstantStillWins(t *testing.T) {
	fits, best, err := Compare(t.Context(), twoRegimes(1, 200, 1, 10, 0), 4, Options{States: 1})
	if err != nil {
		t.Fatal(err)
	}
	if fit := fits[best]; fit.States != 2 || len(fit.Report.Floored) != 1 {
		t.Errorf("kept %d states, with %q at the floor", fit.States, fit.Report.Floored)
	}
}
