package stage

import (
	"strings"

	"github.com/seqtag/seqtag/internal/fold"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// mixed splits as the English rules do, and a script without spaces into characters,
// as an encoder reads them.
type mixed struct{}

func (m mixed) AppendTokens(dst []Token, text string) []Token {
	for _, s := range m.AppendSpans(nil, text) {
		dst = append(dst, Token{Text: s.In(text), Start: s.Start, End: s.End})
	}
	return dst
}

func (mixed) AppendSpans(dst []Span, text string) []Span {
	for _, word := range (tokenize.English{}).AppendSpans(nil, text) {
		if !strings.ContainsFunc(word.In(text), fold.IsUnspaced) {
			dst = append(dst, word)
			continue
		}
		first := len(dst)
		dst = tokenize.Characters{}.AppendSpans(dst, word.In(text))
		shift(dst[first:], word.Start)
	}
	return dst
}

// MixedSpans is the kind of stage whose head finds entities in a script without spaces.
// It labels characters, but keeps a number or a Latin word whole, since the encoder knows it so.
var MixedSpans Labeller = &mixedSpans{traits{Name: "mixed spans", Characters: true, TakesWords: true, Mixed: true}}

type mixedSpans struct{ traits }

func (*mixedSpans) Accepts(st *Stage) bool {
	return st.Scorer != nil && len(st.Inputs) == 0 && SuitsCharacters(st.Scheme)
}

func (*mixedSpans) Show(in *Instance, _ *Definition, d *Doc, tokens []Span) error {
	in.spell(d.Text, tokens, mixed{})
	return nil
}
