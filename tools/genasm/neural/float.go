package main

import "math"

const (
	rounder   = 0x1.8p23 // adding it leaves the nearest whole number in the lowest bits
	magnitude = 1<<31 - 1
)

func floatKernels(m machine) {
	multiplyMatrices(m)
	addNormalize(m)
	scale(m)
	gelu(m)
	softmax(m)
	rotate(m)
	round(m)
}

// multiplyMatrices keeps a tile of four rows and one panel in registers.
func multiplyMatrices(m machine) {
	const rows = 4
	k := begin(m, "multiplyAsm", "(dst, a, b []float32, dstStride, aStride, bStride, depth, columns int)")
	column, aStride, bStride := k.number(0), k.scaled(k.integer("aStride"), 4), k.scaled(k.integer("bStride"), 4)
	k.repeat(column, k.integer("columns"), func() {
		sums := k.newVectors(2 * rows)
		for _, sum := range sums {
			k.setBits(sum, 0)
		}
		k.scope(func() {
			b, a := k.element("b", column, 4), []register{k.base("a")}
			for i := 1; i < rows; i++ {
				a = append(a, k.copyOf(a[i-1]))
				k.update(add, a[i], aStride)
			}
			k.repeat(a[0], k.element("a", k.integer("depth"), 4), func() {
				halves := []vector{k.loaded(b, 0), k.loaded(b, vectorBytes)}
				factor, term := k.newVector(), k.newVector()
				for i := range rows {
					k.broadcast(factor, a[i], 0)
					k.advance(a[i], 4)
					for j, half := range halves {
						k.apply(multiply, term, factor, half)
						k.apply(add, sums[2*i+j], sums[2*i+j], term)
					}
				}
				k.update(add, b, bStride)
			})
		})
		dst, dstStride := k.element("dst", column, 4), k.scaled(k.integer("dstStride"), 4)
		for i := range rows {
			k.store(sums[2*i], dst, 0)
			k.store(sums[2*i+1], dst, vectorBytes)
			k.update(add, dst, dstStride)
		}
		k.advance(column, panel)
	})
	k.end()
}

func addNormalize(m machine) {
	k := begin(m, "addNormalizeAsm", "(x, y, gain, bias []float32, share, epsilon float32)")
	mean, variance := k.constant(0), k.constant(0)
	k.walk(vectorBytes, []string{"x", "y"}, func(at []register) {
		v := k.loaded(at[0], 0)
		k.apply(add, v, v, k.loaded(at[1], 0))
		k.store(v, at[0], 0)
		k.apply(add, mean, mean, v)
		k.apply(multiply, v, v, v)
		k.apply(add, variance, variance, v)
	})
	share, factor := k.float("share"), k.newVector()
	for _, v := range []vector{mean, variance} {
		k.spread(add, v)
		k.apply(multiply, v, v, share)
	}
	k.apply(multiply, factor, mean, mean)
	k.apply(subtract, variance, variance, factor)
	k.apply(larger, variance, variance, k.constant(0))
	k.apply(add, variance, variance, k.float("epsilon"))
	k.root(variance)
	k.apply(divide, factor, k.constant(1), variance)
	k.walk(vectorBytes, []string{"x", "gain", "bias"}, func(at []register) {
		v := k.loaded(at[0], 0)
		k.apply(subtract, v, v, mean)
		k.apply(multiply, v, v, factor)
		k.apply(multiply, v, v, k.loaded(at[1], 0))
		k.apply(add, v, v, k.loaded(at[2], 0))
		k.store(v, at[0], 0)
	})
	k.end()
}

func scale(m machine) {
	k := begin(m, "scaleAsm", "(dst, x, factors []float32)")
	k.walk(vectorBytes, []string{"dst", "x", "factors"}, func(at []register) {
		v := k.loaded(at[1], 0)
		k.apply(multiply, v, v, k.loaded(at[2], 0))
		k.store(v, at[0], 0)
	})
	k.end()
}

// polynomial evaluates several vectors in step, so that none waits for its last result.
func (k kernel) polynomial(terms register, count int, x []vector) []vector {
	y := k.newVectors(len(x))
	k.scope(func() {
		term := k.newVector()
		for _, v := range y {
			k.broadcast(v, terms, 0)
		}
		for i := 1; i < count; i++ {
			k.broadcast(term, terms, 4*i)
			for j, v := range y {
				k.apply(multiply, v, v, x[j])
				k.apply(add, v, v, term)
			}
		}
	})
	return y
}

func (k kernel) loadSeveral(base register, count int) (vectors []vector) {
	for i := range count {
		vectors = append(vectors, k.loaded(base, i*vectorBytes))
	}
	return vectors
}

