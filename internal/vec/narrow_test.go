package vec

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// randomShorts mixes values close together, which tie, with those of any size.
func randomShorts[T int16 | uint16](r *rand.Rand, n int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T([]uint32{r.Uint32N(8), r.Uint32N(8), r.Uint32(), MaxCost}[r.IntN(4)])
	}
	return values
}

func TestSumRows16EqualsItsTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for round := range 160 {
		stride := lanes * (1 + round%16)
		n, terms := r.IntN(15), make([]Rows, 1+r.IntN(5))
		for i := range terms {
			terms[i].Table = randomShorts[int16](r, 3*stride+Overhang)
			for range n {
				terms[i].Offsets = append(terms[i].Offsets, r.Uint32N(uint32(2*stride)))
			}
		}
		got := randomShorts[int16](r, n*stride+2*Overhang)
		want := slices.Clone(got)
		SumRows16(got, stride, n, stride, terms)
		sumRows16Plain(want, stride, n, stride, terms)
		copy(got[n*stride:][:Overhang], want[n*stride:])
		if !slices.Equal(got, want) {
			t.Fatalf("stride %d: got %v, want %v", stride, got, want)
		}
	}
}

func TestViterbi16EqualsItsTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for round := range 320 {
		stride, n := lanes*(1+round%16), r.IntN(9)
		width := NarrowStride(stride)
		scores := randomShorts[int16](r, n*stride+Overhang)
		start, moves := randomShorts[uint16](r, width), randomShorts[uint16](r, 2*width*width)
		costs, leaders, rivals := make([]uint16, n*width), make([]int, n), make([]uint64, n)
		wantCosts, wantLeaders, wantRivals := slices.Clone(costs), slices.Clone(leaders), slices.Clone(rivals)
		Viterbi16(costs, leaders, rivals, scores, stride, start, moves)
		viterbi16Plain(wantCosts, wantLeaders, wantRivals, scores, stride, start, moves)
		if !slices.Equal(costs, wantCosts) || !slices.Equal(leaders, wantLeaders) || !slices.Equal(rivals, wantRivals) {
			t.Fatalf("stride %d: got %v %v %x, want %v %v %x", stride, costs, leaders, rivals, wantCosts, wantLeaders, wantRivals)
		}
		Trace16(costs, leaders, rivals, stride, moves)
		trace16Plain(costs, wantLeaders, rivals, stride, moves)
		if !slices.Equal(leaders, wantLeaders) {
			t.Fatalf("stride %d: the path is %v, want %v", stride, leaders, wantLeaders)
		}
	}
}
