// Package keywords finds the phrases that say what a Chinese or English text is about.
//
// A candidate is a run of up to four content words. It ranks higher if it recurs among
// different neighbours, stands by itself, comes early, and has words that few documents use.
//
// The built-in table of how rare words are is under CC BY-SA 4.0; NOTICE credits its data.
package keywords

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/memo"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/tagger"
)

// DefaultTop is how many keywords a text gets unless Options say.
const DefaultTop = 10

// A Keyword is a phrase as the text first spells it.
type Keyword struct {
	Text string `json:"text"`
	// Score is between 0 and 1. It ranks the phrases of one text.
	Score float64 `json:"score"`
}

// Options steer an Extractor.
type Options struct {
	// Top is the most keywords that a text gets. When 0 it is DefaultTop.
	Top int
	// IDF, unless empty, replaces the built-in table.
	IDF IDF
	// Paragraphs joins wrapped lines first, as [tagger.Unwrap] does.
	Paragraphs bool
}

// An Extractor finds keywords. It is immutable and safe to share between goroutines.
type Extractor struct {
	model      tagger.Model
	singular   func(noun string) string // nil if the model has no lemmas
	script     *lexicon.Lexicon         // folds Traditional characters
	rarities   func() (rarities, error)
	top        int
	paragraphs bool
}

// New returns an extractor that reads the words and Universal Dependencies tags of a model,
// such as a built-in one or the [tagger.Bilingual] of both. It refuses a model without such tags.
func New(m tagger.Model, o Options) (*Extractor, error) {
	if o.Top < 0 {
		return nil, option.Errorf("%v must be at least 1", option.Named("Top"))
	}
	e := &Extractor{top: cmp.Or(o.Top, DefaultTop), paragraphs: o.Paragraphs, rarities: builtInRarities}
	if err := e.chooseStages(m); err != nil {
		return nil, err
	}
	if len(o.IDF) > 0 {
		own, err := e.foldedRarities(o.IDF)
		if err != nil {
			return nil, err
		}
		e.rarities = func() (rarities, error) { return own, nil }
	}
	return e, nil
}

// WithTop returns an extractor that shares e's tables, and gives at most n keywords, or one if n is less.
func (e *Extractor) WithTop(n int) *Extractor {
	chosen := *e
	chosen.top = max(n, 1)
	return &chosen
}

// ErrNoTags is the error for a model that cannot tell nouns from other words.
var ErrNoTags = errors.New("keywords need Universal Dependencies tags, such as NOUN, which the model does not give")

func (e *Extractor) chooseStages(m tagger.Model) (err error) {
	var chinese tagger.Language
	switch m := m.(type) {
	case *tagger.Bilingual:
		e.model, err = m.WithStage("upos")
		if lemmas, err := m.WithStage("lemma"); err == nil {
			e.singular = e.singularBy(lemmas.TagWords)
		}
		chinese.Load = func() (*tagger.Tagger, error) { return m.For("中文") }
	case *tagger.Tagger:
		if upos, err := m.WithStage("upos"); err == nil {
			m = upos
		}
		if slices.Contains(m.Labels(), "NOUN") {
			e.model = m
		}
		if lemmas, err := m.WithStage("lemma"); err == nil {
			e.singular = e.singularBy(lemmas.TagWords)
		}
		chinese.Load = func() (*tagger.Tagger, error) { return m, nil }
	}
	if e.model == nil || err != nil {
		return cmp.Or(err, ErrNoTags)
	}
	e.script, err = chinese.Lexicon()
	return err
}

// singularBy lemmatises each noun once, after an article that shows it to be one.
func (e *Extractor) singularBy(lemmatise func(words []string) ([]string, error)) func(string) string {
	return memo.Of(1<<15, func(noun string) string {
		lemmas, err := lemmatise([]string{"the", noun})
		if err != nil {
			return noun
		}
		return e.fold(lemmas[1])
	})
}

func (e *Extractor) fold(word string) string { return strings.Map(e.script.Fold, word) }

// foldedRarities keeps the commonest of words that fold alike.
func (e *Extractor) foldedRarities(table IDF) (rarities, error) {
	folded := make(IDF, len(table))
	for word, idf := range table {
		if !isIDF(idf) {
			return rarities{}, fmt.Errorf("the IDF of %q is %v, and must be from 0 to %d", word, idf, maxIDF)
		}
		word = e.fold(word)
		if other, found := folded[word]; !found || idf < other {
			folded[word] = idf
		}
	}
	return newRarities(folded), nil
}

var documents = sync.Pool{New: func() any { return new(document) }}

// Extract returns the keywords of a text, best first. It fails once ctx ends.
func (e *Extractor) Extract(ctx context.Context, text string) ([]Keyword, error) {
	rarities, err := e.rarities()
	if err != nil {
		return nil, err
	}
	d := documents.Get().(*document)
	defer documents.Put(d)
	d.reset(rarities)
	if err := d.reader.read(ctx, e, text, d.add); err != nil {
		return nil, err
	}
	return d.best(e.top), nil
}
