package mlp

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// quadrants are points whose class no line can tell: whether their first two signs agree.
func quadrants(n int) Examples {
	const inputs = 21
	r := rand.New(rand.NewPCG(1, 1))
	e := Examples{Inputs: inputs, Classes: 2}
	points := make([]float32, n*inputs)
	for point := range slices.Chunk(points, inputs) {
		signs := [2]int{r.IntN(2), r.IntN(2)}
		for i := range point {
			point[i] = float32(2*signs[i%2]-1) + float32(r.NormFloat64())/4
		}
		e.Gold = append(e.Gold, int32(signs[0]^signs[1]))
		e.Weights = append(e.Weights, 0.5+r.Float32())
	}
	e.Read = func(dst []float32, example int) { copy(dst, points[example*inputs:]) }
	return e
}

func TestGradientEqualsFiniteDifferences(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	n := newNetwork(quadrants(7), 1, r)
	batch := r.Perm(7)
	for name, l := range map[string]*layer{"hidden": n.hidden, "output": n.output} {
		n.findDeltas(batch, 1)
		l.descend(n.team, 0)
		var off, size float64
		for range 100 {
			const h = 2e-3
			input, output := r.IntN(l.inputs), r.IntN(l.outputs)
			weight := l.weight(input, output)
			at := *weight
			*weight = at + h
			above := n.findDeltas(batch, 1)
			*weight = at - h
			below := n.findDeltas(batch, 1)
			*weight = at
			got := float64(l.panels[output/panelSize].gradient[input*panelSize+output%panelSize])
			off += math.Abs(got - (above-below)/(2*h))
			size += math.Abs(got)
		}
		// They are summed, since now and then a step crosses a unit's corner.
		if !(off < size/50) {
			t.Errorf("%s: gradients of %v in all are off by %v", name, size, off)
		}
	}
}

func TestLearnsWhatNoLineCan(t *testing.T) {
	n := newNetwork(quadrants(2000), 1, rand.New(rand.NewPCG(3, 3)))
	if err := n.train(t.Context(), rand.New(rand.NewPCG(4, 4)), func(float64) {}); err != nil {
		t.Fatal(err)
	}
	if doubt := slices.Sorted(slices.Values(n.doubts))[1900]; doubt > 0.3 {
		t.Errorf("one example in twenty is left with a doubt of %v", doubt)
	}
}

func TestWeightsDoNotDependOnThreads(t *testing.T) {
	one, err1 := Train(t.Context(), quadrants(300), 7, 1, func(float64) {})
	three, err3 := Train(t.Context(), quadrants(300), 7, 3, func(float64) {})
	if err1 != nil || err3 != nil || len(one) != 21*Units || !slices.Equal(one, three) {
		t.Errorf("they differ, with the errors %v and %v", err1, err3)
	}
}

func TestStopsWhenAsked(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Train(ctx, quadrants(300), 0, 1, func(float64) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
