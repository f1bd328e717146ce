package seqbleve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/blevesearch/bleve/v2/mapping"
	"github.com/blevesearch/bleve/v2/search"
	"github.com/blevesearch/bleve/v2/search/query"
	index "github.com/blevesearch/bleve_index_api"
)

// MaxQueryLen is the most characters in a query. Bleve's time for a phrase grows with its length times a document's.
const MaxQueryLen = 1000

// ErrLongQuery is the error of a search for more than MaxQueryLen characters.
var ErrLongQuery = fmt.Errorf("the query is longer than %d characters", MaxQueryLen)

// A Query finds what a person typed. It is made into bleve's own queries by the index that runs it,
// which knows the dictionary and the synonyms.
type Query struct {
	text, field string
	boost       float64
}

// NewQuery finds the documents that hold text, or all of its words but the stop words, or their
// synonyms. Those with the text as typed, and as whole words, come first. No character has a special meaning.
//
// A known word of two characters is not found where they are neighbours by accident, as 和服 is in 产品和服务.
func NewQuery(text string) *Query { return &Query{text: text, boost: 1} }

// SetField names the field to search, in place of the mapping's default.
func (q *Query) SetField(field string) { q.field = field }

// Field returns what SetField set.
func (q *Query) Field() string { return q.field }

// SetBoost weighs the query against others that it is joined with.
func (q *Query) SetBoost(boost float64) { q.boost = boost }

// Boost returns what SetBoost set, or 1.
func (q *Query) Boost() float64 { return q.boost }

// Searcher implements query.Query.
func (q *Query) Searcher(ctx context.Context, r index.IndexReader, m mapping.IndexMapping, o search.SearcherOptions) (search.Searcher, error) {
	if utf8.RuneCountInString(q.text) > MaxQueryLen {
		return nil, ErrLongQuery
	}
	b := builder{
		wordAnalyzer: m.AnalyzerNamed(QueryAnalyzer), pieceAnalyzer: m.AnalyzerNamed(PhraseAnalyzer),
		field: cmp.Or(q.field, m.DefaultSearchField()), boost: q.boost,
	}
	if b.wordAnalyzer == nil || b.pieceAnalyzer == nil {
		return nil, errors.New("seqbleve.NewQuery needs an index whose mapping went through seqbleve.Configure")
	}
	built, err := b.read(q.text).withSynonyms(newThesaurus(ctx, r, m, b.field))
	if err != nil {
		return nil, err
	}
	searcher, err := built.Searcher(ctx, r, m, o)
	if err != nil || !o.IncludeTermVectors {
		return searcher, err
	}
	return joiningSearcher{searcher}, nil
}

// NewPhraseQuery finds the documents that hold phrase, whatever their script, case,
// width, spacing and punctuation, and wherever their words begin and end.
func NewPhraseQuery(phrase string) *query.MatchPhraseQuery {
	q := query.NewMatchPhraseQuery(phrase)
	q.Analyzer = PhraseAnalyzer
	return q
}
