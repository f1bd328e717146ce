package crf

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/vec"
)

// A row holds weights for the few cells that need one, until a weight for every cell is quicker.
type row struct {
	cells    []uint32 // rising; nil in a full row
	weights  []float32
	squares  []float32 // of the past gradients, in training
	firmness float32   // is added to each of those, to slow a row that an earlier corpus has taught
}

// A model does not say how often it saw an attribute, but a frequent one has many weights.
const firmnessPerWeight = 4

// rowsOf returns n rows of a width, which begin with some weights.
func rowsOf(w *Weights, n, width int) []row {
	rows := make([]row, n)
	for id := range min(n, w.Len()) {
		cells, weights := w.Of(uint32(id))
		rows[id] = row{slices.Clone(cells), slices.Clone(weights), make([]float32, len(cells)), firmnessPerWeight * float32(len(cells))}
		rows[id].fillIfCrowded(width)
	}
	return rows
}

// weightsOf is the reverse of rowsOf.
func weightsOf(rows []row) (w Weights) {
	for id := range rows {
		w.Next()
		for i, weight := range rows[id].weights {
			w.Add(rows[id].cell(i), weight)
		}
	}
	return w
}

// pace returns AdaGrad's factor for the steps of weight i.
func (r *row) pace(i int) float64 {
	return 1 / math.Sqrt(float64(r.squares[i]+r.firmness)+squaresFloor)
}

func (r *row) isFull() bool { return r.cells == nil && len(r.weights) > 0 }

// cell returns the cell of weight i.
func (r *row) cell(i int) uint32 {
	if r.isFull() {
		return uint32(i)
	}
	return r.cells[i]
}

// find returns the place of a cell's weight, or where it would go.
func (r *row) find(cell uint32) (i int, found bool) {
	if r.isFull() {
		return int(cell), true
	}
	return slices.BinarySearch(r.cells, cell)
}

func (r *row) at(cell uint32) float64 {
	if i, found := r.find(cell); found {
		return float64(r.weights[i])
	}
	return 0
}

// insert gives a cell that lacks one a weight of 0, and returns its place.
func (r *row) insert(cell uint32, width int) int {
	i, _ := r.find(cell)
	r.cells = slices.Insert(r.cells, i, cell)
	r.weights = slices.Insert(r.weights, i, 0)
	r.squares = slices.Insert(r.squares, i, 0)
	r.fillIfCrowded(width)
	i, _ = r.find(cell)
	return i
}

func (r *row) fillIfCrowded(width int) {
	if 4*len(r.cells) < width {
		return
	}
	full := row{weights: make([]float32, width), squares: make([]float32, width), firmness: r.firmness}
	for i, cell := range r.cells {
		full.weights[cell], full.squares[cell] = r.weights[i], r.squares[i]
	}
	*r = full
}

func (r *row) addTo(scores []float64, value float64) {
	if r.isFull() {
		vec.AddScaled32(scores, value, r.weights)
		return
	}
	for i, cell := range r.cells {
		scores[cell] += value * float64(r.weights[i])
	}
}
