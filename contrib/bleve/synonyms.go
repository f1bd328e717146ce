package seqbleve

import (
	"context"
	"errors"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/mapping"
	"github.com/blevesearch/bleve/v2/search/query"
	index "github.com/blevesearch/bleve_index_api"
)

// A thesaurus returns the synonyms of a text. Bleve's own queries look up a word at a time.
type thesaurus func(text string) ([]string, error)

// newThesaurus returns nil if the field has no synonyms.
func newThesaurus(ctx context.Context, r index.IndexReader, m mapping.IndexMapping, field string) thesaurus {
	reader, canRead := r.(index.ThesaurusReader)
	sources, hasSources := m.(mapping.SynonymMapping)
	if !canRead || !hasSources || sources.SynonymSourceForPath(field) == "" {
		return nil
	}
	source, analyzer := sources.SynonymSourceForPath(field), m.AnalyzerNamed(SynonymAnalyzer)
	return func(text string) (synonyms []string, err error) {
		key := analyzer.Analyze([]byte(text))
		if len(key) == 0 {
			return nil, nil
		}
		terms, err := reader.ThesaurusTermReader(ctx, source, key[0].Term)
		if err != nil {
			return nil, err
		}
		for {
			synonym, err := terms.Next()
			if err != nil || synonym == "" {
				return synonyms, errors.Join(err, terms.Close())
			}
			synonyms = append(synonyms, synonym)
		}
	}
}

// withSynonyms returns the query for the builder's text, in which synonyms may stand for some words in a row.
func (b *builder) withSynonyms(lookUp thesaurus) (query.Query, error) {
	var clauses []query.Query
	done := 0
	for i := 0; lookUp != nil && i < len(b.words); {
		words, synonyms, err := b.longestListed(b.words[i:], lookUp)
		if err != nil {
			return nil, err
		}
		if len(synonyms) == 0 {
			i++
			continue
		}
		clauses = append(append(clauses, b.runs(b.words[done:i])...), b.orSynonyms(words, synonyms))
		i += len(words)
		done = i
	}
	return b.whole(append(clauses, b.runs(b.words[done:])...)), nil
}

// longestListed returns the most of the first words that have synonyms.
func (b *builder) longestListed(words analysis.TokenStream, lookUp thesaurus) (_ analysis.TokenStream, synonyms []string, err error) {
	const mostWords = 8
	for n := min(len(words), mostWords); n > 0; n-- {
		start, last := words[0].Start, words[n-1]
		synonyms, err = lookUp(b.text[start:last.End])
		if err == nil && len(synonyms) == 0 && !isChinese(last) { // by its lemma
			synonyms, err = lookUp(b.text[start:last.Start] + string(last.Term))
		}
		if err != nil || len(synonyms) > 0 {
			return words[:n], synonyms, err
		}
	}
	return nil, nil, nil
}

func (b *builder) orSynonyms(words analysis.TokenStream, synonyms []string) query.Query {
	const asSynonym = 0.1
	ways := []query.Query{allOf(b.runs(words))}
	for _, synonym := range synonyms {
		other := b.read(synonym)
		other.boost *= asSynonym
		var inRow []query.Query
		if len(other.words) > 0 {
			inRow = append(inRow, other.part(other.words))
		}
		ways = append(ways, other.whole(inRow))
	}
	return anyOf(ways...)
}
