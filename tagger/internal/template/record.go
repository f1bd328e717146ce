package template

import (
	"slices"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/vec"
)

// A type's first sight is mostly waiting for word lists and weights that are not in the
// processor's cache. So up to batchSize types are recorded together, and all their
// look-ups that do not depend on each other are made at once.
const batchSize = 16

// A round is some fields whose macros look a value up, and then those that need no further look-up.
type round struct{ lookUps, others []int }

// roundsOf orders the fields that follow from a base.
func (ts *Templates) roundsOf(base int) (rounds []round) {
	roundOf := make([]int, len(ts.fields))
	for k, f := range ts.fields {
		if f.base != base || k == base {
			continue
		}
		roundOf[k] = roundOf[f.parent]
		if f.macro.probe != nil {
			roundOf[k]++
		}
		for len(rounds) <= roundOf[k] {
			rounds = append(rounds, round{})
		}
		if r := &rounds[roundOf[k]]; f.macro.probe != nil {
			r.lookUps = append(r.lookUps, k)
		} else {
			r.others = append(r.others, k)
		}
	}
	return rounds
}

// recording is an expander's memory for the types that it is the first to see.
type recording struct {
	missing, turnedAway []int   // places among the hashes
	values              []value // by type, then by field
	probes              []keys.Probe
	numbers             []uint32
	affixes             affixes
}

// findRecords sets the offset of a record for each of the expander's hashes.
func (e *Expander) findRecords(c *typeCache, offsets []uint32) {
	if table := e.tableOf(c); !e.findIn(table, c, offsets) {
		table.expire()
		e.findIn(e.newTable(c, len(offsets)), c, offsets)
	}
}

// findIn reports false if the table has no room for the new types, not even to lend.
func (e *Expander) findIn(table *typeTable, c *typeCache, offsets []uint32) bool {
	const run = 256 // a new type that is repeated further on is then found
	types := &e.types[c.base]
	e.useTable(types, table)
	e.turnedAway = e.turnedAway[:0]
	for start := 0; start < len(offsets); start += run {
		end := min(start+run, len(offsets))
		table.prefetch(offsets[start:end], e.hashes[start:end])
		e.missing = table.findAll(e.missing[:0], offsets[:end], e.hashes, start, c.size)
		if table.capacity > firstCapacity {
			vec.Prefetch(table.records, offsets[start:end], 0, c.size)
		}
		if len(e.missing) == 0 {
			continue
		}
		first, ok := table.reserve(len(e.missing))
		if !ok {
			e.turnedAway = append(e.turnedAway, e.missing...)
			continue
		}
		e.record(c, e.missing, first, offsets)
		for k, i := range e.missing {
			table.publish(e.hashes[i], first+k)
		}
	}
	if len(e.turnedAway) > types.loan.size && !table.lend(&types.loan, len(e.turnedAway)) {
		return false
	}
	e.record(c, e.turnedAway, types.loan.first, offsets)
	return true
}

// record writes the types at some places among the hashes, from record first on, and sets their offsets.
func (e *Expander) record(c *typeCache, places []int, first int, offsets []uint32) {
	for k, i := range places {
		offsets[i] = uint32((first + k) * c.size)
	}
	for batch := range slices.Chunk(places, batchSize) {
		e.applyMacros(c, batch)
		e.writeRecords(c, e.types[c.base].records[offsets[batch[0]]:][:len(batch)*c.size], len(batch))
	}
}

// valuesFor makes room for the values of n types.
func (e *Expander) valuesFor(n int) []value { return vec.Resize(&e.values, n*len(e.templates.fields)) }

// applyMacros sets the values of a base's fields, for some values of its column or scan.
func (e *Expander) applyMacros(c *typeCache, batch []int) {
	fields, all := e.templates.fields, e.valuesFor(len(batch))
	e.text = e.text[:0]
	for k, i := range batch {
		if f := &fields[c.base]; f.macro != nil {
			all[k*len(fields)+c.base] = e.valueAt(c.base, i)
		} else {
			column := &e.columns[f.column]
			all[k*len(fields)+c.base] = valueOf(column.Values[i].In(column.Text))
		}
	}
	for _, r := range c.rounds {
		numbers := e.lookUp(r.lookUps)
		for values := all; len(values) > 0; values, numbers = values[len(fields):], numbers[len(r.lookUps):] {
			for i, field := range r.lookUps {
				f := &fields[field]
				values[field] = f.macro.found(e, f, values[f.parent], numbers[i])
			}
			for _, field := range r.others {
				f := &fields[field]
				values[field] = f.macro.apply(e, f, values[f.parent])
			}
		}
	}
}

// lookUp returns what the macros of some fields find in their word lists, type by type.
func (e *Expander) lookUp(lookUps []int) []uint32 {
	fields, probes := e.templates.fields, e.probes[:0]
	for values := e.values; len(values) > 0; values = values[len(fields):] {
		for _, field := range lookUps {
			f := &fields[field]
			probes = append(probes, f.macro.probe(e, f, values[f.parent]))
		}
	}
	e.probes = probes
	keys.GetEach(vec.Resize(&e.numbers, len(probes)), probes)
	return e.numbers
}

// writeRecords makes the records of the n types whose values the expander holds.
func (e *Expander) writeRecords(c *typeCache, records []int16, n int) {
	if len(c.sums.groups) > 0 {
		e.sumTypes(c, records, n)
	}
	for k := range n {
		record, values := records[k*c.size:], e.values[k*len(e.templates.fields):]
		for _, field := range c.stored {
			*termAt(&record[e.termOffsets[field]], 0) = values[field].Term
		}
	}
}
