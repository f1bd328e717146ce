package crftagger

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/vec"
)

// A fusedGroup gives, in one look-up of a body, the weights of every template
// in a group. They form a block of scores for the run of positions that see
// the body: the first row is for the position at the group's greatest shift.
type fusedGroup struct {
	*features.Group
	width  int
	index  keys.Table // to an offset in blocks, or in sparse with the top bit set
	blocks []float32  // the first block is zeros
	sparse []score
}

// A score is one entry of a block that is mostly zeros.
type score struct {
	cell   uint32 // with the top bit set on a block's last entry
	weight float32
}

const topBit = 1 << 31

// A fuser builds a fusedGroup.
type fuser struct {
	fusedGroup
	keys    []uint64
	offsets []uint32
	first   int // in sparse, of the body in progress
}

// A place is where a template's weights go in its group's block.
type place struct {
	*fuser
	cell uint32
}

func (m *Model) fuse() []*fusedGroup {
	fusers, places := m.newFusers()
	var touched []*fuser
	for body := range m.StateNames.Bodies() {
		text, first, end := m.StateNames.Body(body)
		for id := first; id < end; id++ {
			cells, values := m.Weights.States.Of(id)
			for _, p := range places[m.StateNames.Head(id)] {
				if len(p.sparse) == p.first && len(cells) > 0 {
					touched = append(touched, p.fuser)
				}
				for i, cell := range cells {
					p.sparse = append(p.sparse, score{p.cell + cell, values[i]})
				}
			}
		}
		key := keys.Of(text).Key
		for _, f := range touched {
			f.endBody(key)
		}
		touched = touched[:0]
	}
	groups := make([]*fusedGroup, len(fusers))
	for k, f := range fusers {
		groups[k] = f.finish()
	}
	return groups
}

// newFusers also returns the places of each head. It reserves memory, because
// growing the lists would double the time to start.
func (m *Model) newFusers() (fusers []*fuser, places [][]place) {
	stride, starts := vec.Stride(m.Weights.Labels), m.Weights.States.Starts
	sizes := make([]struct{ attributes, weights int }, len(m.StateNames.Heads))
	for id := range uint32(m.StateNames.Len()) {
		size := &sizes[m.StateNames.Head(id)]
		size.attributes, size.weights = size.attributes+1, size.weights+int(starts[id+1]-starts[id])
	}
	places = make([][]place, len(sizes))
	for k := range m.Templates.Groups {
		g := &m.Templates.Groups[k]
		f := &fuser{fusedGroup: fusedGroup{Group: g, width: (g.MaxShift - g.MinShift + 1) * stride}}
		bodies, weights := 0, 0
		for _, member := range g.Members {
			if head := slices.Index(m.StateNames.Heads, m.Templates.List[member.Template].Head); head >= 0 {
				places[head] = append(places[head], place{f, uint32((g.MaxShift - member.Shift) * stride)})
				bodies, weights = max(bodies, sizes[head].attributes), weights+sizes[head].weights
			}
		}
		bodies += bodies / 2 // a guess: most bodies are seen at every shift
		f.keys, f.offsets = make([]uint64, 0, bodies), make([]uint32, 0, bodies)
		if f.dense(0) {
			f.blocks = make([]float32, 0, (bodies+1)*f.width)
		} else {
			f.sparse = make([]score, 0, min(weights, len(m.Weights.States.Values)))
		}
		fusers = append(fusers, f)
	}
	return fusers, places
}

// dense reports whether that many weights are worth a whole block. Narrow blocks
// always are, because a group with one kind of block is added without a branch.
func (g *fusedGroup) dense(weights int) bool { return g.width <= 20 || weights*8 >= g.width }

// endBody files the scores listed since the last body.
func (f *fuser) endBody(key uint64) {
	scores := f.sparse[f.first:]
	f.keys = append(f.keys, key)
	if !f.dense(len(scores)) {
		scores[len(scores)-1].cell |= topBit
		f.offsets, f.first = append(f.offsets, uint32(f.first)|topBit), len(f.sparse)
		return
	}
	at := max(len(f.blocks), f.width)
	if at+f.width > cap(f.blocks) {
		f.blocks = slices.Grow(f.blocks, at+f.width)
	}
	f.blocks = f.blocks[:at+f.width]
	clear(f.blocks[at:]) // writing before reading saves a page fault
	for _, s := range scores {
		f.blocks[at+int(s.cell)] += s.weight
	}
	f.offsets, f.sparse = append(f.offsets, uint32(at)), f.sparse[:f.first]
}

func (f *fuser) finish() *fusedGroup {
	g := f.fusedGroup
	g.index = keys.NewTable(len(f.keys))
	loader := keys.Loader{Table: &g.index}
	for i, key := range f.keys {
		loader.Add(key, f.offsets[i]-1) // GetAll adds the 1 again, and gives 0 for a miss
	}
	loader.Flush()
	return &g
}

// addBlocks adds the block of each body to scores, each a step after the last.
func (g *fusedGroup) addBlocks(sc *Scratch, scores []float64, step int, bodies []uint64) {
	blocks := vec.Resize(&sc.blocks, len(bodies))
	g.index.GetAll(blocks, bodies)
	if len(g.sparse) > 0 {
		g.addSparse(scores, step, blocks)
	}
	if len(g.blocks) > 0 {
		vec.AddBlocks(scores, step, g.blocks, blocks, g.width)
	}
}

// addSparse adds the sparse blocks and leaves the block of zeros in their place.
func (g *fusedGroup) addSparse(scores []float64, step int, blocks []uint32) {
	for t, block := range blocks {
		if block&topBit == 0 {
			continue
		}
		blocks[t] = 0
		row := scores[t*step:]
		for _, s := range g.sparse[block&math.MaxInt32:] {
			row[s.cell&math.MaxInt32] += float64(s.weight)
			if s.cell&topBit != 0 {
				break
			}
		}
	}
}
