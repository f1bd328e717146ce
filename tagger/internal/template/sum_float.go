package template

import (
	"math"
	"unsafe"

	"github.com/seqtag/seqtag/internal/vec"
)

// Scores is Steps for a table that is not narrow.
func (e *Expander) Scores() []float64 {
	t, lookUps := e.table, e.findBlocks()
	for i := range lookUps {
		t.prefetch(&lookUps[i])
	}
	scores := vec.Resize(&e.scores, e.n*t.stride+2*e.margin)
	clear(scores)
	first := e.margin + t.stride // the end of the first row
	for i := range e.caches {
		s, types := &e.caches[i].sums, &e.types[e.caches[i].base]
		if len(s.groups) == 0 {
			continue
		}
		offsets := vec.Resize(&e.valueOffsets, e.n+s.maxShift-s.minShift)
		for k, offset := range types.offsets[e.templates.reach+s.minShift:][:len(offsets)] {
			offsets[k] = offset / 2
		}
		vec.AddBlocks(scores[first-s.width:], t.stride, asFloats(types.records), offsets, s.width)
	}
	for i := range lookUps {
		l := &lookUps[i]
		t.addBlocks(l.groupTable, l.blocks, scores[first-l.width:], t.stride)
	}
	return scores[e.margin:][:e.n*t.stride]
}

func (t *Table) prefetch(l *lookUp) {
	if !l.isLarge() {
		return
	}
	if l.hasSparse {
		vec.Prefetch(t.sparse, l.blocks, t.lastDense+1, 4)
	}
	if l.hasDense { // of which there is only one kind
		vec.Prefetch(t.shorts, l.blocks, 0, l.width)
		vec.Prefetch(t.floats, l.blocks, 0, l.width)
	}
}

// addBlocks adds some blocks of a group to scores, each a stride after the last.
func (t *Table) addBlocks(g *groupTable, blocks []uint32, scores []float64, stride int) {
	if g.hasSparse {
		t.addSparse(scores, stride, blocks, g.width)
	}
	switch {
	case !g.hasDense:
	case t.Compact():
		vec.AddBlocks16(scores, stride, t.shorts, blocks, g.width, t.step)
	default:
		vec.AddBlocks(scores, stride, t.floats, blocks, g.width)
	}
}

// addSparse adds the sparse blocks, and leaves the block of zeros in their place.
func (t *Table) addSparse(scores []float64, stride int, offsets []uint32, width int) {
	for i, offset := range offsets {
		if offset <= t.lastDense {
			continue
		}
		offsets[i] = 0
		block, entries := scores[i*stride:][:width], t.sparse[offset-t.lastDense-1:]
		if t.Compact() {
			addShorts(block, entries, t.step)
		} else {
			addFloats(block, entries)
		}
	}
}

func addShorts(block []float64, entries []uint32, step float64) {
	for _, entry := range entries {
		if cell := int(entry & cellMask); cell < len(block) {
			block[cell] += float64(int32(entry)>>16) * step
		}
		if entry&lastEntry != 0 {
			return
		}
	}
}

func addFloats(block []float64, entries []uint32) {
	for i := 1; i < len(entries); i += 2 {
		entry := entries[i-1]
		if cell := int(entry & cellMask); cell < len(block) {
			block[cell] += float64(math.Float32frombits(entries[i]))
		}
		if entry&lastEntry != 0 {
			return
		}
	}
}

// sumTypeFloats adds up the blocks of n types, which are listed type by type.
func (e *Expander) sumTypeFloats(c *typeCache, records []int16, blocks []uint32, n int) {
	s := &c.sums
	scores := vec.Resize(&e.scores, s.width)
	for k := range n {
		clear(scores)
		for i, g := range s.groups {
			e.table.addBlocks(g, blocks[k*len(s.groups)+i:][:1], scores[s.starts[i]:], 0)
		}
		block := asFloats(records[k*c.size:])
		for i, score := range scores {
			block[i] = float32(score)
		}
	}
}

func asFloats(records []int16) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(&records[0])), len(records)/2)
}
