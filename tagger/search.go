package tagger

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/tagger/internal/scan"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// A Term is a piece of a text for a search engine to index.
type Term struct {
	Token
	// Position is the number of the word in which the term starts, from 1.
	Position int `json:"position"`
}

// Search is like Terms, without the positions.
func (m *model) Search(text string) ([]Token, error) {
	terms, err := m.Terms(text)
	tokens := slices.Grow([]Token(nil), len(terms))
	for _, term := range terms {
		tokens = append(tokens, term.Token)
	}
	return tokens, err
}

// Terms returns what to index so that a query, split by Segment, finds the text.
// That is its words, the known words that lie inside one or span several, what
// those leave of a word, the ends of a short name, and the words of the
// dictionary. They overlap, and are ordered by start and then by end.
func (m *model) Terms(text string) ([]Term, error) {
	c := newCall(text)
	defer c.release()
	return c.terms(m, 0)
}

// terms counts positions on from so many words.
func (c *call) terms(m *model, position int) (terms []Term, err error) {
	err = c.eachClause(m, func(p *stage.Pipeline) error {
		if err := p.Split(&c.Doc); err != nil {
			return err
		}
		x := &c.indexer
		x.reset(p, &c.Doc)
		terms = slices.Grow(terms, len(c.Tokens)+len(c.Tokens)/2)
		for _, word := range c.Tokens {
			position++
			for _, s := range x.spansFrom(word) {
				if s == word || !p.Dict.Removes(s.In(c.Text)) {
					terms = append(terms, Term{c.token(s, ""), position})
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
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

// An indexer finds the terms of a text, and reuses its memory.
type indexer struct {
	known  *stage.Stage
	text   string
	places []place
	listed []layer.Span // the dictionary's terms
	passed int          // of those

	units []scan.Unit
	spans []layer.Span
	sizes []int
}

func (x *indexer) reset(p *stage.Pipeline, d *stage.Doc) {
	x.known, x.text = p.WordList, d.Text
	x.listed, x.passed = p.DictionaryTerms(x.listed[:0], d), 0
	clear(vec.Resize(&x.places, len(d.Text)+1))
	x.units = scan.AppendUnits(x.units[:0], d.Text)
	for _, u := range x.units {
		x.places[u.End] = unitBoundary
		x.places[u.Start] = unitBoundary
		if u.Bond == scan.Joined {
			x.places[u.Start] = noBoundary
		}
	}
	for _, word := range d.Tokens {
		x.places[word.Start] = wordBoundary
		x.places[word.End] = wordBoundary
	}
}

func (x *indexer) add(start, end int) { x.spans = append(x.spans, layer.Span{Start: start, End: end}) }

// spansFrom returns the terms that start in word, in order. They are valid until the next call.
func (x *indexer) spansFrom(word layer.Span) []layer.Span {
	x.spans = append(x.spans[:0], word)
	isKnown := false
	for start := word.Start; start < word.End; start = x.next(start) {
		x.sizes = x.known.AppendPrefixes(x.sizes[:0], x.text[start:])
		for _, size := range x.sizes {
			isKnown = isKnown || start == word.Start && size == word.End-word.Start
			x.addKnownWord(word, start, start+size)
		}
	}
	for ; x.passed < len(x.listed) && x.listed[x.passed].Start < word.End; x.passed++ {
		isKnown = isKnown || x.listed[x.passed] == word
		x.spans = append(x.spans, x.listed[x.passed])
	}
	hasParts := slices.ContainsFunc(x.spans, func(s layer.Span) bool { return s.End-s.Start < word.End-word.Start })
	if n := utf8.RuneCountInString(word.In(x.text)); !isKnown && n <= 4 || !hasParts && n == 3 {
		x.addEnds(word)
	}
	slices.SortFunc(x.spans, func(a, b layer.Span) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	return slices.Compact(x.spans)
}

// addKnownWord adds text[start:end], which starts in word, unless it takes only
// part of the next word: the 和服 of 产品和服务 is an accident.
func (x *indexer) addKnownWord(word layer.Span, start, end int) {
	switch {
	case x.places[end] == noBoundary, x.next(start) >= end:
	case end <= word.End && x.isScrap(x.text[start:end], word.In(x.text)):
	case end <= word.End:
		x.add(start, end)
		// Typed alone, 商业街 may be cut into 商业 and 街.
		if start == word.Start {
			x.addHan(end, word.End)
		}
		if end == word.End {
			x.addHan(word.Start, start)
		}
	case start == word.Start && x.places[end] == wordBoundary:
		x.add(start, end)
	}
}

// isScrap reports whether a known word is so much rarer than one around it that it
// must be an accident of the lexicon, as 务器 is in 服务器.
func (x *indexer) isScrap(part, whole string) bool {
	const muchRarer = 50
	return part != whole && muchRarer*x.known.Commonness(part) < x.known.Commonness(whole)
}

// addEnds adds a word less its first character, and less its last. A short word
// that is unknown, or has no known part, is often a surname and a given name, or
// has a neighbour stuck to it.
func (x *indexer) addEnds(word layer.Span) {
	_, last := utf8.DecodeLastRuneInString(word.In(x.text))
	x.addHan(x.next(word.Start), word.End)
	x.addHan(word.Start, word.End-last)
}

// addHan adds text[start:end] if it is Han characters that may be cut out.
func (x *indexer) addHan(start, end int) {
	isOther := func(r rune) bool { return !unicode.Is(unicode.Han, r) }
	if start < end && x.places[start] != noBoundary && x.places[end] != noBoundary && !strings.ContainsFunc(x.text[start:end], isOther) {
		x.add(start, end)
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
