package stage

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/tagger/internal/dictionary"
)

// outside is the type of a label that is in no span. No label holds a line break.
const outside = "\n"

func (d *Definition) typeOf(label string) string {
	if spans := d.Scheme.Spans([]string{label}); len(spans) > 0 {
		return spans[0].Type
	}
	return outside
}

// SpanTypes returns the types of span that the labels mark.
func (d *Definition) SpanTypes() (types []string) {
	for _, label := range d.Labels {
		if spanType := d.typeOf(label); spanType != outside && !slices.Contains(types, spanType) {
			types = append(types, spanType)
		}
	}
	return types
}

// joins reports whether two labels in a row are in one span.
func (st *Stage) joins(first, second string) bool {
	spans := st.Scheme.Spans([]string{first, second})
	return len(spans) == 1 && spans[0].End-spans[0].Start == 2
}

func (st *Stage) labelsWhere(holds func(label string) bool) (ids []int) {
	for id, label := range st.Labels {
		if holds(label) {
			ids = append(ids, id)
		}
	}
	return ids
}

// apartBefore returns the labels after which a label starts a new span.
func (st *Stage) apartBefore(label string) []int {
	return st.labelsWhere(func(before string) bool { return !st.joins(before, label) })
}

// apartAfter returns the labels that do not continue the span of a label.
func (st *Stage) apartAfter(label string) []int {
	return st.labelsWhere(func(after string) bool { return !st.joins(label, after) })
}

// spanProbability sums over every labelling that has exactly this span, after
// ForwardBackward on n tokens. Without a mask there are several ways to write one.
func (st *Stage) spanProbability(l Lattice, span scheme.Span, n int) (sum float64) {
	ofType := st.labelsWhere(func(label string) bool { return st.typeOf(label) == span.Type })
	inner := slices.DeleteFunc(slices.Clone(ofType), func(id int) bool { return !st.joins(st.Labels[id], st.Labels[id]) })
	size := span.End - span.Start
	for _, first := range ofType {
		for _, last := range ofType {
			if size == 1 && first != last || size > 1 && !st.joins(st.Labels[first], st.Labels[last]) {
				continue
			}
			sets := slices.Repeat([][]int{inner}, size)
			sets[0] = []int{first}
			sets[size-1] = []int{last}
			if span.Start > 0 {
				sets = slices.Insert(sets, 0, st.apartBefore(st.Labels[first]))
			}
			if span.End < n {
				sets = append(sets, st.apartAfter(st.Labels[last]))
			}
			sum += l.RunProbability(max(span.Start-1, 0), sets...)
		}
	}
	return min(sum, 1)
}

// appendEntities appends the dictionary's entities in text, each with its type.
func (st *Stage) appendEntities(dst []Token, text string, words []layer.Span, dict *dictionary.Dictionary, known dictionary.Lexicon) []Token {
	m := matchings.Get().(*matching)
	defer matchings.Put(m)
	m.matches = m.AppendMatches(m.matches[:0], dict, text, m.Resplit(dict, text, words, known))
	for _, match := range m.matches {
		if spanType := dictionary.EntityType(match.Labels, st.spanTypes()); spanType != "" && spanType != dictionary.Never {
			dst = append(dst, Token{Text: match.In(text), Label: spanType, Start: match.Start, End: match.End})
		}
	}
	return dst
}

// spansAt returns the runs of tokens that are exactly one of the entities.
func spansAt(entities []Token, offsets []corpus.Offsets) (spans []scheme.Span) {
	for _, e := range entities {
		first, starts := slices.BinarySearchFunc(offsets, e.Start, func(o corpus.Offsets, at int) int { return cmp.Compare(o.Start, at) })
		last, ends := slices.BinarySearchFunc(offsets, e.End, func(o corpus.Offsets, at int) int { return cmp.Compare(o.End, at) })
		if starts && ends {
			spans = append(spans, scheme.Span{Type: e.Label, Start: first, End: last + 1})
		}
	}
	return spans
}

// CutAtEdges appends the tokens to dst, and splits each that has one of the
// ascending edges inside it.
func CutAtEdges(dst, tokens []Token, edges []int, text string) []Token {
	add := func(start, end int) {
		piece := strings.TrimLeftFunc(text[start:end], unicode.IsSpace)
		start = end - len(piece)
		piece = strings.TrimRightFunc(piece, unicode.IsSpace)
		if piece != "" {
			dst = appendToken(dst, text, start, start+len(piece))
		}
	}
	for _, token := range tokens {
		start := token.Start
		for ; len(edges) > 0 && edges[0] < token.End; edges = edges[1:] {
			if edges[0] > start {
				add(start, edges[0])
				start = edges[0]
			}
		}
		add(start, token.End)
	}
	return dst
}
