package arm64

import "fmt"

// These kernels hold eight 16-bit values in each vector.
const (
	narrowBytes = 16
	narrowLanes = 8
	maxNarrow   = 8 // vectors in a row
)

// rowsType spells out vec.Rows.
const rowsType = "struct{Table []int16; Offsets []uint32}"

func narrowKernels(f *file) {
	sumRows16(f)
	viterbi16(f)
	trace16(f)
}

func onShorts(mnemonic string, opcode uint32) operation {
	return func(d, n, m vector) string {
		return word(opcode, d, n, m, fmt.Sprintf("%s v%d.8h, v%d.8h, v%d.8h", mnemonic, d, n, m))
	}
}

// acrossShorts encodes an instruction that combines the lanes of n into d's first.
func acrossShorts(mnemonic string, opcode uint32) func(d, n vector) string {
	return func(d, n vector) string { return word(opcode, d, n, 0, fmt.Sprintf("%s h%d, v%d.8h", mnemonic, d, n)) }
}

var (
	addShorts      = native("VADD", "H8")
	subtractShorts = native("VSUB", "H8")
	equalShorts    = native("VCMEQ", "H8")
	smallerShorts  = native("VUMIN", "H8")
	addCosts       = onShorts("uqadd", 0x6e600c00)
	higherShorts   = onShorts("cmhi", 0x6e603400)
	leastShort     = acrossShorts("uminv", 0x6e71a800)
	sumOfShorts    = acrossShorts("addv", 0x4e71b800)
)

func (k *kernel) loadShorts(row register, i int) vector {
	v := k.newVector()
	k.op("FMOVQ", at(row, i*narrowBytes), v.scalar())
	return v
}

// eachVector runs body for each vector of a row, and frees the registers that it takes.
func (k *kernel) eachVector(row []vector, body func(i int, v vector)) {
	for i, v := range row {
		k.scope(func() { body(i, v) })
	}
}

// byWidth writes body once for each number of vectors in a row of stride values.
func (k *kernel) byWidth(stride register, body func(row []vector)) {
	var row []vector
	for len(row) < maxNarrow {
		row = append(row, k.newVector())
		wider := k.newLabel("wider")
		k.op("CMP", len(row)*narrowLanes, stride)
		k.op("BGT", wider)
		k.scope(func() { body(row) })
		k.end()
		k.mark(wider)
	}
	k.end()
}

func sumRows16(f *file) {
	const termBytes, offsetsField = 48, 24
	k := f.begin("sumRows16Asm", "(matrix []int16, stride, n, width int, terms []"+rowsType+")")
	matrix, stride, n, terms := k.base("matrix"), k.number("stride"), k.number("n"), k.base("terms")
	end := k.compute("MADD", k.length("terms"), terms, k.compute("MOVD", termBytes))
	t := k.clone(zero)
	k.byWidth(k.number("width"), func(total []vector) {
		k.while(t, n, func() {
			k.eachVector(total, func(_ int, v vector) { k.op("VMOVI", 0, v.as("B16")) })
			term := k.clone(terms)
			k.while(term, end, func() {
				offset := k.compute("MOVWU", element(k.compute("MOVD", at(term, offsetsField)), t, 4))
				row := k.compute("ADD", scaled(offset, 2), k.compute("MOVD", next(term, termBytes)))
				k.eachVector(total, func(i int, v vector) { k.emit(addShorts(v, v, k.loadShorts(row, i))) })
			})
			k.eachVector(total, func(i int, v vector) { k.op("FMOVQ", v.scalar(), at(matrix, i*narrowBytes)) })
			k.op("ADD", scaled(stride, 2), matrix)
			k.op("ADD", 1, t)
		})
	})
}

func viterbi16(f *file) {
	k := f.begin("viterbi16Asm",
		"(costs []uint16, leaders []int, rivals []uint64, scores []int16, stride int, start, moves []uint16)")
	costs, rivals, scores, stride := k.base("costs"), k.base("rivals"), k.base("scores"), k.number("stride")
	start, moves := k.base("start"), k.base("moves")
	leaders, end := k.bounds("leaders", 8)
	maxScore := k.literal(0x7fff7fff7fff7fff, 0x7fff7fff7fff7fff)
	laneBits := k.laneBits()
	k.byWidth(stride, func(row []vector) {
		labelBytes := k.compute("MOVD", 2*len(row)*narrowBytes)
		k.loadRow(row, start)
		k.while(leaders, end, func() {
			k.eachVector(row, func(i int, v vector) {
				cost := k.loadShorts(scores, i)
				k.emit(subtractShorts(cost, maxScore, cost))
				k.emit(addCosts(v, v, cost))
				k.op("FMOVQ", v.scalar(), at(costs, i*narrowBytes))
			})
			least := k.leastOf(row)
			leader := k.firstLane(row, least, laneBits)
			k.op("MOVD", leader, next(leaders, 8))
			offer := func(behind, move, v vector) {
				k.emit(addCosts(move, move, behind))
				k.emit(smallerShorts(v, v, move))
			}
			if len(row) == 1 {
				k.op("MOVD", k.compute("MOVD", 1<<narrowLanes-1), next(rivals, 8))
				behind, spread := k.newVector(), k.newVector()
				k.emit(subtractShorts(behind, row[0], least))
				k.op("VMOVI", 0xff, row[0].as("B16"))
				for i := range narrowLanes {
					k.op("VDUP", behind.as(fmt.Sprintf("H[%d]", i)), spread.as("H8"))
					offer(spread, k.loadShorts(moves, 2*i), row[0])
				}
			} else {
				leading := k.compute("MADD", labelBytes, moves, leader)
				near := k.bitsWhere(row, laneBits, func(i int, d vector) {
					k.emit(subtractShorts(d, row[i], least))
					k.emit(higherShorts(d, k.loadShorts(leading, len(row)+i), d))
				})
				k.op("MOVD", near, next(rivals, 8))
				k.loadRow(row, leading)
				k.eachBit(near, func(rival register) {
					behind, from := k.spreadShort(costs, rival), k.compute("MADD", labelBytes, moves, rival)
					k.emit(subtractShorts(behind, behind, least))
					k.eachVector(row, func(i int, v vector) { offer(behind, k.loadShorts(from, i), v) })
				})
			}
			k.op("ADD", len(row)*narrowBytes, costs)
			k.op("ADD", scaled(stride, 2), scores)
		})
	})
}

