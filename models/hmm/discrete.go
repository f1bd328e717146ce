package hmm

import (
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/models/lattice"
)

// discrete emits symbols. Its scores and its sums have a padded row for each symbol.
type discrete struct {
	scores []float64
	stride int
}

func newDiscrete(p Parameters, stride int) discrete {
	d := discrete{make([]float64, len(p.Symbols)*stride), stride}
	for state, row := range p.Emissions {
		for symbol, score := range logs(row) {
			d.scores[symbol*stride+state] = score
		}
	}
	return d
}

func (d discrete) score(l *lattice.Lattice, s *encoded) {
	for t, symbol := range s.symbols {
		if symbol != unknown {
			copy(l.State(t), d.scores[int(symbol)*d.stride:])
		}
	}
}

func (d discrete) newSums() []float64 { return make([]float64, len(d.scores)) }

func (d discrete) collect(sums []float64, s *encoded, weights []float64) {
	for t, symbol := range s.symbols {
		if symbol != unknown {
			vec.Add(sums[int(symbol)*d.stride:][:d.stride], weights[t*d.stride:])
		}
	}
}

// counts returns one state's weight on each symbol.
func (d discrete) counts(sums []float64, state int) []float64 {
	row := make([]float64, len(sums)/d.stride)
	for symbol := range row {
		row[symbol] = sums[symbol*d.stride+state]
	}
	return row
}
