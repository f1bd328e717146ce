package corpus

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/seqtag/seqtag/corpus/scheme"
)

// An entity is a labelled range of bytes.
type entity struct {
	scheme.Span
	probability float64 // NaN if it was not asked for
}

// entitiesOf yields the entities of t, given the place of each token.
func entitiesOf(t *Tagging, places []Offsets) iter.Seq[entity] {
	return func(yield func(entity) bool) {
		for i, span := range t.Entities {
			first, last := places[span.Start], places[span.End-1]
			e := entity{scheme.Span{Type: span.Type, Start: first.Start, End: max(first.End, last.End)}, math.NaN()}
			if t.SpanProbabilities != nil {
				e.probability = t.SpanProbabilities[i]
			}
			if !yield(e) {
				return
			}
		}
	}
}

// appendEntity appends element i of a list of entities.
func appendEntity(dst []byte, i int, e entity, offsets *offsetWriter) []byte {
	dst = appendJSONString(append(appendComma(dst, i), `{"text":`...), offsets.text[e.Start:e.End])
	dst = appendJSONString(append(dst, `,"type":`...), e.Type)
	dst = offsets.append(dst, Offsets{e.Start, e.End})
	if !math.IsNaN(e.probability) {
		dst = appendJSONNumber(append(dst, `,"probability":`...), e.probability)
	}
	return append(dst, '}')
}

func appendEntities(dst []byte, entities iter.Seq[entity], offsets *offsetWriter) []byte {
	dst = append(dst, `,"entities":[`...)
	i := 0
	for e := range entities {
		dst = appendEntity(dst, i, e, offsets)
		i++
	}
	return append(dst, ']')
}

func (e Encoder) appendSpans(dst []byte, s *Sentence, labels []string, t *Tagging) ([]byte, error) {
	text, entities, err := s.entities(labels, t)
	if err != nil {
		return nil, err
	}
	dst = appendJSONString(append(dst, `{"text":`...), text)
	dst = appendEntities(dst, entities, &offsetWriter{text: text, unit: e.Offsets})
	return s.appendOtherMembers(appendReadings(dst, t)), nil
}

// entities returns those of t, or else the sentence's ranges, or else the spans that labels mark.
func (s *Sentence) entities(labels []string, t *Tagging) (text string, _ iter.Seq[entity], err error) {
	if t == nil && s.Ranges != nil {
		return s.ranges()
	}
	if t == nil || t.Entities == nil {
		t = &Tagging{Entities: scheme.Spans(labels)}
		if err := s.checkMarked(labels, t.Entities); err != nil {
			return "", nil, err
		}
	}
	text, places := s.Placed(nil)
	return text, entitiesOf(t, places), nil
}

func (s *Sentence) ranges() (text string, _ iter.Seq[entity], err error) {
	var entities []entity
	for _, r := range s.Ranges {
		if r.Start < 0 || r.End < r.Start || r.End > len(s.Text) {
			return "", nil, s.faultf(0, "a range runs from byte %d to %d of %d", r.Start, r.End, len(s.Text))
		}
		entities = append(entities, entity{r, math.NaN()})
	}
	return s.Text, slices.Values(entities), nil
}

// checkMarked refuses labels that the spans would lose.
func (s *Sentence) checkMarked(labels []string, spans []scheme.Span) error {
	if len(labels) < s.Len() {
		return s.faultf(0, "the sentence has no labels, which spans needs; write words, columns, conllu or jsonl")
	}
	for t := 0; t < len(labels); t++ {
		switch {
		case len(spans) > 0 && spans[0].Start == t:
			t = spans[0].End - 1
			spans = spans[1:]
		case labels[t] != "O" && labels[t] != "o":
			return s.refusal(t, Spans, labels[t], "it marks no span")
		}
	}
	return nil
}

// An entityQueue holds entities in a few bytes each, since a long text has millions.
type entityQueue struct {
	packed        []byte // for each, three varints: the step from the last start, the length and the type
	types         []string
	probabilities []float64
	start         int
}

func (q *entityQueue) reset() {
	*q = entityQueue{packed: q.packed[:0], types: q.types, probabilities: q.probabilities[:0]}
}

func (q *entityQueue) add(e entity) {
	if !slices.Contains(q.types, e.Type) {
		q.types = append(q.types, e.Type)
	}
	for _, n := range []int{e.Start - q.start, e.End - e.Start, slices.Index(q.types, e.Type)} {
		q.packed = binary.AppendVarint(q.packed, int64(n))
	}
	q.start = e.Start
	if !math.IsNaN(e.probability) {
		q.probabilities = append(q.probabilities, e.probability)
	}
}

func (q *entityQueue) all(yield func(int, entity) bool) {
	rest := q.packed
	next := func() int {
		n, size := binary.Varint(rest)
		rest = rest[size:]
		return int(n)
	}
	e := entity{probability: math.NaN()}
	for i := 0; len(rest) > 0; i++ {
		e.Start += next()
		e.End = e.Start + next()
		e.Type = q.types[next()]
		if i < len(q.probabilities) {
			e.probability = q.probabilities[i]
		}
		if !yield(i, e) {
			return
		}
	}
}
