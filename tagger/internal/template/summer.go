package template

import (
	"math"
	"slices"
	"unsafe"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/vec"
)

// A Summer adds up a table's weights for one sentence at a time, and serves one goroutine.
//
// Most templates look at one token, and most tokens of a text are repeats, so it sums
// such templates once for each type of token. What is left is mostly waiting for
// memory, so it takes all the look-ups of a sentence through each step together.
type Summer struct {
	*Encoder // whose Key serves only the edge templates
	table    *Table
	byType   []typeSums
	others   []*groupTable
	margin   int // blocks near either end of the sentence hang over by this much

	lookUps []lookUp // those for fresh types, by root, and then those of others
	bodies  []uint64
	offsets []uint32
	scores  []float64
}

// typeSums add up the groups that the type of one root view decides. The sum for
// a type is one block, laid out as that of a group.
type typeSums struct {
	root, minShift, maxShift, width int
	groups                          []*groupTable
	blocks                          []float32 // by type
}

// A lookUp finds the blocks of one group.
type lookUp struct {
	*groupTable
	keys.Batch
	offsets []uint32
}

// A Summer keeps about bytesKept for each root view, in blocks of up to maxSumWidth values.
const (
	bytesKept   = 24 << 20
	maxSumWidth = 1 << 10
)

// NewSummer returns a summer. The resources must pass CheckResources.
func (t *Table) NewSummer(r Resources, tags WordTags) *Summer {
	s := &Summer{table: t, margin: t.widest()}
	kept := make([]bool, len(t.templates.views))
	keep := func(p *pattern) {
		for _, part := range p.parts {
			kept[part.view] = true
		}
	}
	for k := range t.groups {
		if g := &t.groups[k]; !s.sumByType(g) {
			s.others = append(s.others, g)
			keep(&g.pattern)
		}
	}
	for i := range t.templates.List {
		if template := &t.templates.List[i]; template.Edge {
			keep(&template.pattern)
		}
	}
	s.Encoder = t.templates.newEncoder(r, tags, func(view int) bool { return kept[view] })

	const bytesToNumber = 64 // in the inventory's table and arena
	largest := bytesToNumber
	for _, sums := range s.byType {
		s.margin = max(s.margin, sums.width)
		largest = max(largest, bytesToNumber+4*sums.width+len(s.types[sums.root].kept)*int(unsafe.Sizeof(value{})))
	}
	s.Remember(min(bytesKept/largest, defaultMaxTypes))
	return s
}

// Remember sets how many types of token are kept from earlier sentences.
func (s *Summer) Remember(types int) { s.maxTypes = types }

// sumByType adds a group to those of its root, if that saves work.
func (s *Summer) sumByType(g *groupTable) bool {
	sharesRoot := func(other groupTable) bool { return other.group != g.group && other.root == g.root }
	if g.root < 0 || g.hasSparse && !slices.ContainsFunc(s.table.groups, sharesRoot) {
		return false
	}
	i := slices.IndexFunc(s.byType, func(sums typeSums) bool { return sums.root == g.root })
	sums := typeSums{root: g.root, minShift: g.minShift, maxShift: g.maxShift}
	if i >= 0 {
		sums = s.byType[i]
	}
	sums.minShift = min(sums.minShift, g.minShift)
	sums.maxShift = max(sums.maxShift, g.maxShift)
	sums.width = (sums.maxShift - sums.minShift + 1) * s.table.stride
	sums.groups = append(sums.groups, g)
	switch {
	case sums.width > maxSumWidth:
		return false
	case i < 0:
		s.byType = append(s.byType, sums)
	default:
		s.byType[i] = sums
	}
	return true
}

// AddTo adds the scores of the loaded sentence to a matrix with a padded row for each
// token. It must follow each Load, since only then are the fresh types at hand.
func (s *Summer) AddTo(states []float64) {
	s.findBlocks()
	lookUps := s.lookUps
	for k := range s.byType {
		if sums := &s.byType[k]; s.freshTypes(sums) > 0 {
			s.sumFreshTypes(sums, lookUps[:len(sums.groups)])
			lookUps = lookUps[len(sums.groups):]
		}
	}
	scores := vec.Resize(&s.scores, len(states)+2*s.margin)
	clear(scores)
	first := s.margin + s.table.stride // the end of the first row
	for k := range s.byType {
		sums := &s.byType[k]
		s.addTypeSums(sums, scores[first-sums.width:])
	}
	for i := range lookUps {
		s.table.addBlocks(&lookUps[i], scores[first-lookUps[i].width:], s.table.stride)
	}
	vec.Add(states, scores[s.margin:])
}

