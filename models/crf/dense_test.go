package crf

import (
	"math/rand/v2"
	"reflect"
	"testing"
)

// withDense gives each position a random vector, whose first values hint at its label.
func withDense(r *rand.Rand, d *Data) *Data {
	d.Dense.Width = DenseUnit * (1 + r.IntN(2))
	for _, gold := range d.Gold {
		for i := range d.Dense.Width {
			value := r.NormFloat64() / 4
			if i == int(gold) {
				value++
			}
			d.Dense.Values = append(d.Dense.Values, float32(value))
		}
	}
	return d
}

// spelt returns the same corpus with ordinary attributes in place of the dense ones.
func spelt(d *Data) *Data {
	plain := *d
	plain.States, plain.Dense = Items{}, Dense{}
	for t := range d.Gold {
		plain.States.Next()
		ids, values := d.States.At(t)
		for k, id := range ids {
			plain.States.Add(id, valueAt(values, k))
		}
		for i, value := range d.Dense.rows(t, t+1) {
			plain.States.Add(uint32(d.States.limit+i), float64(value))
		}
	}
	return &plain
}

func TestDenseGradientEqualsFiniteDifferences(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 3))
		s := randomShape(r)
		s.maxLen, s.labels = 9, 1+r.IntN(20) // on both sides of a tile of rows, and of a panel
		o := newObjective(mustPlan(t, withDense(r, randomData(r, s)), Options{L2: 0.2}))
		x, gradient := randomPoint(r, o)
		o.evaluate(t.Context(), x, gradient)
		unused := make([]float64, len(x))
		for range 20 {
			const h = 1e-2 // the products are in float32
			i := o.dense.firstVariable + r.IntN(o.dense.size())
			at := x[i]
			x[i] = at + h
			above := o.evaluate(t.Context(), x, unused)
			x[i] = at - h
			below := o.evaluate(t.Context(), x, unused)
			x[i] = at
			if !near(gradient[i], (above-below)/(2*h), 1e-3) {
				t.Fatalf("seed %d, %+v: gradient[%d] = %v, by differences %v", seed, s, i, gradient[i], (above-below)/(2*h))
			}
		}
	}
}

func TestDenseAttributesTrainAsOrdinaryOnesDo(t *testing.T) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 4))
		d, o := withDense(r, randomData(r, randomShape(r))), Options{L1: 0.1 * float64(seed%2), L2: 0.5, AllFrom: 1}
		if got, want := mustTrain(t, d, o).Objective, mustTrain(t, spelt(d), o).Objective; !near(got, want, 1e-3) {
			t.Errorf("seed %d: objective %v, and %v with ordinary attributes", seed, got, want)
		}
	}
}

func TestDenseWeightsDoNotDependOnThreads(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 5))
	d := withDense(r, randomData(r, shape{sequences: 1200, maxLen: 12, labels: 5, attributes: 30, weights: true, unknown: true}))
	for _, online := range []bool{false, true} {
		one := mustTrain(t, d, Options{L2: 1, Online: online, Iterations: 3, Threads: 1})
		four := mustTrain(t, d, Options{L2: 1, Online: online, Iterations: 3, Threads: 4})
		if !reflect.DeepEqual(one, four) || !(one.Model.Dense[0] > 0.5) {
			t.Errorf("online %v: the objectives are %v and %v, and the first weight %v", online, one.Objective, four.Objective, one.Model.Dense[0])
		}
	}
}
