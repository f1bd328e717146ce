package hmm

import (
	"math"
	"math/rand/v2"

	"github.com/seqtag/seqtag/internal/stochastic"
)

// Sample draws a sequence of the given length, with its states. Set its States
// to nil to hide them.
func (m *Model) Sample(random *rand.Rand, length int) Sequence {
	var s Sequence
	next := m.p.Start
	for range length {
		state := stochastic.Draw(random, next)
		s.States, next = append(s.States, m.p.States[state]), m.p.Transitions[state]
		if !m.p.Gaussian() {
			s.Symbols = append(s.Symbols, m.p.Symbols[stochastic.Draw(random, m.p.Emissions[state])])
			continue
		}
		row := make([]float64, m.dimensions)
		for d := range row {
			row[d] = m.p.Means[state][d] + math.Sqrt(m.p.Variances[state][d])*random.NormFloat64()
		}
		s.Values = append(s.Values, row)
	}
	return s
}
