// Package mlp learns a hidden layer: it trains a multilayer perceptron to classify
// examples, and keeps the first of its two layers.
package mlp

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/seqtag/seqtag/internal/neural"
	"github.com/seqtag/seqtag/internal/parallel"
)

// Units is how many the hidden layer has.
const Units = 256

// The settings, tuned on held-out entities and tags.
const (
	passes        = 10
	firstRate     = 0.002 // it falls in a straight line to 0
	inputDropout  = 0.25
	hiddenDropout = 0.25

	// An example is seen again with a chance of revisits times its last doubt, or leastRevisit.
	// Most are soon right, and would take the time without adding to the gradient.
	revisits     = 20
	leastRevisit = 0.1
)

const batchSize = 128

// Examples are what to learn from.
type Examples struct {
	Inputs, Classes int
	Gold            []int32   // each one's class
	Weights         []float32 // each one's share of the loss; one of 0 is never read
	// Read writes the inputs of an example, which have about mean 0 and variance 1.
	Read func(inputs []float32, example int)
}

type network struct {
	Examples
	hidden, output *layer
	team           *parallel.Team
	doubts         []float32 // of each example: the probability that it last gave to wrong classes
}

// Train returns the weights of rectified linear units, with a row for each. They do
// not depend on the number of threads.
func Train(ctx context.Context, e Examples, seed uint64, threads int, progress func(done float64)) ([]float32, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	n := newNetwork(e, threads, random)
	defer n.team.Close()
	if err := n.train(ctx, random, progress); err != nil {
		return nil, err
	}
	return n.hidden.byOutput(), nil
}

func newNetwork(e Examples, threads int, random *rand.Rand) *network {
	return &network{
		Examples: e, hidden: newLayer(e.Inputs, Units, random), output: newLayer(Units, e.Classes, random),
		team: parallel.NewTeam(min(parallel.Workers(threads), Units/neural.Panel)), doubts: slices.Repeat([]float32{1}, len(e.Gold)),
	}
}

func (n *network) train(ctx context.Context, random *rand.Rand, progress func(done float64)) error {
	for pass := range passes {
		order := slices.DeleteFunc(random.Perm(len(n.Gold)), func(i int) bool {
			return n.Weights[i] == 0 || random.Float32() >= max(revisits*n.doubts[i], leastRevisit)
		})
		for first := 0; first < len(order); first += batchSize {
			if err := ctx.Err(); err != nil {
				return err
			}
			done := (float64(pass) + float64(first)/float64(len(order))) / float64(passes)
			n.findDeltas(order[first:min(first+batchSize, len(order))], random.Uint64())
			n.output.descend(n.team, firstRate*(1-done))
			n.hidden.descend(n.team, firstRate*(1-done))
			progress(done)
		}
	}
	return nil
}

// findDeltas takes a batch forwards and backwards, and returns its loss. Seed chooses what drops out.
func (n *network) findDeltas(batch []int, seed uint64) (loss float64) {
	h, o := n.hidden, n.output
	n.team.Do(len(batch), func(_, row int) {
		n.Read(h.input(row), batch[row])
		dropOut(h.input(row), inputGains, rand.NewPCG(seed, uint64(row)))
	})
	h.forward(n.team, len(batch))
	n.team.Do(len(batch), func(_, row int) {
		for unit := range Units {
			o.input(row)[unit] = max(*h.signal(row, unit), 0)
		}
		dropOut(o.input(row), hiddenGains, rand.NewPCG(^seed, uint64(row)))
	})
	o.forward(n.team, len(batch))
	losses := make([]float64, len(batch))
	n.team.Do(len(batch), func(_, row int) { losses[row] = n.backward(row, batch[row]) })
	for _, l := range losses {
		loss += l
	}
	return loss
}

// backward replaces the signals of a row with the derivatives of its loss, which it returns.
func (n *network) backward(row, example int) (loss float64) {
	h, o := n.hidden, n.output
	deltas := slices.Repeat([]float32{-math.MaxFloat32}, o.padded())
	for class := range n.Classes {
		deltas[class] = *o.signal(row, class) * math.Log2E
	}
	neural.Softmax(deltas)
	gold, weight := n.Gold[example], n.Weights[example]
	loss = -float64(weight) * math.Log(float64(deltas[gold]))
	n.doubts[example] = 1 - deltas[gold]
	deltas[gold]--
	for class := range deltas {
		if deltas[class] *= weight; abs(deltas[class]) < negligible {
			deltas[class] = 0
		}
		*o.signal(row, class) = deltas[class]
	}
	for unit, activation := range o.input(row) {
		var sum float32
		if activation > 0 {
			for class, delta := range deltas[:n.Classes] {
				sum += delta * *o.weight(unit, class)
			}
			sum *= activation / *h.signal(row, unit) // the gain of dropOut
		}
		*h.signal(row, unit) = sum
	}
	return loss
}

// negligible keeps products from being subnormal, which is slow.
const negligible = 1e-9

func abs(x float32) float32 { return max(x, -x) }

var inputGains, hiddenGains = gainsFor(inputDropout), gainsFor(hiddenDropout)

// gainsFor returns what a random byte multiplies a value by, so that a share drop out and the mean stays.
func gainsFor(share float64) *[256]float32 {
	var gains [256]float32
	for i := int(256 * share); i < len(gains); i++ {
		gains[i] = float32(1 / (1 - share))
	}
	return &gains
}

func dropOut(x []float32, gains *[256]float32, random *rand.PCG) {
	var bits uint64
	for i := range x {
		if i%8 == 0 {
			bits = random.Uint64()
		}
		x[i] *= gains[uint8(bits)]
		bits >>= 8
	}
}
