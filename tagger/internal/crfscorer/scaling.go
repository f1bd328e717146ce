package crfscorer

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/neural"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/tagger/internal/vectors"
)

// A scaling turns the inputs x of a layer into what training sees: (x − mean)·factor, then a 1
// for the bias, and then padding. The trained layer absorbs it, so tagging knows nothing of it.
type scaling struct{ means, factors []float32 }

func scaledWidth(inputs int) int { return neural.Pad(inputs+1, crf.DenseUnit) }

func (s scaling) width() int { return scaledWidth(len(s.means)) }

// standardising gives mean 0 and variance 1 to the first columns of some matrices. One
// imagined row at a distance of 1 keeps a column that never varies from being blown up.
func standardising(columns, stride int, matrices ...[]float32) scaling {
	sums, squares, rows := make([]float64, columns), make([]float64, columns), 0.0
	for _, matrix := range matrices {
		for row := range slices.Chunk(matrix, stride) {
			for i, x := range row[:columns] {
				sums[i] += float64(x)
				squares[i] += float64(x) * float64(x)
			}
			rows++
		}
	}
	var s scaling
	for i, sum := range sums {
		variance := (max(squares[i]-sum*sum/rows, 0) + 1) / rows
		s.means = append(s.means, float32(sum/rows))
		s.factors = append(s.factors, float32(1/math.Sqrt(variance)))
	}
	return s
}

func (s scaling) times(scale func(input int) float64) scaling {
	s.factors = slices.Clone(s.factors)
	for i := range s.factors {
		s.factors[i] *= float32(scale(i))
	}
	return s
}

func (s scaling) repeated(times int) scaling {
	return scaling{slices.Repeat(s.means, times), slices.Repeat(s.factors, times)}
}

// apply changes a row of the scaling's width that starts with the inputs.
func (s scaling) apply(row []float32) {
	for i, mean := range s.means {
		row[i] = (row[i] - mean) * s.factors[i]
	}
	clear(row[len(s.means):])
	row[len(s.means)] = 1
}

// layerOf returns the layer that gives for any inputs what the weights give for the scaled ones.
func (s scaling) layerOf(weights []float32) (layer vectors.Dense) {
	for row := range slices.Chunk(weights, s.width()) {
		bias := float64(row[len(s.means)])
		for i, mean := range s.means {
			weight := row[i] * s.factors[i]
			layer.Weights = append(layer.Weights, weight)
			bias -= float64(weight) * float64(mean)
		}
		layer.Bias = append(layer.Bias, float32(bias))
	}
	return layer
}

// weightsOf is the inverse of layerOf.
func (s scaling) weightsOf(layer vectors.Dense) []float32 {
	weights := make([]float32, len(layer.Bias)*s.width())
	for output, bias := range layer.Bias {
		row, atMeans := weights[output*s.width():], float64(bias)
		for i, weight := range layer.Weights[output*len(s.means):][:len(s.means)] {
			row[i] = weight / s.factors[i]
			atMeans += float64(weight) * float64(s.means[i])
		}
		row[len(s.means)] = float32(atMeans)
	}
	return weights
}
