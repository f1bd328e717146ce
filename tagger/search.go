package tagger

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// A Term is a piece of a text for a search engine to index.
type Term struct {
	Token
	// Position is the number of the word in which the term starts, from 1.
	Position int `json:"position"`
}

// Search is like Terms, without the positions.
func (t *Tagger) Search(text string) ([]Token, error) { return tokensOf(t.Terms(text)) }

func tokensOf(terms []Term, err error) ([]Token, error) {
	tokens := slices.Grow([]Token(nil), len(terms))
	for _, term := range terms {
		tokens = append(tokens, term.Token)
	}
	return tokens, err
}

// Terms returns what to index so that a query, split by Segment, finds the text.
// That is its words, the known words that lie inside one or span several, what
// those leave of a word, the ends of a short name, and every word of the
// dictionary. They overlap, and are ordered by start and then by end.
func (t *Tagger) Terms(text string) ([]Term, error) {
	words, err := t.Segment(text)
	if err != nil {
		return nil, err
	}
	x := indexer{tagger: t, text: text, places: placesOf(text, words), listed: t.pipeline.DictionaryTerms(text, words)}
	terms := make([]Term, 0, len(words)+len(words)/2)
	for i, word := range words {
		for _, s := range x.spansFrom(word) {
			if piece := text[s.start:s.end]; piece == word.Text || !t.pipeline.Dict.Removes(piece) {
				terms = append(terms, Term{Token{Text: piece, Start: s.start, End: s.end}, i + 1})
			}
		}
	}
	return terms, nil
}

// A place says what may begin or end at a byte of a text.
type place uint8

const (
	noBoundary   place = iota // inside a character, a Latin word or a number
	unitBoundary              // inside a word
	wordBoundary
)

func placesOf(text string, words []Token) []place {
	places := make([]place, len(text)+1)
	for _, u := range tokenize.AppendUnits(nil, text) {
		places[u.End] = unitBoundary
		places[u.Start] = unitBoundary
		if u.Bond == tokenize.Joined {
			places[u.Start] = noBoundary
		}
	}
	for _, word := range words {
		places[word.Start] = wordBoundary
		places[word.End] = wordBoundary
	}
	return places
}

// An indexer finds the terms of a text.
type indexer struct {
	tagger *Tagger
	text   string
	places []place
	listed []layer.Span // the dictionary's terms that are still to come

	spans []termSpan
	sizes []int
}

type termSpan struct{ start, end int }

// spansFrom returns the terms that start in word, in order. They are valid until the next call.
func (x *indexer) spansFrom(word Token) []termSpan {
	x.spans = append(x.spans[:0], termSpan{word.Start, word.End})
	isKnown := false
	for start := word.Start; start < word.End; start = x.next(start) {
		x.sizes = x.tagger.pipeline.AppendPrefixes(x.sizes[:0], x.text[start:])
		for _, size := range x.sizes {
			isKnown = isKnown || start == word.Start && size == len(word.Text)
			x.addKnownWord(word, start, start+size)
		}
	}
	for ; len(x.listed) > 0 && x.listed[0].Start < word.End; x.listed = x.listed[1:] {
		isKnown = isKnown || x.listed[0].In(x.text) == word.Text
		x.spans = append(x.spans, termSpan{x.listed[0].Start, x.listed[0].End})
	}
	hasParts := slices.ContainsFunc(x.spans, func(s termSpan) bool { return s.end-s.start < len(word.Text) })
	if n := utf8.RuneCountInString(word.Text); !isKnown && n <= 4 || !hasParts && n == 3 {
		x.addEnds(word)
	}
	slices.SortFunc(x.spans, func(a, b termSpan) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	return slices.Compact(x.spans)
}

// addKnownWord adds text[start:end], which starts in word, unless it takes only
// part of the next word: the 和服 of 产品和服务 is an accident.
func (x *indexer) addKnownWord(word Token, start, end int) {
	switch {
	case x.places[end] == noBoundary, x.next(start) >= end:
	case end <= word.End && x.isScrap(x.text[start:end], word.Text):
	case end <= word.End:
		x.spans = append(x.spans, termSpan{start, end})
		// Typed alone, 商业街 may be cut into 商业 and 街.
		if start == word.Start {
			x.addHan(end, word.End)
		}
		if end == word.End {
			x.addHan(word.Start, start)
		}
	case start == word.Start && x.places[end] == wordBoundary:
		x.spans = append(x.spans, termSpan{start, end})
	}
}

// isScrap reports whether a known word is so much rarer than one around it that it
// must be an accident of the lexicon, as 务器 is in 服务器.
func (x *indexer) isScrap(part, whole string) bool {
	const muchRarer = 50
	known := x.tagger.pipeline
	return part != whole && muchRarer*known.Probability(part) < known.Probability(whole)
}

// addEnds adds a word less its first character, and less its last. A short word
// that is unknown, or has no known part, is often a surname and a given name, or
// has a neighbour stuck to it.
func (x *indexer) addEnds(word Token) {
	_, last := utf8.DecodeLastRuneInString(word.Text)
	x.addHan(x.next(word.Start), word.End)
	x.addHan(word.Start, word.End-last)
}

// addHan adds text[start:end] if it is Han characters that may be cut out.
func (x *indexer) addHan(start, end int) {
	isOther := func(r rune) bool { return !unicode.Is(unicode.Han, r) }
	if start < end && x.places[start] != noBoundary && x.places[end] != noBoundary && !strings.ContainsFunc(x.text[start:end], isOther) {
		x.spans = append(x.spans, termSpan{start, end})
	}
}

// next returns the first boundary after i.
func (x *indexer) next(i int) int {
	i++
	for x.places[i] == noBoundary {
		i++
	}
	return i
}
