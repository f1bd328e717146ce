package neural

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/seqtag/seqtag/internal/parallel"
)

func normals(random *rand.Rand, n int, deviation float64) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(random.NormFloat64() * deviation)
	}
	return values
}

func TestFloatKernelsEqualTheirTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 60 {
		n := Block * (1 + trial%4)
		deviation := math.Pow(10, float64(trial%5-2))
		x, a, b := normals(random, n, deviation), normals(random, n, deviation), normals(random, n*n, 1)
		depth, columns := 1+trial%13, n/Block*Panel-trial%2*(n/Block-1)*Panel
		for name, twins := range map[string][2]func(x []float32){
			"Multiply": {
				func(x []float32) { Multiply(x, a, b, n/Tile, depth+2, n-1, depth, columns) },
				func(x []float32) { multiplyPlain(x, a, b, n/Tile, depth+2, n-1, depth, columns) },
			},
			"AddNormalize": {
				func(x []float32) { AddNormalize(x, a, b[:n], b[n:2*n], n, 1e-5) },
				func(x []float32) { addNormalizePlain(x, a, b[:n], b[n:2*n], 1/float32(n), 1e-5) },
			},
			"Scale": {
				func(x []float32) { Scale(x, a, b) },
				func(x []float32) { scalePlain(x, a, b) },
			},
			"GELU":    {GELU, func(x []float32) { geluPlain(x, tailTerms) }},
			"Softmax": {func(x []float32) { Softmax(x[Panel:]) }, func(x []float32) { softmaxPlain(x[Panel:], powerTerms) }},
			"rotate":  {func(x []float32) { x[0] += rotate(x) }, func(x []float32) { x[0] += rotatePlain(x) }},
		} {
			got, want := slices.Clone(x), slices.Clone(x)
			twins[0](got)
			twins[1](want)
			if !slices.Equal(got, want) {
				t.Fatalf("%s, trial %d:\n got %v\nwant %v", name, trial, got, want)
			}
		}
		got, want := make([]uint8, n), make([]uint8, n)
		Quantize(got, slices.Clone(x))
		roundPlain(want, x, 127/rotatePlain(x))
		if !slices.Equal(got, want) {
			t.Fatalf("Quantize, trial %d:\n got %v\nwant %v", trial, got, want)
		}
	}
}

func TestGELUAndSoftmaxFollowTheirDefinitions(t *testing.T) {
	x := make([]float32, 10*Block)
	var sum float64
	for i := range x {
		x[i] = float32(i-len(x)/2) / 13
		sum += math.Exp2(float64(x[i]))
	}
	gelu, shares := slices.Clone(x), slices.Clone(x)
	GELU(gelu)
	Softmax(shares)
	for i, v := range x {
		v := float64(v)
		if want := v * (1 + math.Erf(v/math.Sqrt2)) / 2; !(math.Abs(float64(gelu[i])-want) < 2e-6) {
			t.Errorf("GELU(%g) = %g, want %g", v, gelu[i], want)
		}
		if want := math.Exp2(v) / sum; !(math.Abs(float64(shares[i])/want-1) < 1e-5) {
			t.Errorf("the share of %g is %g, want %g", v, shares[i], want)
		}
	}
}

// Weights of one sign after the rotation, against the largest inputs, would overflow
// sums of 16 bits if anything could.
func TestProductKernelsEqualTheirTwin(t *testing.T) {
	kernels := productKernels()
	if len(kernels) == 0 {
		t.Skip("no assembly")
	}
	random := rand.New(rand.NewPCG(3, 4))
	for rows := 1; rows <= 27; rows++ {
		inputs, outputs := Block*(1+rows%5), 3*Block
		weights := normals(random, outputs*inputs, 1)
		for i := range weights[:len(weights)/2] {
			weights[i] = float32(i/inputs%2*2-1) * (8 + weights[i]/float32(rows*rows))
		}
		rotate(weights)
		l := NewLinear(weights, normals(random, outputs, 1), parallel.NewTeam(1))
		x, steps := slices.Repeat([]uint8{255}, rows*inputs), normals(random, rows, 1)
		for i := range x[:len(x)/2] {
			x[i] = uint8(random.Uint32())
		}
		want := make([]float32, (rows+1)*outputs)
		l.apply(productPlain, want, x, steps, Block, outputs)
		for i, kernel := range kernels {
			got := make([]float32, len(want))
			l.apply(kernel, got, x, steps, Block, outputs)
			if !slices.Equal(got, want) {
				t.Errorf("kernel %d differs on %d rows", i, rows)
			}
		}
	}
}

func TestAnOutlierDoesNotDrownTheOtherDimensions(t *testing.T) {
	const n = 12 * Block
	random := rand.New(rand.NewPCG(5, 6))
	x := normals(random, n, 1)
	x[77] = 60
	quantized, restored := make([]uint8, n), make([]float32, n)
	Restore(restored, quantized, Quantize(quantized, slices.Clone(x)))
	var squares float64
	for i := range x {
		squares += math.Pow(float64(restored[i]-x[i]), 2)
	}
	// Without the rotation, a step of 60/127 leaves an error of 0.14.
	if got := math.Sqrt(squares / n); !(got < 0.03) {
		t.Errorf("the error is %g", got)
	}
}

func BenchmarkProduct(b *testing.B) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, size := range [][3]int{{24, 768, 3072}, {128, 768, 3072}, {128, 3072, 768}} {
		rows, inputs, outputs := size[0], size[1], size[2]
		l := NewLinear(normals(random, inputs*outputs, 1), make([]float32, outputs), parallel.NewTeam(1))
		dst, x, steps := make([]float32, rows*outputs), make([]uint8, rows*inputs), normals(random, rows, 1)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.SetBytes(int64(rows * inputs * outputs)) // multiply-adds
			for b.Loop() {
				l.Apply(dst, x, steps, 0, outputs)
			}
		})
	}
}
