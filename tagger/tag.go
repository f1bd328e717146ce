package tagger

import (
	"fmt"
	"slices"

	"github.com/seqtag/seqtag/corpus"
)

// Segment splits raw text into words. They have no labels.
func (t *Tagger) Segment(text string) ([]Token, error) { return t.AppendWords(nil, text) }

// AppendWords is like Segment, but appends to dst. When dst has room it allocates nothing.
func (t *Tagger) AppendWords(dst []Token, text string) ([]Token, error) {
	return t.pipeline.AppendWords(dst, text)
}

// Tag splits raw text into tokens and labels them, sentence by sentence. The
// tokens of a stage that labels characters are characters.
func (t *Tagger) Tag(text string) ([]Token, error) { return t.AppendTags(nil, text) }

// AppendTags is like Tag, but appends to dst. When dst has room it allocates nothing.
func (t *Tagger) AppendTags(dst []Token, text string) ([]Token, error) {
	return t.pipeline.AppendTags(dst, text)
}

// TagWords labels a sentence that is already split into words.
func (t *Tagger) TagWords(words []string) ([]string, error) {
	if i := slices.Index(words, ""); i >= 0 {
		return nil, fmt.Errorf("word %d is empty", i+1)
	}
	tagging, err := t.Label(&corpus.Sentence{Words: words}, Query{})
	if err != nil {
		return nil, err
	}
	return tagging.Readings[0].Labels, nil
}

// Entities returns the names and other spans in raw text, each with its type as
// its Label. It asks the main stage if its labels mark spans, and otherwise the
// first stage whose labels do.
func (t *Tagger) Entities(text string) ([]Token, error) {
	st, err := t.pipeline.FindSpanStage()
	if err != nil {
		return nil, err
	}
	return t.pipeline.Entities(st, text)
}
