package markov

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
)

// maxContexts bounds a fit, and so keeps it under 2 GB.
const maxContexts = 20_000_000

// Options adjust [Fit].
type Options struct {
	// Smoothing is added to every count; new(0.0) gives plain frequencies. Nil
	// means Witten-Bell interpolation with shorter contexts, which needs no
	// tuning and suits many states far better.
	Smoothing *float64
}

// Fit counts a chain in which each state depends on the order states before it:
// order 1 is a bigram model. The states are those in the sequences, sorted.
func Fit(ctx context.Context, sequences [][]string, order int, options Options) (*Chain, error) {
	if s := options.Smoothing; s != nil && !(*s >= 0 && *s <= 1e9) {
		return nil, fmt.Errorf("the smoothing is %v: use 0 to 1e9", *s)
	}
	seen, steps := map[string]bool{}, 0
	for _, sequence := range sequences {
		for _, state := range sequence {
			seen[state] = true
		}
		steps += len(sequence)
	}
	if steps == 0 {
		return nil, errors.New("there is nothing to fit: every sequence is empty")
	}
	if steps > math.MaxInt32 {
		return nil, fmt.Errorf("the data has %d steps; the limit is %d", steps, math.MaxInt32)
	}
	c, err := newChain(order, slices.Sorted(maps.Keys(seen)))
	if err != nil {
		return nil, err
	}
	grams, err := c.gramsOf(ctx, sequences, steps)
	if err != nil {
		return nil, err
	}
	c.setRows(grams, options.Smoothing)
	return c, ctx.Err()
}

// gramsOf adds the full context of each step, and returns it with the step's state.
func (c *Chain) gramsOf(ctx context.Context, sequences [][]string, steps int) ([]extension, error) {
	grams := make([]extension, 0, steps)
	for _, sequence := range sequences {
		var id, previous int32 = root, opening
		for t, name := range sequence {
			if t%4096 == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if t < c.order {
				id = c.extend(id, previous)
			} else if c.order > 0 {
				id = c.extend(c.at(id).suffix, previous)
			}
			previous = int32(c.index[name])
			grams = append(grams, extension{id, previous})
			if c.size > maxContexts {
				return nil, fmt.Errorf("at order %d the data has over %d different runs of states, which is the limit: lower the order",
					c.order, maxContexts)
			}
		}
	}
	return grams, nil
}

// group lists the states of the grams so that those after one context are together, between its from
// and to. With nested, the range of a context takes in those of the longer ones that end in it.
func (c *Chain) group(grams []extension, nested bool) []int32 {
	for _, g := range grams {
		c.at(g.prefix).to++
	}
	for id := c.size - 1; nested && id > root; id-- {
		c.at(c.at(id).suffix).to += c.at(id).to
	}
	// Each to turns from the size of a range into the next free place in it.
	top := new(history)
	for id := range c.size {
		h, outer := c.at(id), top
		if nested && id != root {
			outer = c.at(h.suffix)
		}
		h.from = outer.to
		outer.to += h.to
		h.to = h.from
	}
	states := make([]int32, len(grams))
	for _, g := range grams {
		h := c.at(g.prefix)
		states[h.to] = g.newest
		h.to++
	}
	return states
}

// setRows counts the states that followed each context, and smooths the counts.
func (c *Chain) setRows(grams []extension, added *float64) {
	states, counts := c.group(grams, added == nil), make([]float64, len(c.states))
	var followers []int32
	var next []float64
	for id := range c.size {
		h := c.at(id)
		if h.from == h.to {
			h.from, h.to = 0, 0
			continue
		}
		followers, next = followers[:0], next[:0]
		for _, state := range states[h.from:h.to] {
			if counts[state] == 0 {
				followers = append(followers, state)
			}
			counts[state]++
		}
		var shorter, uniform float64
		if added != nil {
			uniform = *added * float64(len(c.states))
		} else if id != root {
			// Witten-Bell: a context that has had many new followers will have more.
			shorter = float64(len(followers))
		}
		total := float64(h.to-h.from) + shorter + uniform
		slices.Sort(followers)
		for _, state := range followers {
			next = append(next, counts[state]/total)
			counts[state] = 0
		}
		c.setRow(id, followers, next, shorter/total, uniform/total)
	}
}
