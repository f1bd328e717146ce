package stage

import (
	"math"

	"github.com/seqtag/seqtag/models/lattice"
)

// A Mask says which moves are legal, with -1 for either end of the sentence. A
// nil Mask allows all.
type Mask func(previous, next int) bool

// Mask returns the moves that the scheme allows, if decoding obeys it.
func (d *Definition) Mask() Mask {
	if !d.Masked {
		return nil
	}
	labels, rules := d.Labels, d.Scheme
	return func(previous, next int) bool {
		switch {
		case previous < 0 && next < 0:
			return true
		case previous < 0:
			return rules.CanStart(labels[next])
		case next < 0:
			return rules.CanEnd(labels[previous])
		}
		return rules.CanFollow(labels[previous], labels[next])
	}
}

// moves returns the score of each label after each, under the mask. The last row is
// for the start of a sentence, and the last column for its end.
func (d *Definition) moves(transition func(previous, next int) float64) (rows [][]float64) {
	mask, n := d.Mask(), len(d.Labels)
	for i := range n + 1 {
		row := make([]float64, n+1)
		for j := range row {
			previous, next := (i+1)%(n+1)-1, (j+1)%(n+1)-1
			row[j] = math.Inf(-1)
			if mask == nil || mask(previous, next) {
				row[j] = transition(previous, next)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// Chain returns the transitions under the stage's mask.
func (d *Definition) Chain(transition func(previous, next int) float64) *lattice.Chain {
	rows, n := d.moves(transition), len(d.Labels)
	var ends, moves []float64
	for _, row := range rows[:n] {
		moves = append(moves, row[:n]...)
		ends = append(ends, row[n])
	}
	return lattice.NewChain(n, rows[n][:n], ends, moves)
}

func (st *Stage) newSecondOrderChain() *lattice.SecondOrderChain {
	var pairs []float64
	for _, row := range st.moves(st.Scorer.Transition) {
		pairs = append(pairs, row...)
	}
	floors, trigrams := st.Scorer.(SecondOrder).Trigrams()
	return lattice.NewSecondOrderChain(len(st.Labels), pairs, floors, trigrams)
}
