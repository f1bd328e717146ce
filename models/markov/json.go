package markov

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/seqtag/seqtag/internal/stochastic"
)

// maxMatrixStates is the size up to which a matrix is the easier form to read.
const maxMatrixStates = 64

// A file has either a start and transitions, or an order and contexts.
type file struct {
	Order       *int        `json:"order,omitempty"`
	States      []string    `json:"states"`
	Start       []float64   `json:"start,omitempty"`
	Transitions [][]float64 `json:"transitions,omitempty"`
	Contexts    []row       `json:"contexts,omitempty"`
}

type row struct {
	Start   bool               `json:"start,omitempty"` // After is the whole sequence so far
	After   []string           `json:"after"`
	Next    map[string]float64 `json:"next,omitempty"`
	Shorter float64            `json:"shorter,omitempty"`
	Uniform float64            `json:"uniform,omitempty"`
}

// New makes a first-order chain, in which transitions[i][j] is the probability
// that state j follows state i.
func New(states []string, start []float64, transitions [][]float64) (*Chain, error) {
	c, err := newChain(1, slices.Clone(states))
	if err != nil {
		return nil, err
	}
	if err := stochastic.CheckChain(states, start, transitions); err != nil {
		return nil, err
	}
	all := make([]int, len(states))
	for state := range all {
		all[state] = state
	}
	for i, next := range append([][]float64{start}, transitions...) {
		h := &c.contexts[c.advance(root, opening+i)]
		h.followers, h.next, h.shorter = all, slices.Clone(next), 0
	}
	return c, nil
}

// Parse reads a chain from JSON, and checks it.
func Parse(text []byte) (*Chain, error) {
	var f file
	if err := stochastic.Decode(text, &f); err != nil {
		return nil, err
	}
	if f.Contexts == nil && (f.Order == nil || *f.Order == 1) {
		return New(f.States, f.Start, f.Transitions)
	}
	if f.Order == nil || len(f.Contexts) == 0 || f.Start != nil || f.Transitions != nil {
		return nil, errors.New(`give either "start" and "transitions", or "order" and "contexts"`)
	}
	c, err := newChain(*f.Order, f.States)
	if err != nil {
		return nil, err
	}
	given := map[int]bool{}
	for i, r := range f.Contexts {
		if err := c.addRow(r, given); err != nil {
			return nil, fmt.Errorf(`"contexts" row %d (after %q) %w`, i+1, r.After, err)
		}
	}
	return c, nil
}

// addRow fills in a context that is not yet among those given, and adds it to them.
func (c *Chain) addRow(r row, given map[int]bool) error {
	names := slices.Sorted(maps.Keys(r.Next))
	for _, name := range slices.Concat(r.After, names) {
		if _, ok := c.index[name]; !ok {
			return fmt.Errorf(`has %q: add it to "states"`, name)
		}
	}
	id, length := root, len(r.After)
	if r.Start {
		id, length = c.first(), length+1
	}
	if length > c.order {
		return fmt.Errorf(`looks back %d steps: raise "order"`, length)
	}
	for _, name := range r.After {
		id = c.extend(id, c.index[name])
	}
	if id == root && r.Shorter != 0 {
		return errors.New(`has no shorter context: use "uniform"`)
	}
	if given[id] {
		return errors.New("repeats an earlier context: keep one")
	}
	given[id] = true
	h := &c.contexts[id]
	h.shorter, h.uniform = r.Shorter, r.Uniform
	slices.SortFunc(names, func(a, b string) int { return c.index[a] - c.index[b] })
	for _, name := range names {
		h.followers, h.next = append(h.followers, c.index[name]), append(h.next, r.Next[name])
	}
	shares := slices.Concat(h.next, []float64{h.shorter, h.uniform})
	return stochastic.CheckRow(shares, len(shares), "state")
}

// WriteJSON writes the chain in the form that [Parse] reads.
func (c *Chain) WriteJSON(w io.Writer) error {
	f := file{States: c.states}
	if c.order == 1 && len(c.states) <= maxMatrixStates {
		f.Start = c.distribution(c.first())
		for state := range c.states {
			f.Transitions = append(f.Transitions, c.distribution(c.advance(root, state)))
		}
		return stochastic.Encode(w, f)
	}
	f.Order = &c.order
	for id, h := range c.contexts {
		if len(h.followers) > 0 || h.uniform > 0 {
			f.Contexts = append(f.Contexts, c.row(id))
		}
	}
	return stochastic.Encode(w, f)
}

func (c *Chain) row(id int) row {
	h := c.contexts[id]
	r := row{After: []string{}, Next: map[string]float64{}, Shorter: h.shorter, Uniform: h.uniform}
	for i, state := range h.followers {
		r.Next[c.states[state]] = h.next[i]
	}
	for ; id != root; id = c.contexts[id].prefix {
		if state := c.contexts[id].newest; state == opening {
			r.Start = true
		} else {
			r.After = append(r.After, c.states[state])
		}
	}
	slices.Reverse(r.After)
	return r
}
