// Package seqbleve lets a bleve index search Chinese and English text by its words.
//
// [Configure] adds the analysers to a mapping, [TextField] maps a field with them,
// and [NewQuery] finds what a person typed. A program that only opens such an index
// must import this package too.
package seqbleve

import (
	"errors"
	"slices"
	"strings"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/analyzer/custom"
	"github.com/blevesearch/bleve/v2/analysis/token/stop"
	"github.com/blevesearch/bleve/v2/analysis/tokenmap"
	"github.com/blevesearch/bleve/v2/mapping"
	"github.com/blevesearch/bleve/v2/registry"

	"github.com/seqtag/seqtag/tagger/tokenize"
)

// The names of the analysers that Configure adds. Each has a tokenizer of the same name.
const (
	// IndexAnalyzer gives a document's words, the known words within and across them, and its characters.
	// It is not for queries: bleve would try every way to spell a phrase with those.
	IndexAnalyzer = "seqtag_index"
	// QueryAnalyzer gives the words of a query, less the stop words.
	QueryAnalyzer = "seqtag_query"
	// PhraseAnalyzer gives the characters of a phrase, which match however the document was cut.
	PhraseAnalyzer = "seqtag_phrase"
	// SynonymAnalyzer gives a whole text as one term, since bleve drops a synonym of several.
	SynonymAnalyzer = "seqtag_synonym"

	// markAnalyzer gives a document's Chinese words with wholeMark, for ranking alone.
	markAnalyzer = "seqtag_mark"
)

const (
	// Tokenizer is the name of a tokenizer that needs no Configure. It gives the built-in model's words, folded, and English ones as lemmas.
	Tokenizer = "seqtag"
	// StopFilter is the name of the token filter that Configure makes of the stop words.
	StopFilter = "seqtag_stop"
)

var errOldIndex = errors.New("this index was written by an earlier seqtag, whose terms today's queries would miss; " +
	"make a new one with Configure, and index the documents again")

func init() {
	// The only failure is that a name is taken, and Configure then reports what is wrong.
	_ = registry.RegisterTokenizer(Tokenizer, newTokenizer)
	_ = registry.RegisterAnalyzer("seqtag", func(map[string]any, *registry.Cache) (analysis.Analyzer, error) {
		return nil, errOldIndex
	})
}

// Options say how text is split. The zero value uses the built-in models alone. The index stores them in its mapping.
type Options struct {
	// Dictionary holds the user's words, as from [tokenize.ReadEntries].
	Dictionary []tokenize.Entry
	// Model is the path of a model file, which must still be there whenever the index is opened.
	Model string
	// StopWords are left out of queries, and not out of the index. When nil they are DefaultStopWords.
	StopWords []string
	// NoLemmas keeps English words as they are written, so that servers does not find server.
	NoLemmas bool
	// Filters names token filters, bleve's or the mapping's, for the terms of documents and queries alike.
	Filters []string
	// Synonyms names the collection of synonyms, as IndexSynonym takes it, for all fields.
	Synonyms string
}

// DefaultStopWords returns the particles, conjunctions and question words that a query need not match.
func DefaultStopWords() []string {
	return strings.Fields(`的 之 了 吗 呢 吧 啊 呀 和 与 及 以及 或 或者 是 在 关于 请问 怎么 怎样 怎么样 如何 什么
		the an of and or to in on for is are how what`)
}

// Configure adds the analysers to m, and makes QueryAnalyzer its default, so
// that a query which names no field is split into words.
func Configure(m *mapping.IndexMappingImpl, o Options) error {
	if err := addTokenizers(m, o); err != nil {
		return err
	}
	if err := addStopFilter(m, o); err != nil {
		return err
	}
	for name, filters := range map[string][]string{
		IndexAnalyzer: o.Filters, PhraseAnalyzer: o.Filters, QueryAnalyzer: slices.Concat([]string{StopFilter}, o.Filters),
		SynonymAnalyzer: nil, markAnalyzer: nil,
	} {
		config := map[string]any{"type": custom.Name, "tokenizer": name, "token_filters": append([]string{}, filters...)}
		if err := m.AddCustomAnalyzer(name, config); err != nil {
			return err
		}
	}
	m.DefaultAnalyzer = QueryAnalyzer
	if o.Synonyms == "" {
		return nil
	}
	m.DefaultSynonymSource = o.Synonyms
	return m.AddSynonymSource(o.Synonyms, map[string]any{"collection": o.Synonyms, "analyzer": SynonymAnalyzer})
}

func addTokenizers(m *mapping.IndexMappingImpl, o Options) error {
	dict, err := tokenize.NewDictionary(o.Dictionary...)
	if err != nil {
		return err
	}
	var words, removed []string
	for _, e := range o.Dictionary {
		if !dict.Keeps(strings.TrimSpace(e.Word)) {
			removed = append(removed, e.Word)
		} else if !e.Removed {
			words = append(words, e.Word)
		}
	}
	err = m.AddCustomTokenizer(QueryAnalyzer, map[string]any{
		"type": Tokenizer, "model": o.Model, "words": words, "removed": removed, "no_lemmas": o.NoLemmas,
	})
	for role := range roles {
		if err == nil {
			err = m.AddCustomTokenizer(role, map[string]any{"type": Tokenizer, "role": role})
		}
	}
	return err
}

func addStopFilter(m *mapping.IndexMappingImpl, o Options) error {
	words := o.StopWords
	if words == nil {
		words = DefaultStopWords()
	}
	s, err := settings{NoLemmas: o.NoLemmas}.open()
	if err != nil {
		return err
	}
	tokens := []any{}
	for _, word := range words {
		tokens = append(tokens, s.lemmas.alone(s.fold(word).text))
	}
	if err := m.AddCustomTokenMap(StopFilter, map[string]any{"type": tokenmap.Name, "tokens": tokens}); err != nil {
		return err
	}
	return m.AddCustomTokenFilter(StopFilter, map[string]any{"type": stop.Name, "stop_token_map": StopFilter})
}

// TextField returns the mappings of a stored, searchable text field, for
// [mapping.DocumentMapping.AddFieldMappingsAt]. There are three because bleve has
// one analyser for each, and splits queries with that of the first.
func TextField() []*mapping.FieldMapping {
	stored := &mapping.FieldMapping{Type: "text", Analyzer: QueryAnalyzer, Store: true, IncludeInAll: true}
	indexed := &mapping.FieldMapping{Type: "text", Analyzer: IndexAnalyzer, Index: true, IncludeTermVectors: true, IncludeInAll: true}
	marked := &mapping.FieldMapping{Type: "text", Analyzer: markAnalyzer, Index: true, IncludeInAll: true}
	return []*mapping.FieldMapping{stored, indexed, marked}
}
