package neural

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/seqtag/seqtag/internal/parallel"
	"github.com/seqtag/seqtag/internal/wire"
)

// A Linear is a matrix of weights in 8 bits, with a bias for each output.
//
// AVX2 multiplies bytes into sums of 16 bits, which can overflow. So among the four
// weights that share such a sum, neither the positive nor the negative ones add up to
// more than 128. That costs under one bit, and every processor gets the exact product.
type Linear struct {
	Inputs, Outputs int // multiples of Block

	// weights holds int8s: for each Panel of outputs, for each four inputs, for each
	// output of the panel, its four weights.
	weights []uint8
	offsets []int32 // for each output, what cancels its product with the inputs' zero
	steps   []float32
	bias    []float32
}

// NewLinear quantises a matrix that has a row for each output, and overwrites it.
func NewLinear(weights, bias []float32, team *parallel.Team) Linear {
	outputs := len(bias)
	inputs := len(weights) / outputs
	l := Linear{inputs, outputs, make([]uint8, len(weights)), make([]int32, outputs), make([]float32, outputs), bias}
	team.Do(outputs/Panel, func(_, panel int) {
		bytes := make([]uint8, inputs)
		for output := panel * Panel; output < (panel+1)*Panel; output++ {
			row := weights[output*inputs:][:inputs]
			rotate(row)
			step := finestStep(row)
			round(bytes, row, 1/step)
			l.steps[output] = step / Block
			l.setWeights(output, bytes)
		}
	})
	return l
}

// setWeights takes bytes whose zero is that of the inputs.
func (l *Linear) setWeights(output int, bytes []uint8) {
	column := l.weights[output/Panel*Panel*l.Inputs+output%Panel*4:]
	sum := -zero * int32(len(bytes))
	for k := 0; k < len(bytes); k += 4 {
		four := bytes[k:][:4]
		sum += int32(four[0]) + int32(four[1]) + int32(four[2]) + int32(four[3])
		binary.LittleEndian.PutUint32(column[k*Panel:], binary.LittleEndian.Uint32(four)^(zero*0x01010101))
	}
	l.offsets[output] = -zero * sum
}

// finestStep returns the step at which a row keeps the limit on sums of four.
func finestStep(row []float32) float32 {
	const limit = 126 // rounding four weights adds 2 at most
	var peak float32 = tiny
	for start := 0; start < len(row); start += 8 {
		w := row[start:][:8]
		for _, sum := range [...]float32{largerSum(w[0], w[1], w[4], w[5]), largerSum(w[2], w[3], w[6], w[7])} {
			if sum > peak {
				peak = sum
			}
		}
	}
	return peak / limit
}

// largerSum is the size of the sum of the positive numbers, or of the negative ones.
func largerSum(a, b, c, d float32) float32 {
	return (abs(a) + abs(b) + abs(c) + abs(d) + abs(a+b+c+d)) / 2
}

// Apply computes the outputs from first up to last, both multiples of Block, for each
// row of x. The rows and their steps come from Quantize. dst has Outputs values a row.
func (l *Linear) Apply(dst []float32, x []uint8, steps []float32, first, last int) {
	l.apply(product(), dst, x, steps, first, last)
}

func (l *Linear) apply(kernel productKernel, dst []float32, x []uint8, steps []float32, first, last int) {
	kernel(dst[first:], x, steps, l.weights[first*l.Inputs:], l.offsets[first:], l.steps[first:], l.bias[first:last], l.Inputs, l.Outputs)
}

// A productKernel has a row for each of rowSteps, and a column for each of bias.
type productKernel func(dst []float32, x []uint8, rowSteps []float32, weights []uint8, offsets []int32, steps, bias []float32, depth, stride int)

func productPlain(dst []float32, x []uint8, rowSteps []float32, weights []uint8, offsets []int32, steps, bias []float32, depth, stride int) {
	for i, rowStep := range rowSteps {
		row := x[i*depth:][:depth]
		for j := range bias {
			column := weights[j/Panel*Panel*depth+j%Panel*4:]
			sum := offsets[j]
			for k := 0; k < depth; k += 4 {
				a, w := row[k:][:4], column[k*Panel:][:4]
				sum += int32(a[0])*int32(int8(w[0])) + int32(a[1])*int32(int8(w[1])) +
					int32(a[2])*int32(int8(w[2])) + int32(a[3])*int32(int8(w[3]))
			}
			dst[i*stride+j] = float32(float32(sum)*rowStep*steps[j]) + bias[j]
		}
	}
}

// product is the fastest kernel that the processor has and that gives the plain one's
// answers, on every size of tile.
var product = sync.OnceValue(func() productKernel {
	const inputs, outputs, mostRows = 2 * Block, Block, 17
	values := make([]float32, outputs*inputs)
	x := make([]uint8, mostRows*inputs)
	for i := range values {
		values[i] = float32(i*i%251 - 125)
		x[i%len(x)] = uint8(i * i % 257)
	}
	l, steps := NewLinear(slices.Clone(values), values[:outputs], parallel.NewTeam(1)), values[:mostRows]
	want := make([]float32, mostRows*outputs)
	l.apply(productPlain, want, x, steps, 0, outputs)
	agrees := func(kernel productKernel) bool {
		for rows := 1; rows <= mostRows; rows++ {
			got := make([]float32, rows*outputs)
			l.apply(kernel, got, x, steps[:rows], 0, outputs)
			if !slices.Equal(got, want[:len(got)]) {
				return false
			}
		}
		return true
	}
	kernels := productKernels()
	if i := slices.IndexFunc(kernels, agrees); i >= 0 {
		return kernels[i]
	}
	return productPlain
})

// Write stores the arrays as the kernels use them.
func (l *Linear) Write(w *wire.Writer) {
	wire.Put(w, l.weights)
	wire.Put(w, l.offsets)
	wire.Put(w, l.steps)
	wire.Put(w, l.bias)
}

// ReadLinear reads what Write stored, which must have the given shape.
func ReadLinear(r *wire.Reader, inputs, outputs int) Linear {
	l := Linear{inputs, outputs, wire.View[uint8](r), wire.View[int32](r), wire.View[float32](r), wire.View[float32](r)}
	r.Require(len(l.weights) == inputs*outputs && len(l.offsets) == outputs && len(l.steps) == outputs && len(l.bias) == outputs)
	return l
}
