package stage

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/tagger/internal/dictionary"
)

// MaxNBest is the most readings that a Query may ask for.
const MaxNBest = 10000

// A Query is tagger.Query.
type Query struct {
	NBest     int
	Marginals bool
	Entities  bool
	Allowed   [][]string
	Stages    []string
}

// Tag gives each raw text the main stage's tokens and labels.
func (p *Pipeline) Tag(docs ...*Doc) error {
	st := p.Labeller()
	if st == nil {
		return ErrNoLabels
	}
	if err := p.tokenize(st, docs...); err != nil {
		return err
	}
	for _, d := range docs {
		if d.Names = st.Labels; st.spells() {
			d.Names = make([]string, 0, len(d.Tokens))
		}
	}
	w := st.borrow()
	defer st.release(w)
	return p.eachSequence(w, docs, func(d *Doc, tokens []Span) error {
		_, err := w.decodeAsAsked(d, tokens, p.Dict, nil)
		if err == nil {
			d.addLabels(w)
		}
		return err
	})
}

// addLabels appends those that a worker has just decoded.
func (d *Doc) addLabels(w *worker) {
	if w.spells() {
		d.addSpelt(w)
		return
	}
	first := len(d.Labels)
	d.Labels = append(d.Labels, w.path...)
	for _, forced := range w.forced {
		for i, label := range forced.labels {
			d.Labels[first+forced.Start+i] = d.number(label)
		}
	}
}

// FindEntities gives each raw text its entities, with their probabilities if they are to be weighed.
func (p *Pipeline) FindEntities(weigh bool, docs ...*Doc) error {
	st, err := p.EntityStage()
	if err == nil {
		err = p.tokenize(st, docs...)
	}
	if err != nil {
		return err
	}
	w := st.borrow()
	defer st.release(w)
	return p.eachSequence(w, docs, func(d *Doc, tokens []Span) error {
		l, err := w.decodeAsAsked(d, tokens, p.Dict, nil)
		if err != nil {
			return err
		}
		spans, err := p.entities(w, l, d, tokens, weigh)
		for _, s := range spans {
			place := Span{Start: tokens[s.Start].Start, End: tokens[s.End-1].End}
			d.Entities = append(d.Entities, Entity{place, s.Type, s.probability, d.isListed(place)})
		}
		return err
	})
}

// IsListed reports whether a span of the document's tokens is an entry of the dictionary.
func (d *Doc) IsListed(s scheme.Span) bool {
	return d.isListed(Span{Start: d.Tokens[s.Start].Start, End: d.Tokens[s.End-1].End})
}

func (d *Doc) isListed(place Span) bool {
	return len(d.matches) > 0 &&
		slices.ContainsFunc(within(d.matches, []Span{place}), func(m dictionary.Match) bool { return m.Span == place })
}

type weighedSpan struct {
	scheme.Span
	probability float64
}

// entities returns the spans that a worker has just decoded, and those of the other
// stages that overlap none of them.
func (p *Pipeline) entities(w *worker, l Lattice, d *Doc, tokens []Span, weigh bool) ([]weighedSpan, error) {
	spans, err := w.addEntities(w.entities[:0], l, d, weigh)
	for _, st := range p.entityStages {
		if err != nil || st == w.Stage || w.RawText.Chunks || !st.suits(w.Stage) {
			continue
		}
		other := st.borrow()
		if l, err = other.decodeAsAsked(d, tokens, p.Dict, nil); err == nil {
			spans, err = other.addEntities(spans, l, d, weigh)
		}
		st.release(other)
	}
	w.entities = spans
	return spans, err
}

// suits reports whether st can label the tokens of another stage.
func (st *Stage) suits(other *Stage) bool {
	return st.ReadsCharacters() == other.ReadsCharacters() || st.Kind.Traits().TakesWords
}

// addEntities merges the decoded spans into earlier ones, which hold where they overlap.
func (w *worker) addEntities(spans []weighedSpan, l Lattice, d *Doc, weigh bool) ([]weighedSpan, error) {
	w.spans = w.appendSpans(w.spans[:0], w.path)
	if weigh {
		best, err := w.weighReadings(l, 1)
		if err != nil {
			return nil, err
		}
		d.Probability *= best[0].Probability
	}
	for _, span := range w.spans {
		at, _ := slices.BinarySearchFunc(spans, span.Start+1, func(s weighedSpan, t int) int { return s.End - t })
		if at < len(spans) && spans[at].Start < span.End {
			continue
		}
		spans = slices.Insert(spans, at, weighedSpan{Span: span})
		if weigh {
			spans[at].probability = w.spanProbability(l, span)
		}
	}
	return spans, nil
}

// Analyze answers a query about each sentence of a raw text.
func (p *Pipeline) Analyze(d *Doc, q Query, answered func(tokens []Span, tagging corpus.Tagging)) error {
	st := p.Labeller()
	if err := checkQuery(st, q); err != nil {
		return err
	}
	if err := p.tokenize(st, d); err != nil {
		return err
	}
	for tokens := range d.sequences(st) {
		tagging, err := p.answer(st, d, tokens, q)
		if err != nil {
			return err
		}
		answered(tokens, tagging)
		d.dropLayers()
	}
	return nil
}

