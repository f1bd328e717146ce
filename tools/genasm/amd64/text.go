package amd64

import (
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func textKernels() {
	findPairs()
	skipUsual()
}

func findPairs() {
	k := begin("findPairsAsm", "(places []uint32, hashes []uint64, left, right *"+rowsType+
		", between struct{Key, Power uint64}, seed uint64, pilots []uint16, slots []uint64)")
	rows := func(name string) (table, offsets reg.Register) {
		table, offsets = number(name), b.GP64()
		b.MOVQ(field(table, offsetsField), offsets)
		b.MOVQ(field(table, 0), table)
		return table, offsets
	}
	lefts, leftOffsets := rows("left")
	rights, rightOffsets := rows("right")
	places, hashes, pilots, slots, factor := base("places"), base("hashes"), base("pilots"), base("slots"), immediate(hashFactor)
	mixer := b.GLOBL("slotFactor", b.RODATA|b.NOPTR)
	b.DATA(0, op.U64(slotFactor))
	i, top, done := zero(), k.label("loop"), k.label("done")
	b.Label(top)
	b.CMPQ(i, parameterAt(b.Param("hashes").Len()))
	b.JGE(op.LabelRef(done))
	b.MOVL(element(leftOffsets, i, 4), reg.EAX)
	b.MOVL(element(rightOffsets, i, 4), reg.EDX)
	b.MOVQ(element(lefts, reg.RAX, 2), reg.RAX)
	b.IMULQ(parameterAt(b.Param("between").Field("Power")), reg.RAX)
	b.ADDQ(parameterAt(b.Param("between").Field("Key")), reg.RAX)
	b.IMULQ(element(rights, reg.RDX, 2).Offset(8), reg.RAX)
	b.ADDQ(element(rights, reg.RDX, 2), reg.RAX)
	b.XORQ(parameterAt(b.Param("seed")), reg.RAX)
	b.MULQ(factor)
	b.XORQ(reg.RDX, reg.RAX)
	b.MOVQ(reg.RAX, element(hashes, i, 8))
	b.MOVQ(reg.RAX, reg.RDX)
	below(reg.RDX, parameterAt(b.Param("pilots").Len()))
	b.MOVWQZX(element(pilots, reg.RDX, 2), reg.RDX)
	b.IMULQ(factor, reg.RDX)
	b.XORQ(reg.RDX, reg.RAX)
	b.IMULQ(mixer, reg.RAX)
	below(reg.RAX, parameterAt(b.Param("slots").Len()))
	b.MOVL(reg.EAX, element(places, i, 4))
	b.PREFETCHT0(element(slots, reg.RAX, 8))
	b.INCQ(i)
	b.JMP(op.LabelRef(top))
	b.Label(done)
	b.RET()
}

// skipUsual takes a text with more than a vector left. Its last look overlaps the one before.
func skipUsual() {
	k := begin("skipUsualAsm", "(text string, i int) (place int)")
	text, n, i := base("text"), length("text"), number("i")
	values := b.GLOBL("unusual", b.RODATA|b.NOPTR)
	var all []reg.VecVirtual
	for at, value := range []uint8{0x20, 0xE2, 0xE3, 0x83, 0xEF, 0x06, 0xBF, 0xB8} {
		b.DATA(at, op.U8(value))
		all = append(all, b.YMM())
		b.VPBROADCASTB(values.Offset(at), all[at])
	}
	do := func(instruction func(...op.Op), x, y reg.VecVirtual) reg.VecVirtual {
		v := b.YMM()
		instruction(x, y, v)
		return v
	}
	last, bits, top, found, done := clone(n), b.GP64(), k.label("loop"), k.label("found"), k.label("done")
	b.SUBQ(op.U8(vectorBytes+1), last)
	b.Label(top)
	b.CMPQ(i, last)
	b.CMOVQGT(last, i)
	first, second := load(at(text, i)), load(at(text, i).Offset(1))
	mark := do(b.VPCMPEQB, do(b.VORPS, first, all[0]), all[1])
	kana := do(b.VANDPS, do(b.VPCMPEQB, first, all[2]), do(b.VPCMPEQB, second, all[3]))
	form := do(b.VORPS, do(b.VPCMPEQB, do(b.VORPS, second, all[5]), all[6]), do(b.VPCMPEQB, second, all[7]))
	b.VPMOVMSKB(do(b.VORPS, do(b.VORPS, mark, kana), do(b.VANDPS, do(b.VPCMPEQB, first, all[4]), form)), bits.As32())
	b.TZCNTQ(bits, bits)
	b.JCC(op.LabelRef(found))
	b.CMPQ(i, last)
	b.LEAQ(field(i, vectorBytes), i)
	b.JL(op.LabelRef(top))
	b.JMP(op.LabelRef(done))
	b.Label(found)
	b.LEAQ(at(i, bits), n)
	b.Label(done)
	b.Store(n, b.Return("place"))
	k.end()
}
