// Package neural holds the kernels of a transformer's forward pass. Each has a plain
// Go twin that gives the same bits as its assembly, so vectors are the same on every
// processor. For that, no multiplication is fused with an addition (Go fuses none
// whose product is converted with float32), and sums run in eight lanes.
//
// A kernel X calls xAsm if the processor has what the assembly needs, and else
// xPlain. The purego build tag leaves the assembly out. It checks no bounds: callers
// pass the shapes described, and no empty ones.
package neural

import "math"

//go:generate go run -C ../../tools ./genasm/neural

const (
	lanes = 8

	// Panel is how many columns of a product are computed together.
	Panel = 16
	// Block is how many values are rotated together.
	Block = 64
)

// Pad rounds n up to a multiple of unit.
func Pad(n, unit int) int { return (n + unit - 1) / unit * unit }

// total adds the lanes in the order that the assembly does.
func total(v *[lanes]float32) float32 {
	return ((v[0] + v[1]) + (v[2] + v[3])) + ((v[4] + v[5]) + (v[6] + v[7]))
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
