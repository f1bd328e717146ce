package stage

import (
	"slices"
	"strings"
	"unicode"

	"github.com/seqtag/seqtag/corpus/scheme"
)

// A link is how a label stands in a span.
type link struct {
	inSpan   bool
	spanType string
	// A span may go on after a label that leaves it open, with one that continues it.
	leavesOpen, continues bool
}

func joins(first, second link) bool {
	return first.leavesOpen && second.continues && first.spanType == second.spanType
}

func (d *Definition) linkOf(label string) link {
	spans := d.SpansOf([]string{label})
	if len(spans) == 0 {
		return link{}
	}
	inner := d.LabelsOfType(spans[0].Type)[2]
	areOne := func(labels ...string) bool { return len(d.SpansOf(labels)) == 1 }
	return link{true, spans[0].Type, areOne(label, inner), areOne(inner, label)}
}

// LabelsOfType returns the label of a span of one token, and those that begin,
// continue and end a longer one. The stage may lack some of them.
func (d *Definition) LabelsOfType(spanType string) []string {
	labels := d.labelSpans([]scheme.Span{{Type: spanType, Start: 0, End: 1}, {Type: spanType, Start: 2, End: 5}}, 5)
	return append(labels[:1], labels[2:]...)
}

// labelSpans returns the labels of n tokens that hold the spans.
func (d *Definition) labelSpans(spans []scheme.Span, n int) []string {
	labels, err := d.Scheme.LabelsFrom(d.Labels, spans, n)
	if err == nil {
		return labels
	}
	labels = make([]string, n) // they are plain
	for _, span := range spans {
		for t := span.Start; t < span.End; t++ {
			labels[t] = span.Type
		}
	}
	return labels
}

// SpansOf returns the spans that some labels mark, or the fields of a record with plain ones.
func (d *Definition) SpansOf(labels []string) []scheme.Span {
	if d.Scheme == scheme.None && d.RawText.Records {
		return scheme.Runs(labels)
	}
	return d.Scheme.Spans(labels)
}

// SpanTypes returns the types of span that the labels mark.
func (d *Definition) SpanTypes() (types []string) {
	for _, label := range d.Labels {
		for _, span := range d.SpansOf([]string{label}) {
			if !slices.Contains(types, span.Type) {
				types = append(types, span.Type)
			}
		}
	}
	return types
}

// spanLabels is what a stage's labels mean for spans.
type spanLabels struct {
	links   []link // by label
	types   []string
	outside []int
	openers []int // the labels that continue no span, or none if the scheme cannot say that one begins
}

func (d *Definition) newSpanLabels() *spanLabels {
	s := &spanLabels{types: d.SpanTypes()}
	for _, label := range d.Labels {
		s.links = append(s.links, d.linkOf(label))
	}
	s.outside = s.where(func(l link) bool { return !l.inSpan })
	if len(s.types) > 0 && !d.linkOf(d.LabelsOfType(s.types[0])[0]).continues {
		s.openers = s.where(func(l link) bool { return !l.continues })
	}
	return s
}

func (s *spanLabels) where(holds func(link) bool) (ids []int) {
	for id, l := range s.links {
		if holds(l) {
			ids = append(ids, id)
		}
	}
	return ids
}

// apartBefore returns the labels after which a label starts a new span.
func (s *spanLabels) apartBefore(l link) []int {
	return s.where(func(before link) bool { return !joins(before, l) })
}

// apartAfter returns the labels that do not continue the span of a label.
func (s *spanLabels) apartAfter(l link) []int {
	return s.where(func(after link) bool { return !joins(l, after) })
}

// appendSpans appends the spans of a path that was decoded under the worker's constraints.
func (w *worker) appendSpans(dst []scheme.Span, path []int) []scheme.Span {
	links, separated, first := w.spanLabels().links, w.separated, len(dst)
	for t, label := range path {
		l := &links[label]
		if !l.inSpan {
			continue
		}
		for len(separated) > 0 && separated[0] < t {
			separated = separated[1:]
		}
		if t > 0 && joins(links[path[t-1]], *l) && (len(separated) == 0 || separated[0] > t) {
			dst[len(dst)-1].End++
		} else {
			dst = append(dst, scheme.Span{Type: l.spanType, Start: t, End: t + 1})
		}
	}
	for _, forced := range w.forced {
		at, _ := slices.BinarySearchFunc(dst[first:], forced.Start, func(s scheme.Span, t int) int { return s.Start - t })
		dst = slices.Insert(dst, first+at, forced.Span)
	}
	return dst
}

// spanProbability sums over every labelling that has exactly this span, after
// ForwardBackward. Without a mask there are several ways to write one.
func (w *worker) spanProbability(l Lattice, span scheme.Span) (sum float64) {
	if slices.ContainsFunc(w.forced, func(f forcedSpan) bool { return f.Span == span }) {
		return 1
	}
	table := w.spanLabels()
	ofType := table.where(func(l link) bool { return l.inSpan && l.spanType == span.Type })
	inner := table.where(func(l link) bool { return joins(l, l) && l.spanType == span.Type })
	size := span.End - span.Start
	for _, first := range ofType {
		for _, last := range ofType {
			if size == 1 && first != last || size > 1 && !joins(table.links[first], table.links[last]) {
				continue
			}
			sets, start := slices.Repeat([][]int{inner}, size), span.Start
			sets[0] = []int{first}
			sets[size-1] = []int{last}
			if start > 0 && !slices.Contains(w.separated, start) {
				sets = slices.Insert(sets, 0, table.apartBefore(table.links[first]))
				start--
			}
			if span.End < len(w.path) && !slices.Contains(w.separated, span.End) {
				sets = append(sets, table.apartAfter(table.links[last]))
			}
			sum += l.RunProbability(start, sets...)
		}
	}
	return min(sum, 1)
}

// CutAtEdges appends the tokens to dst, and splits each that has one of the
// ascending edges inside it.
func CutAtEdges(dst, tokens []Span, edges []int, text string) []Span {
	add := func(start, end int) {
		piece := strings.TrimLeftFunc(text[start:end], unicode.IsSpace)
		start = end - len(piece)
		piece = strings.TrimRightFunc(piece, unicode.IsSpace)
		if piece != "" {
			dst = append(dst, Span{Start: start, End: start + len(piece)})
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