func (s *Summer) freshTypes(sums *typeSums) int {
	return s.types[sums.root].size - s.types[sums.root].old
}

// findBlocks makes every look-up of the sentence, and asks memory for the blocks.
func (s *Summer) findBlocks() {
	total := s.n + 2*s.templates.reach // for addTypeSums
	for k := range s.byType {
		total += s.freshTypes(&s.byType[k]) * len(s.byType[k].groups)
	}
	for _, g := range s.others {
		total += s.anchors(g.group)
	}
	bodies := vec.Resize(&s.bodies, total)
	offsets := vec.Resize(&s.offsets, total)
	s.lookUps = s.lookUps[:0]
	start := func(g *groupTable, n int, findKeys func(*Encoder, []uint64, *group)) {
		total -= n
		findKeys(s.Encoder, bodies[total:total+n], g.group)
		s.lookUps = append(s.lookUps, lookUp{groupTable: g, Batch: g.index.Start(offsets[total:], bodies[total:total+n])})
	}
	for k := range s.byType {
		sums := &s.byType[k]
		for i, fresh := 0, s.freshTypes(sums); i < len(sums.groups) && fresh > 0; i++ {
			start(sums.groups[i], fresh, (*Encoder).freshKeys)
		}
	}
	for _, g := range s.others {
		start(g, s.anchors(g.group), (*Encoder).groupKeys)
	}
	for k := range s.byType {
		if sums := &s.byType[k]; len(sums.blocks) > 4*cachedValues {
			vec.PrefetchRows(sums.blocks, s.typesAt(sums.root, 0, s.n), sums.width)
		}
	}
	for i := range s.lookUps {
		s.lookUps[i].Continue()
	}
	for i := range s.lookUps {
		l := &s.lookUps[i]
		l.offsets = l.Finish()
		if l.bodies.Len()*l.width > cachedValues {
			s.table.prefetch(l)
		}
	}
}

func (s *Summer) addTypeSums(sums *typeSums, scores []float64) {
	offsets := s.offsets[:s.n+sums.maxShift-sums.minShift]
	for i, id := range s.typesAt(sums.root, sums.minShift, len(offsets)) {
		offsets[i] = id * uint32(sums.width)
	}
	vec.AddBlocks(scores, s.table.stride, sums.blocks, offsets, sums.width)
}

func (s *Summer) sumFreshTypes(sums *typeSums, lookUps []lookUp) {
	types := &s.types[sums.root]
	scores := vec.Resize(&s.scores, s.freshTypes(sums)*sums.width)
	clear(scores)
	for i := range lookUps {
		l := &lookUps[i]
		s.table.addBlocks(l, scores[(sums.maxShift-l.maxShift)*s.table.stride:], sums.width)
	}
	blocks := withRoom(sums.blocks[:types.old*sums.width], types.size, sums.width, s.maxTypes)
	fresh := blocks[len(blocks):][:len(scores)]
	for i, score := range scores {
		fresh[i] = float32(score)
	}
	sums.blocks = blocks[:types.size*sums.width]
}

func (t *Table) prefetch(l *lookUp) {
	if l.hasSparse {
		vec.Prefetch(t.sparse, l.offsets, t.lastDense+1, 4)
	}
	if l.hasDense { // of which there is only one kind
		vec.Prefetch(t.narrow, l.offsets, 0, l.width)
		vec.Prefetch(t.wide, l.offsets, 0, l.width)
	}
}

// addBlocks adds the blocks that a look-up found to scores, each a stride after the last.
func (t *Table) addBlocks(l *lookUp, scores []float64, stride int) {
	if l.hasSparse {
		t.addSparse(scores, stride, l.offsets, l.width)
	}
	switch {
	case !l.hasDense:
	case t.Compact():
		vec.AddBlocks16(scores, stride, t.narrow, l.offsets, l.width, t.step)
	default:
		vec.AddBlocks(scores, stride, t.wide, l.offsets, l.width)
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
			addNarrow(block, entries, t.step)
		} else {
			addWide(block, entries)
		}
	}
}

func addNarrow(block []float64, entries []uint32, step float64) {
	for _, entry := range entries {
		if cell := int(entry & cellMask); cell < len(block) {
			block[cell] += float64(int32(entry)>>16) * step
		}
		if entry&lastEntry != 0 {
			return
		}
	}
}

func addWide(block []float64, entries []uint32) {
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
