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
