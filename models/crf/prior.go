package crf

import (
	"math"
	"slices"
)

// Stiffness weighs the pull towards a prior by what that model knew. A weight's L2
// penalty is multiplied by
//
//	1 + Labels[its label] · (the share of all positions that have its attribute)
//
// So the bias, the transitions and frequent attributes barely move, and a
// correction lands on the attributes that are particular to it.
type Stiffness struct {
	Labels               []float64
	States, Edges, Dense []float32 // the share of each attribute
}

const (
	// transitionShare stands for the share of positions that have one pair of labels.
	transitionShare = 0.1
	// leastMass is that of an attribute without weights.
	leastMass = 0.01
	// leastInherited keeps new labels from making a sparse model dense.
	leastInherited = 0.03
)

// Shares estimates how often each of n attributes occurs from the weights alone, as a
// model holds no counts. Every position has one attribute of each template, so those of
// a template divide the positions: a frequent one has gathered more weight than a rare one.
func (w *Weights) Shares(n int, template func(id uint32) string) []float32 {
	shares, totals := make([]float32, n), map[string]float32{}
	for id := range uint32(n) {
		mass := leastMass
		_, values := w.Of(id)
		for _, value := range values {
			mass += math.Abs(float64(value))
		}
		shares[id] = float32(mass * mass)
		if len(values) > 0 {
			totals[template(id)] += shares[id]
		}
	}
	for id := range uint32(n) {
		if total := totals[template(id)]; total > 0 {
			shares[id] /= total
		} else {
			shares[id] = 0 // the template is new
		}
	}
	return shares
}

// Extended returns the model with further labels. Each starts as a blend of the old
// ones: it has parents[i][y] times the weights of label y.
func (m *Model) Extended(parents [][]float64) *Model {
	old, labels := m.Labels, m.Labels+len(parents)
	wide := m.widened(labels)
	for i, shares := range parents {
		for parent, share := range shares {
			for from := range old {
				wide.Transitions[from*labels+old+i] += float32(share) * wide.Transitions[from*labels+parent]
			}
		}
	}
	for i, shares := range parents {
		for parent, share := range shares {
			for to := range labels {
				wide.Transitions[(old+i)*labels+to] += float32(share) * wide.Transitions[parent*labels+to]
			}
		}
	}
	width := len(m.Dense) / old
	for i, shares := range parents {
		for parent, share := range shares {
			for k, weight := range m.Dense[parent*width:][:width] {
				wide.Dense[(old+i)*width+k] += float32(share) * weight
			}
		}
	}
	wide.States = Weights{}
	for id := range uint32(m.States.Len()) {
		wide.States.Next()
		cells, values := m.States.Of(id)
		for k, cell := range cells {
			wide.States.Add(cell, values[k])
		}
		for i, shares := range parents {
			weight := 0.0
			for k, cell := range cells {
				weight += shares[cell] * float64(values[k])
			}
			if math.Abs(weight) >= leastInherited {
				wide.States.Add(uint32(old+i), float32(weight))
			}
		}
	}
	return wide
}

// stiffen shrinks the root of each variable, so that the same penalty moves its weight less.
func (o *objective) stiffen(s *Stiffness) {
	labels := uint32(o.data.Labels)
	set := func(i uint32, share float32, stiffness float64) {
		o.roots[i] = float32(1 / math.Sqrt(1+stiffness*float64(share)))
	}
	ofMove := func(cell uint32) float64 { return min(s.Labels[cell/labels], s.Labels[cell%labels]) }
	for cell := range uint32(o.transitions) {
		set(cell, transitionShare, ofMove(cell))
	}
	o.states.eachVariable(func(i, id, cell uint32) { set(i, s.States[id], s.Labels[cell]) })
	o.edges.eachVariable(func(i, id, cell uint32) { set(i, s.Edges[id], ofMove(cell)) })
	for k := range o.dense.size() {
		set(uint32(o.dense.firstVariable+k), s.Dense[k%o.dense.Width], s.Labels[k/o.dense.Width])
	}
}

// eachVariable visits the variables of a layout, with the attribute and cell of each.
func (l *layout) eachVariable(visit func(i, id, cell uint32)) {
	for id := range uint32(len(l.members)) {
		if l.members[id] == 0 {
			continue
		}
		for k, cell := range l.cells(id) {
			visit(l.variables[id]+uint32(k), id, cell)
		}
	}
}

// entriesOf returns the table entry that a model gives each variable.
func (o *objective) entriesOf(m *Model) []float64 {
	entries := make([]float64, len(o.slots))
	for i := range o.transitions {
		entries[i] = float64(m.Transitions[i])
	}
	for k, weights := range []*Weights{&m.States, &m.Edges} {
		o.layouts()[k].eachVariable(func(i, id, cell uint32) {
			cells, values := weights.Of(id)
			if at, found := slices.BinarySearch(cells, cell); found {
				entries[i] = float64(values[at]) / o.factor(int(i))
			}
		})
	}
	for k, weight := range m.Dense {
		entries[o.dense.firstVariable+k] = float64(weight)
	}
	return entries
}

// begin sets up the pull towards the prior, and returns the point to start from.
func (o *objective) begin(options Options) []float64 {
	if options.Prior != nil && !options.Resume {
		o.centres = o.entriesOf(options.Prior)
	}
	if options.Stiffness != nil {
		o.stiffen(options.Stiffness)
	}
	if options.Start == nil {
		return make([]float64, len(o.slots))
	}
	x := o.entriesOf(options.Start)
	for i := range x {
		x[i] = (x[i] - o.centre(i)) / o.scale(i)
	}
	return x
}
