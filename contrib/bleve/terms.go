package seqbleve

import (
	"strings"
	"unicode/utf8"

	"github.com/blevesearch/bleve/v2/analysis"

	"github.com/seqtag/seqtag/tagger"
)

// wholeMark begins a second term for each Chinese word of a document, by which
// NewQuery tells a whole word from the same characters inside another.
const wholeMark = "\x01"

// terms gathers the tokens of one text.
type terms struct {
	folded
	pieces []piece
	tokens []analysis.Token
	bytes  []byte // of their terms
}

func newTerms(f folded) *terms {
	pieces := piecesOf(f.text)
	return &terms{folded: f, pieces: pieces, tokens: make([]analysis.Token, 0, 7*len(pieces)/4), bytes: make([]byte, 0, 5*len(f.text)/2)}
}

// add adds a token that starts at a piece. It is valid until the next call.
func (t *terms) add(mark, term string, s span, piece int) *analysis.Token {
	first := len(t.bytes)
	t.bytes = append(append(t.bytes, mark...), term...)
	s = t.inOriginal(s)
	token := analysis.Token{Term: t.bytes[first:len(t.bytes):len(t.bytes)], Start: s.start, End: s.end, Position: piece + 1}
	if strings.ContainsFunc(term, isIdeograph) {
		token.Type = analysis.Ideographic
	}
	t.tokens = append(t.tokens, token)
	return &t.tokens[len(t.tokens)-1]
}

func (t *terms) addSpan(s span, piece int) *analysis.Token { return t.add("", t.in(s), s, piece) }

func (t *terms) stream() analysis.TokenStream {
	stream := make(analysis.TokenStream, len(t.tokens))
	for i := range stream {
		stream[i] = &t.tokens[i]
	}
	return stream
}

func spanOf(t tagger.Token) span { return span{t.Start, t.End} }

func (s *splitter) addPieces(t *terms) {
	for i, p := range t.pieces {
		t.addSpan(p.span, i)
	}
}

func (s *splitter) addWholeText(t *terms) {
	if len(t.pieces) > 0 {
		t.add("", strings.Join(strings.Fields(t.text), " "), span{0, len(t.text)}, 0)
	}
}

func (s *splitter) addWords(t *terms) {
	words, _ := s.model.Segment(t.text) // should it fail, the pieces stand for them
	for i := 0; i < len(t.pieces); {
		p := t.pieces[i]
		for len(words) > 0 && words[0].End <= p.start {
			words = words[1:]
		}
		if len(words) == 0 || !s.isTerm(words[0], p) {
			t.add("", s.lemmas.alone(t.in(p.span)), p.span, i)
			i++
			continue
		}
		s.addTerm(t, words[0], i)
		for i < len(t.pieces) && t.pieces[i].start < words[0].End {
			i++
		}
	}
}

func (s *splitter) addMarkedWords(t *terms) {
	words, _ := s.model.Segment(t.text)
	for i, word := range words {
		if strings.ContainsFunc(word.Text, isIdeograph) {
			t.add(wholeMark, word.Text, spanOf(word), i)
		}
	}
}

func (s *splitter) addIndexTerms(t *terms) {
	words, _ := s.model.Segment(t.text) // should these fail, the pieces still find the document
	found, _ := s.model.Search(t.text)
	inPlace := s.lemmas.inPlace(t.text, t.pieces)
	for i, p := range t.pieces {
		t.addSpan(p.span, i)
		if p.class == letter {
			t.addLemmas(i, s.lemmas.alone(t.in(p.span)), inPlace[p.span])
		}
		pair := t.pairAt(i)
		for ; len(found) > 0 && found[0].Start < p.end; found = found[1:] {
			if s.isTerm(found[0], p) {
				s.addTerm(t, found[0], i)
			}
			if spanOf(found[0]) == pair {
				pair = span{}
			}
		}
		for len(words) > 0 && words[0].End <= p.start {
			words = words[1:]
		}
		if pair != (span{}) && s.lexicon.Probability(t.in(pair)) > 0 && !s.isAccident(t, pair, words) {
			t.addSpan(pair, i)
		}
	}
}

func (t *terms) addLemmas(piece int, alone, inPlace string) {
	s := t.pieces[piece].span
	if alone != t.in(s) {
		t.add("", alone, s, piece)
	}
	if inPlace != "" && inPlace != alone && inPlace != t.in(s) {
		t.add("", inPlace, s, piece)
	}
}

// isTerm reports whether a word that covers a piece is a term besides it. Latin text outside
// the dictionary is not, for a Chinese model cuts that by context.
func (s *splitter) isTerm(word tagger.Token, p piece) bool {
	covers := word.Start <= p.start && p.end <= word.End && spanOf(word) != p.span
	return covers && (strings.ContainsFunc(word.Text, isIdeograph) || s.dict.Keeps(word.Text))
}

// addTerm marks as a keyword what a query must not look for by its pieces: a known word of two
// characters, which are often neighbours by accident, or a word such as .NET that begins or ends with a sign.
func (s *splitter) addTerm(t *terms, word tagger.Token, piece int) {
	first, size := utf8.DecodeRuneInString(word.Text)
	last, lastSize := utf8.DecodeLastRuneInString(word.Text)
	isPair := isIdeograph(first) && isIdeograph(last) && size+lastSize == len(word.Text)
	isSigned := classOf(first) == punctuation || classOf(last) == punctuation
	t.addSpan(spanOf(word), piece).KeyWord = isPair && s.lexicon.Probability(word.Text) > 0 || (isPair || isSigned) && s.dict.Keeps(word.Text)
}

// pairAt returns the span of the two ideographs in a row that start at a piece, or the zero span.
func (t *terms) pairAt(i int) span {
	if p := t.pieces[i:]; len(p) > 1 && p[0].class == ideograph && p[1].class == ideograph && p[0].end == p[1].start {
		return span{p[0].start, p[1].end}
	}
	return span{}
}

// isAccident reports whether a pair lies across the first two words, and these are a far
// likelier reading than the pair with what it leaves of them: 和 服务 against 和服 务.
func (s *splitter) isAccident(t *terms, pair span, words []tagger.Token) bool {
	const farLikelier, unknown = 30, 1e-8
	if len(words) < 2 || pair.end <= words[0].End {
		return false
	}
	probability := func(start, end int) float64 {
		if start >= end {
			return 1
		}
		return max(s.lexicon.Probability(t.text[start:end]), unknown)
	}
	asCut := s.lexicon.Probability(words[0].Text) * s.lexicon.Probability(words[1].Text)
	asPair := probability(words[0].Start, pair.start) * probability(pair.start, pair.end) * probability(pair.end, words[1].End)
	return asCut > farLikelier*asPair
}
