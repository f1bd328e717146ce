package main

import (
	"math"

	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// product adds x·matrix to a tile that starts at matrix, for the values of x
// up to xEnd. It moves both x and matrix.
func (k *kernel) product(t tile, x, xEnd reg.Register, xStep op.Op, matrix, rowBytes reg.Register) {
	k.loop(x, xEnd, xStep, func() {
		factor := broadcast(op.Mem{Base: x})
		for i, v := range t {
			b.VFMADD231PD(vector(matrix, i), factor, v)
		}
		b.ADDQ(rowBytes, matrix)
	})
}

func shiftRows() {
	k := begin("shiftRowsAVX2", "(dst, src []float64, stride int) float64")
	dst, src, rowBytes := base("dst"), base("src"), inBytes(number("stride"))
	total := zeroVector()
	k.loop(src, sum(src, inBytes(length("src"))), rowBytes, func() {
		largest := load(op.Mem{Base: src})
		k.count(rowBytes, vectorBytes, func(j reg.Register) { b.VMAXPD(at(src, j), largest, largest) })
		spread(b.VMAXPD, largest)
		b.VADDPD(largest, total, total)
		k.count(rowBytes, vectorBytes, func(j reg.Register) {
			v := load(at(src, j))
			b.VSUBPD(largest, v, v)
			b.VMOVUPD(v, at(dst, j))
		})
		b.ADDQ(rowBytes, dst)
	})
	b.VZEROUPPER()
	b.Store(total.AsX(), b.ReturnIndex(0))
	b.RET()
}

func forward() {
	ones := constant("ones", op.F64(1))
	k := begin("forwardAVX2", "(alpha, emit, moves, scales []float64, labels, stride int)")
	previous, emit, moves, scales := base("alpha"), base("emit"), base("moves"), base("scales")
	labelBytes, rowBytes := inBytes(number("labels")), inBytes(number("stride"))
	last := sum(scales, inBytes(length("scales")))
	b.ADDQ(op.U8(8), scales)
	k.loop(scales, last, op.U8(8), func() {
		b.ADDQ(rowBytes, emit)
		total := zeroVector()
		k.tiles(rowBytes, func(offset reg.Register, width int) {
			t := zeroTile(width)
			k.product(t, clone(previous), sum(previous, labelBytes), op.U8(8), sum(moves, offset), rowBytes)
			t.apply(b.VMULPD, sum(emit, offset))
			t.store(sum(sum(previous, rowBytes), offset))
			for _, v := range t {
				b.VADDPD(v, total, total)
			}
		})
		b.ADDQ(rowBytes, previous)
		spread(b.VADDPD, total)
		b.VDIVPD(total, load(ones), total)
		b.VMOVSD(total.AsX(), op.Mem{Base: scales})
		k.count(rowBytes, vectorBytes, func(j reg.Register) {
			v := b.YMM()
			b.VMULPD(at(previous, j), total, v)
			b.VMOVUPD(v, at(previous, j))
		})
	})
	k.end()
}

func backward() {
	k := begin("backwardAVX2", "(beta, emit, reversed, scales []float64, labels, stride int)")
	beta, emit := sum(base("beta"), inBytes(length("beta"))), sum(base("emit"), inBytes(length("beta")))
	reversed, first := base("reversed"), base("scales")
	labelBytes, rowBytes := inBytes(number("labels")), inBytes(number("stride"))
	scale := sum(first, inBytes(length("scales")))
	b.SUBQ(op.U8(8), scale)
	b.SUBQ(rowBytes, beta)
	k.loop(first, scale, op.U8(0), func() {
		b.SUBQ(rowBytes, emit)
		factor := broadcast(op.Mem{Base: scale})
		b.SUBQ(op.U8(8), scale)
		k.count(rowBytes, vectorBytes, func(j reg.Register) {
			v := b.YMM()
			b.VMULPD(at(emit, j), factor, v)
			b.VMULPD(at(beta, j), v, v)
			b.VMOVUPD(v, at(emit, j))
		})
		b.SUBQ(rowBytes, beta)
		k.tiles(rowBytes, func(offset reg.Register, width int) {
			t := zeroTile(width)
			k.product(t, clone(emit), sum(emit, labelBytes), op.U8(8), sum(reversed, offset), rowBytes)
			t.store(sum(beta, offset))
		})
	})
	k.end()
}

func addProduct() {
	k := begin("addProductAVX2", "(dst, left, right []float64, labels, stride int)")
	dst, left, right := base("dst"), base("left"), base("right")
	rowBytes, leftEnd := inBytes(number("stride")), sum(left, inBytes(length("left")))
	k.loop(left, sum(left, inBytes(number("labels"))), op.U8(8), func() {
		k.tiles(rowBytes, func(offset reg.Register, width int) {
			t := loadTile(sum(dst, offset), width)
			k.product(t, clone(left), leftEnd, rowBytes, sum(right, offset), rowBytes)
			t.store(sum(dst, offset))
		})
		b.ADDQ(rowBytes, dst)
	})
	k.end()
}

func viterbi() {
	forbidden := constant("forbidden", op.U64(math.Float64bits(math.Inf(-1))))
	k := begin("viterbiAVX2", "(delta, state, moves []float64, labels, stride int)")
	previous, state, moves := base("delta"), base("state"), base("moves")
	labelBytes, rowBytes := inBytes(number("labels")), inBytes(number("stride"))
	last := sum(previous, inBytes(length("delta")))
	b.SUBQ(rowBytes, last)
	k.loop(previous, last, rowBytes, func() {
		b.ADDQ(rowBytes, state)
		k.tiles(rowBytes, func(offset reg.Register, width int) {
			t := newTile(width, func(int) reg.VecVirtual { return load(forbidden) })
			row := sum(moves, offset)
			k.count(labelBytes, 8, func(i reg.Register) {
				from := broadcast(at(previous, i))
				for j, best := range t {
					v := b.YMM()
					b.VADDPD(vector(row, j), from, v)
					b.VMAXPD(v, best, best)
				}
				b.ADDQ(rowBytes, row)
			})
			t.apply(b.VADDPD, sum(state, offset))
			t.store(sum(sum(previous, rowBytes), offset))
		})
	})
	k.end()
}

// viterbiFour keeps δ in a register, and finds the choices off the critical path.
func viterbiFour() {
	k := begin("viterbiFourAVX2", "(delta, state, moves []float64, choices []byte)")
	delta, state, choices := base("delta"), base("state"), base("choices")
	moves, best := loadTile(base("moves"), 4), load(op.Mem{Base: delta})
	k.loop(choices, sum(choices, length("choices")), op.U8(1), func() {
		b.ADDQ(op.U8(vectorBytes), delta)
		b.ADDQ(op.U8(vectorBytes), state)
		from := newTile(4, func(i int) reg.VecVirtual {
			v := b.YMM()
			b.VPERMPD(op.U8(0x55*i), best, v)
			b.VADDPD(moves[i], v, v)
			return v
		})
		// better leaves the larger in x, and returns where y was larger.
		better := func(x, y reg.VecVirtual) reg.VecVirtual {
			const less = 1
			mask := b.YMM()
			b.VCMPPD(op.U8(less), y, x, mask)
			b.VMAXPD(y, x, x)
			return mask
		}
		odd, oddOfUpper := better(from[0], from[1]), better(from[2], from[3])
		upper := better(from[0], from[2])
		b.VADDPD(op.Mem{Base: state}, from[0], best)
		b.VMOVUPD(best, op.Mem{Base: delta})
		b.VBLENDVPD(upper, oddOfUpper, odd, odd)
		low, high := b.GP32(), b.GP32()
		b.VMOVMSKPD(odd, low)
		b.VMOVMSKPD(upper, high)
		b.SHLL(op.U8(4), high)
		b.ORL(high, low)
		b.MOVB(low.As8(), op.Mem{Base: choices})
	})
	k.end()
}

func trace() {
	k := begin("traceAVX2", "(delta, arrivals []float64, path []int, stride int)")
	arrivals, path, rowBytes := base("arrivals"), base("path"), inBytes(number("stride"))
	t, label := length("path"), b.GP64()
	b.DECQ(t)
	b.MOVQ(element(path, t, 8), label)
	delta := clone(t)
	b.IMULQ(rowBytes, delta)
	b.ADDQ(base("delta"), delta)
	k.loop(zero(), t, op.U8(0), func() {
		b.DECQ(t)
		b.SUBQ(rowBytes, delta)
		b.IMULQ(rowBytes, label)
		moves := sum(arrivals, label)
		score := func(j reg.Register) reg.VecVirtual {
			v := load(at(delta, j))
			b.VADDPD(at(moves, j), v, v)
			return v
		}
		best := score(zero())
		k.count(rowBytes, vectorBytes, func(j reg.Register) { b.VMAXPD(best, score(j), best) })
		spread(b.VMAXPD, best)
		b.XORQ(label, label)
		j := clone(rowBytes)
		k.loop(zero(), j, op.U8(0), func() { // downwards, so that the lowest label stays
			b.SUBQ(op.U8(vectorBytes), j)
			v, mask, lane := score(j), b.GP64(), b.GP64()
			b.VCMPPD(op.U8(0), best, v, v)
			b.VMOVMSKPD(v, mask.As32())
			b.TZCNTQ(mask, lane)
			b.LEAQ(element(j, lane, 8), lane)
			b.CMOVQCC(lane, label)
		})
		b.SHRQ(op.U8(3), label)
		b.MOVQ(label, element(path, t, 8))
	})
	k.end()
}
