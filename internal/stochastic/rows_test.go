package stochastic

import (
	"math/rand/v2"
	"testing"
)

func TestAnUrnDrawsAsDrawDoes(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		weights := make([]float64, 1+random.IntN(50))
		for range 1 + random.IntN(len(weights)) {
			weights[random.IntN(len(weights))] = random.ExpFloat64()
		}
		got, want := Urn{}.Fill(weights).Draw(rand.New(rand.NewPCG(seed, 1))), Draw(rand.New(rand.NewPCG(seed, 1)), weights)
		if got != want {
			t.Fatalf("from %v, drew %d, not %d", weights, got, want)
		}
	}
}
