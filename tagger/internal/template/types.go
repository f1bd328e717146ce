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
	loan    loan     // for the types that a full table turns away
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
	offsets := types.offsets[reach:][:e.columns[0].Len()]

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
		hashValues(vec.Resize(&e.hashes, len(offsets)), column)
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

// useTable makes a table's records those that a base's offsets count from.
func (e *Expander) useTable(types *tokenTypes, table *typeTable) {
	if unsafe.SliceData(types.records) != &table.records[0] {
		types.records = table.records
		types.loan = loan{}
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
	table = e.newTable(c, min(capacity, largest))
	if capacity >= largest {
		table.lifetime *= lastLifetime
	}
	c.table.Store(table)
	return table
}

// newTable returns a table with room for so many types.
func (e *Expander) newTable(c *typeCache, capacity int) *typeTable {
	table := newTypeTable(len(e.outside), capacity, c.size)
	for number, outside := range e.outside { // these read the same through every macro
		for i := range e.valuesFor(1) {
			e.values[i] = outside
		}
		e.writeRecords(c, table.records[number*c.size:], 1)
	}
	return table
}
