package crftagger

import (
	"slices"

	"github.com/seqtag/seqtag/internal/vec"
)

// A scorer adds up the weights of the state templates. Most of them look at one
// token, and most tokens of a text are repeats, so it sums such templates once
// for each type of token.
type scorer struct {
	stride      int
	margin      int // blocks near either end of the sentence hang over by this much
	maxTypes    int
	byType      []typeGroups
	others, all []*fusedGroup
}

// typeGroups are the groups that the type of one root view decides. Their sum is
// one block, laid out as that of a fusedGroup.
type typeGroups struct {
	root, minShift, maxShift, width int
	groups                          []*fusedGroup
}

// typeSums hold the block of each type that a sheet has numbered.
type typeSums struct {
	blocks []float32
	epoch  int
}

// A Scratch keeps about bytesKept for each root view, in blocks of up to maxSumWidth values.
const (
	bytesKept   = 6 << 20
	maxSumWidth = 1 << 10
)

func (m *Model) newScorer() *scorer {
	s, widest := &scorer{stride: vec.Stride(m.Weights.Labels), all: m.fuse()}, 1
	for _, g := range s.all {
		// A wide group on its own would only be copied.
		alone := !g.dense(0) && !slices.ContainsFunc(s.all, func(h *fusedGroup) bool { return h != g && h.Root == g.Root })
		if g.Root < 0 || alone || !s.sumByType(g) {
			s.others, s.margin = append(s.others, g), max(s.margin, g.width)
		}
	}
	for _, sum := range s.byType {
		widest = max(widest, sum.width)
	}
	s.margin, s.maxTypes = max(s.margin, widest), bytesKept/(4*widest+m.Templates.BytesPerType())
	return s
}

// sumByType adds a group to those of its root, unless their block would be too wide.
func (s *scorer) sumByType(g *fusedGroup) bool {
	i := slices.IndexFunc(s.byType, func(sum typeGroups) bool { return sum.root == g.Root })
	sum := typeGroups{root: g.Root, minShift: g.MinShift, maxShift: g.MaxShift}
	if i >= 0 {
		sum = s.byType[i]
	}
	sum.minShift, sum.maxShift = min(sum.minShift, g.MinShift), max(sum.maxShift, g.MaxShift)
	sum.width, sum.groups = (sum.maxShift-sum.minShift+1)*s.stride, append(sum.groups, g)
	switch {
	case sum.width > maxSumWidth:
		return false
	case i < 0:
		s.byType = append(s.byType, sum)
	default:
		s.byType[i] = sum
	}
	return true
}

// addTo scores the sentence on the scratch's sheet.
func (s *scorer) addTo(sc *Scratch, states []float64) {
	if sc.sums == nil {
		sc.sums, sc.sheet.MaxTypes = make([]typeSums, len(s.byType)), s.maxTypes
	}
	n, byType, others := len(states)/s.stride, s.byType, s.others
	if n > s.maxTypes { // its sums would outgrow the cache
		byType, others = nil, s.all
	}
	for k := range byType {
		s.sumNewTypes(sc, &byType[k], &sc.sums[k])
	}
	scores := vec.Resize(&sc.scores, len(states)+2*s.margin)
	clear(scores)
	for k := range byType {
		sum := &byType[k]
		blocks := vec.Resize(&sc.blocks, n+sum.maxShift-sum.minShift)
		for i, id := range sc.sheet.TypesAt(sum.root, sum.minShift, len(blocks)) {
			blocks[i] = id * uint32(sum.width)
		}
		vec.AddBlocks(scores[s.margin+s.stride-sum.width:], s.stride, sc.sums[k].blocks, blocks, sum.width)
	}
	for _, g := range others {
		g.addBlocks(sc, scores[s.margin+s.stride-g.width:], s.stride, sc.sheet.GroupKeys(g.Group))
	}
	vec.Add(states, scores[s.margin:])
}

func (s *scorer) sumNewTypes(sc *Scratch, sum *typeGroups, kept *typeSums) {
	types, epoch := sc.sheet.Types(sum.root)
	if epoch != kept.epoch {
		kept.blocks, kept.epoch = kept.blocks[:0], epoch
	}
	known := len(kept.blocks) / sum.width
	if known == types {
		return
	}
	scores := vec.Resize(&sc.scores, (types-known)*sum.width)
	clear(scores)
	for _, g := range sum.groups {
		g.addBlocks(sc, scores[(sum.maxShift-g.MaxShift)*s.stride:], sum.width, sc.sheet.TypeKeys(g.Group, known))
	}
	if types*sum.width > cap(kept.blocks) {
		kept.blocks = append(make([]float32, 0, sc.sheet.Room(types)*sum.width), kept.blocks...)
	}
	fresh := kept.blocks[len(kept.blocks):][:len(scores)]
	for i, score := range scores {
		fresh[i] = float32(score)
	}
	kept.blocks = kept.blocks[:types*sum.width]
}
