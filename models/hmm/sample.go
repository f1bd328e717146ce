package hmm

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/seqtag/seqtag/internal/stochastic"
)

// Sample draws a sequence of the given length, with its states. Set its States
// to nil to hide them.
func (m *Model) Sample(random *rand.Rand, length int) Sequence {
	var s Sequence
	next := m.p.Start
	for range length {
		state := stochastic.Draw(random, next)
		s.States = append(s.States, m.p.States[state])
		if m.p.Gaussian() {
			s.Values = append(s.Values, m.drawValues(random, state))
		} else {
			s.Symbols = append(s.Symbols, m.p.Symbols[m.urns()[state].Draw(random)])
		}
		next = m.p.Transitions[state]
	}
	return s
}

func (m *Model) drawValues(random *rand.Rand, state int) []float64 {
	row := make([]float64, m.dimensions)
	for d := range row {
		row[d] = random.NormFloat64()
	}
	// Backwards, because a correlated value needs the noise of those before it.
	for d, mean := range slices.Backward(m.p.Means[state]) {
		if c, ok := m.emitter.(correlated); ok {
			row[d] = mean + dot(row[:d+1], c.whole[state][d])
		} else {
			row[d] = mean + math.Sqrt(m.p.Variances[state][d])*row[d]
		}
	}
	return row
}
