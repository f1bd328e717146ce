package stage

import (
	"errors"
	"fmt"
	"sync"

	"github.com/seqtag/seqtag/tagger/tokenize"
)

// ErrNoSegmenter is tagger.ErrNoSegmenter.
var ErrNoSegmenter = errors.New("this model tags words but cannot find them in raw text: give it a segmenter or a tokenizer")

// The kinds of stage that split by rule. With NoRules, the caller must say how to split.
var (
	EnglishRules   Splitter = &rules{traits{Name: "english rules", Split: "en"}, tokenize.English{}}
	CharacterRules Splitter = &rules{traits{Name: "character rules", Split: "chars", Characters: true}, tokenize.Characters{}}
	MixedRules     Splitter = &rules{traits{Name: "mixed rules", Split: "en+chars"}, mixed{}}
	NoRules        Splitter = &rules{traits{Name: "no rules", Split: "caller"}, nil}
)

// Any model can split in these ways, so no file holds them.
var (
	characters      = Rules(CharacterRules)
	mixedCharacters = Rules(MixedRules)
	fields          = Rules(&rules{traits{Split: "fields"}, tokenize.Fields{}})
)

type rules struct {
	traits
	tokenizer tokenize.Tokenizer
}

// Rules returns a first stage that needs no training.
func Rules(kind Splitter) *Stage { return New(Definition{Name: SplitName, Kind: kind}, nil) }

func (*rules) Accepts(st *Stage) bool { return st.Scorer == nil && len(st.Inputs) == 0 }

// A spanner is one of our own tokenizers, which need make no strings.
type spanner interface {
	AppendSpans(dst []Span, text string) []Span
}

var tokenPool = sync.Pool{New: func() any { return new([]Token) }}

func (r *rules) Split(_ *Stage, _ *Doc, dst []Span, text string) ([]Span, error) {
	switch r.tokenizer.(type) {
	case nil:
		return dst, ErrNoSegmenter
	case tokenize.English, tokenize.Characters, tokenize.Fields, mixed: // not a type that embeds one
		return r.tokenizer.(spanner).AppendSpans(dst, text), nil
	}
	tokens := tokenPool.Get().(*[]Token)
	defer tokenPool.Put(tokens)
	*tokens = r.tokenizer.AppendTokens((*tokens)[:0], text)
	defer clear(*tokens) // so that the pool does not keep the text alive
	end := 0
	for _, token := range *tokens {
		if token.Start < end || token.End <= token.Start || token.End > len(text) {
			return dst, fmt.Errorf("the tokenizer gave the token %q, from byte %d to %d, which is empty, out of order or outside the text",
				token.Text, token.Start, token.End)
		}
		dst = append(dst, Span{Start: token.Start, End: token.End})
		end = token.End
	}
	return dst, nil
}
