package main

import "fmt"

// amd64 writes AVX2.
type amd64 struct{ listing }

func (*amd64) name(r register) string {
	return [...]string{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15"}[r]
}

func (m *amd64) at(base register, offset int) string {
	return fmt.Sprintf("%d(%s)", offset, m.name(base))
}

func (m *amd64) end() {
	m.emit("VZEROUPPER")
	m.emit("RET")
}

func (m *amd64) loadWord(dst register, argument string) { m.emit("MOVQ %s, %s", argument, m.name(dst)) }
func (m *amd64) move(dst, src register)                 { m.emit("MOVQ %s, %s", m.name(src), m.name(dst)) }
func (m *amd64) setNumber(dst register, n int)          { m.emit("MOVQ $%d, %s", n, m.name(dst)) }
func (m *amd64) advance(dst register, n int)            { m.emit("ADDQ $%d, %s", n, m.name(dst)) }

func (m *amd64) update(op operation, dst, src register) {
	m.emit("%s %s, %s", [...]string{add: "ADDQ", subtract: "SUBQ", multiply: "IMULQ", and: "ANDQ"}[op], m.name(src), m.name(dst))
}

func (m *amd64) jumpIfLess(a, b register, label string) {
	m.emit("CMPQ %s, %s", m.name(a), m.name(b))
	m.emit("JB %s", label)
}

func (m *amd64) load(dst vector, base register, offset int) {
	m.emit("VMOVUPS %s, Y%d", m.at(base, offset), dst)
}

func (m *amd64) store(src vector, base register, offset int) {
	m.emit("VMOVUPS Y%d, %s", src, m.at(base, offset))
}

func (m *amd64) storeBytes(src vector, base register) {
	m.scope(func() {
		high := m.newVector()
		m.emit("VEXTRACTI128 $1, Y%d, X%d", src, high)
		m.emit("VPACKSSDW X%d, X%d, X%[2]d", high, src)
		m.emit("VPACKUSWB X%d, X%[1]d, X%[1]d", src)
		m.emit("VMOVQ X%d, %s", src, m.at(base, 0))
	})
}

func (m *amd64) broadcast(dst vector, base register, offset int) {
	m.broadcastArgument(dst, m.at(base, offset))
}

func (m *amd64) broadcastArgument(dst vector, argument string) {
	m.emit("VBROADCASTSS %s, Y%d", argument, dst)
}

func (m *amd64) storeResult(src vector, result string) { m.emit("VMOVSS X%d, %s", src, result) }

func (m *amd64) setBits(dst vector, bits uint32) {
	if bits == 0 {
		m.emit("VPXOR Y%d, Y%[1]d, Y%[1]d", dst)
		return
	}
	m.emit("MOVL $%#x, AX", bits)
	m.emit("VMOVD AX, X%d", dst)
	m.emit("VPBROADCASTD X%d, Y%[1]d", dst)
}

func (m *amd64) apply(op operation, dst, a, b vector) {
	names := [...]string{add: "VADDPS", subtract: "VSUBPS", multiply: "VMULPS", and: "VANDPS", divide: "VDIVPS", larger: "VMAXPS", addIntegers: "VPADDD"}
	m.emit("%s Y%d, Y%d, Y%d", names[op], b, a, dst)
}

func (m *amd64) root(dst vector)       { m.emit("VSQRTPS Y%d, Y%[1]d", dst) }
func (m *amd64) toExponent(dst vector) { m.emit("VPSLLD $23, Y%d, Y%[1]d", dst) }

func (m *amd64) swap(dst, src vector, distance int) {
	m.emit(map[int]string{
		1: "VSHUFPS $0xb1, Y%d, Y%[1]d, Y%d",
		2: "VSHUFPS $0x4e, Y%d, Y%[1]d, Y%d",
		4: "VPERM2F128 $1, Y%d, Y%[1]d, Y%d",
	}[distance], src, dst)
}

// product keeps two vectors of sums for each row, and takes eight inputs a turn. With
// VNNI the vectors are twice as wide and twice as many, and one instruction multiplies
// and adds.
func (m *amd64) product(name string, vnni bool) tiling {
	t := tiling{name: name, rows: 4, columns: panel, inputs: 8}
	prefix, width := "Y", vectorBytes
	if vnni {
		t.rows, t.columns, prefix, width = 8, 2*panel, "Z", 2*vectorBytes
	} else {
		for offset := 0; offset < vectorBytes; offset += 8 {
			fmt.Fprintf(&m.assembly, "\nDATA ones<>+%d(SB)/8, $0x0001000100010001", offset)
		}
		fmt.Fprintf(&m.assembly, "\nGLOBL ones<>(SB), RODATA|NOPTR, $%d\n", vectorBytes)
	}
	v := func(n int) string { return fmt.Sprint(prefix, n) }
	sum := func(row, half int) string { return v(8 + 2*row + half) }
	weights := func(four, half int) string { return v(2*four + half) }
	first, second := v(4), v(5) // fours of inputs

	// addProducts may overwrite the inputs in a row's last half.
	addProducts := func(row, half int) {
		if vnni {
			m.emit("VPDPBUSD %s, %s, %s", weights(0, half), first, sum(row, half))
			m.emit("VPDPBUSD %s, %s, %s", weights(1, half), second, sum(row, half))
			return
		}
		a, b := v(6-2*half), v(7-2*half)
		m.emit("VPMADDUBSW %s, %s, %s", weights(0, half), first, a)
		m.emit("VPMADDUBSW %s, %s, %s", weights(1, half), second, b)
		m.emit("VPADDW %s, %s, %[2]s", b, a)
		m.emit("VPMADDWD (AX), %s, %[1]s", a)
		m.emit("VPADDD %s, %s, %[2]s", a, sum(row, half))
	}

	t.start = func(k kernel, rows int, x, w, depth, offsets register) func() {
		for i := range 2 * rows {
			m.emit("VMOVUPS %s, %s", m.at(offsets, i%2*width), sum(i/2, i%2))
		}
		// Addresses can scale an index by 1, 2, 4 or 8, so rows 3, 5 and 7 need their own.
		strides := map[int]register{1: depth}
		for i := 3; i < rows; i += 2 {
			strides[i] = k.scaled(k.copyOf(depth), i)
		}
		secondHalf := func(offset int) string { return m.at(w, offset+width) }
		if vnni {
			k.move(offsets, depth)
			nextPanel := k.scaled(offsets, panel)
			secondHalf = func(offset int) string { return fmt.Sprintf("%s(%s*1)", m.at(w, offset), m.name(nextPanel)) }
		} else {
			m.emit("LEAQ ones<>(SB), AX")
		}
		return func() {
			for four := range 2 {
				m.emit("VMOVUPS %s, %s", m.at(w, four*4*panel), weights(four, 0))
				m.emit("VMOVUPS %s, %s", secondHalf(four*4*panel), weights(four, 1))
			}
			for row := range rows {
				index := ""
				if scale := row & -row; row > 0 {
					index = fmt.Sprintf("(%s*%d)", m.name(strides[row/scale]), scale)
				}
				m.emit("VBROADCASTSS %s%s, %s", m.at(x, 0), index, first)
				m.emit("VBROADCASTSS %s%s, %s", m.at(x, 4), index, second)
				addProducts(row, 0)
				addProducts(row, 1)
			}
		}
	}
	t.finish = func(row int, dst, rowSteps, steps, bias register) {
		m.emit("VBROADCASTSS %s, %s", m.at(rowSteps, 4*row), first)
		for half := range 2 {
			s := sum(row, half)
			m.emit("VCVTDQ2PS %s, %[1]s", s)
			m.emit("VMULPS %s, %s, %[2]s", first, s)
			m.emit("VMULPS %s, %s, %[2]s", m.at(steps, half*width), s)
			m.emit("VADDPS %s, %s, %[2]s", m.at(bias, half*width), s)
			m.emit("VMOVUPS %s, %s", s, m.at(dst, half*width))
		}
	}
	t.prefetch = func(r register) { m.emit("PREFETCHT1 %s", m.at(r, 0)) }
	return t
}
