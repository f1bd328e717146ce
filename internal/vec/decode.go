package vec

import "unsafe"

//go:generate go run -C ../../tools ./genasm decode

// AddBlocks16 is AddBlocks for a table of whole multiples of step.
func AddBlocks16(matrix []float64, stride int, table []int16, blocks []uint32, width int, step float64) {
	if hasAssembly {
		addBlocks16Asm(matrix, stride, table, blocks, width, step)
		return
	}
	addBlocks16Plain(matrix, stride, table, blocks, width, step)
}

func addBlocks16Plain(matrix []float64, stride int, table []int16, blocks []uint32, width int, step float64) {
	for t, block := range blocks {
		row := matrix[t*stride:][:width]
		for i, steps := range table[block:][:len(row)] {
			row[i] += float64(steps) * step
		}
	}
}

// Prefetch asks memory for the n values from table[offset-first] on, for each offset, and
// does not wait for them. It passes over any offset that is not in the table.
func Prefetch[T any](table []T, offsets []uint32, first uint32, n int) {
	if hasAssembly && len(table) > 0 {
		size := int(unsafe.Sizeof(table[0]))
		prefetchAsm((*byte)(unsafe.Pointer(&table[0])), len(table), size, offsets, first, n*size)
	}
}
