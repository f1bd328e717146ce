package main

// A tiling is one instruction set's way to compute a tile of the 8-bit product.
type tiling struct {
	name          string
	rows, columns int // of a whole tile
	inputs        int // that one turn of the inner loop takes

	// start sets the sums of a tile of so many rows going, and returns the inner loop's
	// body. That reads inputs at x, whose rows are depth apart, and weights at w.
	start func(k kernel, rows int, x, w, depth, offsets register) (turn func())
	// finish scales and stores one row of sums.
	finish   func(row int, dst, rowSteps, steps, bias register)
	prefetch func(register)
}

// product takes the weights a few columns at a time, and keeps those in the nearest
// cache while it goes down the rows. Rows that are left over get a smaller tile.
func product(m machine, t tiling) {
	k := begin(m, t.name, "(dst []float32, x []uint8, rowSteps []float32, weights []uint8, offsets []int32, steps, bias []float32, depth, stride int)")
	column, row, depth := k.number(0), k.newRegister(), k.integer("depth")
	k.repeat(column, k.length("bias"), func() {
		k.setNumber(row, 0)
		for rows := t.rows; rows > 0; rows-- {
			again, smaller := k.newLabel(), k.newLabel()
			k.place(again)
			k.scope(func() {
				left := k.length("rowSteps")
				k.update(subtract, left, row)
				k.jumpIfLess(left, k.number(rows), smaller)
			})
			k.scope(func() { t.sum(k, rows, row, column, depth) })
			k.scope(func() { t.store(k, rows, row, column) })
			k.advance(row, rows)
			k.emit("JMP %s", again)
			k.place(smaller)
		}
		k.advance(column, t.columns)
	})
	k.end()
}

func (t tiling) sum(k kernel, rows int, row, column, depth register) {
	at := func(name string, line register) register {
		r := k.copyOf(line)
		k.update(multiply, r, depth)
		k.scope(func() { k.update(add, r, k.base(name)) })
		return r
	}
	x, w := at("x", row), at("weights", column)

	// A sentence alone has too few rows to hide the wait for memory, unless each of
	// four tiles in turn fetches a quarter of the next columns' weights.
	ahead := k.number(3 * t.rows)
	k.update(and, ahead, row)
	k.advance(k.scaled(ahead, t.columns/4/t.rows), t.columns)
	k.update(multiply, ahead, depth)
	k.update(add, ahead, w)

	end := k.copyOf(x)
	k.update(add, end, depth)
	turn := t.start(k, rows, x, w, depth, k.element("offsets", column, 4))
	k.repeat(x, end, func() {
		t.prefetch(ahead)
		turn()
		k.advance(ahead, t.inputs*t.columns/4)
		k.advance(w, t.inputs*panel)
		k.advance(x, t.inputs)
	})
}

func (t tiling) store(k kernel, rows int, row, column register) {
	stride, dst := k.scaled(k.integer("stride"), 4), k.element("dst", column, 4)
	above := k.copyOf(row)
	k.update(multiply, above, stride)
	k.update(add, dst, above)
	rowSteps, steps, bias := k.element("rowSteps", row, 4), k.element("steps", column, 4), k.element("bias", column, 4)
	for i := range rows {
		t.finish(i, dst, rowSteps, steps, bias)
		k.update(add, dst, stride)
	}
}
