package vec

import "math"

//go:generate go run -C ../../tools ./genasm narrow

// The kernels of 16-bit numbers work on whole vectors, so they read and write up to
// Overhang values past the last row of a matrix.
const (
	narrowLanes = 8
	Overhang    = narrowLanes - lanes
	// MaxNarrowLabels is the longest row that they take.
	MaxNarrowLabels = 64
	// MaxCost is where a sum of costs stops growing.
	MaxCost = math.MaxUint16
)

// NarrowStride returns the length of n values in whole vectors.
func NarrowStride(n int) int { return (n + narrowLanes - 1) / narrowLanes * narrowLanes }

// Rows picks rows of a table: row t begins at Table[Offsets[t]].
type Rows = struct {
	Table   []int16
	Offsets []uint32
}

// SumRows16 sets width values of each of the first n rows of a matrix to the sum of the terms' rows.
// Sums wrap around.
func SumRows16(matrix []int16, stride, n, width int, terms []Rows) {
	if hasAssembly {
		sumRows16Asm(matrix, stride, n, width, terms)
		return
	}
	sumRows16Plain(matrix, stride, n, width, terms)
}

func sumRows16Plain(matrix []int16, stride, n, width int, terms []Rows) {
	for t := range n {
		row := matrix[t*stride:][:width]
		clear(row)
		for _, term := range terms {
			for j, value := range term.Table[term.Offsets[t]:][:len(row)] {
				row[j] += value
			}
		}
	}
}

// Viterbi16 is the forward pass of Viterbi in costs, whose sums stop at MaxCost.
// Rows of scores are stride long, and all others NarrowStride(stride). Moves has two
// rows for each label b: the cost of a move from b to each label, and the margin of each
// label i, which is how far i must lie behind b for no move from i to be as good as b's.
// For each position t it sets
//
//	costs[t][j] = arriving[j] + (MaxInt16 - scores[t][j])
//	leaders[t]  = the lowest j with the least cost
//	rivals[t]   = a bit for each label that lies less than its margin behind the leader
//
// Arriving is first start, and then the least over the leader and its rivals i of
// costs[t][i] - costs[t][leader] + moves[i][j]. Most positions have no rival.
// In a row of one vector, where passing over a label saves nothing, every label is one.
func Viterbi16(costs []uint16, leaders []int, rivals []uint64, scores []int16, stride int, start, moves []uint16) {
	if hasAssembly {
		viterbi16Asm(costs, leaders, rivals, scores, stride, start, moves)
		return
	}
	viterbi16Plain(costs, leaders, rivals, scores, stride, start, moves)
}

func viterbi16Plain(costs []uint16, leaders []int, rivals []uint64, scores []int16, stride int, start, moves []uint16) {
	width := NarrowStride(stride)
	var arriving [MaxNarrowLabels]uint16
	copy(arriving[:], start)
	for t := range leaders {
		row, leader := costs[t*width:][:width], 0
		for j, score := range scores[t*stride:][:width] {
			row[j] = addCosts(arriving[j], uint16(math.MaxInt16-int(score)))
			if row[j] < row[leader] {
				leader = j
			}
		}
		leaders[t], rivals[t] = leader, 0
		copy(arriving[:width], moves[2*leader*width:])
		for i, margin := range moves[(2*leader+1)*width:][:width] {
			behind := row[i] - row[leader]
			if behind >= margin && width > narrowLanes {
				continue
			}
			rivals[t] |= 1 << i
			for j, move := range moves[2*i*width:][:width] {
				arriving[j] = min(arriving[j], addCosts(behind, move))
			}
		}
	}
}

// Trace16 turns the leaders of Viterbi16 into the best path to the label that is last among
// them. Arrivals has a row for each label, of the costs of moving to it. Path[t-1] becomes the
// lowest i with the least costs[t-1][i] + arrivals[path[t]][i].
func Trace16(costs []uint16, path []int, rivals []uint64, stride int, arrivals []uint16) {
	if hasAssembly {
		trace16Asm(costs, path, rivals, stride, arrivals)
		return
	}
	trace16Plain(costs, path, rivals, stride, arrivals)
}

func trace16Plain(costs []uint16, path []int, rivals []uint64, stride int, arrivals []uint16) {
	width := NarrowStride(stride)
	for t := len(path) - 2; t >= 0; t-- {
		if rivals[t] == 0 {
			continue
		}
		row, moves := costs[t*width:][:width], arrivals[path[t+1]*width:][:width]
		least, best := row[path[t]], MaxCost+1
		for i, cost := range row {
			if sum := int(addCosts(cost-least, moves[i])); sum < best {
				path[t], best = i, sum
			}
		}
	}
}

func addCosts(x, y uint16) uint16 { return uint16(min(uint32(x)+uint32(y), MaxCost)) }
