// Package seqbleve lets a bleve index search Chinese text by its words.
//
// [Configure] adds three analysers to a mapping, [TextField] maps a field with
// them, and [NewPhraseQuery] finds an exact phrase. A program that only opens
// such an index must import this package too.
package seqbleve

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/mapping"
	"github.com/blevesearch/bleve/v2/registry"
	"github.com/blevesearch/bleve/v2/search/query"

	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/tokenize"
	"github.com/seqtag/seqtag/tagger/zh"
)

// The names of the analysers that Configure adds.
const (
	// IndexAnalyzer gives a document's words, the known words within and across them, and its characters.
	// It is not for queries: bleve would try every way to spell a phrase with those.
	IndexAnalyzer = "seqtag_index"
	// QueryAnalyzer gives the words of a query.
	QueryAnalyzer = "seqtag_query"
	// PhraseAnalyzer gives the characters of a phrase, which match however the document was cut.
	PhraseAnalyzer = "seqtag_phrase"
)

// analyzerType is the name by which a stored mapping finds newAnalyzer.
const analyzerType = "seqtag"

func init() {
	// The only failure is that the name is taken, and Configure then reports what is wrong.
	_ = registry.RegisterAnalyzer(analyzerType, newAnalyzer)
}

// Options say how text is split. The zero value uses the built-in Chinese model alone.
type Options struct {
	// Dictionary holds the user's words, as from [tokenize.ReadEntries]. The index stores them in its mapping.
	Dictionary []tokenize.Entry
	// Model is the path of a model file, which must still be there whenever the index is opened.
	Model string
}

// settings are what a mapping stores for one analyser.
type settings struct {
	Role    string   `json:"role"`
	Model   string   `json:"model"`
	Words   []string `json:"words"`
	Removed []string `json:"removed"`
}

// Configure adds the analysers to m, and makes QueryAnalyzer its default, so
// that a query which names no field is split into words.
func Configure(m *mapping.IndexMappingImpl, o Options) error {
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
	for _, role := range []string{IndexAnalyzer, QueryAnalyzer, PhraseAnalyzer} {
		config := map[string]any{"type": analyzerType, "role": role}
		if role != PhraseAnalyzer {
			config["model"] = o.Model
			config["words"] = words
			config["removed"] = removed
		}
		if err := m.AddCustomAnalyzer(role, config); err != nil {
			return err
		}
	}
	m.DefaultAnalyzer = QueryAnalyzer
	return nil
}

// TextField returns the mappings of a stored, searchable text field, for
// [mapping.DocumentMapping.AddFieldMappingsAt]. There are two because bleve has
// one analyser for each, and splits queries with that of the first.
func TextField() []*mapping.FieldMapping {
	stored := &mapping.FieldMapping{Type: "text", Analyzer: QueryAnalyzer, Store: true, IncludeInAll: true}
	indexed := &mapping.FieldMapping{Type: "text", Analyzer: IndexAnalyzer, Index: true, IncludeTermVectors: true, IncludeInAll: true}
	return []*mapping.FieldMapping{stored, indexed}
}

// NewPhraseQuery finds the documents that hold phrase, whatever their case,
// width, spacing and punctuation, and wherever their words begin and end.
func NewPhraseQuery(phrase string) *query.MatchPhraseQuery {
	q := query.NewMatchPhraseQuery(phrase)
	q.Analyzer = PhraseAnalyzer
	return q
}

func newAnalyzer(config map[string]any, _ *registry.Cache) (analysis.Analyzer, error) {
	// The values are Go's own from Configure, and JSON's from a stored mapping.
	encoded, err := json.Marshal(config)
	if err != nil {
		return nil, err
	}
	var s settings
	if err := json.Unmarshal(encoded, &s); err != nil {
		return nil, err
	}
	switch s.Role {
	case PhraseAnalyzer:
		return phraseAnalyzer{}, nil
	case IndexAnalyzer:
		split, err := s.open()
		return indexAnalyzer{split}, err
	case QueryAnalyzer:
		split, err := s.open()
		return queryAnalyzer{split}, err
	}
	return nil, fmt.Errorf("a seqtag analyser has no role %q; add the analysers with Configure", s.Role)
}

// A splitter is a model with the user's dictionary.
type splitter struct {
	model *tagger.Tagger
	dict  *tokenize.Dictionary
}

func (s settings) open() (splitter, error) {
	var entries []tokenize.Entry
	for _, word := range s.Words {
		entries = append(entries, tokenize.Entry{Word: word})
	}
	for _, word := range s.Removed {
		entries = append(entries, tokenize.Entry{Word: word, Removed: true})
	}
	dict, err := tokenize.NewDictionary(entries...)
	if err != nil {
		return splitter{}, err
	}
	load := zh.Load
	if s.Model != "" {
		load = func() (*tagger.Tagger, error) { return tagger.Open(s.Model) }
	}
	model, err := load()
	if err != nil {
		return splitter{}, err
	}
	// An analyser cannot return an error, so a model that does not split text is refused here.
	if _, err := model.Segment("中文"); err != nil {
		return splitter{}, fmt.Errorf("%s: %w", s.Model, err)
	}
	return splitter{model.WithDict(dict), dict}, nil
}
