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
	"math"
	"math/rand/v2"
	"slices"

	"github.com/seqtag/seqtag/internal/stochastic"
)

const (
	maxOrder  = 16
	maxStates = 1 << 24
	// root is the empty context.
	root = 0
	// opening stands before the first state of a sequence.
	opening = -1
)

// A Chain is a Markov chain. It is immutable and safe to share.
type Chain struct {
	order  int
	states []string
	index  map[string]int

	// Every part of a context is a context too, with a lower number.
	contexts []history
	longer   map[extension]int
}

// A history is a context and its row.
type history struct {
	extension
	suffix int // the context without its oldest state

	followers        []int // ascending
	next             []float64
	shorter, uniform float64
}

// An extension is a context followed by one more state.
type extension struct{ prefix, newest int }

// A PositionError reports a state that is unknown or impossible.
type PositionError struct {
	Position int // from 0
	Problem  string
}

func (e *PositionError) Error() string {
	return fmt.Sprintf("position %d: %s", e.Position+1, e.Problem)
}

// newChain returns the chain in which every state is always equally likely.
func newChain(order int, states []string) (*Chain, error) {
	if order < 0 || order > maxOrder {
		return nil, fmt.Errorf("the order is %d: use 0 to %d", order, maxOrder)
	}
	index, err := stochastic.Index("states", states, maxStates)
	if err != nil {
		return nil, err
	}
	c := &Chain{order: order, states: states, index: index, contexts: []history{{uniform: 1}}, longer: map[extension]int{}}
	for state := opening; state < len(states); state++ {
		c.extend(root, state)
	}
	return c, nil
}

// extend returns the context that adds state to prefix. A new one defers
// wholly to its suffix.
func (c *Chain) extend(prefix, state int) int {
	key := extension{prefix, state}
	if id, ok := c.longer[key]; ok {
		return id
	}
	suffix := root
	if prefix != root {
		suffix = c.extend(c.contexts[prefix].suffix, state)
	}
	c.longer[key] = len(c.contexts)
	c.contexts = append(c.contexts, history{extension: key, suffix: suffix, shorter: 1})
	return len(c.contexts) - 1
}

// advance returns the longest known context once state has followed id.
func (c *Chain) advance(id, state int) int {
	for ; ; id = c.contexts[id].suffix {
		if longer, ok := c.longer[extension{id, state}]; ok {
			return longer
		}
	}
}

func (c *Chain) first() int { return c.advance(root, opening) }

func (c *Chain) probability(id, state int) (p float64) {
	for weight := 1.0; weight > 0; id = c.contexts[id].suffix {
		h := &c.contexts[id]
		p += weight * h.uniform / float64(len(c.states))
		if i, ok := slices.BinarySearch(h.followers, state); ok {
			p += weight * h.next[i]
		}
		weight *= h.shorter
	}
	return p
}

func (c *Chain) distribution(id int) []float64 {
	row := make([]float64, len(c.states))
	for state := range row {
		row[state] = c.probability(id, state)
	}
	return row
}

func (c *Chain) lookUp(state string, position int) (int, error) {
	id, ok := c.index[state]
	if !ok {
		return 0, &PositionError{position, fmt.Sprintf("the chain has no state %q: correct it, or fit on data that has it", state)}
	}
	return id, nil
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
			return 0, &PositionError{t, fmt.Sprintf("%q is impossible here: fit with smoothing to allow it", name)}
		}
		total, id = total+math.Log(p), c.advance(id, state)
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
	var sequence []string
	for id := c.first(); len(sequence) < length; {
		state := c.draw(random, id)
		sequence, id = append(sequence, c.states[state]), c.advance(id, state)
	}
	return sequence
}

func (c *Chain) draw(random *rand.Rand, id int) int {
	for ; ; id = c.contexts[id].suffix {
		h := &c.contexts[id]
		switch stochastic.Draw(random, []float64{stochastic.Sum(h.next), h.uniform, h.shorter}) {
		case 0:
			return h.followers[stochastic.Draw(random, h.next)]
		case 1:
			return random.IntN(len(c.states))
		}
	}
}