// Label has a stage answer a query about a sentence that is already split.
func (p *Pipeline) Label(st *Stage, d *Doc, s *corpus.Sentence, q Query) (corpus.Tagging, error) {
	if err := checkQuery(st, q); err != nil {
		return corpus.Tagging{}, err
	}
	if err := p.load(d, st, s, len(q.Stages) > 0 || q.Entities); err != nil {
		return corpus.Tagging{}, err
	}
	return p.answer(st, d, d.Tokens, q)
}

// load readies a document for st and, if asked, for the other stages.
func (p *Pipeline) load(d *Doc, st *Stage, s *corpus.Sentence, withOthers bool) error {
	matches := p.Dict != nil && (st.FindsEntities() || withOthers)
	d.load(s, matches || withOthers || st.Kind.Traits().TakesWords)
	if matches {
		return p.match(d, st, dictionary.Fixed)
	}
	return nil
}

func checkQuery(st *Stage, q Query) error {
	switch {
	case st == nil:
		return ErrNoLabels
	case q.NBest < 0 || q.NBest > MaxNBest:
		return fmt.Errorf("the number of readings must be from 1 to %d", MaxNBest)
	case q.Entities && !st.FindsEntities():
		return st.ErrNoEntities()
	}
	return nil
}

func (p *Pipeline) answer(st *Stage, d *Doc, tokens []Span, q Query) (tagging corpus.Tagging, err error) {
	w := st.borrow()
	defer st.release(w)
	l, err := w.decodeAsAsked(d, tokens, p.Dict, q.Allowed)
	if err != nil {
		return corpus.Tagging{}, err
	}
	if len(w.allowed) == 0 && !st.spells() {
		d.keep(st, tokens, w.path)
	}
	tagging.Ranked = q.NBest > 0
	tagging.Readings = []corpus.Reading{{Labels: w.names(w.path)}}
	if tagging.Ranked || q.Marginals {
		if tagging.Readings, err = w.weighReadings(l, max(q.NBest, 1)); err != nil {
			return corpus.Tagging{}, Located(d.given, 0, err)
		}
	}
	if q.Marginals && st.spells() {
		err = w.shortlist.addSpeltMarginals(&tagging, len(tokens))
	} else if q.Marginals {
		tagging.LabelSet = slices.Clone(st.Labels)
		tagging.Marginals = make([][]float64, len(tokens))
		for t := range tokens {
			tagging.Marginals[t] = slices.Clone(l.Marginal(t))
		}
	}
	if q.Entities {
		spans, err := p.entities(w, l, d, tokens, q.Marginals)
		if err != nil {
			return corpus.Tagging{}, err
		}
		addSpans(&tagging, spans, q.Marginals)
	}
	if p.AllColumns && st == p.Main {
		q.Stages = append(slices.Clip(ColumnNames), q.Stages...)
	}
	for _, name := range q.Stages {
		if other := p.Named(name); other != nil && other != st && other.suits(st) {
			err = cmp.Or(err, p.addOther(&tagging, other, d, tokens))
		}
	}
	return tagging, err
}

// names returns the labels of a path that was decoded under the worker's constraints.
func (w *worker) names(path []int) []string {
	labels := namesOf(w.labels(), path)
	for _, forced := range w.forced {
		copy(labels[forced.Start:], forced.labels)
	}
	return labels
}

func (w *worker) weighReadings(l Lattice, n int) ([]corpus.Reading, error) {
	paths, err := l.NBest(n)
	if err != nil {
		return nil, err
	}
	logZ, err := l.ForwardBackward()
	if err != nil {
		return nil, err
	}
	readings := make([]corpus.Reading, len(paths))
	for i, path := range paths {
		readings[i] = corpus.Reading{Labels: w.names(path.Labels), Probability: min(math.Exp(path.Score-logZ), 1)}
	}
	return readings, nil
}

func addSpans(tagging *corpus.Tagging, spans []weighedSpan, weighed bool) {
	tagging.Entities = make([]scheme.Span, len(spans))
	if weighed {
		tagging.SpanProbabilities = make([]float64, len(spans))
	}
	for i, span := range spans {
		tagging.Entities[i] = span.Span
		if weighed {
			tagging.SpanProbabilities[i] = span.probability
		}
	}
}

func (p *Pipeline) addOther(tagging *corpus.Tagging, st *Stage, d *Doc, tokens []Span) error {
	if tagging.Others == nil {
		tagging.Others = map[string][]string{}
	}
	if path := d.labelled(st, tokens); path != nil && p.Dict == nil {
		tagging.Others[st.Name] = st.Names(path)
		return nil
	}
	answer, err := p.answer(st, d, tokens, Query{})
	if err == nil {
		tagging.Others[st.Name] = answer.Readings[0].Labels
	}
	return err
}
