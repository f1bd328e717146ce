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

// A place is where a template's weights go in its group's block.
type place struct{ group, cell int }

func (m *Model) fuse() []fusedGroup {
	stride := vec.Stride(m.Weights.Labels)
	groups := make([]fusedGroup, len(m.Templates.Groups))
	places := make([][]place, len(m.StateNames.Heads)) // by head
	for k := range groups {
		g := &m.Templates.Groups[k]
		groups[k] = fusedGroup{Group: g, width: (g.MaxShift - g.MinShift + 1) * stride}
		for _, member := range g.Members {
			if head := slices.Index(m.StateNames.Heads, m.Templates.List[member.Template].Head); head >= 0 {
				places[head] = append(places[head], place{k, (g.MaxShift - member.Shift) * stride})
			}
		}
	}

	// Measuring first saves growing the tables, which would double the time to start.
	sizes := make([]struct{ bodies, blocks, sparse int }, len(groups))
	m.eachBody(places, len(groups), func(_ int, k int, members []member, weights int) {
		if sizes[k].bodies++; groups[k].dense(weights) {
			sizes[k].blocks++
		} else {
			sizes[k].sparse += weights
		}
	})
	for k, size := range sizes {
		g := &groups[k]
		g.index, g.sparse = keys.NewTable(size.bodies), make([]score, 0, size.sparse)
		if size.blocks > 0 {
			g.blocks = make([]float32, g.width, (size.blocks+1)*g.width)
		}
	}
	m.eachBody(places, len(groups), func(body, k int, members []member, weights int) {
		text, _, _ := m.StateNames.Body(body)
		groups[k].add(m, keys.Of(text).Key, members, weights)
	})
	return groups
}

// A member is an attribute with its place in a block.
type member struct{ id, cell uint32 }

// eachBody visits each body once for every group in which it has weights.
func (m *Model) eachBody(places [][]place, groups int, visit func(body, group int, members []member, weights int)) {
	members, weights := make([][]member, groups), make([]int, groups)
	var touched []int
	starts := m.Weights.States.Starts
	for body := range m.StateNames.Bodies() {
		_, first, end := m.StateNames.Body(body)
		for id := first; id < end; id++ {
			for _, p := range places[m.StateNames.Head(id)] {
				if len(members[p.group]) == 0 {
					touched = append(touched, p.group)
				}
				members[p.group] = append(members[p.group], member{id, uint32(p.cell)})
				weights[p.group] += int(starts[id+1] - starts[id])
			}
		}
		for _, k := range touched {
			if weights[k] > 0 {
				visit(body, k, members[k], weights[k])
			}
			members[k], weights[k] = members[k][:0], 0
		}
		touched = touched[:0]
	}
}

// dense reports whether that many weights are worth a whole block. Narrow blocks
// always are, because a group with one kind of block is added without a branch.
func (g *fusedGroup) dense(weights int) bool { return g.width <= 20 || weights*8 >= g.width }

func (g *fusedGroup) add(m *Model, key uint64, members []member, weights int) {
	if g.dense(weights) {
		at := len(g.blocks)
		g.index.Add(key, uint32(at)-1)
		g.blocks = g.blocks[:at+g.width]
		for _, member := range members {
			cells, values := m.Weights.States.Of(member.id)
			for i, cell := range cells {
				g.blocks[at+int(member.cell+cell)] += values[i]
			}
		}
		return
	}
	g.index.Add(key, uint32(len(g.sparse))|topBit-1)
	for _, member := range members {
		cells, values := m.Weights.States.Of(member.id)
		for i, cell := range cells {
			g.sparse = append(g.sparse, score{member.cell + cell, values[i]})
		}
	}
	g.sparse[len(g.sparse)-1].cell |= topBit
}

// addBlocks adds the block of each body to scores, each a step after the last.
func (g *fusedGroup) addBlocks(sc *Scratch, scores []float64, step int, bodies []uint64) {
	blocks := resize(&sc.blocks, len(bodies))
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
