package template

import (
	"math"
	"slices"
	"unsafe"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/internal/wire"
)

// A weightsOf gives the weights of an attribute of an Alphabet.
type weightsOf = func(id uint32) (labels []uint32, weights []float32)

// largestSum bounds how far from 0 the state templates can take a label's score at one token.
func (ts *Templates) largestSum(a *Alphabet, labels int, weightsOf weightsOf) float64 {
	// For each head and label, the greatest weight and then the greatest negated one.
	extremes := make([]float32, len(a.heads)*2*labels)
	for id, head := range a.headOf {
		cells, weights := weightsOf(uint32(id))
		for i, label := range cells {
			extreme := extremes[2*(int(head)*labels+int(label)):]
			extreme[0], extreme[1] = max(extreme[0], weights[i]), max(extreme[1], -weights[i])
		}
	}
	sums := make([]float64, 2*labels)
	for _, t := range ts.List {
		if head := slices.Index(a.heads, t.Head); head >= 0 && !t.Edge {
			for i := range sums {
				sums[i] += float64(extremes[head*len(sums)+i])
			}
		}
	}
	return slices.Max(sums)
}

// NewTable arranges the weights of the attributes that the state templates give.
// Unless step is 0, each weight is a whole multiple of it that fits in 16 bits.
func (ts *Templates) NewTable(a *Alphabet, labels int, step float64, weightsOf weightsOf) *Table {
	b := &tableBuilder{Table: newTable(ts, labels, step), groups: make([]groupBuilder, len(ts.groups))}
	b.narrow = step != 0 && labels <= vec.MaxNarrowLabels && ts.largestSum(a, labels, weightsOf)/step <= math.MaxInt16
	b.growDense(b.widest())
	places := b.placesOf(a.heads)
	for body := range a.textEnds {
		var touched []int
		for id := a.latest[body]; id != keys.Missing; id = a.earlier[id] {
			labels, weights := weightsOf(id)
			for _, p := range places[a.headOf[id]] {
				g := &b.groups[p.group]
				if len(g.pending) == 0 && len(labels) > 0 {
					touched = append(touched, p.group)
				}
				for i, label := range labels {
					g.pending = append(g.pending, cellWeight{p.cell + label, weights[i]})
				}
			}
		}
		text := a.bodyText(body)
		for _, k := range touched {
			b.addBlock(k, unsafe.String(unsafe.SliceData(text), len(text))) // an alphabet never changes its text
		}
	}
	return b.finish()
}

type tableBuilder struct {
	*Table
	groups []groupBuilder
}

type groupBuilder struct {
	pending []cellWeight // of the body in progress
	bodies  []string
	keys    []uint64
	offsets []uint32 // with inSparse set, in sparse
}

const inSparse = 1 << 31

type cellWeight struct {
	cell   uint32
	weight float32
}

// A place is where a template's weights go in its group's block.
type place struct {
	group int
	cell  uint32
}

func (b *tableBuilder) placesOf(heads []string) [][]place {
	byHead := map[string][]place{}
	for _, t := range b.templates.List {
		if !t.Edge {
			row := b.templates.groups[t.group].maxShift - t.shift
			byHead[t.Head] = append(byHead[t.Head], place{t.group, uint32(row * b.stride)})
		}
	}
	places := make([][]place, len(heads))
	for i, head := range heads {
		places[i] = byHead[head]
	}
	return places
}

// worthABlock weighs a dense block against a list. Narrow blocks always win,
// because a group with one kind of block is added without a branch.
func worthABlock(weights, width int) bool { return width <= 8 || 8*weights >= width }

func (b *tableBuilder) addBlock(k int, body string) {
	g, table := &b.groups[k], &b.Table.groups[k]
	g.bodies = append(g.bodies, body)
	g.keys = append(g.keys, keys.Of(body).Key)
	if worthABlock(len(g.pending), table.width) {
		table.hasDense = true
		g.offsets = append(g.offsets, b.addDense(g.pending, table.width))
	} else {
		table.hasSparse = true
		g.offsets = append(g.offsets, b.addSparse(g.pending)|inSparse)
	}
	g.pending = g.pending[:0]
}

// growDense appends zeros, and returns where they start.
func (b *tableBuilder) growDense(n int) (offset uint32) {
	offset = uint32(len(b.shorts) + len(b.floats))
	if b.Compact() {
		b.shorts = append(b.shorts, make([]int16, n)...)
	} else {
		b.floats = append(b.floats, make([]float32, n)...)
	}
	return offset
}

func (b *tableBuilder) inSteps(weight float32) int16 { return int16(float64(weight) / b.step) }

func (b *tableBuilder) addDense(weights []cellWeight, width int) (offset uint32) {
	offset = b.growDense(width)
	for _, w := range weights {
		if b.Compact() {
			b.shorts[offset+w.cell] = b.inSteps(w.weight)
		} else {
			b.floats[offset+w.cell] = w.weight
		}
	}
	return offset
}

func (b *tableBuilder) addSparse(weights []cellWeight) (offset uint32) {
	offset = uint32(len(b.sparse))
	weights[len(weights)-1].cell |= lastEntry
	for _, w := range weights {
		if b.Compact() {
			b.sparse = append(b.sparse, uint32(b.inSteps(w.weight))<<16|w.cell)
		} else {
			b.sparse = append(b.sparse, w.cell, math.Float32bits(w.weight))
		}
	}
	return offset
}

func (b *tableBuilder) finish() *Table {
	b.lastDense = b.growDense(b.padding())
	for k, g := range b.groups {
		for i, offset := range g.offsets {
			if offset&inSparse != 0 {
				g.offsets[i] = b.lastDense + 1 + offset&^inSparse
			}
		}
		b.Table.groups[k].index = keys.NewIndex(g.keys, g.offsets)
		b.Table.groups[k].bodies = wire.NewSet(g.bodies)
	}
	return b.Table
}
