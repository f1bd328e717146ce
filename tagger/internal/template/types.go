package template

import (
	"sync/atomic"
	"unsafe"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/vec"
)

// A typeCache has a record for each type of token that a base field has shown.
// Most tokens of a text are repeats, so macros run, and the weights that one token
// decides are summed, only at a type's first sight. All goroutines share it.
//
// A record holds the sums, and then the term of each field that conjunctions read. Its offset and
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

// A cache starts small, and each of its tables is growth times the last, up to maxCacheBytes.
// A text shows its common words early, so the largest stays on when it is full, and turns
// further types away. In the end the cache starts small again, in case the subject or the
// language has changed.
const (
	firstCapacity = 1 << 9
	growth        = 16
	lastLifetime  = 4 // in capacities
	maxCacheBytes = 1 << 25
	maxCapacity   = 1 << 17
)

// termAt returns the term that begins so many words after first.
func termAt(first *int16, offset uint32) *keys.Term {
	return (*keys.Term)(unsafe.Add(unsafe.Pointer(first), 2*uintptr(offset)))
}

// tokenTypes are the records of a sentence's tokens in one base field.
type tokenTypes struct {
	records []int16
	offsets []uint32 // that of token t is at t + the templates' reach
	scanned []uint64 // what a scan gave each token
	copies  []int16  // serve as records when the cache is full
	adder   typeAdder

	byValue  []uint32    // the offset for each value of a numbered column
	constant *layer.Span // the first of those values, if they hold for the next sentence too
}

// findTypes finds or makes the record of each token.
func (e *Expander) findTypes(c *typeCache) {
	f, types, reach := &e.templates.fields[c.base], &e.types[c.base], e.templates.reach
	for i := range reach {
		types.offsets[reach+e.n+i] = uint32((reach + i) * c.size)
	}
	offsets := types.offsets[reach:][:e.n]

	column := &e.columns[f.column]
	if f.macro != nil {
		f.macro.scan(e, f, vec.Resize(&types.scanned, e.n))
		for t := range vec.Resize(&e.hashes, e.n) {
			e.hashes[t] = keys.Mix(types.scanned[t])
		}
		e.findRecords(c, offsets)
		return
	}
	if column.Numbers == nil {
		types.constant = nil
		hashValues(vec.Resize(&e.hashes, e.n), column)
		e.findRecords(c, offsets)
		return
	}
	if !column.IsConstant || types.constant != &column.Values[0] {
		hashValues(vec.Resize(&e.hashes, len(column.Values)), column)
		e.findRecords(c, vec.Resize(&types.byValue, len(column.Values)))
		types.constant = nil
		if column.IsConstant {
			types.constant = &column.Values[0]
		}
	}
	for t, number := range column.Numbers {
		offsets[t] = types.byValue[number]
	}
}

// useRecords makes some records those that a base's offsets count from.
func (e *Expander) useRecords(types *tokenTypes, records []int16) {
	if len(types.records) != len(records) || &types.records[0] != &records[0] {
		types.records = records
		e.isBound = false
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
	if table != nil && table.capacity < largest {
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
