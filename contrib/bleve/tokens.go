package seqbleve

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/bleve/v2/analysis"
	"golang.org/x/text/unicode/norm"

	"github.com/seqtag/seqtag/tagger/tokenize"
)

// Positions count pieces, not words, so that they are the same in a document
// and a query however each is cut. A piece is a Han character, an emoji, or a
// run of letters or of digits. Punctuation is no piece.

type phraseAnalyzer struct{}

func (phraseAnalyzer) Analyze(input []byte) analysis.TokenStream { return piecesOf(string(input)) }

type indexAnalyzer struct{ splitter }

func (a indexAnalyzer) Analyze(input []byte) analysis.TokenStream {
	text := string(input)
	pieces := piecesOf(text)
	terms, _ := a.model.Search(text) // should it fail, the pieces still find the document
	stream := slices.Clone(pieces)
	for _, term := range terms {
		if word := a.wordToken(term, piecesIn(pieces, term)); word != nil {
			stream = append(stream, word)
		}
	}
	slices.SortStableFunc(stream, func(a, b *analysis.Token) int { return cmp.Compare(a.Position, b.Position) })
	return stream
}

type queryAnalyzer struct{ splitter }

func (a queryAnalyzer) Analyze(input []byte) analysis.TokenStream {
	text := string(input)
	pieces := piecesOf(text)
	words, err := a.model.Segment(text)
	if err != nil {
		return pieces
	}
	var stream analysis.TokenStream
	for _, word := range words {
		inside := piecesIn(pieces, word)
		if token := a.wordToken(word, inside); token != nil {
			stream = append(stream, token)
		} else {
			stream = append(stream, inside...)
		}
	}
	return stream
}

// wordToken returns the token for a word, or nil if its pieces stand for it. They
// do for Latin text outside the dictionary, which a Chinese model cuts by context.
func (s splitter) wordToken(word tokenize.Token, pieces analysis.TokenStream) *analysis.Token {
	if len(pieces) == 0 || pieces[0].Start == word.Start && pieces[0].End == word.End {
		return nil
	}
	if !strings.ContainsFunc(word.Text, isIdeograph) && !s.dict.Keeps(word.Text) {
		return nil
	}
	return newToken(word.Text, word.Start, pieces[0].Position)
}

// piecesIn returns the pieces that start within a word.
func piecesIn(pieces analysis.TokenStream, word tokenize.Token) analysis.TokenStream {
	byStart := func(piece *analysis.Token, at int) int { return cmp.Compare(piece.Start, at) }
	first, _ := slices.BinarySearchFunc(pieces, word.Start, byStart)
	next, _ := slices.BinarySearchFunc(pieces, word.End, byStart)
	return pieces[first:next]
}

func piecesOf(text string) analysis.TokenStream {
	var pieces analysis.TokenStream
	for rest := (tokenize.Characters{}).AppendTokens(nil, text); len(rest) > 0; {
		class, n := classOf(rest[0].Text), 1
		for class >= letter && n < len(rest) && rest[n].Start == rest[n-1].End && classOf(rest[n].Text) == class {
			n++
		}
		if class != punctuation {
			pieces = append(pieces, newToken(text[rest[0].Start:rest[n-1].End], rest[0].Start, len(pieces)+1))
		}
		rest = rest[n:]
	}
	return pieces
}

// A class says how a character makes pieces. Those from letter on make runs.
type class int

const (
	punctuation class = iota
	single
	letter
	digit
)

func classOf(character string) class {
	switch r, _ := utf8.DecodeRuneInString(character); {
	case isIdeograph(r), unicode.Is(unicode.So, r) && r != utf8.RuneError:
		return single
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return digit
	}
	return punctuation
}

func isIdeograph(r rune) bool {
	return r >= 0x2E80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Bopomofo)
}

// newToken folds case and width.
func newToken(text string, start, position int) *analysis.Token {
	token := &analysis.Token{Start: start, End: start + len(text), Position: position, Type: analysis.AlphaNumeric}
	token.Term = []byte(strings.ToLower(norm.NFKC.String(text)))
	if strings.ContainsFunc(text, isIdeograph) {
		token.Type = analysis.Ideographic
	}
	return token
}
