package template

import "github.com/seqtag/seqtag/internal/vec"

// With rows as short as this most blocks are dense, and so worth asking memory for early.
const shortRow = 8

// Steps returns the scores of the loaded sentence in whole steps, with a padded row for
// each token. They are valid until the next call. The table must be narrow.
func (e *Expander) Steps() []int16 {
	t, lookUps := e.table, e.findBlocks()
	steps := vec.Resize(&e.steps, e.n*t.stride+2*e.margin)
	e.queue.reset(len(e.blocks))
	for i := range lookUps {
		l := &lookUps[i]
		if l.hasSparse {
			e.queue.take(l.blocks, t.lastDense, uint32(e.margin+t.stride-l.width), uint32(t.stride))
		}
		if l.isLarge() && t.stride <= shortRow {
			vec.Prefetch(t.shorts, l.blocks, 0, l.width)
		}
	}
	e.queue.prefetch(t.sparse)
	vec.SumRows16(steps[e.margin:], t.stride, e.n, t.stride, e.terms)
	e.queue.addTo(steps, t.sparse)
	return steps[e.margin:][:e.n*t.stride]
}

// bindTerms lists the rows that make up a token's scores.
func (e *Expander) bindTerms() {
	t := e.table
	e.terms = e.terms[:0]
	for i := range e.caches {
		s, types := &e.caches[i].sums, &e.types[e.caches[i].base]
		for row, shift := 0, s.maxShift; row < s.width; row, shift = row+t.stride, shift-1 {
			e.terms = append(e.terms, vec.Rows{Table: types.records[row:], Offsets: types.offsets[e.templates.reach+shift:]})
		}
	}
	for i := range e.lookUps {
		l := &e.lookUps[i]
		for _, m := range l.members {
			e.terms = append(e.terms, vec.Rows{Table: t.shorts[(l.maxShift-m.shift)*t.stride:], Offsets: l.blocks[m.shift-l.minShift:]})
		}
	}
}

// A sparseQueue lists sparse blocks to add. No branch in it depends on what a look-up
// found, or on where a block ends, since a processor can predict neither.
type sparseQueue struct {
	entries []uint32 // the next of each block
	starts  []uint32 // where each block begins in the scores
	n       int
}

func (q *sparseQueue) reset(room int) {
	vec.Resize(&q.entries, room)
	vec.Resize(&q.starts, room)
	q.n = 0
}

// take queues the sparse blocks, and leaves the block of zeros in their place.
// Block i begins at start + i·stride.
//
//go:noinline
func (q *sparseQueue) take(blocks []uint32, lastDense, start, stride uint32) {
	entries, starts, n := q.entries, q.starts[:len(q.entries)], q.n
	for i, block := range blocks {
		isSparse := (uint64(lastDense) - uint64(block)) >> 63
		blocks[i] = block & uint32(isSparse-1)
		entries[n], starts[n] = block-lastDense-1, start
		n += int(isSparse)
		start += stride
	}
	q.n = n
}

// takeColumn is take for the blocks of type k, of which block i begins at start + within[i].
//
//go:noinline
func (q *sparseQueue) takeColumn(dense [][batchSize]uint32, k int, blocks []uint32, lastDense, start uint32, within []uint32) {
	entries, starts, n := q.entries, q.starts[:len(q.entries)], q.n
	dense, within = dense[:len(blocks)], within[:len(blocks)]
	for i, block := range blocks {
		isSparse := (uint64(lastDense) - uint64(block)) >> 63
		dense[i][uint(k)%batchSize] = block & uint32(isSparse-1)
		entries[n], starts[n] = block-lastDense-1, start+within[i]
		n += int(isSparse)
	}
	q.n = n
}

func (q *sparseQueue) prefetch(sparse []uint32) { vec.Prefetch(sparse, q.entries[:q.n], 0, 1) }

// addTo adds one entry of every block in each round.
func (q *sparseQueue) addTo(steps []int16, sparse []uint32) {
	for entries := q.entries[:q.n]; len(entries) > 0; {
		starts, left := q.starts[:len(entries)], 0
		for i, at := range entries {
			if uint(at) >= uint(len(sparse)) {
				continue
			}
			entry, start := sparse[at], starts[i]
			if cell := uint(start + entry&cellMask); cell < uint(len(steps)) {
				steps[cell] += int16(entry >> 16)
			}
			entries[left], starts[left] = at+1, start
			left += int(^entry & lastEntry / lastEntry)
		}
		entries = entries[:left]
	}
}

// A typeAdder sums the dense blocks of a batch of types.
type typeAdder struct {
	blocks [][batchSize]uint32 // by group
	rows   [][]vec.Rows        // the terms of each row of the sums, which read blocks
}

func (t *Table) newTypeAdder(s *typeSums) typeAdder {
	a := typeAdder{blocks: make([][batchSize]uint32, len(s.groups)), rows: make([][]vec.Rows, s.width/t.stride)}
	for i, g := range s.groups {
		for _, m := range g.members {
			row := &a.rows[s.maxShift-m.shift]
			*row = append(*row, vec.Rows{Table: t.shorts[(g.maxShift-m.shift)*t.stride:], Offsets: a.blocks[i][:]})
		}
	}
	return a
}

// sumTypeSteps adds up the blocks of n types, which are listed type by type.
func (e *Expander) sumTypeSteps(c *typeCache, records []int16, blocks []uint32, n int) {
	t, s, adder := e.table, &c.sums, &e.types[c.base].adder
	if adder.blocks == nil {
		*adder = t.newTypeAdder(s)
	}
	e.queue.reset(len(blocks))
	for k := range n {
		e.queue.takeColumn(adder.blocks, k, blocks[k*len(s.groups):][:len(s.groups)], t.lastDense, uint32(k*c.size), s.starts)
	}
	e.queue.prefetch(t.sparse)
	for row, terms := range adder.rows {
		vec.SumRows16(records[row*t.stride:], c.size, n, t.stride, terms)
	}
	e.queue.addTo(records, t.sparse)
}
