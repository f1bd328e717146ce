package stage

import (
	"errors"

	"github.com/seqtag/seqtag/tagger/tokenize"
)

// ErrNoSegmenter is tagger.ErrNoSegmenter.
var ErrNoSegmenter = errors.New("this model tags words but cannot find them in raw text: give it a segmenter or a tokenizer")

// The kinds of stage that split by rule. With NoRules, the caller must say how to split.
var (
	EnglishRules   Splitter = rules{"english rules", tokenize.English{}}
	CharacterRules Splitter = rules{"character rules", tokenize.Characters{}}
	NoRules        Splitter = rules{"no rules", nil}
)

type rules struct {
	name      string
	tokenizer tokenize.Tokenizer
}

// Rules returns a first stage that needs no training.
func Rules(kind Splitter) *Stage { return New(Definition{Name: SplitName, Kind: kind}, nil) }

func (r rules) Name() string { return r.name }

func (rules) Accepts(st *Stage) bool { return st.Scorer == nil && len(st.Inputs) == 0 }

func (r rules) Split(_ *Stage) SplitFunc {
	return splitBy(r.tokenizer)
}

func splitBy(tokenizer tokenize.Tokenizer) SplitFunc {
	if tokenizer == nil {
		return func(dst []Token, _ string) ([]Token, error) { return dst, ErrNoSegmenter }
	}
	return func(dst []Token, text string) ([]Token, error) { return tokenizer.AppendTokens(dst, text), nil }
}
