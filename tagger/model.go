package tagger

import (
	"errors"
	"fmt"
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// A Model is a [Tagger] or a [Bilingual].
type Model interface {
	AppendWords(dst []Token, text string) ([]Token, error)
	AppendTags(dst []Token, text string) ([]Token, error)
	Entities(text string) ([]Token, error)
	Mask(text string) (string, error)
	Terms(text string) ([]Term, error)
	Analyze(text string, q Query) ([]Analysis, error)
	Label(s *corpus.Sentence, q Query) (corpus.Tagging, error)

	inner() *model
}

// A model has the methods that a Tagger and a Bilingual share. It has a pipeline or languages.
type model struct {
	pipeline  *stage.Pipeline
	languages *languages
	entities  EntityOptions
}

func (m *model) inner() *model { return m }

// Segment splits raw text into words. They have no labels.
func (m *model) Segment(text string) ([]Token, error) { return m.AppendWords(nil, text) }

// AppendWords is like Segment, but appends to dst. When dst has room it allocates nothing.
func (m *model) AppendWords(dst []Token, text string) ([]Token, error) {
	c := newCall(text)
	defer c.release()
	return c.appendAll(dst, m, (*stage.Pipeline).Split)
}

// Tag splits raw text into tokens and labels them, sentence by sentence. The
// tokens of a stage that labels characters are characters.
func (m *model) Tag(text string) ([]Token, error) { return m.AppendTags(nil, text) }

// AppendTags is like Tag, but appends to dst. When dst has room it allocates nothing.
func (m *model) AppendTags(dst []Token, text string) ([]Token, error) {
	c := newCall(text)
	defer c.release()
	return c.appendAll(dst, m, (*stage.Pipeline).Tag)
}

// MaxNBest is the most readings that a Query may ask for.
const MaxNBest = stage.MaxNBest

// A Query says what to find out about a sentence. The zero value asks for the
// best labels alone. Asking for what the model lacks is an error.
type Query struct {
	// NBest asks for that many readings, best first, with their probabilities.
	NBest int
	// Marginals asks for the probability of every label at every position, and with
	// Entities for that of each span.
	Marginals bool
	// Entities asks for the spans of the best reading. The main stage must mark
	// them, so a built-in model needs WithStage("entities") first.
	Entities bool
	// Allowed, unless nil, has an entry for each token: the labels that it may
	// take, or none for any. Probabilities are conditional on these.
	Allowed [][]string
	// Stages asks too for the best labels of these stages.
	Stages []string
}

// Label labels a sentence that is already split, and may have further columns or
// attributes. Its own Labels are ignored.
func (m *model) Label(s *corpus.Sentence, q Query) (corpus.Tagging, error) {
	p, err := m.pipelineFor(s)
	if err == nil {
		err = m.checkStages(q.Stages)
	}
	if err != nil {
		return corpus.Tagging{}, err
	}
	c := newCall("")
	defer c.release()
	return p.Label(p.Labeller(), &c.Doc, s, stage.Query(q))
}

// An Analysis is one sentence of a raw text, labelled.
type Analysis struct {
	Tokens  []Token // with the best labels, and offsets in the whole text
	Tagging corpus.Tagging
}

// Analyze is like Tag, but answers a Query, without Allowed, for each sentence. One
// in two languages has one Analysis: the probabilities of its clauses multiply, and
// its LabelSet has the labels of both models.
func (m *model) Analyze(text string, q Query) ([]Analysis, error) {
	if err := m.checkStages(q.Stages); err != nil {
		return nil, err
	}
	c := newCall(text)
	defer c.release()
	return c.analyze(m, q)
}

func (c *call) analyze(m *model, q Query) (analyses []Analysis, err error) {
	if q.Allowed != nil {
		return nil, errors.New("allowed labels need a sentence that is already split: use Label")
	}
	c.words = c.words[:0] // the tokens at their places in c.plain, where two languages may share a sentence
	err = c.eachClause(m, func(p *stage.Pipeline) error {
		return p.Analyze(&c.Doc, stage.Query(q), func(spans []stage.Span, tagging corpus.Tagging) {
			tokens := make([]Token, len(spans))
			for t, s := range spans {
				tokens[t] = c.token(s, tagging.Readings[0].Labels[t])
				c.words = append(c.words, s.Moved(c.offset))
			}
			analyses = append(analyses, Analysis{tokens, tagging})
		})
	})
	switch {
	case err != nil:
		return nil, err
	case m.languages != nil && len(c.clauses) > 1:
		return joinBySentence(c.plain, c.words, analyses, q.NBest), nil
	}
	return analyses, nil
}

// checkStages refuses a name that no stage of any language has.
func (m *model) checkStages(names []string) error {
	for _, name := range names {
		var err error
		if m.pipeline != nil {
			_, err = m.pipeline.Find(name)
		} else {
			_, err = m.languages.withStage(name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// TagWords labels a sentence that is already split into words.
func (m *model) TagWords(words []string) ([]string, error) {
	if i := slices.Index(words, ""); i >= 0 {
		return nil, fmt.Errorf("word %d is empty", i+1)
	}
	tagging, err := m.Label(&corpus.Sentence{Words: words}, Query{})
	if err != nil {
		return nil, err
	}
	return tagging.Readings[0].Labels, nil
}
