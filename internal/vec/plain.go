package vec

import (
	"math"
	"slices"
)

func addPlain(dst, x []float64) {
	for j, v := range x[:len(dst)] {
		dst[j] += v
	}
}

func addScaled(dst []float64, factor float64, x []float64) {
	for j, v := range x[:len(dst)] {
		dst[j] += factor * v
	}
}

func sumRowsPlain(matrix []float64, stride int, table []float64, starts, rows []uint32) {
	for t := range len(starts) - 1 {
		for _, row := range rows[starts[t]:starts[t+1]] {
			addPlain(matrix[t*stride:][:stride], table[row:])
		}
	}
}

func scatterRowsPlain(matrix []float64, stride int, table []float64, starts, rows []uint32) {
	for t := range len(starts) - 1 {
		for _, row := range rows[starts[t]:starts[t+1]] {
			addPlain(table[row:][:stride], matrix[t*stride:])
		}
	}
}

func addBlocksPlain(matrix []float64, stride int, table []float32, blocks []uint32, width int) {
	for t, block := range blocks {
		addScaled32Plain(matrix[t*stride:][:width], 1, table[block:])
	}
}

func shiftRowsPlain(dst, src []float64, stride int) (total float64) {
	for at := 0; at < len(src); at += stride {
		row := src[at:][:stride]
		largest := slices.Max(row)
		total += largest
		for j, v := range row {
			dst[at+j] = v - largest
		}
	}
	return total
}

// product sets dst to x·matrix.
func product(dst, x, matrix []float64) {
	clear(dst)
	for i, v := range x {
		addScaled(dst, v, matrix[i*len(dst):])
	}
}

func forwardPlain(alpha, emit, moves, scales []float64, labels, stride int) {
	for t := 1; t < len(scales); t++ {
		row := alpha[t*stride:][:stride]
		product(row, alpha[(t-1)*stride:][:labels], moves)
		total := 0.0
		for j := range row {
			row[j] *= emit[t*stride+j]
			total += row[j]
		}
		scales[t] = 1 / total
		for j := range row {
			row[j] *= scales[t]
		}
	}
}

func backwardPlain(beta, emit, reversed, scales []float64, labels, stride int) {
	for t := len(scales) - 1; t > 0; t-- {
		row := emit[t*stride:][:stride]
		for j := range row {
			row[j] = row[j] * scales[t] * beta[t*stride+j]
		}
		product(beta[(t-1)*stride:][:stride], row[:labels], reversed)
	}
}

func addProductPlain(dst, left, right []float64, labels, stride int) {
	for at := 0; at < len(left); at += stride {
		for i, v := range left[at:][:labels] {
			addScaled(dst[i*stride:][:stride], v, right[at:])
		}
	}
}

func viterbiPlain(delta, state, moves []float64, labels, stride int) {
	for at := stride; at < len(delta); at += stride {
		row := delta[at:][:stride]
		for j := range row {
			row[j] = math.Inf(-1)
		}
		for i, from := range delta[at-stride:][:labels] {
			for j, move := range moves[i*stride:][:stride] {
				if from+move > row[j] {
					row[j] = from + move
				}
			}
		}
		addPlain(row, state[at:])
	}
}

func tracePlain(delta, arrivals []float64, path []int, stride int) {
	for t := len(path) - 1; t > 0; t-- {
		best, moves := math.Inf(-1), arrivals[path[t]*stride:][:stride]
		path[t-1] = 0
		for i, from := range delta[(t-1)*stride:][:stride] {
			if from+moves[i] > best {
				best, path[t-1] = from+moves[i], i
			}
		}
	}
}

func viterbiFourPlain(delta, state, moves []float64, choices []byte) {
	for t := range choices {
		choices[t] = 0
		for j := range lanes {
			best, from := math.Inf(-1), byte(0)
			for i := range lanes {
				if score := delta[t*lanes+i] + moves[i*lanes+j]; score > best {
					best, from = score, byte(i)
				}
			}
			delta[(t+1)*lanes+j] = best + state[(t+1)*lanes+j]
			choices[t] |= (from&1 | from&2<<3) << j
		}
	}
}

func expPlain(dst, src []float64) {
	for i, x := range src {
		if x < -708 {
			dst[i] = 0
		} else {
			dst[i] = math.Exp(x)
		}
	}
}

func mulPlain(dst, x []float64) {
	for i := range dst {
		dst[i] *= x[i]
	}
}

// roundPlain adds a number so large that the bits below the unit fall off.
func roundPlain(x []float64, factor, rounder float64) {
	for i, v := range x {
		x[i] = float64(v*factor+rounder) - rounder
	}
}

func dot32Plain(x []float64, y []float32) (total float64) {
	for i, v := range x {
		total += v * float64(y[i])
	}
	return total
}

func addScaled32Plain(dst []float64, factor float64, x []float32) {
	for i := range dst {
		dst[i] += factor * float64(x[i])
	}
}
