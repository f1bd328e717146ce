package crf

// variables are what the optimiser moves: x[i] stands for the table entry
//
//	table[slots[i]] = centres[i] + roots[i]·stretches[i]·x[i]
//
// A variable that serves k merged attributes has the root √k, so that the penalty
// on their k equal weights is L2·x² + L1·√k·|x|. Nothing is merged under a prior,
// where a root below 1 makes a weight stiff.
//
// Where an attribute's values have been multiplied by a factor, its true weight
// is the table entry times that factor, and the penalty is on x times it.
//
// Stretches change the optimiser's units and nothing else: see precondition.
type variables struct {
	slots     []uint32
	roots     []float32
	stretches []float32 // nil means ones
	centres   []float64 // nil means zeros
	factors   []float64 // nil means ones
	tableSize int
}

func (v *variables) add(slot uint32, root float32) {
	v.slots = append(v.slots, slot)
	v.roots = append(v.roots, root)
}

func (v *variables) factor(i int) float64 { return valueAt(v.factors, i) }

func (v *variables) stretch(i int) float64 {
	if v.stretches == nil {
		return 1
	}
	return float64(v.stretches[i])
}

// scale is how much a unit of variable i adds to its table entry.
func (v *variables) scale(i int) float64 { return float64(v.roots[i]) * v.stretch(i) }

// size is what a unit of variable i counts for in the penalty.
func (v *variables) size(i int) float64 { return v.factor(i) * v.stretch(i) }

// entry returns the table entry of variable i when its value is x.
func (v *variables) entry(i int, x float64) float64 {
	return v.centre(i) + v.scale(i)*x
}

func (v *variables) centre(i int) float64 {
	if v.centres == nil {
		return 0
	}
	return v.centres[i]
}

// model returns the weights that x stands for.
func (o *objective) model(x []float64) *Model {
	m := &Model{Labels: o.data.Labels, States: o.weights(o.states, x), Edges: o.weights(o.edges, x)}
	for i := range o.transitions {
		m.Transitions = append(m.Transitions, float32(o.entry(i, x[i])))
	}
	for i := o.dense.firstVariable; i < len(x); i++ {
		m.Dense = append(m.Dense, float32(o.entry(i, x[i])))
	}
	return m
}

func (o *objective) weights(l *layout, x []float64) Weights {
	var w Weights
	w.Grow(len(l.counts), int(l.measure().weights)+len(l.prior.Values))
	for id, leader := range l.leaders {
		w.Next()
		if l.counts[id] == 0 {
			cells, values := l.prior.Of(uint32(id))
			for k, cell := range cells {
				w.Add(cell, values[k])
			}
			continue
		}
		for k, cell := range l.cells(leader) {
			i := int(l.variables[leader]) + k
			w.Add(cell, float32(o.entry(i, x[i])*o.factor(i)/float64(l.members[leader])))
		}
	}
	return w
}
