package template

import (
	"math/bits"
	"sync/atomic"

	"github.com/seqtag/seqtag/internal/mapped"
	"github.com/seqtag/seqtag/internal/vec"
)

// A typeTable only ever gains records, and each is complete before a slot points to it,
// so no reader waits. Those who hold a table that has been replaced may go on reading it.
// The first records are those of the tokens outside the sentence, and the last are to lend.
type typeTable struct {
	slots                    []atomic.Uint64 // a hash above the number of its record; at most half are taken
	shift                    uint8           // turns a hash into its first slot
	records                  []int16
	outside, capacity, spare int   // in records
	lifetime                 int64 // how many records may be asked for before the table is replaced

	_           [64]byte // so that counting does not slow the readers of the above
	asked, lent atomic.Int64
}

// A loan is some records that no slot points to, which one expander writes over and over.
type loan struct{ first, size int }

// numberBits hold the number of a record in a slot.
const numberBits = 24

func newTypeTable(outside, capacity, size int) *typeTable {
	slotBits, spare := bits.Len(uint(2*capacity-1)), capacity/8
	t := &typeTable{
		slots: make([]atomic.Uint64, 1<<slotBits), shift: uint8(64 - slotBits),
		records: make([]int16, (outside+capacity+spare)*size),
		outside: outside, capacity: capacity, spare: spare, lifetime: int64(capacity),
	}
	mapped.PreferHugePages(t.records)
	return t
}

// tagOf returns the bits of a hash that a slot keeps. They are never all zero.
func tagOf(hash uint64) uint64 { return hash<<numberBits | 1<<numberBits }

// prefetch asks memory for the first slot of each hash. It overwrites places.
func (t *typeTable) prefetch(places []uint32, hashes []uint64) {
	if t.capacity <= firstCapacity {
		return
	}
	for i, hash := range hashes[:len(places)] {
		places[i] = uint32(hash >> (t.shift & 63))
	}
	vec.Prefetch(t.slots, places, 0, 1)
}

// findAll sets the offset of the record of each hash from start on, and appends the places
// of those that the table lacks.
func (t *typeTable) findAll(missing []int, offsets []uint32, hashes []uint64, start, size int) []int {
	slots, shift, hashes := t.slots, t.shift&63, hashes[:len(offsets)]
	for i := start; i < len(hashes); i++ {
		hash := hashes[i]
		for at := hash >> shift; ; at++ {
			slot := slots[at&uint64(len(slots)-1)].Load()
			if number := slot ^ tagOf(hash); number < 1<<numberBits {
				offsets[i] = uint32(number) * uint32(size)
				break
			}
			if slot == 0 {
				offsets[i] = 0
				missing = append(missing, i)
				break
			}
		}
	}
	return missing
}

// reserve returns the number of the first of n blank records.
func (t *typeTable) reserve(n int) (first int, ok bool) {
	asked := t.asked.Add(int64(n))
	return t.outside + int(asked) - n, asked <= int64(t.capacity)
}

// lend replaces a loan by one of at least n records, if there are so many left.
func (t *typeTable) lend(l *loan, n int) bool {
	lent := int(t.lent.Add(int64(2 * n)))
	if lent <= t.spare {
		*l = loan{t.outside + t.capacity + lent - 2*n, 2 * n}
	}
	return lent <= t.spare
}

// expire has the table replaced when it is next wanted.
func (t *typeTable) expire() { t.asked.Add(t.lifetime + 1) }

// publish lets others find a record. A type may be recorded twice, to no harm.
func (t *typeTable) publish(hash uint64, number int) {
	at := hash >> t.shift
	for ; ; at++ {
		slot := &t.slots[at&uint64(len(t.slots)-1)]
		if slot.CompareAndSwap(0, tagOf(hash)|uint64(number)) || slot.Load()^tagOf(hash) < 1<<numberBits {
			return
		}
	}
}
