package vec

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAddBlocks16EqualsItsTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for width := 4; width <= 80; width += 4 {
		stride, n := 4*(1+r.IntN(width/4)), r.IntN(9)
		table := make([]int16, 3*width)
		for i := range table {
			table[i] = int16(r.Uint32())
		}
		blocks := make([]uint32, n)
		for i := range blocks {
			blocks[i] = r.Uint32N(uint32(2 * width))
		}
		got := slices.Repeat([]float64{0.5}, n*stride+width) // sums are then exact, in any order
		want := slices.Clone(got)
		AddBlocks16(got, stride, table, blocks, width, 1.0/256)
		addBlocks16Plain(want, stride, table, blocks, width, 1.0/256)
		if !slices.Equal(got, want) {
			t.Fatalf("width %d, stride %d: got %v, want %v", width, stride, got, want)
		}
	}
}

func TestPerfectHashStepsEqualTheirTwins(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for n := range 40 {
		pilots, slots := make([]uint16, 1+r.IntN(50)), make([]uint64, 1+r.IntN(200))
		for i := range pilots {
			pilots[i] = uint16(r.Uint32())
		}
		seed, keys := r.Uint64(), make([]uint64, n)
		for i := range keys {
			keys[i] = r.Uint64()
			hash := Hash(keys[i], seed)
			slots[Slot(hash, pilots[Below(hash, len(pilots))], len(slots))] = hash<<32 | uint64(i)
		}
		got, want, hashes := make([]uint32, n), make([]uint32, n), slices.Clone(keys)
		FindPilots(got, hashes, seed, pilots)
		FindSlots(got, hashes, pilots, slots)
		ReadSlots(got, hashes, slots, 30)
		findPilotsPlain(want, keys, seed, pilots)
		findSlotsPlain(want, keys, pilots, slots)
		readSlotsPlain(want, keys, slots, 30)
		if !slices.Equal(got, want) || !slices.Equal(hashes, keys) || n > 1 && n <= 31 && got[n-1] != uint32(n-1) {
			t.Fatalf("%d keys: got %v, want %v", n, got, want)
		}
	}
}

// Prefetching has no result to compare. It must return, and leave the table alone.
func TestPrefetchTakesAnyOffset(t *testing.T) {
	table := random(rand.New(rand.NewPCG(1, 1)), 100)
	want := slices.Clone(table)
	for _, offsets := range [][]uint32{nil, {0, 7, 99, 100, 1 << 31, 1<<32 - 1}} {
		for _, n := range []int{1, 4, 50} {
			Prefetch(table, offsets, 7, n)
		}
	}
	if !slices.Equal(table, want) {
		t.Errorf("the table became %v", table)
	}
}
