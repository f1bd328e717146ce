package hmmtagger

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/models/lattice"
)

// contextPseudoCount is added for each different label seen after a context.
const contextPseudoCount = 4

// place returns a label's index in the tables, where the boundary comes last.
func (m *Model) place(label int) int {
	if label == boundary {
		return m.labels
	}
	return label
}

func (m *Model) pairIndex(previous, next int) int {
	return m.place(previous)*(m.labels+1) + m.place(next)
}

// estimatePairs interpolates as Witten and Bell do, trusting a context less the
// more different labels follow it:
//
//	P(c|b) = (count(b,c) + k·P(c)) / (count(b) + k),  k ∝ labels seen after b
func (m *Model) estimatePairs() {
	side := m.labels + 1
	m.pairs = make([]float64, side*side)
	single, all := slices.Repeat([]float64{1}, side), float64(side)
	for _, g := range m.trigrams {
		m.pairs[m.pairIndex(g.labels[1], g.labels[2])] += g.count
		single[m.place(g.labels[2])] += g.count
		all += g.count
	}
	for row := range slices.Chunk(m.pairs, side) {
		seen, kinds := 0.0, 0.0
		for _, count := range row {
			if count > 0 {
				seen, kinds = seen+count, kinds+1
			}
		}
		k := m.smoothing * contextPseudoCount * max(kinds, 1)
		for c, count := range row {
			row[c] = logRatio(count+k*single[c]/all, seen+k)
		}
	}
}

// estimateTrigrams takes the same step again, and returns each result relative to P(c|b):
//
//	P(c|a,b) = (count(a,b,c) + k·P(c|b)) / (count(a,b) + k),  k ∝ labels seen after a,b
func (m *Model) estimateTrigrams() (floors []float64, trigrams []lattice.Trigram) {
	floors = make([]float64, len(m.pairs))
	if m.smoothing == 0 {
		floors = slices.Repeat([]float64{math.Inf(-1)}, len(m.pairs))
	}
	for rest := m.trigrams; len(rest) > 0; {
		a, b := rest[0].labels[0], rest[0].labels[1]
		kinds, seen := 0, 0.0
		for ; kinds < len(rest) && rest[kinds].labels[0] == a && rest[kinds].labels[1] == b; kinds++ {
			seen += rest[kinds].count
		}
		if a != unannotated {
			k := m.smoothing * contextPseudoCount * float64(kinds)
			floors[m.pairIndex(a, b)] = logRatio(k, seen+k)
			for _, g := range rest[:kinds] {
				score := logRatio(g.count/math.Exp(m.Transition(b, g.labels[2]))+k, seen+k)
				trigrams = append(trigrams, lattice.Trigram{First: m.place(a), Second: m.place(b), Third: m.place(g.labels[2]), Score: score})
			}
		}
		rest = rest[kinds:]
	}
	return floors, trigrams
}

// setChain builds the chain of the model's order on a table like m.pairs.
func (m *Model) setChain(pairs []float64) {
	if m.order == 2 {
		floors, trigrams := m.estimateTrigrams()
		m.secondOrder = lattice.NewSecondOrderChain(m.labels, pairs, floors, trigrams)
		return
	}
	var ends, moves []float64
	for label := range m.labels {
		row := pairs[m.pairIndex(label, 0):]
		moves, ends = append(moves, row[:m.labels]...), append(ends, row[m.labels])
	}
	m.firstOrder = lattice.NewChain(m.labels, pairs[m.pairIndex(boundary, 0):][:m.labels], ends, moves)
}

// Transition returns the first-order log-probability of next after previous,
// whatever the order and the mask. The label -1 is the start or the end.
func (m *Model) Transition(previous, next int) float64 { return m.pairs[m.pairIndex(previous, next)] }

// WithMask returns a model that decodes only the moves that allowed accepts,
// with -1 for the start and the end. It replaces any earlier mask, and nil
// removes it. Encode does not store a mask.
func (m *Model) WithMask(allowed func(previous, next int) bool) *Model {
	masked, pairs := *m, slices.Clone(m.pairs)
	masked.hasMask = allowed != nil
	for previous := boundary; masked.hasMask && previous < m.labels; previous++ {
		for next := boundary; next < m.labels; next++ {
			if (previous != boundary || next != boundary) && !allowed(previous, next) {
				pairs[m.pairIndex(previous, next)] = math.Inf(-1)
			}
		}
	}
	masked.setChain(pairs)
	return &masked
}

// logRatio takes 0/0 for an impossible event.
func logRatio(part, whole float64) float64 {
	if part == 0 {
		return math.Inf(-1)
	}
	return math.Log(part / whole)
}
