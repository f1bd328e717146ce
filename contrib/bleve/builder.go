package seqbleve

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/search/query"
)

// A builder makes bleve's queries of a text, on three levels. The text is runs, which spaces and
// punctuation part. A run is parts, which a document may hold anywhere. A part is words that must be in a row.
// At each level, the pieces in a row match too, since a document may be cut otherwise.
type builder struct {
	wordAnalyzer, pieceAnalyzer analysis.Analyzer
	field                       string
	boost                       float64

	text          string
	words, pieces analysis.TokenStream
}

// The weights of a match. They are far apart, so that a document's length seldom outweighs them.
const (
	asWholeWords = 1
	asInnerWords = 0.03
	asPieces     = 0.001
)

// read returns a builder for a text.
func (b builder) read(text string) *builder {
	b.text, b.words, b.pieces = text, b.wordAnalyzer.Analyze([]byte(text)), b.pieceAnalyzer.Analyze([]byte(text))
	return &b
}

// whole matches the text by its pieces, or by all of some clauses.
func (b *builder) whole(clauses []query.Query) query.Query {
	isScrap := len(b.words) == 1 && isCharacter(b.words[0]) && len(b.pieces) == 2 // the other is a stop word, as in 美的
	switch {
	case len(b.pieces) == 0:
		return query.NewMatchNoneQuery()
	case len(b.words) == 0, isScrap:
		return b.part(b.pieces)
	case len(clauses) == 1 && len(b.piecesOf(b.words)) == len(b.pieces):
		return clauses[0]
	}
	return anyOf(allOf(clauses), b.phrase(b.pieces, asWholeWords))
}

// runs returns a clause for each run of some words.
func (b *builder) runs(words analysis.TokenStream) (clauses []query.Query) {
	for _, run := range groups(words, b.sharesRun) {
		var parts []query.Query
		for _, part := range groups(run, sharesPart) {
			parts = append(parts, b.part(part))
		}
		if len(parts) == 1 {
			clauses = append(clauses, parts[0])
		} else {
			clauses = append(clauses, anyOf(allOf(parts), b.phrase(b.piecesOf(run), asWholeWords)))
		}
	}
	return clauses
}

// groups cuts words wherever one does not join the one before.
func groups(words analysis.TokenStream, joins func(before, word *analysis.Token) bool) (all []analysis.TokenStream) {
	start := 0
	for i := 1; i <= len(words); i++ {
		if i == len(words) || !joins(words[i-1], words[i]) {
			all = append(all, words[start:i])
			start = i
		}
	}
	return all
}

// sharesRun allows stop words between two words, and the sign in 2024-03-18 or Node.js.
func (b *builder) sharesRun(before, word *analysis.Token) bool {
	gap := b.text[min(before.End, word.Start):word.Start]
	isSign := len(gap) == 1 && strings.Contains("-_./:'&", gap) && !isChinese(before) && !isChinese(word)
	return isSign || !strings.ContainsFunc(gap, func(r rune) bool { return !isIdeograph(r) })
}

// sharesPart keeps a single character with the word before it, as in 登机 箱, and the pieces of iPhone15 together.
func sharesPart(before, word *analysis.Token) bool {
	if !isChinese(before) && !isChinese(word) {
		return word.Position == before.Position+1
	}
	return before.End == word.Start && isCharacter(word)
}

func isChinese(t *analysis.Token) bool { return t.Type == analysis.Ideographic }

func isCharacter(t *analysis.Token) bool { return isChinese(t) && utf8.RuneCount(t.Term) == 1 }

// part matches some words in a row, or their pieces. A document ranks higher if it has them whole.
func (b *builder) part(words analysis.TokenStream) query.Query {
	if !slices.ContainsFunc(words, isChinese) {
		return b.latinPart(words)
	}
	found := b.phrase(words, asInnerWords)
	if pieces := b.piecesOf(words); needsPieces(words, pieces) {
		found = anyOf(found, b.phrase(pieces, asPieces))
	}
	var joined strings.Builder
	var marked []query.Query
	for _, word := range words {
		if isChinese(word) {
			joined.Write(word.Term)
			marked = append(marked, b.term(wholeMark+string(word.Term), asWholeWords))
		}
	}
	if len(marked) > 1 {
		marked = []query.Query{allOf(marked), b.term(wholeMark+joined.String(), asWholeWords)}
	}
	return query.NewBooleanQuery([]query.Query{found}, marked, nil)
}

// latinPart ranks words as they were typed above their lemmas.
func (b *builder) latinPart(words analysis.TokenStream) query.Query {
	if pieces := b.piecesOf(words); needsPieces(words, pieces) {
		return anyOf(b.phrase(words, asInnerWords), b.phrase(pieces, asWholeWords))
	}
	return b.phrase(words, asWholeWords)
}

func needsPieces(words, pieces analysis.TokenStream) bool {
	isSame := func(a, b *analysis.Token) bool { return bytes.Equal(a.Term, b.Term) }
	return !(len(words) == 1 && words[0].KeyWord) && !slices.EqualFunc(words, pieces, isSame)
}

// piecesOf returns the pieces from the first of some words to the last.
func (b *builder) piecesOf(words analysis.TokenStream) analysis.TokenStream {
	from := func(offset int) int {
		return sort.Search(len(b.pieces), func(i int) bool { return b.pieces[i].Start >= offset })
	}
	return b.pieces[from(words[0].Start):from(words[len(words)-1].End)]
}

// phrase matches tokens at their positions.
func (b *builder) phrase(tokens analysis.TokenStream, weight float64) query.Query {
	if len(tokens) == 0 { // a filter took them
		return query.NewMatchNoneQuery()
	}
	first := tokens[0].Position
	terms := make([][]string, tokens[len(tokens)-1].Position-first+1)
	for _, token := range tokens {
		terms[token.Position-first] = append(terms[token.Position-first], string(token.Term))
	}
	if len(tokens) == 1 {
		return b.term(terms[0][0], weight)
	}
	q := query.NewMultiPhraseQuery(terms, b.field)
	q.SetBoost(weight * b.boost)
	return q
}

func (b *builder) term(term string, weight float64) query.Query {
	q := query.NewTermQuery(term)
	q.SetField(b.field)
	q.SetBoost(weight * b.boost)
	return q
}

func anyOf(queries ...query.Query) query.Query {
	if len(queries) == 1 {
		return queries[0]
	}
	return query.NewDisjunctionQuery(queries)
}

func allOf(queries []query.Query) query.Query {
	if len(queries) == 1 {
		return queries[0]
	}
	return query.NewConjunctionQuery(queries)
}
