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

	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/features/lexicon"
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
	pipeline *stage.Pipeline
	choices
}

// choices are what the With methods set, and no model file holds.
type choices struct {
	tokenizer    tokenize.Tokenizer
	dict         *tokenize.Dictionary
	borrowedDict *dictionary.Dictionary // came with a segmenter
	threads      int
}

func (c choices) tagger(m stage.Model) *Tagger {
	return &Tagger{stage.NewPipeline(m, c.tokenizer, (*tokenize.Dictionary)(c.borrowedDict.With((*dictionary.Dictionary)(c.dict)))), c}
}

func newTagger(m stage.Model, err error) (*Tagger, error) {
	if err != nil {
		return nil, err
	}
	return choices{}.tagger(m), nil
}

// WithDict returns a tagger that shares t's model and keeps the dictionary's
// words whole. A word's tag holds if the model has that label. Where the labels
// mark spans, an entry with one of their types is exactly one such span, and
// other entries leave the spans alone.
func (t *Tagger) WithDict(d *tokenize.Dictionary) *Tagger {
	c := t.choices
	c.dict = d
	return c.tagger(t.pipeline.Model)
}

// WithTokenizer returns a tagger that shares t's model and splits text with tokenizer.
func (t *Tagger) WithTokenizer(tokenizer tokenize.Tokenizer) *Tagger {
	c := t.choices
	c.tokenizer = tokenizer
	return c.tagger(t.pipeline.Model)
}

// WithSegmenter returns a tagger that labels as t does and splits text as other
// does, by its dictionary too.
func (t *Tagger) WithSegmenter(other *Tagger) *Tagger {
	c := t.choices
	c.tokenizer = other.tokenizer
	c.borrowedDict = other.pipeline.Dict
	return c.tagger(t.pipeline.WithSplitter(other.pipeline.Splitter()))
}

// WithoutScheme returns a tagger that shares t's weights and decodes without
// the mask of its label scheme.
func (t *Tagger) WithoutScheme() *Tagger { return t.tagger(t.pipeline.WithoutMasks()) }

// WithStage returns a tagger whose main stage is the named one. The name
// "entities" also finds a stage that marks spans under another.
func (t *Tagger) WithStage(name string) (*Tagger, error) {
	m := t.pipeline.Model
	main, err := m.Find(name)
	if spans := m.SpanStage(); err != nil && name == stage.EntitiesName && spans != nil {
		main, err = spans, nil
	}
	if err != nil {
		return nil, err
	}
	m.Main = main
	return t.tagger(m), nil
}

// WithThreads returns a tagger whose Evaluate and EvaluateEntities use at most n
// threads. With 0, the default, they use all cores.
func (t *Tagger) WithThreads(n int) *Tagger {
	c := *t
	c.threads = max(n, 0)
	return &c
}

// Segmenter returns the part of the model that only segments.
func (t *Tagger) Segmenter() (*Tagger, error) {
	first := t.pipeline.Splitter()
	if first.Scorer == nil {
		return nil, errors.New("this model has no segmenter of its own")
	}
	return t.tagger(stage.NewModel(stage.Rules(stage.NoRules)).WithSplitter(first)), nil
}

// Labels returns the labels that the main stage can give, or nil if the model only segments.
func (t *Tagger) Labels() []string {
	if t.pipeline.Labeller() == nil {
		return nil
	}
	return slices.Clone(t.pipeline.Main.Labels)
}

// Lexicon returns the word list that the main stage was trained with, or else the
// segmenter, or nil.
func (t *Tagger) Lexicon() *lexicon.Lexicon {
	if words := t.pipeline.Main.Resources.Lexicon; words != nil {
		return words
	}
	return t.pipeline.Splitter().Resources.Lexicon
}

// Clusters returns the word classes that the main stage was trained with, or nil.
func (t *Tagger) Clusters() *features.Clusters { return t.pipeline.Main.Resources.Clusters }
