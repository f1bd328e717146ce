package crf

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/models/lattice"
)

// A Model is a set of trained weights.
type Model struct {
	Labels int
	// Transitions is indexed by previous*Labels + label, or nil.
	Transitions []float32
	// A state cell is a label. An edge cell is previous*Labels + label.
	States, Edges Weights
	// Dense has a row for each label, with a weight for each of Data.Dense.
	Dense []float32
	// Pruning, unless nil, takes the place of Transitions, and Labels then counts its Cells.
	Pruning *Pruning
}

// Weights holds the non-zero weights of each attribute. Those of attribute a
// lie from Starts[a] to Starts[a+1], with their cells rising.
type Weights struct {
	Starts, Cells []uint32
	Values        []float32
}

// Of returns the weights of an attribute; it has none when it is out of range.
func (w *Weights) Of(id uint32) (cells []uint32, values []float32) {
	if int(id) >= w.Len() {
		return nil, nil
	}
	from, to := w.Starts[id], w.Starts[id+1]
	return w.Cells[from:to], w.Values[from:to]
}

// AddTo adds the weights of an attribute, times its value, to the scores of their cells.
func (w *Weights) AddTo(scores []float64, id uint32, value float64) {
	cells, weights := w.Of(id)
	for i, cell := range cells {
		scores[cell] += value * float64(weights[i])
	}
}

// AddAll is AddTo for each attribute at position t.
func (w *Weights) AddAll(scores []float64, items *Items, t int) {
	ids, values := items.At(t)
	for k, id := range ids {
		w.AddTo(scores, id, valueAt(values, k))
	}
}

// Len returns the number of attributes.
func (w *Weights) Len() int { return max(len(w.Starts)-1, 0) }

// Grow makes room for that many more attributes and weights.
func (w *Weights) Grow(attributes, weights int) {
	w.Starts = slices.Grow(w.Starts, attributes+1)
	w.Cells = slices.Grow(w.Cells, weights)
	w.Values = slices.Grow(w.Values, weights)
}

// Next starts the next attribute.
func (w *Weights) Next() {
	if len(w.Starts) == 0 {
		w.Starts = append(w.Starts, 0)
	}
	w.Starts = append(w.Starts, uint32(len(w.Cells)))
}

// Add gives the last attribute a weight, unless it is zero.
func (w *Weights) Add(cell uint32, value float32) {
	if value != 0 {
		w.Cells = append(w.Cells, cell)
		w.Values = append(w.Values, value)
		w.Starts[len(w.Starts)-1]++
	}
}

// NonZero returns the number of weights that are not zero.
func (m *Model) NonZero() int {
	n := len(m.States.Values) + len(m.Edges.Values)
	if m.Pruning != nil {
		n += len(m.Pruning.Weights().Moves.Values)
	}
	for _, w := range slices.Concat(m.Transitions, m.Dense) {
		if w != 0 {
			n++
		}
	}
	return n
}

// Chain returns the transition scores for a lattice. A move is forbidden where
// allowed, which may be nil, says no; -1 stands for the start and the end.
func (m *Model) Chain(allowed func(previous, next int) bool) *lattice.Chain {
	score := func(previous, next int) float64 {
		switch {
		case allowed != nil && !allowed(previous, next):
			return math.Inf(-1)
		case previous < 0 || next < 0 || m.Transitions == nil:
			return 0
		}
		return float64(m.Transitions[previous*m.Labels+next])
	}
	var start, end, moves []float64
	for i := range m.Labels {
		start = append(start, score(-1, i))
		end = append(end, score(i, -1))
		for j := range m.Labels {
			moves = append(moves, score(i, j))
		}
	}
	return lattice.NewChain(m.Labels, start, end, moves)
}

// An Instance applies a model to the attributes of a sequence that begins at
// position Start of the Items.
type Instance struct {
	Model         *Model
	States, Edges *Items
	Dense         *Dense // may be nil if the model has none
	Start         int
}

// AddTo adds the scores of n positions to a lattice, which keeps the instance until its
// next Reset.
func (in *Instance) AddTo(l *lattice.Lattice, n int) {
	for t := range min(n, in.States.Len()-in.Start) {
		in.Model.States.AddAll(l.State(t), in.States, in.Start+t)
	}
	in.Model.addDense(l.State, in.Dense, in.Start, n)
	if len(in.Edges.ids) > 0 {
		l.SetEdges(in)
	}
}

// AddMoves implements lattice.Edges.
func (in *Instance) AddMoves(t int, moves []float64) {
	ids, values := in.Edges.At(in.Start + t)
	for k, id := range ids {
		cells, weights := in.Model.Edges.Of(id)
		for i, cell := range cells {
			moves[padded(cell, in.Model.Labels)] += valueAt(values, k) * float64(weights[i])
		}
	}
}

// padded returns a cell's place in a matrix with padded rows.
func padded(cell uint32, labels int) uint32 {
	n := uint32(labels)
	if cell < n {
		return cell
	}
	return cell/n*uint32(vec.Stride(labels)) + cell%n
}

// widened returns the model with further labels, which have no weights.
func (m *Model) widened(labels int) *Model {
	move := func(cell int) int { return cell/m.Labels*labels + cell%m.Labels }
	wide := &Model{Labels: labels, States: m.States, Edges: m.Edges, Transitions: make([]float32, labels*labels)}
	for cell, w := range m.Transitions {
		wide.Transitions[move(cell)] = w
	}
	wide.Dense = make([]float32, len(m.Dense)/m.Labels*labels)
	copy(wide.Dense, m.Dense)
	wide.Edges.Cells = make([]uint32, len(m.Edges.Cells))
	for k, cell := range m.Edges.Cells {
		wide.Edges.Cells[k] = uint32(move(int(cell)))
	}
	return wide
}
