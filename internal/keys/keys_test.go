package keys

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/internal/wire"
)

func TestKeysJoin(t *testing.T) {
	for _, parts := range [][2]string{{"", ""}, {"a", ""}, {"", "b"}, {"U1:", "北京"}, {"\x00", "\x00"}} {
		if Of(parts[1]).After(Of(parts[0]).Key) != Of(parts[0]+parts[1]).Key {
			t.Errorf("%q does not join", parts)
		}
	}
	for _, text := range []string{"", "a", "ab", "北京a", "a\xff\x00bc"} {
		if KeyOf(text) != Of(text).Key {
			t.Errorf("KeyOf gives %q another key", text)
		}
	}
	if long := strings.Repeat("ab", 70); Of(long).After(Of("c").Key) != KeyOf("c"+long) {
		t.Error("a long string does not join")
	}
	if Of("").Key == Of("\x00").Key || Of("ab").Key == Of("ba").Key {
		t.Error("different strings share a key")
	}
}

func TestTablesEqualAMap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{0, 1, 2, 40, 20000} {
		var table Table
		var listed []uint64
		var numbers []uint32
		want, asked := map[uint64]uint32{}, []uint64{0}
		for i := range uint32(n) {
			key := r.Uint64N(uint64(2 * n))
			if want[key] == 0 {
				want[key] = i + 1
			}
			if got := table.Intern(key, i); got != want[key]-1 {
				t.Fatalf("Intern(%d) = %d, want %d", key, got, want[key]-1)
			}
			listed, numbers = append(listed, key), append(numbers, i+1)
			asked = append(asked, key, r.Uint64N(uint64(3*n)))
		}
		built := NewIndex(listed, numbers)
		var w wire.Writer
		built.Store(&w)
		index := LoadIndex(w.Reader(), n)
		inIndex := make([]uint32, len(asked))
		index.GetAll(inIndex, slices.Clone(asked))
		var probes []Probe
		for _, key := range asked {
			probes = append(probes, Probe{&index, key})
		}
		probed := make([]uint32, len(asked))
		GetEach(probed, probes)
		for i, key := range asked {
			for _, got := range []uint32{probed[i], table.Get(key) + 1, built.Get(key), index.Get(key), inIndex[i]} {
				if got != want[key] {
					t.Fatalf("of %d keys, %d gives %d, want %d", n, key, got, want[key])
				}
			}
		}
	}
}

func TestALoadedIndexKeepsToItsLimit(t *testing.T) {
	built := NewIndex([]uint64{7, 8}, []uint32{5, 6})
	var w wire.Writer
	built.Store(&w)
	index, got := LoadIndex(w.Reader(), 5), make([]uint32, 2)
	index.GetAll(got, []uint64{7, 8})
	probed := []uint32{9}
	GetEach(probed, []Probe{{&index, 8}})
	if probed[0] != 0 || got[0] != 5 || got[1] != 0 || index.Get(8) != 0 {
		t.Errorf("got %v and %d", got, index.Get(8))
	}
}
