package crf

// A shelf holds labels that share parts so that few need be summed. Each is cut into
// a head and a tail, of which there are far fewer than labels. A head that falls short
// even with the best tail rules out all its labels at once.
type shelf struct {
	heads, tails prefixTree
	members      [][]shelved // of each node of heads
}

type shelved struct{ label, tail int }

// newShelf puts in the heads those parts that mostly come early in a label.
func newShelf(labels []int, parts [][]uint32) *shelf {
	lateness := map[uint32]int{}
	for _, label := range labels {
		for i, part := range parts[label] {
			lateness[part] += 2*i + 1 - len(parts[label])
		}
	}
	s := &shelf{heads: prefixTree{{}}, tails: prefixTree{{}}}
	headNodes, tailNodes := map[node]uint32{}, map[node]uint32{}
	for _, label := range labels {
		var head, tail uint32
		for _, part := range parts[label] {
			if lateness[part] < 0 {
				head = s.heads.extend(headNodes, node{head, part})
			} else {
				tail = s.tails.extend(tailNodes, node{tail, part})
			}
		}
		s.members = append(s.members, make([][]shelved, len(s.heads)-len(s.members))...)
		s.members[head] = append(s.members[head], shelved{label, int(tail)})
	}
	return s
}

// A prefixTree holds lists of cells, each as an earlier list and one cell more. The first is empty.
type prefixTree []node

type node struct{ parent, cell uint32 }

func (t *prefixTree) extend(places map[node]uint32, n node) uint32 {
	if places[n] == 0 {
		places[n] = uint32(len(*t))
		*t = append(*t, n)
	}
	return places[n]
}

// sum sets the sum of each list, and returns the greatest.
func (t prefixTree) sum(sums, cells []float64) (greatest float64) {
	sums[0] = 0
	for i, n := range t[1:] {
		sum := sums[n.parent] + cells[n.cell]
		if sums[i+1] = sum; sum > greatest {
			greatest = sum
		}
	}
	return greatest
}
