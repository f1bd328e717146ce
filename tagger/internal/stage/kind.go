package stage

import (
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/vec"
)

// Kinds lists every kind of stage that a model file may name.
var Kinds = []Kind{
	EnglishRules,
	CharacterRules,
	MixedRules,
	NoRules,
	WordSegmenter,
	Segmenter,
	SpacedSegmenter,
	WordLabels,
	CharacterLabels,
	WordMarks,
	CharacterSpans,
	Lemmas,
	MixedSpans,
}

// A Kind says what a stage reads and what it gives. It is a Splitter, a Labeller or both.
type Kind interface {
	Traits() *Traits
	// Accepts reports whether the kind can run a stage, which may come from any file.
	Accepts(st *Stage) bool
}

// Traits are what a kind declares of itself.
type Traits struct {
	Name string // in a model file
	// Characters says that the tokens which it labels, or else those which it gives, are characters.
	Characters bool
	// Mixed says that in raw text it keeps a number or a Latin word whole, as one character.
	Mixed bool
	// Plain says that without inputs its scorer sees a sentence just as it is.
	Plain bool
	// TakesWords says that it can label words too, by the labels of their characters.
	TakesWords bool
	// MarksWords says that its labels give a token's place in a word.
	MarksWords bool
	// WeighsWords says that its scorer is a WordScorer.
	WeighsWords bool
	// Spells says that its scorer makes each label from the token, and puts it in a Shortlist.
	Spells bool

	Split    string // how a splitter is described to users
	Unspaced bool   // the splitter needs no spaces to find words
}

// traits is for a kind to embed.
type traits Traits

func (t *traits) Traits() *Traits { return (*Traits)(t) }

// A Splitter is a kind of stage that gives words.
type Splitter interface {
	Kind
	// Split appends the words of text, which is part of a document, to dst.
	Split(st *Stage, d *Doc, dst []Span, text string) ([]Span, error)
}

// A Labeller is a kind of stage that gives labels.
type Labeller interface {
	Kind
	// Show sets the columns that the scorer sees of some tokens of a document.
	Show(in *Instance, st *Definition, d *Doc, tokens []Span) error
}

// An Instance is what a scorer sees of a sentence. It reuses its memory.
type Instance struct {
	// Columns are those that templates read. The first holds the tokens.
	Columns []layer.Column
	// Source, unless nil, is the caller's sentence, with a word for each token. Its
	// own columns come after the first, unless the stage gives others.
	Source *corpus.Sentence
	// Parts, unless empty, says how many of the instance's tokens each of the document's became.
	Parts []int
	// InRun is its place, from 1, among those that the scorer expects, or 0.
	InRun int

	wanted       int // how many columns the scorer reads, or 0 if all are to be shown
	spans, ruled []Span
	numbers      [][]int
	texts        []string
	strings      layer.Builder
}

// Len returns the number of tokens.
func (in *Instance) Len() int { return in.Columns[0].Len() }

// Reset leaves the tokens as the only column.
func (in *Instance) Reset(text string, tokens []Span) {
	in.Columns = append(in.Columns[:0], layer.Column{Text: text, Values: tokens})
	in.Source = nil
	in.Parts = in.Parts[:0]
}

// release lets go of the text, which a pool would keep alive.
func (in *Instance) release() {
	clear(in.Columns)
	in.Source = nil
}

// number returns the Numbers of each column after the first, for n tokens, to be filled in.
func (in *Instance) number(n int) [][]int {
	numbers := vec.Resize(&in.numbers, len(in.Columns)-1)
	for c := range numbers {
		in.Columns[c+1].Numbers = vec.Resize(&numbers[c], n+1)[:n] // never nil
	}
	return numbers
}

// Sentence spells the instance out, for training, explaining and features in Go.
func (in *Instance) Sentence() *corpus.Sentence {
	s := new(corpus.Sentence)
	if in.Source != nil {
		*s = *in.Source
	} else if tokens := &in.Columns[0]; in.Len() > 0 {
		start := tokens.Values[0].Start
		s.Words = tokens.Strings()
		s.Text = tokens.Text[start:tokens.Values[in.Len()-1].End]
		for _, token := range tokens.Values {
			s.Offsets = append(s.Offsets, corpus.Offsets{Start: token.Start - start, End: token.End - start})
		}
	}
	for _, column := range in.Columns[1:] {
		column.Text = strings.Clone(column.Text) // its memory may be used again
		s.Extra = append(s.Extra, column.Strings())
	}
	return s
}

// InstanceOf returns what the scorer of a labelling stage sees of a sentence, and its Parts.
func (d *Definition) InstanceOf(s *corpus.Sentence) (*corpus.Sentence, []int, error) {
	var doc Doc
	var in Instance
	doc.load(s, d.Kind.Traits().TakesWords)
	if err := d.Kind.(Labeller).Show(&in, d, &doc, doc.Tokens); err != nil {
		return nil, nil, err
	}
	return in.Sentence(), in.Parts, nil
}
