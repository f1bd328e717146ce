package template

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"sync/atomic"
	"unsafe"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/vec"
)

// A typeCache has a record for each type of token that a base field has shown lately.
// Most tokens of a text are repeats, so macros run, and the weights that one token
// decides are summed, only at a type's first sight. All goroutines share it.
//
// A record holds the sums, and then the term of each stored field. Its offset and
// size count 16-bit words.
type typeCache struct {
	base   int
	rounds []round
	stored []int
	sums   typeSums
	size   int
	table  atomic.Pointer[typeTable]
}

const termWords = int(unsafe.Sizeof(keys.Term{}) / 2)

// A typeTable only ever gains records, and each is complete before a slot points to it,
// so no reader waits. Those who hold a table that has been replaced may go on reading it.
// The first records are those of the tokens outside the sentence.
type typeTable struct {
	slots    []atomic.Uint64 // a hash above the number of its record; at most half are taken
	shift    uint8           // turns a hash into its first slot
	records  []int16
	capacity int
	lifetime int64 // how many records may be asked for before the table is replaced

	_     [64]byte // so that counting does not slow the readers of the above
	asked atomic.Int64
}

// A cache starts small, and each of its tables is growth times the last, up to maxCacheBytes.
// A text shows its common words early, so the largest stays on when it is full, and turns
// further types away. It goes in the end, in case the subject or the language has changed.
const (
	firstCapacity = 1 << 9
	growth        = 16
	lastLifetime  = 4 // in capacities
	maxCacheBytes = 1 << 25
	maxCapacity   = 1 << 17
	numberBits    = 24
)

func newTypeTable(capacity, size int) *typeTable {
	slotBits := bits.Len(uint(2*capacity - 1))
	return &typeTable{
		slots: make([]atomic.Uint64, 1<<slotBits), shift: uint8(64 - slotBits),
		records: make([]int16, capacity*size), capacity: capacity, lifetime: int64(capacity),
	}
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
	return int(asked) - n, asked <= int64(t.capacity)
}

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

// termAt returns the term that begins so many words after first.
func termAt(first *int16, offset uint32) *keys.Term {
	return (*keys.Term)(unsafe.Add(unsafe.Pointer(first), 2*uintptr(offset)))
}

// The seeds differ from run to run, so no text can be made to pass for another.
var (
	longSeed   = maphash.MakeSeed()
	shortSeeds = [2]uint64{rand.Uint64(), rand.Uint64()}
)

// A short value fits in 16 bytes along with its length. shortMasks keep its own bytes.
const maxShort = 15

var shortMasks = func() (masks [maxShort + 1][2]uint64) {
	for n := range masks {
		masks[n] = [2]uint64{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// hashValues hashes each value of a column, most of them with no branch on their length.
func hashValues(hashes []uint64, column *layer.Column) {
	text, hashes := column.Text, hashes[:len(column.Values)]
	for i, span := range column.Values {
		n := uint(span.End - span.Start)
		var low, high uint64
		switch {
		case n > maxShort:
			hashes[i] = maphash.String(longSeed, span.In(text))
			continue
		case span.Start+maxShort < len(text):
			window := text[span.Start:][:maxShort+1]
			low, high = uint64At(window)&shortMasks[n][0], uint64At(window[8:])&shortMasks[n][1]
		default:
			for k := span.End - 1; k >= span.Start; k-- {
				low, high = low<<8|uint64(text[k]), high<<8|low>>56
			}
		}
		high, low = bits.Mul64(low^shortSeeds[0], high^uint64(n)<<56^shortSeeds[1])
		hashes[i] = (high ^ low) * oddFactor
	}
}

const oddFactor = 0x9e3779b97f4a7c15

func uint64At(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// tokenTypes are the records of a sentence's tokens in one base field.
type tokenTypes struct {
	records []int16
	offsets []uint32 // that of token t is at t + the templates' reach
	scanned []uint64 // what a scan gave each token
	copies  []int16  // serve as records when the cache is full
	adder   typeAdder
}

// findTypes finds or makes the record of each token.
func (e *Expander) findTypes(c *typeCache) {
	f, types, reach := &e.templates.fields[c.base], &e.types[c.base], e.templates.reach
	offsets := vec.Resize(&types.offsets, e.n+2*reach)
	for i := range reach {
		offsets[i] = uint32(i * c.size)
		offsets[reach+e.n+i] = uint32((reach + i) * c.size)
	}
	offsets = offsets[reach:][:e.n]

	column := &e.columns[f.column]
	if f.macro != nil {
		f.macro.scan(e, f, vec.Resize(&types.scanned, e.n))
		for t := range vec.Resize(&e.hashes, e.n) {
			e.hashes[t] = keys.Mix(types.scanned[t])
		}
		e.findRecords(c, offsets)
		return
	}
	hashValues(vec.Resize(&e.hashes, len(column.Values)), column)
	if column.Numbers == nil {
		e.findRecords(c, offsets)
		return
	}
	byValue := vec.Resize(&e.valueOffsets, len(column.Values))
	e.findRecords(c, byValue)
	for t, number := range column.Numbers {
		offsets[t] = byValue[number]
	}
}

// tableOf returns a cache's table, and first replaces one that has had its time.
func (e *Expander) tableOf(c *typeCache) *typeTable {
	table, largest := c.table.Load(), min(e.maxTypes, maxCacheBytes/(2*c.size))
	if table != nil && table.asked.Load() <= table.lifetime {
		return table
	}
	e.replacing.Lock()
	defer e.replacing.Unlock()
	if c.table.Load() != table {
		return c.table.Load()
	}
	capacity := firstCapacity
	if table != nil {
		capacity = growth * table.capacity
	}
	table = newTypeTable(max(min(capacity, largest), len(e.outside)), c.size)
	if capacity >= largest {
		table.lifetime *= lastLifetime
	}
	for _, outside := range e.outside { // these read the same through every macro
		for i := range e.valuesFor(1) {
			e.values[i] = outside
		}
		number, _ := table.reserve(1)
		e.writeRecords(c, table.records[number*c.size:], 1)
	}
	c.table.Store(table)
	return table
}
