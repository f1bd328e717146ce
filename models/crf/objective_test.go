package crf

import (
	"math/rand/v2"
	"testing"
)

func randomPoint(r *rand.Rand, o *objective) (x, gradient []float64) {
	x = make([]float64, len(o.slots))
	for i := range x {
		x[i] = r.NormFloat64()
	}
	return x, make([]float64, len(x))
}

func TestObjectiveEqualsEnumeration(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		d := randomData(r, randomShape(r))
		o := newObjective(mustPlan(t, d, Options{L1: 0.3, L2: 0.7, AllFrom: r.IntN(4), MinCount: r.IntN(3)}))
		x, gradient := randomPoint(r, o)
		if got, want := o.evaluate(t.Context(), x, gradient), enumeratedObjective(d, o.model(x), 0.3, 0.7); !near(got, want, 1e-5) {
			t.Fatalf("seed %d: objective %v, by enumeration %v", seed, got, want)
		}
	}
}

func TestGradientEqualsFiniteDifferences(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 2))
		s := randomShape(r)
		if seed%10 == 0 {
			s.labels, s.edges = 37, false // wider than a tile of registers, so rare attributes go sparse
		}
		d := randomData(r, s)
		if seed%3 == 0 {
			d.OpenLabels = r.Perm(d.Labels)[:1+r.IntN(d.Labels)]
			for range d.Gold {
				d.Open = append(d.Open, r.IntN(2) == 0)
			}
		}
		o := newObjective(mustPlan(t, d, Options{L2: 0.2, AllFrom: r.IntN(4)}))
		x, gradient := randomPoint(r, o)
		o.evaluate(t.Context(), x, gradient)
		unused := make([]float64, len(x))
		for _, i := range r.Perm(len(x))[:min(len(x), 60)] {
			const h = 1e-5
			at := x[i]
			x[i] = at + h
			above := o.evaluate(t.Context(), x, unused)
			x[i] = at - h
			below := o.evaluate(t.Context(), x, unused)
			x[i] = at
			if !near(gradient[i], (above-below)/(2*h), 1e-6) {
				t.Fatalf("seed %d, %+v: gradient[%d] = %v, by differences %v", seed, s, i, gradient[i], (above-below)/(2*h))
			}
		}
	}
}

func TestWeightCounts(t *testing.T) {
	d := &Data{Labels: 3, Transitions: true, Gold: []int32{0, 1, 1}, Sequences: []Sequence{{0, 3, 1}}}
	d.States.Next(0, 1, 3)
	d.States.Next(0, 2)
	d.States.Next(0, 2)
	for _, c := range []struct {
		options Options
		want    int64
	}{
		{Options{}, 9 + 2 + 1 + 1 + 1},
		{Options{AllFrom: 1}, 9 + 4*3},
		{Options{AllFrom: 3}, 9 + 3 + 1 + 1 + 1},
		{Options{MinCount: 2}, 9 + 2 + 1},
	} {
		if got := mustPlan(t, d, c.options).Weights(); got != c.want {
			t.Errorf("%+v: %d weights, want %d", c.options, got, c.want)
		}
	}
}

func TestBadDataIsRefused(t *testing.T) {
	for name, spoil := range map[string]func(*Data){
		"label out of range": func(d *Data) { d.Gold[0] = 9 },
		"labels missing":     func(d *Data) { d.Gold = d.Gold[1:] },
		"negative weight":    func(d *Data) { d.Sequences[0].Weight = -1 },
		"huge weight":        func(d *Data) { d.Sequences[0].Weight = 1e308 },
		"huge value":         func(d *Data) { d.States.Add(0, 1e308) },
		"dense row missing":  func(d *Data) { d.Dense = Dense{DenseUnit, make([]float32, DenseUnit)} },
		"huge dense value":   func(d *Data) { withDense(rand.New(rand.NewPCG(1, 1)), d).Dense.Values[0] = -1e30 },
		"gap":                func(d *Data) { d.Sequences = d.Sequences[1:] },
		"no sequences":       func(d *Data) { d.Sequences = nil },
	} {
		d := randomData(rand.New(rand.NewPCG(1, 1)), shape{sequences: 3, maxLen: 3, labels: 2, attributes: 4})
		spoil(d)
		if _, err := NewPlan(d, Options{}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
