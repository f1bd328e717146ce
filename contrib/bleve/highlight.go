package seqbleve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blevesearch/bleve/v2/search"
	index "github.com/blevesearch/bleve_index_api"
)

// A joiningSearcher gives one location for each stretch of a document that matches.
// A query matches it in several ways, and bleve would highlight each character by itself.
type joiningSearcher struct{ search.Searcher }

func (s joiningSearcher) Next(ctx *search.SearchContext) (*search.DocumentMatch, error) {
	return joinLocations(s.Searcher.Next(ctx))
}

func (s joiningSearcher) Advance(ctx *search.SearchContext, id index.IndexInternalID) (*search.DocumentMatch, error) {
	return joinLocations(s.Searcher.Advance(ctx, id))
}

func joinLocations(match *search.DocumentMatch, err error) (*search.DocumentMatch, error) {
	if match == nil {
		return nil, err
	}
	byValue := func(a, b search.FieldTermLocation) int {
		return cmp.Or(strings.Compare(a.Field, b.Field), slices.Compare(a.Location.ArrayPositions, b.Location.ArrayPositions))
	}
	all := match.FieldTermLocations
	slices.SortFunc(all, func(a, b search.FieldTermLocation) int {
		return cmp.Or(byValue(a, b), cmp.Compare(a.Location.Start, b.Location.Start), cmp.Compare(b.Location.End, a.Location.End))
	})
	n := 0
	for i, next := range all {
		if n == 0 || byValue(all[n-1], next) != 0 || all[n-1].Location.End < next.Location.Start {
			all[n], all[i] = all[i], all[n] // a swap, since bleve reuses each one's ArrayPositions
			n++
			continue
		}
		last := &all[n-1]
		if last.Location.End == next.Location.Start {
			last.Term += next.Term
		}
		last.Location.End = max(last.Location.End, next.Location.End)
	}
	match.FieldTermLocations = all[:n]
	return match, err
}
