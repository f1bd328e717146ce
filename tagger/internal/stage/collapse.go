package stage

import (
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/models/lattice"
)

// A Spelling gives the labels of a word's first, inner and last characters.
type Spelling struct{ first, inner, last int }

// At returns the label of character i of n, in a word whose own label is whole.
func (s Spelling) At(i, n, whole int) int {
	switch {
	case n == 1:
		return whole
	case i == 0:
		return s.first
	case i == n-1:
		return s.last
	}
	return s.inner
}

// Spellings returns how each label of a word is spelt by its characters.
func (d *Definition) Spellings() []Spelling {
	ids := IndexOf(d.Labels)
	spellings := make([]Spelling, len(d.Labels))
	for id, label := range d.Labels {
		spellings[id] = Spelling{id, id, id}
		spans := d.Scheme.Spans([]string{label})
		if len(spans) == 0 {
			continue
		}
		all := d.LabelsOfType(spans[0].Type)
		single, begin, inside, end := ids[all[0]], ids[all[1]], ids[all[2]], ids[all[3]]
		switch {
		case id == begin || id == inside:
			spellings[id] = Spelling{id, inside, inside}
		case id == end:
			spellings[id] = Spelling{inside, inside, end}
		case id == single:
			spellings[id] = Spelling{begin, inside, end}
		}
	}
	return spellings
}

// A collapse turns a lattice of characters into one of words, in which each path
// scores what its spelling does. So a stage that labels characters can answer any
// query about words, and no span begins or ends inside one.
type collapse struct {
	stage     *Stage
	spellings []Spelling
	parts     []int
	words     lattice.Lattice
}

// bestOfWords is best for the words whose characters the instance holds.
func (w *worker) bestOfWords() (Lattice, error) {
	if w.description.Shortlists {
		return w.shortlistOfWords()
	}
	characters, err := w.score(nil)
	if err != nil {
		return nil, err
	}
	words := w.collapse.fill(w.Stage, characters, w.instance.Parts)
	allow(words, w.allowed)
	_, err = words.Viterbi(vec.Resize(&w.path, len(w.instance.Parts)))
	return words, err
}

func (c *collapse) fill(st *Stage, characters Lattice, parts []int) Lattice {
	if c.stage == nil {
		c.stage = st
		c.spellings = st.Spellings()
	}
	c.parts = parts
	c.words.Reset(st.wordChain(), len(parts))
	first := 0
	for t, n := range parts {
		scores := c.words.State(t)
		for label, spelling := range c.spellings {
			for i := range n {
				scores[label] += characters.State(first + i)[spelling.At(i, n, label)]
				if i > 0 {
					scores[label] += st.Scorer.Transition(spelling.At(i-1, n, label), spelling.At(i, n, label))
				}
			}
		}
		first += n
	}
	c.words.SetEdges(c)
	return &c.words
}

// AddMoves implements lattice.Edges.
func (c *collapse) AddMoves(t int, moves []float64) {
	stride, before, after := vec.Stride(len(c.spellings)), c.parts[t-1], c.parts[t]
	for i, from := range c.spellings {
		for j, to := range c.spellings {
			moves[i*stride+j] += c.stage.Scorer.Transition(from.At(before-1, before, i), to.At(0, after, j))
		}
	}
}
