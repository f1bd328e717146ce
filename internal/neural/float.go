package neural

import (
	"math"
	"slices"
)

// Multiply sets dst to the product of a, which is Tile × depth, and b, which is
// depth × columns. Each matrix has its rows a stride apart. columns is a multiple of
// Panel.
func Multiply(dst, a, b []float32, dstStride, aStride, bStride, depth, columns int) {
	if hasAssembly {
		multiplyAsm(dst, a, b, dstStride, aStride, bStride, depth, columns)
	} else {
		multiplyPlain(dst, a, b, dstStride, aStride, bStride, depth, columns)
	}
}

// Product is Multiply for matrices without gaps, of which a has any number of rows.
func Product(dst, a, b []float32, rows, depth, columns int) {
	if rows < Tile {
		for i := range rows {
			Multiply(dst[i*columns:], a[i*depth:], b, 0, 0, columns, depth, columns)
		}
		return
	}
	for next := 0; next < rows; next += Tile {
		i := min(next, rows-Tile) // the last tile overlaps the one before
		Multiply(dst[i*columns:], a[i*depth:], b, columns, depth, columns, depth, columns)
	}
}

// Tile is how many rows Multiply computes together.
const Tile = 4

func multiplyPlain(dst, a, b []float32, dstStride, aStride, bStride, depth, columns int) {
	for i := range Tile {
		sums := dst[i*dstStride:][:columns]
		clear(sums)
		for k, factor := range a[i*aStride:][:depth] {
			for j, v := range b[k*bStride:][:columns] {
				sums[j] += float32(factor * v)
			}
		}
	}
}

// AddNormalize adds y to x, brings the sum to mean 0 and variance 1, and applies gain
// and bias. All have the same length, a multiple of Block, and are 0 past width.
func AddNormalize(x, y, gain, bias []float32, width int, epsilon float32) {
	if hasAssembly {
		addNormalizeAsm(x, y, gain, bias, 1/float32(width), epsilon)
	} else {
		addNormalizePlain(x, y, gain, bias, 1/float32(width), epsilon)
	}
}

func addNormalizePlain(x, y, gain, bias []float32, share, epsilon float32) {
	var sums, squares [lanes]float32
	for i := range x {
		x[i] += y[i]
		sums[i%lanes] += x[i]
		squares[i%lanes] += float32(x[i] * x[i])
	}
	mean := float32(total(&sums) * share)
	variance := max(float32(total(&squares)*share)-float32(mean*mean), 0)
	factor := 1 / float32(math.Sqrt(float64(variance+epsilon)))
	for i := range x {
		x[i] = float32((x[i]-mean)*factor*gain[i]) + bias[i]
	}
}

// Scale sets dst to x times factors, value by value. len(dst) is a multiple of Block.
func Scale(dst, x, factors []float32) {
	if hasAssembly {
		scaleAsm(dst, x, factors)
	} else {
		scalePlain(dst, x, factors)
	}
}

func scalePlain(dst, x, factors []float32) {
	for i := range dst {
		dst[i] = x[i] * factors[i]
	}
}

// GELU multiplies each value by the chance that a standard normal one is below it.
// len(x) is a multiple of Block.
func GELU(x []float32) {
	if hasAssembly {
		geluAsm(x, tailTerms)
	} else {
		geluPlain(x, tailTerms)
	}
}

// The normal tail beyond t is 1 / 2p(t)¹⁶ to within 2e-7, where p has these terms,
// the highest first (Abramowitz and Stegun, 26.2.19).
var tailTerms = []float32{0.0000053830, 0.0000488906, 0.0000380036, 0.0032776263, 0.0211410061, 0.0498673470, 1}

func geluPlain(x, terms []float32) {
	for i, v := range x {
		t := max(v, -v)
		p := polynomial(terms, t)
		for range 4 {
			p *= p
		}
		x[i] = max(v, 0) - t/(float32(p)+float32(p))
	}
}

// Softmax turns scores, which are logarithms to base 2, into shares of 1. len(x) is a
// multiple of Panel.
func Softmax(x []float32) {
	if hasAssembly {
		softmaxAsm(x, powerTerms)
	} else {
		softmaxPlain(x, powerTerms)
	}
}

// The Taylor series of 2^f, the highest term first. It is within 4e-6 for |f| ≤ ½.
var powerTerms = []float32{0.0013333558, 0.0096181291, 0.0555041087, 0.2402265070, 0.6931471806, 1}

func softmaxPlain(x, terms []float32) {
	const lowest = -60 // shares below 2^lowest would lead to subnormal numbers, which are slow
	var sums [lanes]float32
	best := slices.Max(x)
	for i, v := range x {
		v = max(v-best, lowest)
		whole := nearest(v)
		x[i] = math.Float32frombits(math.Float32bits(polynomial(terms, v-whole)) + uint32(int32(whole))<<23)
		sums[i%lanes] += x[i]
	}
	factor := 1 / total(&sums)
	for i := range x {
		x[i] *= factor
	}
}

func polynomial(terms []float32, x float32) float32 {
	y := terms[0]
	for _, term := range terms[1:] {
		y = float32(y*x) + term
	}
	return y
}

// nearest rounds a number of less than 2²² to a whole one, and halves to even.
func nearest(x float32) float32 {
	const rounder = 0x1.8p23
	return float32(x) + rounder - rounder
}
