package keys

import "math/bits"

// Missing is what a Table gives for a key that it lacks.
const Missing = 0xffffffff

// A Table maps keys to numbers other than Missing. It is safe to share once
// nothing more is added. The zero value is an empty table.
type Table struct {
	slots []slot // open addressing, at most half full
	shift uint
	n     int
}

// A slot holds its key in halves, so that it takes 12 bytes rather than 16.
type slot struct {
	low, high uint32
	value     uint32 // one more than the number; 0 when empty
}

func (s *slot) key() uint64 { return uint64(s.low) | uint64(s.high)<<32 }

// NewTable returns a table with room for n keys.
func NewTable(n int) Table {
	size := bits.Len(uint(2*max(n, 4) - 1))
	return Table{slots: make([]slot, 1<<size), shift: uint(64 - size)}
}

// Len returns the number of keys.
func (t *Table) Len() int { return t.n }

func (t *Table) find(key uint64) *slot {
	for i := key * golden >> (t.shift & 63); ; i = (i + 1) & uint64(len(t.slots)-1) {
		if s := &t.slots[i]; s.key() == key || s.value == 0 {
			return s
		}
	}
}

// Get returns the number of a key, or Missing.
func (t *Table) Get(key uint64) uint32 {
	if t.n == 0 {
		return Missing
	}
	return t.find(key).value - 1
}

// Intern returns the number of a key, which becomes value if the key is new.
func (t *Table) Intern(key uint64, value uint32) uint32 {
	if 2*t.n >= len(t.slots) {
		t.grow()
	}
	s := t.find(key)
	if s.value == 0 {
		*s = slot{uint32(key), uint32(key >> 32), value + 1}
		t.n++
	}
	return s.value - 1
}

func (t *Table) grow() {
	larger := NewTable(2 * t.n)
	for _, s := range t.slots {
		if s.value != 0 {
			*larger.find(s.key()) = s
		}
	}
	t.slots, t.shift = larger.slots, larger.shift
}

// AppendAll appends the number of each key, or absent where the table has none.
func (t *Table) AppendAll(dst []uint32, keys []uint64, absent uint32) []uint32 {
	for _, key := range keys {
		value := t.Get(key)
		if value == Missing {
			value = absent
		}
		dst = append(dst, value)
	}
	return dst
}
