// Package markov models sequences of visible states with chains of any order,
// which are also called n-gram models.
//
// A chain keeps a row for each context h that it knows, and uses the longest
// one that ends the sequence so far:
//
//	P(s | h) = next[h][s] + shorter[h]·P(s | h less its oldest state) + uniform[h]/states
//
// A chain gives no probability to ending. To model ends, finish each sequence
// with a state of your own.
package markov

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/seqtag/seqtag/internal/stochastic"
)

const (
	maxOrder  = 16
	maxStates = 1 << 24
)

// A Chain is a Markov chain. It is immutable and safe to share.
type Chain struct {
	order  int
	states []string
	index  map[string]int

	contextTree
	// The rows of all contexts lie end to end, since there may be millions.
	followers []int32 // ascending within a row
	next      []float64

	urns sync.Map // of the long rows that have been drawn from, by context
}

// A PositionError reports a state that is unknown or impossible.
type PositionError = stochastic.PositionError

// newChain returns the chain in which every state is always equally likely.
func newChain(order int, states []string) (*Chain, error) {
	if order < 0 || order > maxOrder {
		return nil, fmt.Errorf("the order is %d: use 0 to %d", order, maxOrder)
	}
	index, err := stochastic.Index("states", states, maxStates)
	if err != nil {
		return nil, err
	}
	return &Chain{order: order, states: states, index: index, contextTree: newContextTree(len(states))}, nil
}

// row returns the states that a context lists, and the share of each.
func (c *Chain) row(id int32) (followers []int32, next []float64) {
	h := c.at(id)
	return c.followers[h.from:h.to], c.next[h.from:h.to]
}

// setRow shares the last row if it is the same, as are those of the contexts around a rare word.
func (c *Chain) setRow(id int32, followers []int32, next []float64, shorter, uniform float64) {
	if from := len(c.next) - len(next); from < 0 || !slices.Equal(c.followers[from:], followers) || !slices.Equal(c.next[from:], next) {
		c.followers = append(c.followers, followers...)
		c.next = append(c.next, next...)
	}
	h := c.at(id)
	h.from, h.to = int32(len(c.next)-len(next)), int32(len(c.next))
	h.shorter, h.uniform = shorter, uniform
}

func (c *Chain) probability(id, state int32) (p float64) {
	for weight := 1.0; weight > 0; id = c.at(id).suffix {
		h := c.at(id)
		p += weight * h.uniform / float64(len(c.states))
		followers, next := c.row(id)
		if i, ok := slices.BinarySearch(followers, state); ok {
			p += weight * next[i]
		}
		weight *= h.shorter
	}
	return p
}

// possible yields the states that may follow a context. One may
// come more than once, with a part of its probability each time.
func (c *Chain) possible(id int32) iter.Seq2[int32, float64] {
	return func(yield func(int32, float64) bool) {
		for at, weight := id, 1.0; weight > 0; at = c.at(at).suffix {
			h := c.at(at)
			for state := int32(0); h.uniform > 0 && int(state) < len(c.states); state++ {
				if !yield(state, weight*h.uniform/float64(len(c.states))) {
					return
				}
			}
			for i := h.from; i < h.to; i++ {
				if c.next[i] > 0 && !yield(c.followers[i], weight*c.next[i]) {
					return
				}
			}
			weight *= h.shorter
		}
	}
}

// distribution is probability for every state, with no search.
func (c *Chain) distribution(id int32) []float64 {
	row := make([]float64, len(c.states))
	for state, p := range c.possible(id) {
		row[state] += p
	}
	return row
}

func (c *Chain) lookUp(state string, position int) (int32, error) {
	id, ok := c.index[state]
	if !ok {
		return 0, stochastic.ErrorAt(0, position, "the chain has no state %q: correct it, or fit on data that has it", state)
	}
	return int32(id), nil
}

// Order returns how many earlier states the next one depends on.
func (c *Chain) Order() int { return c.order }

// States returns the names of the states, in the order that distributions use.
func (c *Chain) States() []string { return slices.Clone(c.states) }

// LogLikelihood returns the natural logarithm of a sequence's probability. An
// unknown or impossible state is a [*PositionError].
func (c *Chain) LogLikelihood(sequence []string) (float64, error) {
	total, id := 0.0, c.first()
	for t, name := range sequence {
		state, err := c.lookUp(name, t)
		if err != nil {
			return 0, err
		}
		p := c.probability(id, state)
		if p == 0 {
			return 0, stochastic.ErrorAt(0, t, "%q is impossible here: fit with smoothing to allow it", name)
		}
		total += math.Log(p)
		id = c.advance(id, state)
	}
	return total, nil
}

// Predict returns the probability of each state coming next, after a sequence
// that has begun with prefix.
func (c *Chain) Predict(prefix []string) ([]float64, error) {
	id := c.first()
	for t, name := range prefix {
		state, err := c.lookUp(name, t)
		if err != nil {
			return nil, err
		}
		id = c.advance(id, state)
	}
	return c.distribution(id), nil
}

// Sample draws a sequence of the given length.
func (c *Chain) Sample(random *rand.Rand, length int) []string {
	sequence, spare := make([]string, 0, max(length, 0)), make(stochastic.Urn, 32)
	for id := c.first(); len(sequence) < length; {
		state := c.draw(random, id, spare)
		sequence = append(sequence, c.states[state])
		id = c.advance(id, state)
	}
	return sequence
}

func (c *Chain) draw(random *rand.Rand, id int32, spare stochastic.Urn) int32 {
	for ; ; id = c.at(id).suffix {
		h := c.at(id)
		urn := c.urn(id, spare)
		switch stochastic.Draw(random, []float64{urn.Total(), h.uniform, h.shorter}) {
		case 0:
			return c.followers[int(h.from)+urn.Draw(random)]
		case 1:
			return int32(random.IntN(len(c.states)))
		}
	}
}

// urn keeps the urn of a long row, and makes that of a short one in spare.
func (c *Chain) urn(id int32, spare stochastic.Urn) stochastic.Urn {
	_, next := c.row(id)
	if len(next) < cap(spare) {
		return spare.Fill(next)
	}
	urn, ok := c.urns.Load(id)
	if !ok {
		urn, _ = c.urns.LoadOrStore(id, stochastic.Urn{}.Fill(next))
	}
	return urn.(stochastic.Urn)
}
