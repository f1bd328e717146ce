package template

import (
	"slices"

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
	} else {
		e.sumTypeFloats(c, records, blocks, n)
	}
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

// cachedValues is how many weights are taken to stay in the processor's cache.
const cachedValues = 1 << 15

func (g *groupTable) isLarge() bool { return g.bodies.Len()*g.width > cachedValues }
