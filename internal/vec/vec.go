// Package vec holds the vector kernels. Each has an AVX2 form, chosen at run
// time, and a plain Go twin that agrees with it to a relative 1e-12. The
// purego build tag leaves the assembly out.
//
// A matrix is a flat slice whose rows are stride values long, with stride from
// Stride. The assembly checks no bounds: callers pass the shapes described.
package vec

import "slices"

//go:generate go run -C ../../tools ./genasm -pkg vec -out ../internal/vec/kernels_amd64.s -stubs ../internal/vec/kernels_amd64.go

const lanes = 4

// Stride returns the length of a padded row that holds n values.
func Stride(n int) int { return (n + lanes - 1) / lanes * lanes }

// Resize gives a reused buffer n values, which are not cleared, and returns it.
func Resize[T any](buffer *[]T, n int) []T {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}

// SumRows adds to row t of matrix the rows of table that begin at the offsets
// rows[starts[t]:starts[t+1]].
func SumRows(matrix []float64, stride int, table []float64, starts, rows []uint32) {
	if hasAVX2 {
		sumRowsAVX2(matrix, stride, table, starts, rows)
		return
	}
	sumRowsPlain(matrix, stride, table, starts, rows)
}

// ScatterRows is the transpose of SumRows: it adds row t of matrix to each of
// those rows of table.
func ScatterRows(matrix []float64, stride int, table []float64, starts, rows []uint32) {
	if hasAVX2 {
		scatterRowsAVX2(matrix, stride, table, starts, rows)
		return
	}
	scatterRowsPlain(matrix, stride, table, starts, rows)
}

// AddBlocks adds the width values at table[blocks[t]:] to matrix[t*stride:].
// Width is a multiple of 4, and a block may cover several rows.
func AddBlocks(matrix []float64, stride int, table []float32, blocks []uint32, width int) {
	if hasAVX2 {
		addBlocksAVX2(matrix, stride, table, blocks, width)
		return
	}
	addBlocksPlain(matrix, stride, table, blocks, width)
}

// ShiftRows writes each row of src, less its largest value, to dst. It returns
// the sum of those largest values.
func ShiftRows(dst, src []float64, stride int) float64 {
	if hasAVX2 {
		return shiftRowsAVX2(dst, src, stride)
	}
	return shiftRowsPlain(dst, src, stride)
}

// Forward fills the rows of alpha after the first, one for each of scales:
//
//	alpha[t] = (alpha[t-1] · moves) ∘ emit[t] · scales[t]
//
// It sets scales[t] so that the row sums to 1.
func Forward(alpha, emit, moves, scales []float64, labels, stride int) {
	if hasAVX2 {
		forwardAVX2(alpha, emit, moves, scales, labels, stride)
		return
	}
	forwardPlain(alpha, emit, moves, scales, labels, stride)
}

// Backward fills the rows of beta before the last, and overwrites emit:
//
//	emit[t]   = emit[t] ∘ beta[t] · scales[t]
//	beta[t-1] = emit[t] · reversed
func Backward(beta, emit, reversed, scales []float64, labels, stride int) {
	if hasAVX2 {
		backwardAVX2(beta, emit, reversed, scales, labels, stride)
		return
	}
	backwardPlain(beta, emit, reversed, scales, labels, stride)
}

// AddProduct adds the transpose of left, times right, to the labels rows of dst.
func AddProduct(dst, left, right []float64, labels, stride int) {
	if hasAVX2 {
		addProductAVX2(dst, left, right, labels, stride)
		return
	}
	addProductPlain(dst, left, right, labels, stride)
}

// Viterbi fills the rows of delta after the first:
//
//	delta[t][j] = max over i of (delta[t-1][i] + moves[i][j]) + state[t][j]
func Viterbi(delta, state, moves []float64, labels, stride int) {
	if hasAVX2 {
		viterbiAVX2(delta, state, moves, labels, stride)
		return
	}
	viterbiPlain(delta, state, moves, labels, stride)
}

// Trace fills a path backwards from its last label, after Viterbi. Path[t-1] is
// the lowest i with the greatest delta[t-1][i] + arrivals[path[t]][i].
func Trace(delta, arrivals []float64, path []int, stride int) {
	if hasAVX2 {
		traceAVX2(delta, arrivals, path, stride)
		return
	}
	tracePlain(delta, arrivals, path, stride)
}

// ViterbiFour is Viterbi for a stride of 4, with four rows of moves. For row t+1
// it sets choices[t] to the lowest i that gave each maximum: see Choice.
func ViterbiFour(delta, state, moves []float64, choices []byte) {
	if hasAVX2 {
		viterbiFourAVX2(delta, state, moves, choices)
		return
	}
	viterbiFourPlain(delta, state, moves, choices)
}

// Choice returns the label before label j, from a byte of ViterbiFour's choices.
func Choice(choices byte, j int) int {
	bits := int(choices) >> (j & 3)
	return bits&1 | bits>>3&2
}

// Exp sets dst[i] to e to the power src[i], which is at most 709. It gives 0
// below -708, where results would be subnormal and slow.
func Exp(dst, src []float64) {
	dst, n := dst[:len(src)], whole(len(src), lanes)
	if n > 0 {
		expAVX2(dst[:n], src[:n])
	}
	expPlain(dst[n:], src[n:])
}

// Add adds x[i] to dst[i].
func Add(dst, x []float64) {
	x, n := x[:len(dst)], whole(len(dst), lanes)
	if n > 0 {
		addAVX2(dst[:n], x[:n])
	}
	addPlain(dst[n:], x[n:])
}

// Mul multiplies dst[i] by x[i].
func Mul(dst, x []float64) {
	x, n := x[:len(dst)], whole(len(dst), lanes)
	if n > 0 {
		mulAVX2(dst[:n], x[:n])
	}
	mulPlain(dst[n:], x[n:])
}

// Round multiplies x by factor and rounds to a multiple of unit, which is a
// power of two. The products must be smaller than 2^51 units.
func Round(x []float64, factor, unit float64) {
	n := whole(len(x), lanes)
	if n > 0 {
		roundAVX2(x[:n], factor, unit*0x1.8p52)
	}
	roundPlain(x[n:], factor, unit*0x1.8p52)
}

// Dot32 returns the inner product of x and y.
func Dot32(x []float64, y []float32) float64 {
	y, n := y[:len(x)], whole(len(x), 4*lanes)
	total := dot32Plain(x[n:], y[n:])
	if n > 0 {
		total += dot32AVX2(x[:n], y[:n])
	}
	return total
}

// AddScaled32 adds factor·x to dst.
func AddScaled32(dst []float64, factor float64, x []float32) {
	x, n := x[:len(dst)], whole(len(dst), lanes)
	if n > 0 {
		addScaled32AVX2(dst[:n], factor, x[:n])
	}
	addScaled32Plain(dst[n:], factor, x[n:])
}

// whole returns how many of n values the assembly takes, step at a time.
func whole(n, step int) int {
	if !hasAVX2 {
		return 0
	}
	return n / step * step
}
