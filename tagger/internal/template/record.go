package template

import (
	"slices"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/vec"
)

// A type's first sight is mostly waiting for word lists and weights that are not in the
// processor's cache. So up to batchSize types are recorded together, and all their
// look-ups that do not depend on each other are made at once.
const batchSize = 8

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
	missing []int   // places among the hashes
	values  []value // by type, then by field
	probes  []keys.Probe
	numbers []uint32
}

// findIn sets the offset for each of the expander's hashes. It fails if the table has no
// room for the new types.
func (e *Expander) findIn(table *typeTable, c *typeCache, offsets []uint32) bool {
	const run = 256 // a type that is repeated further on is then found
	for start := 0; start < len(offsets); start += run {
		part := offsets[start:min(start+run, len(offsets))]
		e.missing = table.findAll(e.missing[:0], part, e.hashes[start:][:len(part)], c.size)
		if table.capacity > firstCapacity {
			vec.Prefetch(table.records, part, 0, c.size)
		}
		for i := range e.missing {
			e.missing[i] += start
		}
		for batch := range slices.Chunk(e.missing, batchSize) {
			if !e.record(table, c, batch, offsets) {
				return false
			}
		}
	}
	return true
}

// record adds the types at some places among the hashes, and sets their offsets.
func (e *Expander) record(table *typeTable, c *typeCache, batch []int, offsets []uint32) bool {
	first, ok := table.reserve(len(batch))
	if !ok {
		return false
	}
	records := table.records[first*c.size:][:len(batch)*c.size]
	vec.Prefetch(records, []uint32{0}, 0, len(records))
	e.applyMacros(c, batch)
	e.writeRecords(c, records, len(batch))
	for k, i := range batch {
		table.publish(e.hashes[i], first+k)
		offsets[i] = uint32((first + k) * c.size)
	}
	return true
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
