package amd64

import (
	b "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func decodeKernels() {
	addBlocks16()
	prefetch()
	findPilots()
	findSlots()
	readSlots()
}

func addBlocks16() {
	k := begin("addBlocks16Asm", "(matrix []float64, stride int, table []int16, blocks []uint32, width int, step float64)")
	matrix, rowBytes, table := base("matrix"), inBytes(number("stride")), base("table")
	blocks, n := base("blocks"), length("blocks")
	step := broadcastParam("step")
	k.tiles(inBytes(number("width")), func(offset reg.Register, width int) {
		row, column := sum(matrix, offset), clone(offset)
		b.SHRQ(op.U8(2), column)
		b.ADDQ(table, column)
		k.count(n, 1, func(t reg.Register) {
			block := b.GP64()
			b.MOVL(element(blocks, t, 4), block.As32())
			for i := range width {
				v := b.YMM()
				b.VPMOVSXWD(element(column, block, 2).Offset(i*vectorBytes/4), v.AsX())
				b.VCVTDQ2PD(v.AsX(), v)
				b.VFMADD213PD(vector(row, i), step, v)
				b.VMOVUPD(v, vector(row, i))
			}
			b.ADDQ(rowBytes, row)
		})
	})
	k.end()
}

func immediate(x uint64) reg.Register {
	r := b.GP64()
	b.MOVQ(op.U64(x), r)
	return r
}

func prefetch() {
	const line = 64
	k := begin("prefetchAsm", "(table *byte, length, size int, offsets []uint32, first uint32, bytes int)")
	table, limit, size, bytes := number("table"), number("length"), number("size"), number("bytes")
	offsets, first, none := base("offsets"), b.Load(b.Param("first"), b.GP32()), zero()
	k.count(length("offsets"), 1, func(i reg.Register) {
		start := b.GP64()
		b.MOVL(element(offsets, i, 4), start.As32())
		b.SUBL(first, start.As32())
		b.CMPQ(start, limit)
		b.CMOVQCC(none, start)
		b.IMULQ(size, start)
		b.ADDQ(table, start)
		b.PREFETCHT0(op.Mem{Base: start})
		b.PREFETCHT0(at(start, bytes).Offset(-1))
		between := b.GP64()
		b.MOVL(op.U32(line), between.As32())
		k.loop(between, bytes, op.U8(line), func() { b.PREFETCHT0(at(start, between)) })
	})
	b.RET()
}

// below leaves in hash a number below n.
func below(hash reg.Register, n op.Op) {
	b.SHRQ(op.U8(32), hash)
	b.IMULQ(n, hash)
	b.SHRQ(op.U8(32), hash)
}

const (
	hashFactor = 0x9e3779b97f4a7c15
	slotFactor = 0xd1342543de82ef95
)

func findPilots() {
	k := begin("findPilotsAsm", "(places []uint32, keys []uint64, seed uint64, pilots []uint16)")
	places, keys, seed := base("places"), base("keys"), number("seed")
	pilots, n, factor := base("pilots"), length("pilots"), immediate(hashFactor)
	k.count(length("keys"), 1, func(i reg.Register) {
		b.MOVQ(element(keys, i, 8), reg.RAX)
		b.XORQ(seed, reg.RAX)
		b.MULQ(factor)
		b.XORQ(reg.RDX, reg.RAX)
		b.MOVQ(reg.RAX, element(keys, i, 8))
		below(reg.RAX, n)
		b.MOVL(reg.EAX, element(places, i, 4))
		b.PREFETCHT0(element(pilots, reg.RAX, 2))
	})
	b.RET()
}

func findSlots() {
	k := begin("findSlotsAsm", "(places []uint32, hashes []uint64, pilots []uint16, slots []uint64)")
	places, hashes, pilots := base("places"), base("hashes"), base("pilots")
	slots, n := base("slots"), length("slots")
	pilotFactor, factor := immediate(hashFactor), immediate(slotFactor)
	k.count(length("hashes"), 1, func(i reg.Register) {
		x := b.GP64()
		b.MOVL(element(places, i, 4), x.As32())
		b.MOVWQZX(element(pilots, x, 2), x)
		b.IMULQ(pilotFactor, x)
		b.XORQ(element(hashes, i, 8), x)
		b.IMULQ(factor, x)
		below(x, n)
		b.MOVL(x.As32(), element(places, i, 4))
		b.PREFETCHT0(element(slots, x, 8))
	})
	b.RET()
}

func readSlots() {
	k := begin("readSlotsAsm", "(places []uint32, hashes []uint64, slots []uint64, limit uint64)")
	places, hashes, slots := base("places"), base("hashes"), base("slots")
	limit, none := number("limit"), zero()
	k.count(length("hashes"), 1, func(i reg.Register) {
		found, check := b.GP64(), b.GP64()
		b.MOVL(element(places, i, 4), found.As32())
		b.MOVQ(element(slots, found, 8), found)
		b.MOVQ(element(hashes, i, 8), check)
		b.SHLQ(op.U8(32), check)
		b.SUBQ(check, found)
		b.CMPQ(found, limit)
		b.CMOVQHI(none, found)
		b.MOVL(found.As32(), element(places, i, 4))
	})
	b.RET()
}
