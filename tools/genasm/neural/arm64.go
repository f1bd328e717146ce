package main

import "fmt"

// arm64 writes NEON. Vector n is the registers 2n and 2n+1.
type arm64 struct{ listing }

func halves(v vector) [2]int { return [2]int{2 * int(v), 2*int(v) + 1} }

// An instruction is one that Go's assembler lacks, with 0 for each register.
type instruction struct {
	name string
	code uint32
}

var (
	arm64Operations = [...]instruction{
		add: {"FADD", 0x4e20d400}, subtract: {"FSUB", 0x4ea0d400}, multiply: {"FMUL", 0x6e20dc00}, and: {"AND", 0x4e201c00},
		divide: {"FDIV", 0x6e20fc00}, larger: {"FMAX", 0x4e20f400}, addIntegers: {"ADD", 0x4ea08400},
	}
	squareRoot = instruction{"FSQRT", 0x6ea1f800}
	toFloat    = instruction{"SCVTF", 0x4e21d800}
)

// dotByLane multiplies each four bytes of one register by a chosen four of another.
func dotByLane(lane uint32) instruction {
	return instruction{fmt.Sprintf("SDOT[%d]", lane), 0x4f80e000 | lane&1<<21 | lane>>1<<11}
}

// encode takes the destination first.
func (m *arm64) encode(in instruction, registers ...int) {
	for i, r := range registers {
		in.code |= uint32(r) << [...]int{0, 5, 16}[i]
		in.name += fmt.Sprint(" V", r)
	}
	m.emit("WORD $%#x // %s", in.code, in.name)
}

func (m *arm64) end() { m.emit("RET") }

func (m *arm64) loadWord(dst register, argument string) { m.emit("MOVD %s, R%d", argument, dst) }
func (m *arm64) move(dst, src register)                 { m.emit("MOVD R%d, R%d", src, dst) }
func (m *arm64) setNumber(dst register, n int)          { m.emit("MOVD $%d, R%d", n, dst) }
func (m *arm64) advance(dst register, n int)            { m.emit("ADD $%d, R%d", n, dst) }

func (m *arm64) update(op operation, dst, src register) {
	m.emit("%s R%d, R%d", [...]string{add: "ADD", subtract: "SUB", multiply: "MUL", and: "AND"}[op], src, dst)
}

func (m *arm64) jumpIfLess(a, b register, label string) {
	m.emit("CMP R%d, R%d", b, a)
	m.emit("BLO %s", label)
}

func (m *arm64) load(dst vector, base register, offset int) {
	m.emit("FLDPQ %d(R%d), (F%d, F%d)", offset, base, 2*dst, 2*dst+1)
}

func (m *arm64) store(src vector, base register, offset int) {
	m.emit("FSTPQ (F%d, F%d), %d(R%d)", 2*src, 2*src+1, offset, base)
}

func (m *arm64) storeBytes(src vector, base register) {
	m.emit("VUZP1 V%d.H8, V%d.H8, V%[2]d.H8", 2*src+1, 2*src)
	m.emit("VUZP1 V%d.B16, V%[1]d.B16, V%[1]d.B16", 2*src)
	m.emit("FMOVD F%d, (R%d)", 2*src, base)
}

func (m *arm64) broadcast(dst vector, base register, offset int) {
	m.broadcastArgument(dst, fmt.Sprintf("%d(R%d)", offset, base))
}

func (m *arm64) broadcastArgument(dst vector, argument string) {
	m.emit("FMOVS %s, F%d", argument, 2*dst)
	m.emit("VDUP V%d.S[0], V%d.S4", 2*dst, 2*dst+1)
	m.emit("VDUP V%d.S[0], V%[1]d.S4", 2*dst)
}

func (m *arm64) storeResult(src vector, result string) { m.emit("FMOVS F%d, %s", 2*src, result) }

func (m *arm64) setBits(dst vector, bits uint32) {
	m.emit("MOVD $%#x, R0", bits)
	for _, half := range halves(dst) {
		m.emit("VDUP R0, V%d.S4", half)
	}
}

func (m *arm64) apply(op operation, dst, a, b vector) {
	for i := range 2 {
		m.encode(arm64Operations[op], halves(dst)[i], halves(a)[i], halves(b)[i])
	}
}

func (m *arm64) root(dst vector) {
	for _, half := range halves(dst) {
		m.encode(squareRoot, half, half)
	}
}

func (m *arm64) toExponent(dst vector) {
	for _, half := range halves(dst) {
		m.emit("VSHL $23, V%d.S4, V%[1]d.S4", half)
	}
}

func (m *arm64) swap(dst, src vector, distance int) {
	for i, half := range halves(dst) {
		m.emit(map[int]string{
			1: "VREV64 V%d.S4, V%d.S4",
			2: "VEXT $8, V%d.B16, V%[1]d.B16, V%d.B16",
			4: "VMOV V%d.B16, V%d.B16",
		}[distance], halves(src)[i^distance/4], half)
	}
}

// product keeps two vectors of sums for each row, and takes sixteen inputs a turn. SDOT
// wants them signed, so their zero is taken off as they are loaded, and needs no offsets.
func (m *arm64) product() tiling {
	const inputs, zero, weights = 0, 4, 8 // the first register of each
	sum := func(row, half int) vector { return vector(8 + 2*row + half) }
	t := tiling{name: "productNEON", rows: 4, columns: panel, inputs: 16}
	t.start = func(_ kernel, rows int, x, w, depth, _ register) func() {
		for i := range 2 * rows {
			m.setBits(sum(i/2, i%2), 0)
		}
		m.emit("VMOVI $128, V%d.B16", zero)
		return func() {
			m.move(0, x)
			for row := range rows {
				m.emit("VLD1.P (R0)(R%d), [V%d.B16]", depth, inputs+row)
				m.emit("VEOR V%d.B16, V%d.B16, V%[2]d.B16", zero, inputs+row)
			}
			for four := range 4 {
				m.load(weights/2, w, four*4*panel)
				m.load(weights/2+1, w, four*4*panel+vectorBytes)
				for i := range 4 * rows {
					m.encode(dotByLane(uint32(four)), 2*int(sum(0, 0))+i, weights+i%4, inputs+i/4)
				}
			}
		}
	}
	t.finish = func(row int, dst, rowSteps, steps, bias register) {
		const rowStep, operand vector = 0, 1
		m.broadcast(rowStep, rowSteps, 4*row)
		for half := range 2 {
			s := sum(row, half)
			for _, r := range halves(s) {
				m.encode(toFloat, r, r)
			}
			m.apply(multiply, s, s, rowStep)
			m.load(operand, steps, half*vectorBytes)
			m.apply(multiply, s, s, operand)
			m.load(operand, bias, half*vectorBytes)
			m.apply(add, s, s, operand)
			m.store(s, dst, half*vectorBytes)
		}
	}
	t.prefetch = func(r register) { m.emit("PRFM (R%d), PLDL2KEEP", r) }
	return t
}
