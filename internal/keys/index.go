package keys

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/internal/wire"
)

// An Index maps a fixed set of keys to numbers from 1, and any other key to 0.
// It is a perfect hash table: keys fall into small buckets, and each bucket has
// a pilot, found by trial, that sends its keys to slots of their own. A look-up
// then has no loop and no branch, and a file can hold the table as it is used.
//
// A slot keeps 32 bits of its key's hash, so a stranger passes for a key by a
// chance of 2^-32. The zero value is empty.
type Index struct {
	seed   uint64
	pilots []uint16
	slots  []uint64 // the hash's low half, above the number
	limit  uint64   // a greater number reads as 0, so no file can smuggle one in
}

const keysPerBucket = 3

// Get returns the number of a key, or 0.
func (x *Index) Get(key uint64) uint32 {
	if len(x.slots) == 0 {
		return 0
	}
	hash := vec.Hash(key, x.seed)
	number := x.slots[vec.Slot(hash, x.pilots[vec.Below(hash, len(x.pilots))], len(x.slots))] - hash<<32
	if number > x.limit {
		return 0
	}
	return uint32(number)
}

// A Batch is some keys on their way through an index, in three steps that each wait
// for memory. The waits of all the keys overlap, and so do those of several batches
// that take each step together.
type Batch struct {
	index   *Index
	hashes  []uint64
	numbers []uint32
}

// Start overwrites keys, which the batch uses until it has finished.
func (x *Index) Start(numbers []uint32, keys []uint64) Batch {
	x = x.orNothing()
	vec.FindPilots(numbers, keys, x.seed, x.pilots)
	return Batch{x, keys, numbers[:len(keys)]}
}

// StartPairs takes the first two steps for the keys that vec.FindPairs joins, one for each of hashes.
func (x *Index) StartPairs(numbers []uint32, hashes []uint64, left, right *vec.Rows, between Term) {
	x = x.orNothing()
	vec.FindPairs(numbers, hashes, left, right, between, x.seed, x.pilots, x.slots)
}

// Finish is the last step after StartPairs. It sets the number of each key, or 0.
func (x *Index) Finish(numbers []uint32, hashes []uint64) {
	vec.ReadSlots(numbers, hashes, x.orNothing().slots, x.limit)
}

// Continue is the second step.
func (b *Batch) Continue() { vec.FindSlots(b.numbers, b.hashes, b.index.pilots, b.index.slots) }

// Finish returns the number of each key, or 0.
func (b *Batch) Finish() []uint32 {
	b.index.Finish(b.numbers, b.hashes)
	return b.numbers
}

// nothing is an empty index that has a slot to read.
var nothing = Index{pilots: make([]uint16, 1), slots: make([]uint64, 1)}

func (x *Index) orNothing() *Index {
	if len(x.slots) == 0 {
		return &nothing
	}
	return x
}

// GetAll takes one batch through all its steps.
func (x *Index) GetAll(numbers []uint32, keys []uint64) {
	b := x.Start(numbers, keys)
	b.Continue()
	b.Finish()
}

// NewIndex gives keys[i] the number numbers[i]. Of equal keys the first holds.
func NewIndex(keys []uint64, numbers []uint32) Index {
	if len(keys) == 0 {
		return Index{}
	}
	x := Index{limit: uint64(slices.Max(numbers))}
	for attempt := uint64(1); ; attempt++ {
		x.seed = Mix(attempt)
		x.pilots = make([]uint16, len(keys)/keysPerBucket+1)
		x.slots = make([]uint64, len(keys)+len(keys)/20+1)
		if x.fill(keys, numbers) {
			return x
		}
	}
}

type entry struct {
	key    uint64
	number uint32
}

// fill places the largest buckets first, while most slots are free.
func (x *Index) fill(keys []uint64, numbers []uint32) bool {
	entries, starts := x.sortIntoBuckets(keys, numbers)
	var bySize [][]int32
	for bucket := range x.pilots {
		size := int(starts[bucket+1] - starts[bucket])
		for len(bySize) <= size {
			bySize = append(bySize, nil)
		}
		bySize[size] = append(bySize[size], int32(bucket))
	}
	taken := make(bitSet, len(x.slots)/64+1)
	var hashes []uint64
	for _, buckets := range slices.Backward(bySize[1:]) {
		for _, bucket := range buckets {
			members := distinct(entries[starts[bucket]:starts[bucket+1]])
			hashes = hashes[:0]
			for _, e := range members {
				hashes = append(hashes, vec.Hash(e.key, x.seed))
			}
			pilot, found := taken.claim(hashes, len(x.slots))
			if !found {
				return false
			}
			x.pilots[bucket] = pilot
			for i, hash := range hashes {
				x.slots[vec.Slot(hash, pilot, len(x.slots))] = hash<<32 | uint64(members[i].number)
			}
		}
	}
	return true
}

func (x *Index) sortIntoBuckets(keys []uint64, numbers []uint32) (entries []entry, starts []int32) {
	starts = make([]int32, len(x.pilots)+2)
	for _, key := range keys {
		starts[vec.Below(vec.Hash(key, x.seed), len(x.pilots))+2]++
	}
	for i := range starts[1:] {
		starts[i+1] += starts[i]
	}
	entries = make([]entry, len(keys))
	for i, key := range keys {
		next := &starts[vec.Below(vec.Hash(key, x.seed), len(x.pilots))+1]
		entries[*next] = entry{key, numbers[i]}
		*next++
	}
	return entries, starts
}

func distinct(entries []entry) []entry {
	kept := entries[:0]
	for _, e := range entries {
		if !slices.ContainsFunc(kept, func(k entry) bool { return k.key == e.key }) {
			kept = append(kept, e)
		}
	}
	return kept
}

type bitSet []uint64

func (s bitSet) has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }
func (s bitSet) flip(i int)     { s[i>>6] ^= 1 << (i & 63) }

// claim finds the first pilot that sends the hashes to free slots, and takes them.
func (s bitSet) claim(hashes []uint64, slots int) (pilot uint16, found bool) {
	for pilot := range uint16(math.MaxUint16) {
		placed := 0
		for ; placed < len(hashes); placed++ {
			slot := vec.Slot(hashes[placed], pilot, slots)
			if s.has(slot) {
				break
			}
			s.flip(slot)
		}
		if placed == len(hashes) {
			return pilot, true
		}
		for _, hash := range hashes[:placed] {
			s.flip(vec.Slot(hash, pilot, slots))
		}
	}
	return 0, false
}

// Store writes what LoadIndex reads.
func (x *Index) Store(w *wire.Writer) {
	w.Uint64(x.seed)
	wire.Put(w, x.pilots)
	wire.Put(w, x.slots)
}

// LoadIndex reads an index, which will give no number above limit.
func LoadIndex(r *wire.Reader, limit int) Index {
	x := Index{limit: uint64(min(max(int64(limit), 0), math.MaxUint32))}
	x.seed = r.Uint64()
	x.pilots = wire.View[uint16](r)
	x.slots = wire.View[uint64](r)
	r.Require(len(x.pilots) > 0 || len(x.slots) == 0)
	if r.Err() != nil {
		return Index{}
	}
	return x
}

// Limit makes any number above limit read as 0.
func (x *Index) Limit(limit uint32) { x.limit = min(x.limit, uint64(limit)) }

// Equal reports whether two indexes were made of the same keys and numbers, in the same order.
func (x *Index) Equal(other *Index) bool {
	return x.seed == other.seed && slices.Equal(x.slots, other.slots)
}
