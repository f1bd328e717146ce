package crf

import (
	"math"

	"github.com/seqtag/seqtag/internal/neural"
	"github.com/seqtag/seqtag/internal/vec"
)

// DenseUnit divides the width of every Dense.
const DenseUnit = neural.Panel

// MaxDenseValue bounds their values. Nothing rescales them, and a row should be about as long as a few attributes.
const MaxDenseValue = 1e6

// Dense holds the attributes that every position has, each with a value of its own there,
// as the dimensions of a vector do. They have a weight for every label.
type Dense struct {
	Width  int
	Values []float32 // a row for each position
}

func (d *Dense) rows(from, to int) []float32 { return d.Values[from*d.Width : to*d.Width] }

// largest returns the largest size of a value, or NaN if there is one.
func (d *Dense) largest() float64 {
	var bits uint32 // which rise with the size
	for _, v := range d.Values {
		bits = max(bits, math.Float32bits(v)&^(1<<31))
	}
	return float64(math.Float32frombits(bits))
}

// A denseLayout places their weights at the end of the variables and of the table,
// with a row for each label. The scores of a sequence, and its gradient, are products:
//
//	scores   = values · weightsᵀ
//	gradient = residualsᵀ · values
type denseLayout struct {
	Dense
	labels              int
	firstVariable, slot int
	transposed          []float32 // the weights, with rows of panels() labels
}

func (l *denseLayout) size() int { return l.labels * l.Width }

func (l *denseLayout) panels() int { return neural.Pad(l.labels, neural.Panel) }

func (l *denseLayout) place(v *variables) {
	l.firstVariable, l.slot = len(v.slots), v.tableSize
	for i := range l.size() {
		v.add(uint32(l.slot+i), 1)
	}
	v.tableSize += l.size()
	l.transposed = make([]float32, l.Width*l.panels())
}

func (l *denseLayout) load(table []float64) {
	panels := l.panels()
	for label := range l.labels {
		for i, weight := range table[l.slot+label*l.Width:][:l.Width] {
			l.transposed[i*panels+label] = float32(weight)
		}
	}
}

// denseMemory is what a worker needs for the products.
type denseMemory struct {
	factor, product []float32
	terms           []float64
}

// score adds to the state scores of a sequence.
func (l *denseLayout) score(scores []float64, s Sequence, m *denseMemory) {
	if l.Width == 0 {
		return
	}
	n, stride, panels := s.End-s.Start, vec.Stride(l.labels), l.panels()
	product := vec.Resize(&m.product, n*panels)
	neural.Product(product, l.rows(s.Start, s.End), l.transposed, n, l.Width, panels)
	for t := range n {
		vec.AddScaled32(scores[t*stride:][:stride], 1, product[t*panels:])
	}
}

// spread is the transpose of score, and adds to the gradient in multiples of unit.
func (l *denseLayout) spread(residuals, gradient []float64, s Sequence, unit float64, m *denseMemory) {
	if l.Width == 0 {
		return
	}
	n, stride := s.End-s.Start, vec.Stride(l.labels)
	byLabel := vec.Resize(&m.factor, l.labels*n)
	for t := range n {
		for label, residual := range residuals[t*stride:][:l.labels] {
			byLabel[label*n+t] = float32(residual)
		}
	}
	product, terms := vec.Resize(&m.product, l.size()), vec.Resize(&m.terms, l.Width)
	neural.Product(product, byLabel, l.rows(s.Start, s.End), l.labels, n, l.Width)
	for label := range l.labels {
		clear(terms)
		vec.AddScaled32(terms, 1, product[label*l.Width:])
		vec.Round(terms, 1, unit)
		vec.Add(gradient[l.slot+label*l.Width:][:l.Width], terms)
	}
}

// addDense adds the scores of n positions from start on, as a lattice's State gives them.
func (m *Model) addDense(scores func(t int) []float64, d *Dense, start, n int) {
	if len(m.Dense) == 0 {
		return
	}
	values := make([]float64, d.Width)
	for t := range n {
		clear(values)
		vec.AddScaled32(values, 1, d.rows(start+t, start+t+1))
		for label := range m.Labels {
			scores(t)[label] += vec.Dot32(values, m.Dense[label*d.Width:])
		}
	}
}
