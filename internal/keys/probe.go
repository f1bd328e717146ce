package keys

import (
	"math/bits"

	"github.com/seqtag/seqtag/internal/vec"
)

// A Probe is a key to look up in an index.
type Probe struct {
	Index *Index
	Key   uint64
}

// Get returns the number of the key, or 0.
func (p Probe) Get() uint32 { return p.Index.Get(p.Key) }

// GetEach sets numbers[i] to what probes[i] gets, and overwrites the probes. It is a
// Batch for keys in different indexes: no loop branches on what it reads, so the
// waits for memory overlap.
func GetEach(numbers []uint32, probes []Probe) {
	numbers = numbers[:len(probes)]
	for i := range probes {
		x := probes[i].Index.orNothing()
		hash := vec.Hash(probes[i].Key, x.seed)
		probes[i].Key = hash
		numbers[i] = uint32(x.pilots[vec.Below(hash, len(x.pilots))])
	}
	for i, p := range probes {
		x := p.Index.orNothing()
		number := x.slots[vec.Slot(p.Key, uint16(numbers[i]), len(x.slots))] - p.Key<<32
		_, above := bits.Sub64(x.limit, number, 0)
		numbers[i] = uint32(number & (above - 1))
	}
}
