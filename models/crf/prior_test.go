package crf

import (
	"math"
	"testing"
)

// onePosition has the attributes 0 and 1, and the first of some labels.
func onePosition(labels int) *Data {
	d := &Data{Labels: labels, Gold: []int32{0}, Sequences: []Sequence{{0, 1, 1}}}
	d.States.Next(0, 1)
	return d
}

func TestAStiffWeightMovesLess(t *testing.T) {
	stiffness := &Stiffness{Labels: []float64{18, 18}, States: []float32{0.5, 0}}
	m := mustTrain(t, onePosition(2), Options{L2: 1, Prior: &Model{Labels: 2}, Stiffness: stiffness}).Model
	if stiff, free := m.States.Values[0], m.States.Values[1]; !near(float64(free/stiff), 1+18*0.5, 1e-3) {
		t.Errorf("the weights moved by %v and %v", stiff, free)
	}
}

func TestAnOpenPositionSumsOverItsLabels(t *testing.T) {
	d := onePosition(5)
	d.Open, d.OpenLabels = []bool{true}, []int{0, 3}
	if got, want := mustTrain(t, d, Options{L2: 1e9}).Objective, -math.Log(2.0/5); !near(got, want, 1e-6) {
		t.Errorf("the objective is %v, want %v", got, want)
	}
}
