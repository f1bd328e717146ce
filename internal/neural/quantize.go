package neural

// zero is the byte that stands for 0 in a quantised vector.
const zero = 128

// Quantize writes a vector in 8 bits, and returns what one step of them is worth.
// len(x) is a multiple of Block, and x is overwritten.
//
// A few dimensions of a transformer's vectors are tens of times larger than the rest,
// which would round to almost nothing beside them. So the vector is first rotated, to
// spread each dimension over its block. Weights are rotated alike, and that leaves
// their products with the vector as they were.
func Quantize(dst []uint8, x []float32) (step float32) {
	peak := max(rotate(x), tiny)
	round(dst, x, 127/peak)
	return peak / 127
}

// tiny stands in for a peak of 0.
const tiny = 1e-12

// Restore undoes Quantize, but for the rounding.
func Restore(dst []float32, x []uint8, step float32) {
	step /= Block
	for i, v := range x {
		dst[i] = float32(int(v)-zero) * step
	}
	rotate(dst)
}

// rotate applies the Walsh–Hadamard transform to each block, and returns the largest
// magnitude. Done twice, it multiplies by Block.
func rotate(x []float32) (peak float32) {
	if hasAssembly {
		return rotateAsm(x, &signs)
	}
	return rotatePlain(x)
}

// signs are for the assembly, whose lanes pair with those 1, 2 and 4 away.
var signs = [3 * lanes]float32{
	1, -1, 1, -1, 1, -1, 1, -1,
	1, 1, -1, -1, 1, 1, -1, -1,
	1, 1, 1, 1, -1, -1, -1, -1,
}

func rotatePlain(x []float32) (peak float32) {
	for distance := 1; distance < Block; distance *= 2 {
		for start := 0; start < len(x); start += 2 * distance {
			for i := start; i < start+distance; i++ {
				x[i], x[i+distance] = x[i]+x[i+distance], x[i]-x[i+distance]
			}
		}
	}
	for _, v := range x {
		peak = max(peak, v, -v)
	}
	return peak
}

func round(dst []uint8, x []float32, factor float32) {
	if hasAssembly {
		roundAsm(dst, x, factor)
	} else {
		roundPlain(dst, x, factor)
	}
}

func roundPlain(dst []uint8, x []float32, factor float32) {
	for i, v := range x {
		dst[i] = uint8(int32(nearest(v*factor)) + zero)
	}
}
