package markov

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/seqtag/seqtag/internal/stochastic"
)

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
	seen := map[string]bool{}
	for _, sequence := range sequences {
		for _, state := range sequence {
			seen[state] = true
		}
	}
	if len(seen) == 0 {
		return nil, errors.New("there is nothing to fit: every sequence is empty")
	}
	c, err := newChain(order, slices.Sorted(maps.Keys(seen)))
	if err != nil {
		return nil, err
	}
	counts, err := c.count(ctx, sequences, options.Smoothing == nil)
	if err != nil {
		return nil, err
	}
	for _, key := range slices.SortedFunc(maps.Keys(counts), func(a, b extension) int { return cmp.Compare(a.newest, b.newest) }) {
		h := &c.contexts[key.prefix]
		h.followers, h.next = append(h.followers, key.newest), append(h.next, counts[key])
	}
	for id := range c.contexts {
		if len(c.contexts[id].followers) > 0 {
			c.smooth(id, options.Smoothing)
		}
	}
	return c, nil
}

// count tallies each state after its full context and, for interpolation, after
// each shorter one.
func (c *Chain) count(ctx context.Context, sequences [][]string, interpolate bool) (map[extension]float64, error) {
	counts := map[extension]float64{}
	for _, sequence := range sequences {
		id, length, previous := root, 0, opening
		for t, name := range sequence {
			if t%4096 == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if length < c.order {
				id, length = c.extend(id, previous), length+1
			} else if c.order > 0 {
				id = c.extend(c.contexts[id].suffix, previous)
			}
			previous = c.index[name]
			counts[extension{id, previous}]++
			for shorter := id; interpolate && shorter != root; {
				shorter = c.contexts[shorter].suffix
				counts[extension{shorter, previous}]++
			}
		}
	}
	return counts, nil
}

// smooth turns a context's counts into its row.
func (c *Chain) smooth(id int, added *float64) {
	h := &c.contexts[id]
	h.shorter, h.uniform = 0, 0
	switch {
	case added != nil:
		h.uniform = *added * float64(len(c.states))
	case id != root:
		// Witten-Bell: a context that has had many new followers will have more.
		h.shorter = float64(len(h.followers))
	}
	total := stochastic.Sum(h.next) + h.shorter + h.uniform
	h.shorter, h.uniform = h.shorter/total, h.uniform/total
	for i := range h.next {
		h.next[i] /= total
	}
}
