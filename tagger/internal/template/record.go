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
	missing, turnedAway []int   // places among the hashes
	values              []value // by type, then by field
	probes              []keys.Probe
	numbers             []uint32
}

// findRecords sets the offset of a record for each of the expander's hashes.
func (e *Expander) findRecords(c *typeCache, offsets []uint32) {
	const run = 256 // a new type that is repeated further on is then found
	table, types := e.tableOf(c), &e.types[c.base]
	e.useRecords(types, table.records)
	e.turnedAway = e.turnedAway[:0]
	for start := 0; start < len(offsets); start += run {
		end := min(start+run, len(offsets))
		table.prefetch(offsets[start:end], e.hashes[start:end])
		e.missing = table.findAll(e.missing[:0], offsets[:end], e.hashes, start, c.size)
		if table.capacity > firstCapacity {
			vec.Prefetch(table.records, offsets[start:end], 0, c.size)
		}
		for batch := range slices.Chunk(e.missing, batchSize) {
			first, ok := table.reserve(len(batch))
			if !ok {
				e.turnedAway = append(e.turnedAway, batch...)
				continue
			}
			e.record(c, batch, first, offsets)
			for k, i := range batch {
				table.publish(e.hashes[i], first+k)
			}
		}
	}
	if len(e.turnedAway) > 0 {
		e.recordApart(c, offsets)
	}
}

// recordApart copies the sentence's records, and adds to them the types that the table has turned away.
func (e *Expander) recordApart(c *typeCache, offsets []uint32) {
	types, next := &e.types[c.base], len(e.outside)
	records := vec.Resize(&types.copies, (next+len(offsets)+len(e.turnedAway))*c.size)
	copy(records, types.records[:next*c.size])
	for i, offset := range offsets {
		copy(records[next*c.size:][:c.size], types.records[offset:])
		offsets[i] = uint32(next * c.size)
		next++
	}
	e.useRecords(types, records)
	for batch := range slices.Chunk(e.turnedAway, batchSize) {
		e.record(c, batch, next, offsets)
		next += len(batch)
	}
}

// record writes the types at some places among the hashes, from record first on, and sets their offsets.
func (e *Expander) record(c *typeCache, batch []int, first int, offsets []uint32) {
	records := e.types[c.base].records[first*c.size:][:len(batch)*c.size]
	e.applyMacros(c, batch)
	e.writeRecords(c, records, len(batch))
	for k, i := range batch {
		offsets[i] = uint32((first + k) * c.size)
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
