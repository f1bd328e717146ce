package crf

import (
	"fmt"
	"math"
)

// A shelf holds labels that share parts so that few need be summed. Each is cut into
// a head and a tail, of which there are far fewer than labels. A head that falls short
// even with the best tail rules out all its labels at once.
type shelf struct {
	heads, tails [][]uint32
	members      [][]shelved // of each head
}

type shelved struct{ label, tail int }

func newShelf(labels []int, parts [][]uint32) *shelf {
	s, heads, tails := new(shelf), map[string]int{}, map[string]int{}
	place := func(list *[][]uint32, places map[string]int, half []uint32) int {
		key := fmt.Sprint(half)
		if _, known := places[key]; !known {
			places[key] = len(*list)
			*list = append(*list, half)
		}
		return places[key]
	}
	for _, label := range labels {
		own := parts[label]
		head := place(&s.heads, heads, own[:len(own)/2])
		if head == len(s.members) {
			s.members = append(s.members, nil)
		}
		s.members[head] = append(s.members[head], shelved{label, place(&s.tails, tails, own[len(own)/2:])})
	}
	return s
}

// sumEach sets the sum of each list of cells, and returns the place of the greatest.
func sumEach(sums []float64, lists [][]uint32, cells []float64) (best int) {
	greatest := math.Inf(-1)
	for i, list := range lists {
		sum := 0.0
		for _, cell := range list {
			sum += cells[cell]
		}
		if sums[i] = sum; sum > greatest {
			best, greatest = i, sum
		}
	}
	return best
}
