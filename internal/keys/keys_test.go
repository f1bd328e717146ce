package keys

import (
	"math/rand/v2"
	"testing"
)

func TestKeysJoin(t *testing.T) {
	for _, parts := range [][2]string{{"", ""}, {"a", ""}, {"", "b"}, {"U1:", "北京"}, {"\x00", "\x00"}} {
		if Of(parts[1]).After(Of(parts[0]).Key) != Of(parts[0]+parts[1]).Key {
			t.Errorf("%q does not join", parts)
		}
	}
	if Of("").Key == Of("\x00").Key || Of("ab").Key == Of("ba").Key {
		t.Error("different strings share a key")
	}
}

func TestTableEqualsMap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{0, 1, 40, 20000} {
		var grown Table
		sized, want := NewTable(n), map[uint64]uint32{}
		loader := Loader{Table: &sized}
		asked := []uint64{0}
		for i := range uint32(n) {
			key := r.Uint64N(uint64(2 * n))
			if _, known := want[key]; !known {
				want[key] = i
				loader.Add(key, i)
			}
			if got := grown.Intern(key, i); got != want[key] {
				t.Fatalf("Intern(%d) = %d, want %d", key, got, want[key])
			}
			asked = append(asked, key, r.Uint64N(uint64(3*n)))
		}
		loader.Flush()
		for _, table := range []*Table{&grown, &sized} {
			all := make([]uint32, len(asked))
			table.GetAll(all, asked)
			for i, key := range asked {
				value, known := want[key]
				if !known {
					value = Missing
				}
				if table.Get(key) != value || all[i] != value+1 || table.Len() != len(want) {
					t.Fatalf("of %d keys, %d gives %d and %d, want %d", n, key, table.Get(key), all[i]-1, value)
				}
			}
		}
	}
}
