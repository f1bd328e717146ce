package seqbleve

import (
	"encoding/json"
	"fmt"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/registry"

	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/tokenize"
	"github.com/seqtag/seqtag/tagger/zh"
)

// settings are what a mapping stores for a tokenizer. One with a role shares the rest with that of QueryAnalyzer.
type settings struct {
	Role     string   `json:"role"`
	Model    string   `json:"model"`
	Words    []string `json:"words"`
	Removed  []string `json:"removed"`
	NoLemmas bool     `json:"no_lemmas"`
}

// A splitter is a model with the user's dictionary. Both see only folded text.
type splitter struct {
	model   *tagger.Tagger
	dict    *tokenize.Dictionary
	lexicon *lexicon.Lexicon // the built-in one, whatever the model
	lemmas  *lemmatiser
}

// A tokenizer gives one choice of a splitter's terms.
type tokenizer struct {
	*splitter
	addTerms func(*splitter, *terms)
}

var roles = map[string]func(*splitter, *terms){
	IndexAnalyzer:   (*splitter).addIndexTerms,
	PhraseAnalyzer:  (*splitter).addPieces,
	SynonymAnalyzer: (*splitter).addWholeText,
	markAnalyzer:    (*splitter).addMarkedWords,
}

func (t tokenizer) Tokenize(input []byte) analysis.TokenStream {
	terms := newTerms(t.fold(string(input)))
	t.addTerms(t.splitter, terms)
	return terms.stream()
}

func newTokenizer(config map[string]any, cache *registry.Cache) (analysis.Tokenizer, error) {
	// The values are Go's own from Configure, and JSON's from a stored mapping.
	encoded, err := json.Marshal(config)
	if err != nil {
		return nil, err
	}
	var s settings
	if err := json.Unmarshal(encoded, &s); err != nil {
		return nil, err
	}
	if s.Role == "" {
		split, err := s.open()
		return tokenizer{split, (*splitter).addWords}, err
	}
	shared, err := cache.TokenizerNamed(QueryAnalyzer)
	if words, ok := shared.(tokenizer); ok && err == nil && roles[s.Role] != nil {
		return tokenizer{words.splitter, roles[s.Role]}, nil
	}
	return nil, fmt.Errorf("a seqtag tokenizer cannot take the role %q; add the tokenizers with Configure", s.Role)
}

func (s settings) open() (split *splitter, err error) {
	split = new(splitter)
	if split.lexicon, err = zh.Lexicon(); err != nil {
		return nil, err
	}
	if !s.NoLemmas {
		if split.lemmas, err = english(); err != nil {
			return nil, err
		}
	}
	var entries []tokenize.Entry
	for _, word := range s.Words {
		entries = append(entries, tokenize.Entry{Word: split.fold(word).text})
	}
	for _, word := range s.Removed {
		entries = append(entries, tokenize.Entry{Word: split.fold(word).text, Removed: true})
	}
	if split.dict, err = tokenize.NewDictionary(entries...); err != nil {
		return nil, err
	}
	load := zh.Load
	if s.Model != "" {
		load = func() (*tagger.Tagger, error) { return tagger.Open(s.Model) }
	}
	model, err := load()
	if err != nil {
		return nil, err
	}
	// A tokenizer cannot return an error, so a model that does not split text is refused here.
	if _, err := model.Segment("中文"); err != nil {
		return nil, fmt.Errorf("%s: %w", s.Model, err)
	}
	split.model = model.WithDict(split.dict)
	return split, nil
}
