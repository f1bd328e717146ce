package template

import (
	"math"
	"slices"
	"unsafe"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/vec"
)

// typeSums are the groups that the type in one base field decides. Their sum for a
// type is one block, laid out as that of a group. It is in whole steps if the table
// is narrow, and else in float32.
type typeSums struct {
	groups             []*groupTable
	minShift, maxShift int
	width              int      // of the block
	starts             []uint32 // of each group's block in it
	words              int      // that it takes in a record
}

const maxSumWidth = 1 << 10

// NewEngine returns an engine that sums the table's weights. The resources must pass CheckResources.
func (t *Table) NewEngine(r Resources, tags WordTags) *Engine {
	en := t.templates.newEngine(r, tags)
	en.table = t
	var patterns []*pattern
	for k := range t.groups {
		g := &t.groups[k]
		if g.base < 0 || !en.caches[slices.Index(t.templates.bases, g.base)].sums.add(g, t) {
			en.conjunctions = append(en.conjunctions, g)
			patterns = append(patterns, &g.pattern)
		}
	}
	for i := range t.templates.List {
		if template := &t.templates.List[i]; template.Edge {
			patterns = append(patterns, &template.pattern)
		}
	}
	en.layOutRecords(patterns)
	en.margin = t.padding()
	for i := range en.caches {
		en.margin = max(en.margin, en.caches[i].sums.width)
	}
	return en
}

// add takes a group, if that saves work.
func (s *typeSums) add(g *groupTable, t *Table) bool {
	sharesBase := func(other groupTable) bool { return other.group != g.group && other.base == g.base }
	if g.hasSparse && !t.Narrow() && !slices.ContainsFunc(t.groups, sharesBase) {
		return false
	}
	minShift, maxShift := g.minShift, g.maxShift
	if len(s.groups) > 0 {
		minShift, maxShift = min(minShift, s.minShift), max(maxShift, s.maxShift)
	}
	width := (maxShift - minShift + 1) * t.stride
	if width > maxSumWidth {
		return false
	}
	*s = typeSums{groups: append(s.groups, g), minShift: minShift, maxShift: maxShift, width: width, words: 2 * width}
	for _, g := range s.groups {
		s.starts = append(s.starts, uint32((maxShift-g.maxShift)*t.stride))
	}
	if t.Narrow() {
		s.words = width
	}
	return true
}

// summing is an expander's memory for adding up weights.
type summing struct {
	lookUps []lookUp
	bodies  []uint64
	blocks  []uint32
	scores  []float64
	steps   []int16
	terms   []vec.Rows
	queue   sparseQueue
}

// A lookUp finds the block of a group at each anchor.
type lookUp struct {
	*groupTable
	keys.Batch
	blocks []uint32
}

// sumTypes writes the sums for the first n of the expander's values into their records.
func (e *Expander) sumTypes(c *typeCache, records []int16, n int) {
	s := &c.sums
	probes := vec.Resize(&e.probes, len(s.groups)*n)
	for k := range n {
		values, probes := e.values[k*len(e.templates.fields):], probes[k*len(s.groups):][:len(s.groups)]
		for i, g := range s.groups {
			probes[i] = keys.Probe{Index: &g.index, Key: g.pattern.key(values)}
		}
	}
	blocks := vec.Resize(&e.numbers, len(probes))
	keys.GetEach(blocks, probes)
	if e.table.Narrow() {
		e.sumTypeSteps(c, records, blocks, n)
		return
	}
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

// findBlocks looks up the conjunctions. That is mostly waiting for memory, so it takes
// all the look-ups of the sentence through each step together.
func (e *Expander) findBlocks() []lookUp {
	total := 0
	for _, g := range e.conjunctions {
		total += e.anchors(g.group)
	}
	bodies, blocks := vec.Resize(&e.bodies, total), vec.Resize(&e.blocks, total)
	lookUps := vec.Resize(&e.lookUps, len(e.conjunctions))
	for i, g := range e.conjunctions {
		l, n := &lookUps[i], e.anchors(g.group)
		e.groupKeys(bodies[:n], g.group)
		l.groupTable, l.Batch = g, g.index.Start(blocks, bodies[:n])
		bodies, blocks = bodies[n:], blocks[n:]
	}
	for i := range lookUps {
		lookUps[i].Continue()
	}
	for i := range lookUps {
		lookUps[i].blocks = lookUps[i].Finish()
	}
	return lookUps
}

// AddScores adds the scores of the loaded sentence to a matrix with a padded row for each
// token. The table must not be narrow.
func (e *Expander) AddScores(states []float64) {
	t, lookUps := e.table, e.findBlocks()
	for i := range lookUps {
		t.prefetch(&lookUps[i])
	}
	margin := e.margin
	scores := vec.Resize(&e.scores, len(states)+2*margin)
	clear(scores)
	first := margin + t.stride // the end of the first row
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
	vec.Add(states, scores[margin:])
}

// cachedValues is how many weights are taken to stay in the processor's cache.
const cachedValues = 1 << 15

func (g *groupTable) isLarge() bool { return g.bodies.Len()*g.width > cachedValues }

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
