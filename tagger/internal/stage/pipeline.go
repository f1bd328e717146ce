package stage

import (
	"sync"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/tagger/internal/dictionary"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// A Pipeline is a model, with what a caller has added for raw text. It is
// immutable and safe to share.
type Pipeline struct {
	Model
	Tokenizer tokenize.Tokenizer // unless nil, it splits in place of the first stage
	Dict      *dictionary.Dictionary

	known      dictionary.Lexicon
	plainWords SplitFunc // without the dictionary
	characters SplitFunc
}

// NewPipeline joins the dictionary to the way of splitting once, rather than for each text.
func NewPipeline(m Model, tokenizer tokenize.Tokenizer, dict *tokenize.Dictionary) *Pipeline {
	first := m.Splitter()
	p := &Pipeline{Model: m, Tokenizer: tokenizer, Dict: (*dictionary.Dictionary)(dict), characters: splitBy(tokenize.Characters{})}
	p.known = dictionary.LexiconOf(tokenizer)
	if st := p.wordList(); p.known == nil && st.Resources.Lexicon != nil {
		p.known = st.Resources.Lexicon.Probability
	} else if p.known == nil {
		p.known = dictionary.LexiconOf(st)
	}
	if tokenizer == nil {
		p.plainWords = first.split
		return p
	}
	p.plainWords = splitBy(tokenizer)
	if first.Kind == CharacterRules { // which is the very stage that the tokenizer replaces
		p.characters = p.plainWords
	}
	return p
}

// A matching is the memory for joining a dictionary to tokens.
type matching struct {
	dictionary.Matcher
	spans   []layer.Span
	matches []dictionary.Match
}

var matchings = sync.Pool{New: func() any { return new(matching) }}

func (m *matching) spansOf(tokens []Token) []layer.Span {
	m.spans = m.spans[:0]
	for _, token := range tokens {
		m.spans = append(m.spans, layer.Span{Start: token.Start, End: token.End})
	}
	return m.spans
}

// AppendWords appends the words of text.
func (p *Pipeline) AppendWords(dst []Token, text string) ([]Token, error) {
	all, err := p.plainWords(dst, text)
	if err != nil || p.Dict == nil {
		return all, err
	}
	m := matchings.Get().(*matching)
	defer matchings.Put(m)
	words := m.Resplit(p.Dict, text, m.spansOf(all[len(dst):]), p.known)
	all = all[:len(dst)]
	for _, word := range words {
		all = appendToken(all, text, word.Start, word.End)
	}
	return all, nil
}

// DictionaryTerms returns the dictionary's words that a search should find in text.
func (p *Pipeline) DictionaryTerms(text string, words []Token) []layer.Span {
	m := matchings.Get().(*matching)
	defer matchings.Put(m)
	return m.AppendTerms(nil, p.Dict, text, m.spansOf(words), p.known)
}

// wordList returns the stage that knows the words of the model's language.
func (p *Pipeline) wordList() *Stage {
	if first := p.Splitter(); first.Scorer != nil {
		return first
	}
	return p.Main
}

// AppendPrefixes appends the byte length of each known word that text begins with, shortest first.
func (p *Pipeline) AppendPrefixes(dst []int, text string) []int {
	return p.wordList().appendPrefixes(dst, text)
}

// Probability returns how common a known word is, or 0 if the model cannot tell.
func (p *Pipeline) Probability(word string) float64 {
	if words := p.wordList().Resources.Lexicon; words != nil {
		return words.Probability(word)
	}
	return 0
}
