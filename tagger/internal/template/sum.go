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
	// The look-ups and the terms point into the records and the expander's own
	// buffers, so they serve sentence after sentence until one of those moves.
	isBound bool
	lookUps []lookUp
	terms   []vec.Rows

	bodies []uint64
	blocks []uint32
	scores []float64
	steps  []int16
	queue  sparseQueue
}

// A lookUp finds the block of a group at each anchor.
type lookUp struct {
	*groupTable
	isPair      bool // the body is two fields with some text between
	left, right vec.Rows
	hashes      []uint64
	blocks      []uint32
}

func (e *Expander) bind() {
	total := 0
	for _, g := range e.conjunctions {
		total += e.room + g.rows()
	}
	bodies, blocks := vec.Resize(&e.bodies, total), vec.Resize(&e.blocks, total)
	for i := range vec.Resize(&e.lookUps, len(e.conjunctions)) {
		l, g := &e.lookUps[i], e.conjunctions[i]
		p, room := &g.pattern, e.room+g.rows()
		*l = lookUp{groupTable: g, hashes: bodies[:room], blocks: blocks[:room]}
		bodies, blocks = bodies[room:], blocks[room:]
		if l.isPair = len(p.parts) == 2 && p.literals[0]+p.literals[2] == ""; l.isPair {
			l.left = e.termsFrom(p.parts[0].field, g.minShift)
			l.right = e.termsFrom(p.parts[1].field, g.minShift+p.parts[1].row)
		}
	}
	if e.table.Narrow() {
		e.bindTerms()
	}
	e.isBound = true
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
// all the look-ups of the sentence as far as their slots before it reads any.
func (e *Expander) findBlocks() []lookUp {
	if !e.isBound {
		e.bind()
	}
	for i := range e.lookUps {
		l := &e.lookUps[i]
		l.hashes = l.hashes[:e.anchors(l.group)]
		l.blocks = l.blocks[:len(l.hashes)]
		if l.isPair {
			l.index.StartPairs(l.blocks, l.hashes, &l.left, &l.right, l.pattern.terms[1])
		} else {
			e.groupKeys(l.hashes, l.group)
			batch := l.index.Start(l.blocks, l.hashes)
			batch.Continue()
		}
	}
	for i := range e.lookUps {
		l := &e.lookUps[i]
		l.index.Finish(l.blocks, l.hashes)
	}
	return e.lookUps
}

// cachedValues is how many weights are taken to stay in the processor's cache.
const cachedValues = 1 << 15

func (g *groupTable) isLarge() bool { return g.bodies.Len()*g.width > cachedValues }
