// Package crf trains linear-chain conditional random fields.
//
// An attribute is something the text shows at a position, known here only by
// its number. A feature is an attribute paired with a label, or with two labels
// for an edge attribute, and has one weight. Training minimises
//
//	Σ −log P(labels | attributes) + L1·Σ|w| + L2·Σw²
package crf

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Unknown in Data.Gold means that the position is not annotated.
const Unknown = -1

// Items lists the attributes at each of a run of positions. The zero value is
// an empty run.
type Items struct {
	starts []uint32 // position t owns ids[starts[t]:starts[t+1]]
	ids    []uint32
	values []float64 // nil while every value is 1
	limit  int       // above every id
}

// Grow makes room for that many more positions and attributes.
func (it *Items) Grow(positions, attributes int) {
	it.starts = slices.Grow(it.starts, positions+1)
	it.ids = slices.Grow(it.ids, attributes)
}

// Next starts a position, with attributes whose value is 1.
func (it *Items) Next(ids ...uint32) {
	if len(it.starts) == 0 {
		it.starts = append(it.starts, 0)
	}
	it.ids = append(it.ids, ids...)
	it.starts = append(it.starts, uint32(len(it.ids)))
	for _, id := range ids {
		it.limit = max(it.limit, int(id)+1)
		if it.values != nil {
			it.values = append(it.values, 1)
		}
	}
}

// Add gives the last position an attribute whose value multiplies its weights.
func (it *Items) Add(id uint32, value float64) {
	if it.values == nil && value != 1 {
		it.values = slices.Repeat([]float64{1}, len(it.ids))
	}
	if it.values != nil {
		it.values = append(it.values, value)
	}
	it.ids = append(it.ids, id)
	it.limit = max(it.limit, int(id)+1)
	it.starts[len(it.starts)-1]++
}

// Reset empties the run and keeps its memory.
func (it *Items) Reset() { *it = Items{starts: it.starts[:0], ids: it.ids[:0]} }

// Len returns the number of positions.
func (it *Items) Len() int { return max(len(it.starts)-1, 0) }

// At returns the attributes at a position. Their values are nil when all are 1.
func (it *Items) At(t int) (ids []uint32, values []float64) {
	if t >= it.Len() {
		return nil, nil
	}
	from, to := it.starts[t], it.starts[t+1]
	if it.values != nil {
		values = it.values[from:to]
	}
	return it.ids[from:to], values
}

func valueAt(values []float64, k int) float64 {
	if values == nil {
		return 1
	}
	return values[k]
}

// A Sequence is a run of positions in Data.
type Sequence struct {
	Start, End int
	Weight     float64 // multiplies its share of the likelihood
}

// Data is a training corpus.
type Data struct {
	Labels int
	// Transitions gives every pair of labels a weight, whatever the text.
	Transitions bool
	// States has every position. Edges has every position or none; those at t
	// apply between t-1 and t, so a sequence's first position has none.
	States, Edges Items
	Dense         Dense   // has every position, or no Width
	Gold          []int32 // a label or Unknown for each position
	Sequences     []Sequence
	// Open has every position or none. One that is open may have any of the OpenLabels,
	// of which its Gold is only the likeliest.
	Open       []bool
	OpenLabels []int
}

func outOfRange(value float64) bool { return !(math.Abs(value) <= MaxValue) }

func (d *Data) check() error {
	n := len(d.Gold)
	switch {
	case d.Labels < 1 || d.Labels > math.MaxInt16 || len(d.Sequences) == 0:
		return errors.New("there is nothing to learn: no labels or no sequences")
	case d.States.Len() != n || d.Edges.Len() != n && d.Edges.Len() != 0 || len(d.Open) != n && d.Open != nil:
		return errors.New("the attributes and the labels differ in length")
	case d.Dense.Width < 0 || d.Dense.Width%DenseUnit != 0 || len(d.Dense.Values) != n*d.Dense.Width:
		return fmt.Errorf("dense attributes need a row for each position, whose width is a multiple of %d", DenseUnit)
	case !(d.Dense.largest() <= MaxDenseValue):
		return fmt.Errorf("a dense attribute's value is not within ±%g", MaxDenseValue)
	case uint64(len(d.States.ids))+uint64(len(d.Edges.ids)) > math.MaxUint32:
		return errTooLarge
	case slices.ContainsFunc(d.Gold, func(y int32) bool { return y < Unknown || int(y) >= d.Labels }):
		return errors.New("a label is out of range")
	case slices.ContainsFunc(d.States.values, outOfRange) || slices.ContainsFunc(d.Edges.values, outOfRange):
		return fmt.Errorf("an attribute's value is not within ±%g", MaxValue)
	}
	at := 0
	for _, s := range d.Sequences {
		if s.Start != at || s.End <= at || s.End > n || !(s.Weight >= 0 && s.Weight <= MaxWeight) {
			return fmt.Errorf("sequences must follow each other, with a length and a weight from 0 to %g", MaxWeight)
		}
		if ids, _ := d.Edges.At(at); len(ids) > 0 {
			return errors.New("the first position of a sequence has edge attributes")
		}
		at = s.End
	}
	if at != n {
		return errors.New("the sequences do not cover every position")
	}
	return nil
}
