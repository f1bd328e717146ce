package markov

import (
	"bytes"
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
	all := make([]int32, len(states))
	for state := range all {
		all[state] = int32(state)
	}
	c.setRow(c.first(), all, start, 0, 0)
	for state, next := range transitions {
		c.setRow(c.advance(root, int32(state)), all, next, 0, 0)
	}
	return c, nil
}

// Parse reads a chain from JSON, and checks it.
func Parse(text []byte) (*Chain, error) { return Read(bytes.NewReader(text)) }

// Read is Parse for a stream. What WriteJSON wrote may have any size, and is never
// held whole. JSON in another layout must be smaller than 1 GiB.
func Read(r io.Reader) (*Chain, error) {
	var b builder
	text, err := b.takeWrittenRows(r)
	if err != nil {
		return nil, err
	}
	return b.finish(text)
}

// A builder adds a file's rows to a chain.
type builder struct {
	*Chain
	rows  int
	given []bool // by context
}

// finish decodes a file, less the rows that the builder has already.
func (b *builder) finish(text []byte) (*Chain, error) {
	var f file
	err := stochastic.Decode(text, &f)
	if err != nil {
		return nil, err
	}
	if f.Contexts == nil && (f.Order == nil || *f.Order == 1) {
		return New(f.States, f.Start, f.Transitions)
	}
	if f.Order == nil || len(f.Contexts) == 0 || f.Start != nil || f.Transitions != nil {
		return nil, errors.New(`give either "start" and "transitions", or "order" and "contexts"`)
	}
	if b.Chain == nil {
		if b.Chain, err = newChain(*f.Order, f.States); err != nil {
			return nil, err
		}
	}
	for _, r := range f.Contexts {
		numbered, err := b.number(r)
		if err == nil {
			err = b.add(&numbered)
		}
		if err != nil {
			return nil, fmt.Errorf(`"contexts" row %d (after %q) %w`, b.rows+1, r.After, err)
		}
	}
	return b.Chain, nil
}

// A numberedRow is a row with numbers for names.
type numberedRow struct {
	start            bool
	after, followers []int32
	next             []float64
	shorter, uniform float64
}

func (b *builder) number(r row) (numberedRow, error) {
	n := numberedRow{start: r.Start, shorter: r.Shorter, uniform: r.Uniform}
	var states []int32
	for _, name := range slices.Concat(r.After, slices.Sorted(maps.Keys(r.Next))) {
		state, ok := b.index[name]
		if !ok {
			return n, fmt.Errorf(`has %q: add it to "states"`, name)
		}
		states = append(states, int32(state))
	}
	n.after, n.followers = states[:len(r.After)], states[len(r.After):]
	slices.Sort(n.followers)
	for _, state := range n.followers {
		n.next = append(n.next, r.Next[b.states[state]])
	}
	return n, nil
}

// add fills in a context that no earlier row has given.
func (b *builder) add(r *numberedRow) error {
	id, length := int32(root), len(r.after)
	if r.start {
		id = b.first()
		length++
	}
	if length > b.order {
		return fmt.Errorf(`looks back %d steps: raise "order"`, length)
	}
	for _, state := range r.after {
		id = b.extend(id, state)
	}
	if id == root && r.shorter != 0 {
		return errors.New(`has no shorter context: use "uniform"`)
	}
	b.given = append(b.given, make([]bool, int(b.size)-len(b.given))...)
	if b.given[id] {
		return errors.New("repeats an earlier context: keep one")
	}
	all := append(r.next, r.shorter, r.uniform)
	if err := stochastic.CheckRow(all, len(all), "state"); err != nil {
		return err
	}
	b.setRow(id, r.followers, r.next, r.shorter, r.uniform)
	b.given[id] = true
	b.rows++
	return nil
}

// WriteJSON writes the chain in the form that [Parse] and [Read] read.
func (c *Chain) WriteJSON(w io.Writer) error {
	if c.order != 1 || len(c.states) > maxMatrixStates {
		return c.writeRows(w)
	}
	f := file{States: c.states, Start: c.distribution(c.first())}
	for state := range int32(len(c.states)) {
		f.Transitions = append(f.Transitions, c.distribution(c.advance(root, state)))
	}
	return stochastic.Encode(w, f)
}
