package segmenter

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/wire"
)

// A table holds the records of the grams of one size. It is a perfect hash table by
// hash and displace: keys fall into small buckets, and each bucket has a displacement
// that moves its keys from their homes to slots of their own. Any other key leads to
// some slot too, whose record says that it is another's.
//
// A keys.Index cannot serve, since it keeps no keys and takes twice the arithmetic.
type table struct {
	factor        uint64
	homes         uint64
	displacements []uint16
	records       []uint64
}

func (t *table) hash(key uint64) (bucket, home uint64) {
	hash := key * t.factor
	bucket, _ = bits.Mul64(hash, uint64(len(t.displacements)))
	home, _ = bits.Mul64(hash<<32, t.homes)
	return bucket, home
}

// slot returns where a key leads, which may be past the records.
func (t *table) slot(key uint64) uint32 {
	bucket, home := t.hash(key)
	return uint32(home) + uint32(t.displacements[bucket])
}

// find returns the record of a key that leads to a slot, or 0. The records have that many terms.
func (t *table) find(slot uint32, key uint64, terms int) (r record) {
	if uint(slot) < uint(len(t.records)) {
		r = record(t.records[slot])
	}
	if r.key(terms) != key {
		r = 0
	}
	return r
}

// newTable takes keys that differ, and the record of each.
func newTable(gramKeys, records []uint64) table {
	const keysPerBucket = 4
	n := len(gramKeys)
	for attempt := uint64(1); ; attempt++ {
		t := table{factor: keys.Mix(attempt) | 1, homes: uint64(n + n/20 + 1), displacements: make([]uint16, n/keysPerBucket+1)}
		if slots, placed := t.displace(gramKeys); placed {
			t.records = make([]uint64, slots)
			for i, key := range gramKeys {
				t.records[t.slot(key)] = records[i]
			}
			return t
		}
	}
}

// displace places the largest buckets first, while most slots are free, and returns how many it needs.
func (t *table) displace(gramKeys []uint64) (slots int, placed bool) {
	homesOf := make([][]uint32, len(t.displacements))
	for _, key := range gramKeys {
		bucket, home := t.hash(key)
		if slices.Contains(homesOf[bucket], uint32(home)) {
			return 0, false
		}
		homesOf[bucket] = append(homesOf[bucket], uint32(home))
	}
	order := make([]int, len(homesOf))
	for bucket := range order {
		order[bucket] = bucket
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(len(homesOf[b])-len(homesOf[a]), a-b) })
	taken := make([]bool, t.homes+math.MaxUint16)
	for _, bucket := range order {
		by := uint32(0)
		for slices.ContainsFunc(homesOf[bucket], func(home uint32) bool { return taken[home+by] }) {
			if by++; by > math.MaxUint16 {
				return 0, false
			}
		}
		t.displacements[bucket] = uint16(by)
		for _, home := range homesOf[bucket] {
			taken[home+by] = true
			slots = max(slots, int(home+by)+1)
		}
	}
	return slots, true
}

func (t *table) store(w *wire.Writer) {
	w.Uint64(t.factor)
	w.Int(int(t.homes))
	wire.Put(w, t.displacements)
	wire.Put(w, t.records)
}

func loadTable(r *wire.Reader) table {
	t := table{r.Uint64(), uint64(r.Int()), wire.View[uint16](r), wire.View[uint64](r)}
	r.Require(len(t.displacements) > 0)
	return t
}
