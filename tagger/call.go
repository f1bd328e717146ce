package tagger

import (
	"slices"
	"strings"
	"sync"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/plaintext"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// A call takes one piece of a caller's text through the stages, and leads their
// offsets back to it. It reuses its memory.
type call struct {
	stage.Doc        // the clause in hand
	offset    int    // of that clause in plain
	plain     string // the piece, as the stages read it

	source             string
	start              int // of the piece in source
	unwrapped, cleaned plaintext.Origin

	// answeredBy, unless nil, is the pipeline of the only clause, which a lookahead has taken through it.
	answeredBy *stage.Pipeline
	alone      [1]*stage.Doc

	clauses []tokenize.Clause
	words   []layer.Span
	indexer indexer
}

var calls = sync.Pool{New: func() any { return new(call) }}

// newCall starts on the whole of a text.
func newCall(text string) *call {
	c := calls.Get().(*call)
	c.read(text, layer.Span{End: len(text)}, false)
	return c
}

func (c *call) release() {
	c.forget()
	calls.Put(c)
}

// forget lets go of the text, which an idle call would keep alive.
func (c *call) forget() {
	c.Reset("")
	c.source, c.plain, c.indexer.text = "", "", ""
	c.answeredBy = nil
}

// read starts on a piece of a text, whose lines may have to be joined.
func (c *call) read(source string, piece layer.Span, unwrap bool) {
	c.source, c.start, c.offset = source, piece.Start, 0
	c.plain = piece.In(source)
	c.unwrapped = plaintext.Origin{}
	if unwrap {
		c.plain = c.unwrapped.Unwrap(c.plain)
	}
	c.plain = c.cleaned.Clean(c.plain)
}

// eachClause makes each stretch in one language the document, for its pipeline.
func (c *call) eachClause(m *model, visit func(*stage.Pipeline) error) error {
	if c.answeredBy != nil {
		return visit(c.answeredBy)
	}
	if m.pipeline != nil {
		c.Reset(c.plain)
		return visit(m.pipeline)
	}
	c.clauses = c.clauses[:0]
	if strings.TrimSpace(c.plain) != "" { // a blank line loads no model
		c.clauses = m.languages.appendClauses(c.clauses, c.plain)
	}
	for _, clause := range c.clauses {
		p, err := m.languages.pipeline(clause.Chinese)
		if err != nil {
			return err
		}
		c.offset = clause.Start
		c.Reset(c.plain[clause.Start:clause.End])
		if err := visit(p); err != nil {
			return err
		}
	}
	return nil
}

// isEdited reports whether the piece's offsets differ from the source's by more than its start.
func (c *call) isEdited() bool { return c.cleaned.Moved() || c.unwrapped.Moved() }

// inSource returns the place in the caller's text of a span of the document.
func (c *call) inSource(s layer.Span) layer.Span {
	s = s.Moved(c.offset)
	if c.isEdited() {
		s = c.unwrapped.InSource(c.cleaned.InSource(s))
	}
	return s.Moved(c.start)
}

func (c *call) token(s layer.Span, label string) Token {
	s = c.inSource(s)
	return Token{Text: s.In(c.source), Label: label, Start: s.Start, End: s.End}
}

// appendTokens appends the document's tokens for the caller, with their labels if they have any.
func (c *call) appendTokens(dst []Token) []Token {
	first := len(dst)
	dst = slices.Grow(dst, len(c.Tokens))[:first+len(c.Tokens)]
	tokens, labels, text, by := dst[first:][:len(c.Tokens)], c.Labels, c.Text, c.start+c.offset
	for i, s := range c.Tokens {
		label := ""
		if i < len(labels) {
			label = c.Names[labels[i]]
		}
		token := &tokens[i] // by field, since a literal would be cleared first
		token.Text, token.Label, token.Start, token.End = s.In(text), label, s.Start+by, s.End+by
	}
	for i := 0; c.isEdited() && i < len(tokens); i++ {
		tokens[i] = c.token(c.Tokens[i], tokens[i].Label)
	}
	return dst
}

// A step fills documents with tokens or entities.
type step func(*stage.Pipeline, ...*stage.Doc) error

// take takes the document through a step, unless that has been done.
func (c *call) take(run step, p *stage.Pipeline) error {
	if c.answeredBy != nil {
		return nil
	}
	c.alone[0] = &c.Doc
	return run(p, c.alone[:]...)
}

func (c *call) appendAll(dst []Token, m *model, run step) ([]Token, error) {
	all := dst
	err := c.eachClause(m, func(p *stage.Pipeline) error {
		err := c.take(run, p)
		if err == nil {
			all = c.appendTokens(all)
		}
		return err
	})
	if err != nil {
		return dst, err
	}
	return all, nil
}

// eachSentence visits the words of each sentence, which may be in both languages.
// It leaves the whole piece as the document.
func (c *call) eachSentence(m *model, visit func(words []layer.Span) error) error {
	c.words = c.words[:0]
	var reading stage.RawText
	err := c.eachClause(m, func(p *stage.Pipeline) error {
		reading = p.Main.RawText
		err := p.Split(&c.Doc)
		for _, word := range c.Tokens {
			c.words = append(c.words, word.Moved(c.offset))
		}
		return err
	})
	if err != nil {
		return err
	}
	c.offset = 0
	c.Reset(c.plain)
	c.Tokens = c.words
	for words := range c.Sentences(reading.Records, false) {
		if err := visit(words); err != nil {
			return err
		}
	}
	return nil
}
