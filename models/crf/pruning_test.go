package crf

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/seqtag/seqtag/models/lattice"
)

func TestAShelfGivesTheCandidatesThatSummingEachLabelDoes(t *testing.T) {
	const labels, cells = 300, 30
	random := rand.New(rand.NewPCG(1, 2))
	parts, w := make([][]uint32, labels), PrunedWeights{Biases: make([]float32, labels)}
	for label := range parts {
		for group := range 1 + random.IntN(6) {
			parts[label] = append(parts[label], uint32(5*group+random.IntN(5)))
		}
		w.Biases[label] = float32(random.NormFloat64())
	}
	p := Pruner{Pruning: NewPruning(labels, parts, w)}
	shelf, lengths := newShelf(p.every, parts), map[int]bool{}
	for trial := range 200 {
		scores := make([]float64, cells)
		for i := range scores {
			scores[i] = random.NormFloat64() * float64(1+trial%8)
		}
		p.choose(scores, p.every)
		want := slices.Clone(p.labels)
		if p.chooseFrom(scores, shelf); !slices.Equal(p.labels, want) {
			t.Fatalf("trial %d: got %v, want %v", trial, p.labels, want)
		}
		lengths[len(want)] = true
	}
	if most, _ := p.limits(); !lengths[1] || !lengths[most] {
		t.Errorf("the trials had only these numbers of candidates: %v", lengths)
	}
}

func TestRememberedMovesAreThoseSummedAfresh(t *testing.T) {
	const labels, cells = 200, 20
	random := rand.New(rand.NewPCG(5, 6))
	parts, w := make([][]uint32, labels), PrunedWeights{}
	for label := range parts {
		parts[label] = []uint32{uint32(label % 10), uint32(10 + label/20)}
	}
	for range cells {
		w.Moves.Next()
		for cell := range uint32(cells) {
			w.Moves.Add(cell, random.Float32())
		}
	}
	p := Pruner{Pruning: NewPruning(labels, parts, w)}
	p.Reset(new(lattice.Sparse), 0, nil)
	for range 100_000 {
		if previous, next := random.IntN(labels), random.IntN(labels); p.move(previous, next) != p.Move(previous, next) {
			t.Fatalf("the move from %d to %d differs", previous, next)
		}
	}
}

func TestARowHoldsItsWeightsAsItFills(t *testing.T) {
	const width = 20
	var r row
	want := make([]float64, width)
	for _, cell := range rand.New(rand.NewPCG(3, 4)).Perm(width) {
		i, found := r.find(uint32(cell))
		if !found {
			i = r.insert(uint32(cell), width)
		}
		r.weights[i], want[cell] = float32(cell+1), float64(2*(cell+1))
		got := make([]float64, width)
		if r.addTo(got, 2); !slices.Equal(got, want) || 2*r.at(uint32(cell)) != want[cell] {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	if !r.isFull() {
		t.Error("the row never filled")
	}
}
