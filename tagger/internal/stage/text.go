package stage

import (
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// appendTokens appends the tokens that a stage labels. The dictionary never joins
// characters, nor the words of a stage that finds spans, which could hide an
// entity. There it only adds a cut at either edge of its own entities.
func (p *Pipeline) appendTokens(st *Stage, w *worker, dst []Token, text string) ([]Token, error) {
	split := p.AppendWords
	switch {
	case st.ReadsCharacters():
		split = p.characters
	case st.MarksSpans():
		split = p.plainWords
	}
	all, err := split(dst, text)
	w.matches = w.matches[:0]
	if err != nil || p.Dict == nil || !st.MarksSpans() {
		return all, err
	}
	m := matchings.Get().(*matching)
	defer matchings.Put(m)
	words, err := p.plainWords(w.phrases[:0], text)
	w.phrases = words
	if err != nil {
		words = all[len(dst):]
	}
	w.matches = st.appendEntities(w.matches, text, m.spansOf(words), p.Dict, p.known)
	if len(w.matches) == 0 {
		return all, nil
	}
	var edges []int
	for _, e := range w.matches {
		edges = append(edges, e.Start, e.End)
	}
	return CutAtEdges(all[:len(dst)], slices.Clone(all[len(dst):]), edges, text), nil
}

// sentenceLen is tokenize.SentenceLen, but ends no sentence inside one of the
// entities. It returns those that lie after the sentence.
func sentenceLen(text string, tokens, entities []Token) (n int, later []Token) {
	for {
		n += tokenize.SentenceLen(text, tokens[n:])
		for len(entities) > 0 && entities[0].End <= tokens[n-1].End {
			entities = entities[1:]
		}
		if n == len(tokens) || len(entities) == 0 || entities[0].Start >= tokens[n-1].End {
			return n, entities
		}
	}
}

// eachSentence appends the tokens of text that a stage labels, and visits each
// sentence of them with its constraints.
func (p *Pipeline) eachSentence(st *Stage, dst []Token, text string, visit sentenceVisitor) ([]Token, error) {
	if st == nil {
		return dst, ErrNoLabels
	}
	w := st.borrow()
	defer st.workers.Put(w)
	all, err := p.appendTokens(st, w, dst, text)
	if err != nil {
		return dst, err
	}
	entities := w.matches
	for rest := all[len(dst):]; len(rest) > 0; {
		var n int
		n, entities = sentenceLen(text, rest, entities)
		tokens := rest[:n:n]
		rest = rest[n:]
		s := w.words(tokens)
		if st.MarksSpans() {
			w.place(text, tokens)
		}
		allowed, err := st.constrain(w, s, wishes{dict: p.Dict, tokens: tokens})
		if err == nil {
			err = visit(w, tokens, s, allowed)
		}
		if err != nil {
			return dst, err
		}
	}
	return all, nil
}

type sentenceVisitor func(w *worker, tokens []Token, s *corpus.Sentence, allowed Constraints) error

// AppendTags appends the tokens of text with the main stage's labels.
func (p *Pipeline) AppendTags(dst []Token, text string) ([]Token, error) {
	st := p.Labeller()
	return p.eachSentence(st, dst, text, func(w *worker, tokens []Token, s *corpus.Sentence, allowed Constraints) error {
		if err := st.best(w, s, allowed); err != nil {
			return err
		}
		for t, id := range w.path {
			tokens[t].Label = st.Labels[id]
		}
		for _, o := range w.overrides {
			tokens[o.at].Label = o.label
		}
		return nil
	})
}

// Entities returns the spans that a stage finds in text, each with its type as its Label.
func (p *Pipeline) Entities(st *Stage, text string) (entities []Token, err error) {
	room := make([]Token, 0, min(len(text)/3, 1<<10))
	_, err = p.eachSentence(st, room, text, func(w *worker, tokens []Token, s *corpus.Sentence, allowed Constraints) error {
		if err := st.best(w, s, allowed); err != nil {
			return err
		}
		for _, span := range st.Scheme.Spans(st.names(w, w.path)) {
			entities = appendToken(entities, text, tokens[span.Start].Start, tokens[span.End-1].End)
			entities[len(entities)-1].Label = span.Type
		}
		return nil
	})
	return entities, err
}

// Analyze answers a query about each sentence of text.
func (p *Pipeline) Analyze(text string, q Query, answered func(tokens []Token, tagging corpus.Tagging)) error {
	st := p.Labeller()
	_, err := p.eachSentence(st, nil, text, func(w *worker, tokens []Token, s *corpus.Sentence, allowed Constraints) error {
		tagging, err := p.answer(st, w, s, q, allowed)
		if err != nil {
			return err
		}
		for t, label := range tagging.Readings[0].Labels {
			tokens[t].Label = label
		}
		answered(tokens, tagging)
		return nil
	})
	return err
}