func trace16(f *file) {
	k := f.begin("trace16Asm", "(costs []uint16, path []int, rivals []uint64, stride int, arrivals []uint16)")
	costs, path, rivals, arrivals := k.base("costs"), k.base("path"), k.base("rivals"), k.base("arrivals")
	t, first, laneBits := k.compute("SUB", 1, k.length("path")), k.clone(zero), k.laneBits()
	k.byWidth(k.number("stride"), func(sums []vector) {
		rowBytes := k.compute("MOVD", len(sums)*narrowBytes)
		k.while(first, t, func() {
			moves, unrivalled := k.compute("MADD", rowBytes, arrivals, k.compute("MOVD", element(path, t, 8))), k.newLabel("next")
			k.op("SUB", 1, t)
			k.op("CBZ", k.compute("MOVD", element(rivals, t, 8)), unrivalled)
			row := k.compute("MADD", rowBytes, costs, t)
			least := k.spreadShort(row, k.compute("MOVD", element(path, t, 8)))
			k.loadRow(sums, row)
			k.eachVector(sums, func(i int, v vector) {
				k.emit(subtractShorts(v, v, least))
				k.emit(addCosts(v, v, k.loadShorts(moves, i)))
			})
			k.op("MOVD", k.firstLane(sums, k.leastOf(sums), laneBits), element(path, t, 8))
			k.mark(unrivalled)
		})
	})
}

func (k *kernel) loadRow(row []vector, from register) {
	for i, v := range row {
		k.op("FMOVQ", at(from, i*narrowBytes), v.scalar())
	}
}

// spreadShort returns value i of a row in every lane.
func (k *kernel) spreadShort(row, i register) vector {
	v := k.newVector()
	k.op("VLD1R", at(k.compute("ADD", scaled(i, 2), row), 0), "["+v.as("H8")+"]")
	return v
}

// laneBits returns a vector in which each lane has its own bit.
func (k *kernel) laneBits() vector { return k.literal(0x0008000400020001, 0x0080004000200010) }

// firstLane returns the first lane of a row that equals those of wanted.
func (k *kernel) firstLane(row []vector, wanted, laneBits vector) register {
	return k.lowestBit(k.bitsWhere(row, laneBits, func(i int, d vector) { k.emit(equalShorts(d, row[i], wanted)) }))
}

// leastOf returns a row's least value in every lane.
func (k *kernel) leastOf(row []vector) vector {
	least, sofar := k.newVector(), row[0]
	for _, v := range row[1:] {
		k.emit(smallerShorts(least, sofar, v))
		sofar = least
	}
	k.emit(leastShort(least, sofar))
	k.op("VDUP", least.as("H[0]"), least.as("H8"))
	return least
}

// bitsWhere returns a bit for each lane of a row that test, given the vector's place, fills with ones.
func (k *kernel) bitsWhere(row []vector, laneBits vector, test func(i int, d vector)) register {
	bits := k.clone(zero)
	k.eachVector(row, func(i int, _ vector) {
		mask := k.newVector()
		test(i, mask)
		k.emit(and(mask, mask, laneBits))
		k.emit(sumOfShorts(mask, mask))
		k.op("ORR", scaled(k.compute("VMOV", mask.as("H[0]")), 1<<(i*narrowLanes)), bits)
	})
	return bits
}

func (k *kernel) lowestBit(bits register) register {
	place := k.compute("RBIT", bits)
	k.op("CLZ", place, place)
	return place
}

// eachBit runs body for the place of each set bit, and clears them.
func (k *kernel) eachBit(bits register, body func(place register)) {
	top, done := k.newLabel("bit"), k.newLabel("done")
	k.op("CBZ", bits, done)
	k.mark(top)
	body(k.lowestBit(bits))
	k.op("AND", k.compute("SUB", 1, bits), bits)
	k.op("CBNZ", bits, top)
	k.mark(done)
}
