package amd64

import (
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Viterbi holds 16-bit values in half vectors, eight to each. Few label sets
// would fill whole ones, and moving between a vector's halves is slow.
const (
	halfBytes = 16
	halfLanes = 8
)

// rowsType spells out vec.Rows.
const rowsType = "struct{Table []int16; Offsets []uint32}"

const rowsBytes, offsetsField = 48, 24

func narrowKernels() {
	sumRows16()
	viterbi16()
	trace16()
}

func half(base reg.Register, i int) op.Mem { return op.Mem{Base: base, Disp: i * halfBytes} }

// compute writes an instruction whose destination is a new half vector.
func compute(instruction func(...op.Op), sources ...op.Op) reg.VecVirtual {
	v := b.XMM()
	instruction(append(sources, v)...)
	return v
}

func loadHalves(row reg.Register, width int) tile {
	return newTile(width, func(i int) reg.VecVirtual {
		v := b.XMM()
		b.VMOVDQU(half(row, i), v)
		return v
	})
}

// byWidth writes body once for each number of half vectors in a row of stride values.
func (k *kernel) byWidth(stride reg.Register, body func(width int)) {
	for width := 1; width <= maxTile; width++ {
		wider := k.label("wider")
		b.CMPQ(stride, op.U8(width*halfLanes))
		b.JG(op.LabelRef(wider))
		body(width)
		k.end()
		b.Label(wider)
	}
	b.RET()
}

// sumRows16 takes short rows several at a time, which then share the loads of each term. The
// last few overlap those before, so that no second loop has an end to predict.
func sumRows16() {
	k := begin("sumRows16Asm", "(matrix []int16, stride, n, width int, terms []"+rowsType+")")
	matrix, stride, n, terms, end := base("matrix"), number("stride"), number("n"), base("terms"), length("terms")
	b.IMUL3Q(op.U8(rowsBytes), end, end)
	b.ADDQ(terms, end)
	sumRows := func(t reg.Register, count, width int) {
		totals := make([]tile, count)
		for r := range totals {
			totals[r] = newTile((width+1)/2, func(int) reg.VecVirtual { return zeroVector() })
		}
		part := func(total tile, i int) reg.Register { // whole vectors, but for an odd half
			if 2*i+1 == width {
				return total[i].AsX()
			}
			return total[i]
		}
		term := clone(terms)
		k.loop(term, end, op.U8(rowsBytes), func() {
			offsets, table := b.GP64(), b.GP64()
			b.MOVQ(field(term, offsetsField), offsets)
			b.MOVQ(field(term, 0), table)
			for r, total := range totals {
				offset := b.GP64()
				b.MOVL(element(offsets, t, 4).Offset(4*r), offset.As32())
				for i := range total {
					b.VPADDW(element(table, offset, 2).Offset(i*vectorBytes), part(total, i), part(total, i))
				}
			}
		})
		row := clone(t)
		b.IMULQ(stride, row)
		b.LEAQ(element(matrix, row, 2), row)
		for _, total := range totals {
			for i := range total {
				b.VMOVDQU(part(total, i), vector(row, i))
			}
			b.LEAQ(element(row, stride, 2), row)
		}
	}
	k.byWidth(number("width"), func(width int) {
		const together = 4
		if width <= 4 {
			few, last := k.label("few"), clone(n)
			b.SUBQ(op.U8(together), last)
			b.JL(op.LabelRef(few))
			k.count(n, together, func(t reg.Register) {
				b.CMPQ(t, last)
				b.CMOVQGT(last, t)
				sumRows(t, together, width)
			})
			k.end()
			b.Label(few)
		}
		k.count(n, 1, func(t reg.Register) { sumRows(t, 1, width) })
	})
}

// laneSpreaders stores, for each lane, the shuffle that copies it to every lane.
func laneSpreaders() op.Mem {
	m := b.GLOBL("laneSpreaders", b.RODATA|b.NOPTR)
	for i := range 2 * halfLanes {
		b.DATA(8*i, op.U64(0x0100010001000100+uint64(i/2)*0x0202020202020202))
	}
	return m
}

func viterbi16() {
	shuffles, spreaders := laneSpreaders(), b.GP64()
	k := begin("viterbi16Asm",
		"(costs []uint16, leaders []int, rivals []uint64, scores []int16, stride int, start, moves []uint16)")
	costs, leaders, rivals, scores := base("costs"), base("leaders"), base("rivals"), base("scores")
	stride, moves, n := number("stride"), base("moves"), length("leaders")
	b.LEAQ(shuffles, spreaders)
	maxScore := b.XMM()
	b.VPCMPEQW(maxScore, maxScore, maxScore)
	b.VPSRLW(op.U8(1), maxScore, maxScore)
	k.byWidth(stride, func(width int) {
		movesOf := func(label reg.Register) reg.Register {
			row := b.GP64()
			b.IMUL3Q(op.U32(2*width*halfBytes), label, row)
			b.ADDQ(moves, row)
			return row
		}
		row := loadHalves(base("start"), width)
		k.count(n, 1, func(t reg.Register) {
			for i, v := range row {
				b.VPADDUSW(compute(b.VPSUBW, half(scores, i), maxScore), v, v)
				b.VMOVDQU(v, half(costs, i))
			}
			leader, least := row.leastLane()
			b.MOVQ(leader, element(leaders, t, 8))
			offer := func(behind reg.VecVirtual, moves op.Mem, v reg.VecVirtual) {
				b.VPMINUW(compute(b.VPADDUSW, moves, behind), v, v)
			}
			if width == 1 {
				b.MOVQ(op.U32(1<<halfLanes-1), element(rivals, t, 8))
				behind := compute(b.VPSUBW, least, row[0])
				b.VPADDUSW(half(moves, 0), compute(b.VPSHUFB, half(spreaders, 0), behind), row[0])
				for i := 1; i < halfLanes; i++ {
					offer(compute(b.VPSHUFB, half(spreaders, i), behind), half(moves, 2*i), row[0])
				}
			} else {
				leading := movesOf(leader)
				near := row.within(least, half(leading, width))
				b.MOVQ(near, element(rivals, t, 8))
				for i, v := range row {
					b.VMOVDQU(half(leading, i), v)
				}
				k.eachBit(near, func(rival reg.Register) {
					behind, from := b.XMM(), movesOf(rival)
					b.VPBROADCASTW(element(costs, rival, 2), behind)
					b.VPSUBW(least, behind, behind)
					for i, v := range row {
						offer(behind, half(from, i), v)
					}
				})
			}
			b.ADDQ(op.U32(width*halfBytes), costs)
			b.LEAQ(element(scores, stride, 2), scores)
		})
	})
}

func trace16() {
	k := begin("trace16Asm", "(costs []uint16, path []int, rivals []uint64, stride int, arrivals []uint16)")
	costs, path, rivals, arrivals, t := base("costs"), base("path"), base("rivals"), base("arrivals"), length("path")
	k.byWidth(number("stride"), func(width int) {
		rowOf := func(matrix, i reg.Register) reg.Register {
			row := b.GP64()
			b.IMUL3Q(op.U32(width*halfBytes), i, row)
			b.ADDQ(matrix, row)
			return row
		}
		top, done, label := k.label("loop"), k.label("done"), b.GP64()
		b.SUBQ(op.U8(1), t)
		b.JLE(op.LabelRef(done))
		b.MOVQ(element(path, t, 8), label)
		b.Label(top)
		b.SUBQ(op.U8(1), t)
		b.JL(op.LabelRef(done))
		moves := rowOf(arrivals, label)
		b.MOVQ(element(path, t, 8), label)
		b.CMPQ(element(rivals, t, 8), op.U8(0))
		b.JE(op.LabelRef(top))
		row, least := rowOf(costs, t), b.XMM()
		b.VPBROADCASTW(element(row, label, 2), least)
		sums := loadHalves(row, width)
		for i, v := range sums {
			b.VPSUBW(least, v, v)
			b.VPADDUSW(half(moves, i), v, v)
		}
		best, _ := sums.leastLane()
		b.MOVQ(best, label)
		b.MOVQ(best, element(path, t, 8))
		b.JMP(op.LabelRef(top))
		b.Label(done)
	})
}

// leastLane returns the first lane with the least value, and that value in every lane.
func (t tile) leastLane() (lane reg.Register, least reg.VecVirtual) {
	best := b.GP64() // the value, above its lane
	for i, v := range t {
		found, both := b.XMM(), b.GP32()
		b.VPHMINPOSUW(v, found)
		b.VMOVD(found, both)
		b.ROLL(op.U8(16), both)
		if i == 0 {
			least = found
			b.MOVL(both, best.As32())
			continue
		}
		b.VPMINUW(found, least, least)
		b.ADDL(op.U8(i*halfLanes), both)
		b.CMPL(both, best.As32())
		b.CMOVLCS(both, best.As32())
	}
	b.MOVWLZX(best.As16(), best.As32())
	b.VPBROADCASTW(least, least)
	return best, least
}

// within returns a bit for each lane that lies less than its margin above least.
func (t tile) within(least reg.VecVirtual, margins op.Mem) reg.Register {
	isFar := func(i int) reg.VecVirtual {
		behind := compute(b.VPSUBW, least, t[i])
		return compute(b.VPCMPEQW, behind, compute(b.VPMAXUW, margins.Offset(i*halfBytes), behind))
	}
	near := zero()
	for i := 0; i < len(t); i += 2 {
		low, all := isFar(i), uint32(0xff)
		high := low
		if i+1 < len(t) {
			high, all = isFar(i+1), 0xffff
		}
		bits := b.GP64()
		b.VPMOVMSKB(compute(b.VPACKSSWB, high, low), bits.As32())
		b.NOTL(bits.As32())
		b.ANDL(op.U32(all), bits.As32())
		if i > 0 {
			b.SHLQ(op.U8(i*halfLanes), bits)
		}
		b.ORQ(bits, near)
	}
	return near
}

// eachBit runs body for the place of each set bit, and clears them.
func (k *kernel) eachBit(bits reg.Register, body func(place reg.Register)) {
	top, done := k.label("bit"), k.label("done")
	b.TESTQ(bits, bits)
	b.JZ(op.LabelRef(done))
	b.Label(top)
	place := b.GP64()
	b.TZCNTQ(bits, place)
	body(place)
	b.BLSRQ(bits, bits)
	b.JNZ(op.LabelRef(top))
	b.Label(done)
}
