package encoder

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/neural"
)

// balance scales up the weights of the state's large dimensions, and returns the factors
// that scale the state down to match. Otherwise such a dimension would multiply the
// rounding error of its weights: in RoBERTa that doubles the error of the vectors. The
// square root leaves state and weights equally uneven (Xiao and others, SmoothQuant).
func balance(state matrix, weights []float32) (factors []float32) {
	factors = columnSizes(weights, state.columns)
	inverses := make([]float32, len(factors))
	for j, size := range columnSizes(state.values, state.columns) {
		factors[j] = root(factors[j] / size)
		inverses[j] = 1 / factors[j]
	}
	for row := range slices.Chunk(weights, state.columns) {
		neural.Scale(row, row, inverses)
	}
	return factors
}

// columnSizes returns each column's root mean square, as a multiple of the whole
// matrix's. None is under a tenth, since a probe shows only so much.
func columnSizes(values []float32, columns int) []float32 {
	sizes := make([]float32, columns)
	for row := range slices.Chunk(values, columns) {
		for j, v := range row {
			sizes[j] += float32(v * v)
		}
	}
	mean := max(sum(sizes)/float32(columns), 1e-12)
	for j, squares := range sizes {
		sizes[j] = root(squares/mean + 0.01)
	}
	return sizes
}

func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// probe returns a batch of pieces from all over the vocabulary. The same dimensions are
// large whatever the text, so it needs none.
func (s shape) probe() []window {
	windows := make([]window, 4)
	size := min(14, s.positions-2)
	for i := range windows {
		for j := range size {
			piece := (j*len(windows) + i) * s.vocabulary / (size * len(windows))
			windows[i].pieces = append(windows[i].pieces, int32(piece))
		}
	}
	return pack(windows)[0]
}
