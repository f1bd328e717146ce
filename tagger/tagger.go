// Package tagger trains sequence labellers, and tags and segments text with them.
//
// A [Tagger] comes from [Train], from [Open], or from a built-in model in the
// packages zh and en. It is immutable and safe to share between goroutines.
package tagger

import (
	"errors"
	"slices"
	"sync"

	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// A Token is a word of a text, with its label and its byte offsets.
type Token = tokenize.Token

// ErrNoLabels is the error for tagging with a model that only segments.
var ErrNoLabels = errors.New("this model only splits text into words: segment with it, or train one on tagged words")

// ErrNoSegmenter is the error for giving raw text to a model that learnt to tag
// Chinese words but not to find them.
var ErrNoSegmenter = errors.New("this model tags words but cannot find them in raw text: give it a segmenter or a tokenizer")

// A Split says how a model divides raw text into tokens.
type Split string

// The ways to split, one of which Train picks from the corpus.
const (
	SplitEnglish    Split = "en"        // by tokenize.English
	SplitCharacters Split = "chars"     // by tokenize.Characters
	SplitSegmenter  Split = "segmenter" // by the model's own segmenter
	SplitElsewhere  Split = "zh"        // by a segmenter that the caller supplies
)

// A Tagger is a model with a way to split raw text.
type Tagger struct {
	*model
	tokenizer tokenize.Tokenizer // when set, it splits in place of a model
	splitter  *model             // whose way of splitting is used
	dict      *tokenize.Dictionary
	rules     tokenize.Tokenizer // what splits when no labeler does, with dict over it; may be nil
}

// A model is what a model file holds. At least one of its labelers is set.
type model struct {
	split      Split
	tags       *labeler
	segmenter  *labeler
	lexicon    *lexicon.Lexicon
	vocabulary []string // the training words, sorted

	buffers sync.Pool // of *buffers
}

func newTagger(m *model) *Tagger { return Tagger{model: m, splitter: m}.withRules() }

// withRules joins the dictionary to the tokenizer once, rather than for each text.
func (t Tagger) withRules() *Tagger {
	switch t.rules = t.tokenizer; {
	case t.rules != nil:
	case t.splitter.split == SplitCharacters:
		t.rules = tokenize.Characters{}
	case t.splitter.split == SplitEnglish:
		t.rules = tokenize.English{}
	}
	if t.rules != nil && t.dict != nil {
		t.rules = t.dict.Over(t.rules)
	}
	return &t
}

// WithDict returns a tagger that shares t's model and keeps the dictionary's
// words whole. A word's tag holds if the model has that label.
func (t *Tagger) WithDict(d *tokenize.Dictionary) *Tagger {
	c := *t
	c.dict = d
	return c.withRules()
}

// WithTokenizer returns a tagger that shares t's model and splits text with tokenizer.
func (t *Tagger) WithTokenizer(tokenizer tokenize.Tokenizer) *Tagger {
	c := *t
	c.tokenizer = tokenizer
	return c.withRules()
}

// WithSegmenter returns a tagger that shares t's model and splits text as other does.
func (t *Tagger) WithSegmenter(other *Tagger) *Tagger {
	c := *t
	c.tokenizer, c.splitter = other.tokenizer, other.splitter
	return c.withRules()
}

// WithoutScheme returns a tagger that shares t's weights and decodes without
// the mask of its label scheme.
func (t *Tagger) WithoutScheme() *Tagger {
	c := *t
	if t.tags != nil && t.tags.Masked {
		info, hmm := t.tags.Part, t.tags.hmm
		if info.Masked = false; hmm != nil {
			hmm = hmm.WithMask(nil)
		}
		c.model = &model{split: t.split, tags: newLabeler(info, t.tags.crf, hmm), segmenter: t.segmenter, lexicon: t.lexicon, vocabulary: t.vocabulary}
		if t.splitter == t.model {
			c.splitter = c.model
		}
	}
	return &c
}

// Labels returns the labels that the model can give, or nil if it only segments.
func (t *Tagger) Labels() []string {
	if t.tags == nil {
		return nil
	}
	return slices.Clone(t.tags.Labels)
}

// Lexicon returns the word list that the model was trained with, or nil.
func (t *Tagger) Lexicon() *lexicon.Lexicon { return t.lexicon }

// knows reports whether a word occurred in training.
func (m *model) knows(word string) bool {
	_, found := slices.BinarySearch(m.vocabulary, word)
	return found
}

// main returns the labeler that a model is known by.
func (m *model) main() *labeler {
	if m.tags != nil {
		return m.tags
	}
	return m.segmenter
}

// Segmenter returns the part of the model that only segments.
func (t *Tagger) Segmenter() (*Tagger, error) {
	if t.segmenter == nil {
		return nil, errors.New("this model has no segmenter of its own")
	}
	return newTagger(&model{split: t.split, segmenter: t.segmenter, lexicon: t.lexicon, vocabulary: t.vocabulary}), nil
}
