// Package tokenize splits raw text into tokens and sentences by rule, and keeps
// the words of a user dictionary whole.
//
// Every tokenizer here takes any string, valid UTF-8 or not, in linear time.
// Tokens come in order, only Unicode white space lies between them, and none
// ends inside a grapheme (an extended grapheme cluster of UAX #29). White space
// and invalid bytes are never part of a larger grapheme, so a combining mark
// that follows a space stands alone.
package tokenize

import (
	"slices"
	"sync"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/tagger/internal/scan"
)

// A Token is a piece of a text. Start and End are byte offsets, and
// text[Start:End] == Text.
type Token struct {
	Text  string `json:"text"`
	Label string `json:"label,omitempty"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// A Span is a Token's Start and End alone, for callers that make no strings.
type Span = layer.Span

// A Tokenizer splits text into tokens. It is safe for concurrent use.
type Tokenizer interface {
	// AppendTokens appends the tokens of text to dst, in order, and returns the
	// extended slice.
	AppendTokens(dst []Token, text string) []Token
}

// English splits text in the manner of the Universal Dependencies English Web
// Treebank: "don't" is do + n't, "Lee's" is Lee + 's, and "well-known" is three
// tokens, while "Mr.", "e-mail", "4,300", "10:30", ":-)" and URLs are one each.
type English struct{}

// AppendTokens implements [Tokenizer].
func (e English) AppendTokens(dst []Token, text string) []Token {
	return appendTokens(dst, text, e.AppendSpans)
}

// AppendSpans is AppendTokens for offsets alone.
func (English) AppendSpans(dst []Span, text string) []Span { return scan.AppendEnglish(dst, text) }

// Characters makes a token of each grapheme that is not white space.
type Characters struct{}

// AppendTokens implements [Tokenizer].
func (c Characters) AppendTokens(dst []Token, text string) []Token {
	return appendTokens(dst, text, c.AppendSpans)
}

// AppendSpans is AppendTokens for offsets alone.
func (Characters) AppendSpans(dst []Span, text string) []Span { return scan.AppendGraphemes(dst, text) }

// Fields splits text at white space only.
type Fields struct{}

// AppendTokens implements [Tokenizer].
func (f Fields) AppendTokens(dst []Token, text string) []Token {
	return appendTokens(dst, text, f.AppendSpans)
}

// AppendSpans is AppendTokens for offsets alone.
func (Fields) AppendSpans(dst []Span, text string) []Span { return scan.AppendFields(dst, text) }

var spanBuffers = sync.Pool{New: func() any { return new([]Span) }}

func appendTokens(dst []Token, text string, appendSpans func([]Span, string) []Span) []Token {
	spans := spanBuffers.Get().(*[]Span)
	*spans = appendSpans((*spans)[:0], text)
	dst = slices.Grow(dst, len(*spans))
	for _, s := range *spans {
		dst = append(dst, tokenAt(text, s.Start, s.End))
	}
	spanBuffers.Put(spans)
	return dst
}

func tokenAt(text string, start, end int) Token {
	return Token{Text: text[start:end], Start: start, End: end}
}
