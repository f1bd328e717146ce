package crfscorer

import (
	"math"

	"github.com/seqtag/seqtag/models/crf"
)

const (
	// A model with fewer weights is small enough as it is.
	manyWeights = 100_000
	// finestStep is what 16-bit weights are multiples of, unless one is too large for it.
	// It is a power of two, so that their sums are exact in any order.
	finestStep = 1.0 / 256
	// largeCorpusMinWeight drops the attributes that a large corpus shows once or
	// twice where the others already predict the label.
	largeCorpusMinWeight = 0.025
	// prunedMinWeight drops over half of such a stage's weights, and no accuracy.
	prunedMinWeight = 0.05
)

// compact rounds the weights for 16 bits and drops the smallest state weights, where
// that is wanted. It returns the step between weights, or 0 if they stay as they are.
// Since it comes before the scorer is made, saving a model changes no answer.
func (tr *training) compact(m *crf.Model) (step float64) {
	least := tr.MinWeight
	switch {
	case least > 0:
	case tr.base != nil && tr.base.table.Compact():
	case tr.base == nil && tr.usesBuiltInTemplates() && tr.Stage.Pruned && len(m.States.Values) >= manyWeights:
		least = prunedMinWeight
	case tr.base != nil || !tr.usesBuiltInTemplates() || len(m.States.Values) < manyWeights:
		return 0
	case tr.isLargeAndBuiltIn() || tr.AmongColumns:
		least = largeCorpusMinWeight
	}
	return roundWeights(m, least)
}

func roundWeights(m *crf.Model, least float64) (step float64) {
	largest := 0.0
	for _, weight := range m.States.Values {
		largest = max(largest, math.Abs(float64(weight)))
	}
	step = finestStep
	for largest/step >= math.MaxInt16 {
		step *= 2
	}
	if step > 1 {
		return 0
	}
	round := func(weight float32) float32 { return float32(math.Round(float64(weight)/step) * step) }
	var kept crf.Weights
	for id := range uint32(m.States.Len()) {
		kept.Next()
		cells, values := m.States.Of(id)
		for i, cell := range cells {
			if math.Abs(float64(values[i])) >= least {
				kept.Add(cell, round(values[i]))
			}
		}
	}
	m.States = kept
	for i, weight := range m.Transitions {
		m.Transitions[i] = round(weight)
	}
	return step
}