func gelu(m machine) {
	const together = 4
	k := begin(m, "geluAsm", "(x, terms []float32)")
	terms, zero, mask := k.base("terms"), k.constant(0), k.bits(magnitude)
	k.walk(together*vectorBytes, []string{"x"}, func(at []register) {
		x, t := k.loadSeveral(at[0], together), k.newVectors(together)
		for i := range x {
			k.apply(and, t[i], x[i], mask)
		}
		p := k.polynomial(terms, 7, t)
		for range 4 {
			for _, v := range p {
				k.apply(multiply, v, v, v)
			}
		}
		for i := range x {
			k.apply(add, p[i], p[i], p[i])
			k.apply(divide, t[i], t[i], p[i])
			k.apply(larger, x[i], x[i], zero)
			k.apply(subtract, x[i], x[i], t[i])
			k.store(x[i], at[0], i*vectorBytes)
		}
	})
	k.end()
}

func softmax(m machine) {
	const together = panel * 4 / vectorBytes
	k := begin(m, "softmaxAsm", "(x, terms []float32)")
	best := k.constant(float32(math.Inf(-1)))
	k.walk(together*vectorBytes, []string{"x"}, func(at []register) {
		x := k.loadSeveral(at[0], together)
		k.apply(larger, x[0], x[0], x[1])
		k.apply(larger, best, best, x[0])
	})
	k.spread(larger, best)
	terms, sum, lowest, rounding := k.base("terms"), k.constant(0), k.constant(-60), k.constant(rounder)
	k.walk(together*vectorBytes, []string{"x"}, func(at []register) {
		x, exponents, whole := k.loadSeveral(at[0], together), k.newVectors(together), k.newVector()
		for i, v := range x {
			k.apply(subtract, v, v, best)
			k.apply(larger, v, v, lowest)
			k.apply(add, exponents[i], v, rounding)
			k.apply(subtract, whole, exponents[i], rounding)
			k.apply(subtract, v, v, whole)
			k.toExponent(exponents[i])
		}
		for i, power := range k.polynomial(terms, 6, x) {
			k.apply(addIntegers, power, power, exponents[i])
			k.apply(add, sum, sum, power)
			k.store(power, at[0], i*vectorBytes)
		}
	})
	k.spread(add, sum)
	k.apply(divide, sum, k.constant(1), sum)
	k.walk(together*vectorBytes, []string{"x"}, func(at []register) {
		for i, v := range k.loadSeveral(at[0], together) {
			k.apply(multiply, v, v, sum)
			k.store(v, at[0], i*vectorBytes)
		}
	})
	k.end()
}

// rotate holds a block in eight vectors. Within a vector, a lane's sign says whether
// it takes the sum or the difference of its pair.
func rotate(m machine) {
	k := begin(m, "rotateAsm", "(x []float32, signs *[24]float32) (peak float32)")
	signs, peak, mask := k.loadSeveral(k.integer("signs"), 3), k.constant(0), k.bits(magnitude)
	k.walk(4*block, []string{"x"}, func(at []register) {
		x, spare := k.loadSeveral(at[0], block*4/vectorBytes), k.newVector()
		for stage, sign := range signs {
			for _, v := range x {
				k.swap(spare, v, 1<<stage)
				k.apply(multiply, v, v, sign)
				k.apply(add, v, v, spare)
			}
		}
		for distance := 1; distance < len(x); distance *= 2 {
			for i := range x {
				if j := i + distance; i&distance == 0 {
					k.apply(subtract, spare, x[i], x[j])
					k.apply(add, x[i], x[i], x[j])
					x[j], spare = spare, x[j]
				}
			}
		}
		for i, v := range x {
			k.store(v, at[0], i*vectorBytes)
			k.apply(and, v, v, mask)
			k.apply(larger, peak, peak, v)
		}
	})
	k.spread(larger, peak)
	k.storeResult(peak, address(k.signature.Results().At(0)))
	k.end()
}

func round(m machine) {
	const zero = 128
	k := begin(m, "roundAsm", "(dst []uint8, x []float32, factor float32)")
	dst, factor := k.base("dst"), k.float("factor")
	rounding, toByte := k.constant(rounder), k.bits(zero-math.Float32bits(rounder))
	k.walk(vectorBytes, []string{"x"}, func(at []register) {
		v := k.loaded(at[0], 0)
		k.apply(multiply, v, v, factor)
		k.apply(add, v, v, rounding)
		k.apply(addIntegers, v, v, toByte)
		k.storeBytes(v, dst)
		k.advance(dst, vectorBytes/4)
	})
	k.end()
}
