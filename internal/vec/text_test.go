package vec

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestFindPairsEqualsTheSteps(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for n := range 20 {
		left, right := Rows{Table: randomShorts[int16](r, 80)}, Rows{Table: randomShorts[int16](r, 80)}
		between, seed := Term{r.Uint64(), r.Uint64()}, r.Uint64()
		pilots, slots := randomShorts[uint16](r, 1+r.IntN(50)), make([]uint64, 1+r.IntN(150))
		var keys []uint64
		for i := range n {
			left.Offsets = append(left.Offsets, 8*r.Uint32N(10))
			right.Offsets = append(right.Offsets, 8*r.Uint32N(10))
			keys = append(keys, (TermAt(&left, i).Key*between.Power+between.Key)*TermAt(&right, i).Power+TermAt(&right, i).Key)
		}
		got, want, hashes := make([]uint32, n), make([]uint32, n), make([]uint64, n)
		FindPairs(got, hashes, &left, &right, between, seed, pilots, slots)
		findPilotsPlain(want, keys, seed, pilots)
		findSlotsPlain(want, keys, pilots, slots)
		if !slices.Equal(got, want) || !slices.Equal(hashes, keys) {
			t.Fatalf("%d keys: got %v, want %v", n, got, want)
		}
	}
}

func TestSkipUsualEqualsItsTwinOnEveryPair(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for pair := range 1 << 16 {
		for range 3 {
			before := strings.Repeat("a", r.IntN(70))
			text, from := before+string([]byte{byte(pair >> 8), byte(pair)})+strings.Repeat("z", 1+r.IntN(40)), r.IntN(len(before)+1)
			if got, want := SkipUsual(text, from), skipUsualPlain(text, from); got != want {
				t.Fatalf("%q from %d: got %d, want %d", text, from, got, want)
			}
		}
	}
}
