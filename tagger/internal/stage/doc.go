package stage

import (
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/plaintext"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/tagger/internal/dictionary"
	"github.com/seqtag/seqtag/tagger/internal/vectors"
)

// A Span is a range of bytes in a text.
type Span = layer.Span

// An Entity is a span with a type.
type Entity struct {
	Span
	Type        string
	Probability float64 // if it was asked for
	IsListed    bool    // in the dictionary
}

// A Doc is one text on its way through the stages. It holds offsets and numbers, and
// keeps what a stage has found, so that no stage runs twice. It serves one goroutine,
// and reuses its memory for the next text.
type Doc struct {
	Text string
	// Tokens are those of the stage that answers, and Labels has the place in Names of each one's label.
	Tokens []Span
	Labels []int
	Names  []string
	// Entities are in order, and do not overlap.
	Entities []Entity
	// Probability is that of all the labels behind the entities, if those were weighed.
	Probability float64

	given *corpus.Sentence // the caller's, if the text came already split
	// With a dictionary, the words as it leaves them, and those of them that it labels.
	matchedWords []Span
	matches      []dictionary.Match

	// The layers of the sentence in hand.
	splits    []split
	labelings []labeling
	vectors   *vectors.Layer // nil until a stage has a head

	// Memory that the above are cut from.
	words, pieces []Span
	numbers       []int
	splittings    []Splitting
	strings       layer.Builder
	matcher       dictionary.Matcher
}

// A split is the words that a stage found in part of the text.
type split struct {
	stage  *Stage
	within Span
	words  []Span
}

// A labeling is the labels that a stage gave some tokens when nothing constrained it.
type labeling struct {
	stage  *Stage
	first  *Span
	labels []int
}

// Reset starts on a raw text.
func (d *Doc) Reset(text string) {
	d.Text = text
	d.given = nil
	d.Tokens = nil
	d.Labels = d.Labels[:0]
	d.Entities = d.Entities[:0]
	d.Probability = 1
	d.matchedWords = nil
	d.matches = d.matches[:0]
	d.dropLayers()
}

// load starts on a sentence that is already split. Only some stages care what lies between its words.
func (d *Doc) load(s *corpus.Sentence, needsText bool) {
	d.Reset("")
	d.given = s
	d.strings.Reset()
	words := d.strings.Column(s.Words)
	if !plaintext.IsUsual(words.Text) {
		d.given = new(*s)
		d.given.Words = plaintext.CleanWords(s.Words)
		words = d.strings.Column(d.given.Words)
	}
	if !needsText {
		d.Text, d.Tokens = words.Text, words.Values
		return
	}
	text, offsets := wordsInText(d.given)
	d.Text = text
	d.Tokens = vec.Resize(&d.words, len(offsets))
	for t, o := range offsets {
		d.Tokens[t] = Span(o)
	}
}

func (d *Doc) dropLayers() {
	d.splits = d.splits[:0]
	d.labelings = d.labelings[:0]
	d.vectors.Drop()
	d.pieces = d.pieces[:0]
	d.numbers = d.numbers[:0]
}

// source returns the caller's sentence, if these are its tokens.
func (d *Doc) source(tokens []Span) *corpus.Sentence {
	if len(tokens) > 0 && &tokens[0] != &d.Tokens[0] {
		return nil
	}
	return d.given
}

// WordsOf returns the words that a splitting stage finds in the stretch of some tokens.
func (d *Doc) WordsOf(st *Stage, tokens []Span) ([]Span, error) {
	if len(tokens) == 0 {
		return nil, nil
	}
	within := Span{Start: tokens[0].Start, End: tokens[len(tokens)-1].End}
	for _, s := range d.splits {
		if s.stage == st && s.within == within {
			return s.words, nil
		}
	}
	all, err := st.Kind.(Splitter).Split(st, d, d.pieces, within.In(d.Text))
	if err != nil {
		return nil, err
	}
	words := all[len(d.pieces):]
	shift(words, within.Start)
	d.pieces = all
	d.splits = append(d.splits, split{st, within, words})
	return words, nil
}

func shift(spans []Span, by int) {
	for i := range spans {
		spans[i].Start += by
		spans[i].End += by
	}
}

// LabelsOf returns a stage's labels for some tokens, as a column for a later stage.
// Nothing constrains them, so that stage sees what it saw in training.
func (d *Doc) LabelsOf(st *Stage, tokens []Span) (layer.Column, error) {
	column := st.paddedLabels
	column.Numbers = d.labelled(st, tokens)
	if column.Numbers != nil {
		return column, nil
	}
	w := st.borrow()
	defer st.release(w)
	_, err := w.decode(d, tokens)
	column.Numbers = d.keep(st, tokens, w.path)
	return column, err
}

// labelled returns the labels that the stage has already given the tokens, or nil.
func (d *Doc) labelled(st *Stage, tokens []Span) []int {
	if len(tokens) == 0 {
		return []int{}
	}
	for _, l := range d.labelings {
		if l.stage == st && l.first == &tokens[0] && len(l.labels) == len(tokens) {
			return l.labels
		}
	}
	return nil
}

func (d *Doc) keep(st *Stage, tokens []Span, path []int) []int {
	if len(tokens) == 0 {
		return nil
	}
	d.numbers = append(d.numbers, path...)
	labels := d.numbers[len(d.numbers)-len(path):]
	d.labelings = append(d.labelings, labeling{st, &tokens[0], labels})
	return labels
}

// number returns the place of a label in Names, to which it may have to be added.
func (d *Doc) number(label string) int {
	if !slices.Contains(d.Names, label) {
		d.Names = append(slices.Clip(d.Names), label)
	}
	return slices.Index(d.Names, label)
}
