// Package tagger trains sequence labellers, and tags and segments text with them.
//
// A [Tagger] comes from [Train], from [Open], or from a built-in model in the
// packages zh and en. It is immutable and safe to share between goroutines.
//
// A model is a list of stages. The first splits text into words, and each of the
// others gives labels under a name, such as upos, xpos or entities. One is the main
// stage, which answers unless [Tagger.WithStage] names another. A call runs only
// the stages that it needs.
package tagger

import (
	"errors"
	"slices"

	"github.com/seqtag/seqtag/tagger/internal/dictionary"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// A Token is a word of a text, with its label and its byte offsets.
type Token = tokenize.Token

// MaxLabels is the most labels that a stage can have.
const MaxLabels = stage.MaxLabels

// MaxSentenceTokens is the most tokens that a stage labels at once. One with over
// 64 labels takes fewer. Raw text is always cut into shorter sentences.
const MaxSentenceTokens = stage.MaxSentenceTokens

// ErrNoLabels is the error for tagging with a model that only segments.
var ErrNoLabels = stage.ErrNoLabels

// ErrNoSegmenter is the error for giving raw text to a model that learnt to tag
// Chinese words but not to find them.
var ErrNoSegmenter = stage.ErrNoSegmenter

// A Tagger is a model with a way to split raw text.
type Tagger struct {
	model
	threads int
}

// with returns a tagger of a model and some choices.
func (t *Tagger) with(m stage.Model, c stage.Choices) *Tagger {
	return &Tagger{model{pipeline: stage.NewPipeline(m, c), entities: t.entities}, t.threads}
}

func newTagger(m stage.Model, err error) (*Tagger, error) {
	if err != nil {
		return nil, err
	}
	return new(Tagger).with(m, stage.Choices{}), nil
}

// WithDict returns a tagger that shares t's model and adds a dictionary to any that t
// has. Its words stay whole unless they would break the words around them, and have
// its tags. An entry with a type is an entity of that type, unless it lies inside a
// longer one, and one with the type O is none.
func (t *Tagger) WithDict(d *tokenize.Dictionary) *Tagger {
	c := t.pipeline.Choices
	c.Dict = c.Dict.With((*dictionary.Dictionary)(d))
	return t.with(t.pipeline.Model, c)
}

// WithTokenizer returns a tagger that shares t's model and splits text with tokenizer.
func (t *Tagger) WithTokenizer(tokenizer tokenize.Tokenizer) *Tagger {
	c := t.pipeline.Choices
	c.Tokenizer = tokenizer
	return t.with(t.pipeline.Model, c)
}

// WithSegmenter returns a tagger that labels as t does and splits text as other
// does, by its dictionary too.
func (t *Tagger) WithSegmenter(other *Tagger) *Tagger {
	c := t.pipeline.Choices
	c.Tokenizer = other.pipeline.Tokenizer
	c.Dict = other.pipeline.Dict.With(c.Dict)
	c.Resplits = true
	if c.Tokenizer == nil && other.pipeline.Main.RawText.AtSpaces {
		c.Tokenizer = tokenize.Fields{}
	}
	return t.with(t.pipeline.WithSplitter(other.pipeline.Splitter()), c)
}

// WithoutScheme returns a tagger that shares t's weights and decodes without
// the mask of its label scheme.
func (t *Tagger) WithoutScheme() *Tagger {
	return t.with(t.pipeline.WithoutMasks(), t.pipeline.Choices)
}

// WithStage returns a tagger whose main stage is the named one. The name
// "entities" also finds a stage that marks spans under another, and "split" gives
// the part of the model that only segments. With AllColumns the first of a treebank's
// stages is the main one, and the others fill each Tagging's Others.
func (t *Tagger) WithStage(name string) (*Tagger, error) {
	if name == stage.SplitName {
		return t.segmenter()
	}
	m, c := t.pipeline.Model, t.pipeline.Choices
	main, err := m.Find(name)
	if spans := m.SpanStage(); err != nil && name == stage.EntitiesName && spans != nil {
		main, err = spans, nil
	}
	c.AllColumns = err != nil && name == AllColumns
	for i := 0; c.AllColumns && main == nil && i < len(stage.ColumnNames); i++ {
		main = m.Named(stage.ColumnNames[i])
	}
	if main == nil {
		return nil, err
	}
	m.Main = main
	c.OneStage = true
	return t.with(m, c), nil
}

// WithThreads returns a tagger whose Evaluate and EvaluateEntities use at most n
// threads. With 0, the default, they use all cores.
func (t *Tagger) WithThreads(n int) *Tagger {
	c := *t
	c.threads = max(n, 0)
	return &c
}

func (t *Tagger) segmenter() (*Tagger, error) {
	first := t.pipeline.Splitter()
	if first.Scorer == nil {
		return nil, errors.New("this model has no segmenter of its own")
	}
	return t.with(stage.NewModel(stage.Rules(stage.NoRules)).WithSplitter(first), t.pipeline.Choices), nil
}

// Labels returns the labels that the main stage can give, or nil if the model only
// segments. Lemmas are of no fixed set, for which it returns _ alone.
func (t *Tagger) Labels() []string {
	if t.pipeline.Labeller() == nil {
		return nil
	}
	return slices.Clone(t.pipeline.Main.Labels)
}
