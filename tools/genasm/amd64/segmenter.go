package amd64

import (
	"encoding/binary"

	b "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of a piece in tagger/internal/segmenter, and that package's constants.
const (
	pieceStart, pieceEnd, pieceScores, piecePair, pieceWords = 0, 8, 16, 24, 28
	pieceCut, pieceNext, pieceSlot, pieceKey, pieceSymbol    = 32, 36, 40, 48, 56
	pieceShift, pieceBytes                                   = 6, 1 << pieceShift

	symbolBits, placeBits, certainBit, filterBits = 14, 9, 11, 4
	separator, quick                              = 1 << symbolBits, 2 << symbolBits
)

func segmenterKernels() {
	scanQuick()
	findGrams("findPairsAsm", "symbols []uint64", 4)
	findGrams("findLongerAsm", "size int", 3)
	choose()
}

func field(piece reg.Register, offset int) op.Mem { return op.Mem{Base: piece, Disp: offset} }

// parameterAt returns where a parameter lies, for an instruction to read it there.
func parameterAt(parameter gotypes.Component) op.Mem {
	resolved, _ := parameter.Resolve()
	return resolved.Addr
}

func scanQuick() {
	k := begin("scanQuickAsm", "(pieces *int, text string, from, to int, byRune *uint16, last int) (stop, lastEntry int)")
	p, text, i, to := number("pieces"), base("text"), number("from"), number("to")
	byRune, last, runeBits := number("byRune"), number("last").(reg.GPVirtual), immediate(0x0f3f3f)
	stop := k.label("stop")
	k.loop(i, to, op.U8(3), func() {
		x, entry := b.GP64(), b.GP64()
		b.MOVWLZX(at(text, i), x.As32())
		b.BSWAPL(x.As32())
		b.SHRL(op.U8(8), x.As32())
		b.MOVB(at(text, i).Offset(2), x.As8())
		b.XORL(op.U32(0xe08080), x.As32())
		b.TESTL(op.U32(0xf0c0c0), x.As32())
		b.JNZ(op.LabelRef(stop))
		b.PEXTQ(runeBits, x, x)
		b.MOVWLZX(element(byRune, x, 2), entry.As32())
		b.CMPL(entry.As32(), op.U32(quick))
		b.JB(op.LabelRef(stop))
		b.MOVQ(last, x)
		b.ORQ(op.U32(separator), x)
		b.CMPQ(entry, x)
		b.JE(op.LabelRef(stop))

		b.MOVQ(i, field(p, pieceStart))
		b.LEAQ(field(i, 3), x)
		b.MOVQ(x, field(p, pieceEnd))
		b.ORQ(entry, last)
		b.SHRQ(op.U8(symbolBits-certainBit), last)
		b.ANDQ(op.U32(1<<certainBit), last)
		b.MOVL(last.As32(), field(p, pieceCut))
		b.MOVQ(entry, last)
		b.ANDQ(op.U32(1<<symbolBits-1), entry)
		b.MOVW(entry.As16(), field(p, pieceSymbol))
		b.ADDQ(op.U8(pieceBytes), p)
	})
	b.Label(stop)
	b.Store(i, b.Return("stop"))
	b.Store(last, b.Return("lastEntry"))
	b.RET()
}

// findGrams writes the look-up of pairs, which start at every piece, or that of longer grams, which have fewer terms.
func findGrams(name, parameter string, terms int) {
	k := begin(name, "(pieces *int, walks []uint16, factor, homes uint64, displacements []uint16, records []uint64, "+parameter+") (kept int)")
	pairs, pieces, walks, n := terms == 4, number("pieces"), base("walks"), length("walks")
	records, reach := base("records"), b.GP64() // reach is from a gram's first piece to the one after it
	if pairs {
		b.MOVQ(op.U32(2*pieceBytes), reach)
	} else {
		b.Load(b.Param("size"), reach)
		b.SHLQ(op.U8(pieceShift), reach)
	}
	each := func(body func(start reg.GPVirtual, p reg.Register)) {
		p := clone(pieces)
		k.count(n, 1, func(i reg.Register) {
			if pairs {
				body(i.(reg.GPVirtual), p)
				b.ADDQ(op.U8(pieceBytes), p)
				return
			}
			start := b.GP64()
			b.MOVWQZX(element(walks, i, 2), start)
			b.IMUL3Q(op.U8(pieceBytes), start, p)
			b.ADDQ(pieces, p)
			body(start, p)
		})
	}

	displacements, symbols := base("displacements"), reach
	if pairs {
		symbols = base("symbols").(reg.GPVirtual)
	}
	each(func(_ reg.GPVirtual, p reg.Register) {
		x, slot := b.GP64(), b.GP64()
		if pairs {
			b.MOVWQZX(field(p, pieceSymbol), reg.RDX)
			b.MOVQ(element(symbols, reg.RDX, 8), x)
			b.MOVQ(x, field(p, pieceScores))
		} else {
			b.MOVL(field(p, pieceSlot), reg.EDX)
		}
		b.SHLQ(op.U8(symbolBits), reg.RDX)
		b.MOVWQZX(at(p, reach).Offset(pieceSymbol-pieceBytes), x)
		b.ORQ(x, reg.RDX)
		b.MOVQ(reg.RDX, field(p, pieceKey))
		b.IMULQ(parameterAt(b.Param("factor")), reg.RDX)
		b.MULXQ(parameterAt(b.Param("displacements").Len()), x, x)
		b.SHLQ(op.U8(32), reg.RDX)
		b.MULXQ(parameterAt(b.Param("homes")), slot, slot)
		b.MOVWQZX(element(displacements, x, 2), x)
		b.ADDL(x.As32(), slot.As32())
		b.MOVL(slot.As32(), field(p, pieceSlot))
		b.PREFETCHT0(element(records, slot, 8))
	})

	kept, none, slots := zero(), zero(), length("records")
	each(func(start reg.GPVirtual, p reg.Register) {
		r, x, past := b.GP64(), b.GP64(), k.label("past")
		b.MOVL(field(p, pieceSlot), x.As32())
		b.XORL(r.As32(), r.As32())
		b.CMPQ(x, slots)
		b.JAE(op.LabelRef(past))
		b.MOVQ(element(records, x, 8), r)
		b.Label(past)
		b.MOVQ(r, x)
		b.SHRQ(op.U8(8*terms+filterBits), x)
		b.CMPQ(x, field(p, pieceKey))
		b.CMOVQNE(none, r)
		b.MOVW(start.As16(), element(walks, kept, 2))
		b.MOVWQZX(at(p, reach).Offset(pieceSymbol), x)
		b.ANDL(op.U8(filterBits-1), x.As32())
		b.ORL(op.U8(8*terms), x.As32())
		b.BTQ(x, r)
		b.ADCQ(op.U8(0), kept)
		if pairs {
			b.MOVL(r.As32(), x.As32()) // which clears the words too
			b.MOVQ(x, field(p, piecePair))
			return
		}
		b.MOVQ(parameterAt(b.Param("size")), x)
		b.MOVB(r.As8(), at(p, x).Offset(pieceWords-3))
		for _, cut := range []op.Mem{field(p, pieceCut), at(p, reach).Offset(pieceCut)} {
			b.SHRL(op.U8(8), r.As32())
			b.MOVBLSX(r.As8(), x.As32())
			b.ADDL(x.As32(), cut)
		}
	})
	b.Store(kept, b.Return("kept"))
	b.RET()
}

// bytesVector loads a constant.
func bytesVector(name string, values [16]byte) reg.VecVirtual {
	m, v := b.GLOBL(name, b.RODATA|b.NOPTR), b.XMM()
	b.DATA(0, op.U64(binary.LittleEndian.Uint64(values[:])))
	b.DATA(8, op.U64(binary.LittleEndian.Uint64(values[8:])))
	b.VMOVDQU(m, v)
	return v
}

func everyLane(value op.Op) reg.VecVirtual {
	x, v := b.GP32(), b.XMM()
	b.MOVL(value, x)
	b.VMOVD(x, v)
	b.VPBROADCASTD(v, v)
	return v
}

// choose has a lane for each word of one to four pieces.
func choose() {
	k := begin("chooseAsm", "(pieces *int, n int, never int32)")
	// These pick the scores of a piece that add to each word and to the cut at it, and at the next, two bytes to a lane.
	const x = 0x80
	own := bytesVector("own", [16]byte{0, x, 8, 4, 12, 5, 13, x, x, x, x, x, x, x, 1, 9})
	handed := bytesVector("handed", [16]byte{3, 11, x, x, x, x, x, x, x, x, x, x, x, x, 2, 10})
	const lastOf2, lastOf3 = 6, 7

	first, p := number("pieces"), number("n").(reg.GPVirtual)
	ones, one, scoreBits := everyLane(op.U32(0x01010101)), everyLane(op.U32(1)), everyLane(op.I32(-1<<placeBits))
	place, far, best := everyLane(p.As32()), everyLane(b.Load(b.Param("never"), b.GP32())), b.XMM()
	b.VPADDD(one, place, best)
	b.VPBLENDD(op.U8(0b1110), far, best, best)
	b.SHLQ(op.U8(pieceShift), p)
	b.ADDQ(first, p)
	top, done := k.label("loop"), k.label("done")
	b.CMPQ(p, first)
	b.JE(op.LabelRef(done))

	b.Label(top)
	sums, other, most := b.XMM(), b.XMM(), b.XMM()
	b.VMOVDQU(field(p, pieceScores), sums)
	b.VPSHUFB(own, sums, sums)
	b.VPMADDUBSW(sums, ones, sums)
	b.VMOVDQU(field(p, pieceScores-pieceBytes), other)
	b.VPSHUFB(handed, other, other)
	b.VPINSRB(op.U8(2), field(p, pieceScores+pieceBytes+lastOf2), other, other)
	b.VPINSRB(op.U8(4), field(p, pieceScores+2*pieceBytes+lastOf3), other, other)
	b.VPMADDUBSW(other, ones, other)
	b.VPADDW(other, sums, sums)

	b.VPMOVSXWD(sums, most)
	b.VPSLLD(op.U8(placeBits), most, most)
	b.VPADDD(best, most, most)
	for _, order := range []uint8{0b01001110, 0b10110001} {
		b.VPSHUFD(op.U8(order), most, other)
		b.VPMAXSD(other, most, most)
	}
	b.VPMAXSD(far, most, most)
	b.VMOVD(most, field(p, pieceNext))
	b.VPSHUFD(op.U8(0xff), best, other)
	b.VPMAXSD(other, far, far)

	// The cut is in the last lane, from which it is shifted in.
	b.VPSRAD(op.U8(16), sums, sums)
	b.VPADDD(field(p, pieceCut-12), sums, sums)
	b.VPSLLD(op.U8(placeBits), sums, sums)
	b.VPADDD(place, sums, sums)
	b.VPAND(scoreBits, most, most)
	b.VPADDD(sums, most, most)
	b.VPALIGNR(op.U8(12), most, best, best)
	b.VPSUBD(one, place, place)
	b.SUBQ(op.U8(pieceBytes), p)
	b.CMPQ(p, first)
	b.JNE(op.LabelRef(top))
	b.Label(done)
	b.RET()
}
