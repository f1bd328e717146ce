package tagger

import (
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// A lookahead answers the short lines that a Writer expects several at a time, since
// the stages are quicker so. It gives the answers that each would get alone.
type lookahead struct {
	step     step
	expected []corpus.Sentence // those that no call has read
	calls    []call
	next     int // of the calls
	docs     []*stage.Doc
}

// The most that is answered at once.
const (
	aheadBytes = 1024
	aheadLines = 16
)

func (a *lookahead) expect(sentences []corpus.Sentence, run step) {
	a.step, a.expected = run, sentences
	a.dropCalls()
}

func (a *lookahead) dropCalls() {
	for i := range a.calls {
		a.calls[i].forget()
	}
	a.calls, a.next = a.calls[:0], 0
}

// answered returns a call that has the answer for a text, or nil.
func (a *lookahead) answered(s *Stream, text string) *call {
	if s.Context != nil && s.Context.Err() != nil {
		return nil
	}
	if a.next == len(a.calls) {
		a.answerMore(s)
	}
	if a.next == len(a.calls) || a.calls[a.next].source != text {
		a.expect(nil, nil) // the caller has gone another way
		return nil
	}
	a.next++
	if c := &a.calls[a.next-1]; c.answeredBy != nil {
		return c
	}
	return nil
}

func (a *lookahead) answerMore(s *Stream) {
	if len(a.expected) == 0 {
		return
	}
	if a.calls == nil {
		a.calls = make([]call, 0, aheadLines)
	}
	a.dropCalls()
	for size := 0; len(a.expected) > 0 && len(a.calls) < aheadLines && size < aheadBytes; a.expected = a.expected[1:] {
		text := a.expected[0].Text
		a.calls = a.calls[:len(a.calls)+1]
		c := &a.calls[len(a.calls)-1]
		c.source = text
		if len(text) <= aheadBytes {
			c.read(text, layer.Span{End: len(text)}, s.Paragraphs)
			c.takeOnlyClause(s.Model.inner())
		}
		size += len(text)
	}
	var first, second *stage.Pipeline // a Bilingual has two
	for i := range a.calls {
		if p := a.calls[i].answeredBy; p != nil && p != first && p != second {
			first, second = p, first
			a.answerWith(p)
		}
	}
}

// takeOnlyClause readies the document for its pipeline, unless the piece has several languages.
func (c *call) takeOnlyClause(m *model) {
	var only *stage.Pipeline
	clauses := 0
	err := c.eachClause(m, func(p *stage.Pipeline) error {
		only = p
		clauses++
		return nil
	})
	if err == nil && clauses == 1 {
		c.answeredBy = only
	}
}

// answerWith leaves any fault to be met again, by the line that has it.
func (a *lookahead) answerWith(p *stage.Pipeline) {
	a.docs = a.docs[:0]
	for i := range a.calls {
		if c := &a.calls[i]; c.answeredBy == p {
			a.docs = append(a.docs, &c.Doc)
		}
	}
	if a.step(p, a.docs...) == nil {
		return
	}
	for i := range a.calls {
		a.calls[i].answeredBy = nil
	}
}
