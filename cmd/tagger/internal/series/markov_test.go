package series

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLikeliestIsTheTopOfAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		var probabilities []float64
		var want []int
		for state := range 1 + random.IntN(40) {
			probabilities, want = append(probabilities, float64(random.IntN(8))), append(want, state)
		}
		slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(probabilities[b], probabilities[a]) })
		n := 1 + random.IntN(12)
		if got := likeliest(probabilities, n); !slices.Equal(got, want[:min(n, len(want))]) {
			t.Fatalf("the best %d of %v are %v", n, probabilities, got)
		}
	}
}
