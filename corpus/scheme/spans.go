package scheme

import (
	"fmt"
	"slices"
	"strings"
)

// Span is the tokens from Start up to but not including End. Its Type is empty
// when the labels are bare letters.
type Span struct {
	Type       string
	Start, End int
}

// Spans is [Scheme.Spans] for labels whose scheme is not known. It reads them in
// the spelling that most of them have.
func Spans(labels []string) []Span {
	counts := map[string]int{}
	for _, label := range labels {
		counts[label]++
	}
	return commonestSpelling(counts).spans(labels)
}

// Spans reads labels as conlleval does: a label that cannot continue the span
// before it starts a new one. The scheme None has no spans.
func (s Scheme) Spans(labels []string) []Span {
	if s == None {
		return nil
	}
	return s.spelling().spans(labels)
}

func (p spelling) spans(labels []string) []Span {
	var spans []Span
	open := false
	for t, label := range labels {
		m := p.parse(label)
		switch {
		case open && m.role().continues() && spans[len(spans)-1].Type == m.spanType:
			spans[len(spans)-1].End++
		case m.role() != outside:
			spans = append(spans, Span{m.spanType, t, t + 1})
		}
		open = m.role().leavesOpen()
	}
	return spans
}

// Runs reads plain labels as the fields of a record: each run of one label, other than O, is a span.
func Runs(labels []string) (spans []Span) {
	for t, label := range labels {
		switch {
		case strings.EqualFold(label, outsideLabel):
		case t > 0 && labels[t-1] == label:
			spans[len(spans)-1].End++
		default:
			spans = append(spans, Span{label, t, t + 1})
		}
	}
	return spans
}

// StrictSpans returns only the spans that start and end as the scheme says. In
// IOB1 and IOE1, which mark neither as a rule, that is all of them.
func (s Scheme) StrictSpans(labels []string) []Span {
	spans := s.Spans(labels)
	if base := s.Base(); base == IOB1 || base == IOE1 {
		return spans
	}
	return slices.DeleteFunc(spans, func(span Span) bool {
		return !s.CanStart(labels[span.Start]) || !s.CanEnd(labels[span.End-1])
	})
}

// Labels returns the labels of a sentence of n tokens that holds the given spans,
// which must be in order and must not overlap.
func (s Scheme) Labels(spans []Span, n int) ([]string, error) { return s.LabelsFrom(nil, spans, n) }

// LabelsFrom is Labels, but writes each label as set does, if set has it: B_PER,
// say, in place of B-PER.
func (s Scheme) LabelsFrom(set []string, spans []Span, n int) ([]string, error) {
	marks, err := s.marks(spans, n)
	if err != nil {
		return nil, err
	}
	spelling := s.spelling()
	written := map[mark]string{}
	for _, label := range set {
		m := spelling.parse(label)
		if written[m] == "" || m.role() == outside && outranks(label, written[m]) {
			written[m] = label
		}
	}
	labels := make([]string, len(marks))
	for t, m := range marks {
		if written[m] == "" {
			written[m] = spelling.format(m)
		}
		labels[t] = written[m]
	}
	return labels, nil
}

// outranks reports whether label is a likelier outside label than other, which may be a stray.
func outranks(label, other string) bool {
	return other != outsideLabel && strings.EqualFold(label, outsideLabel)
}

func (s Scheme) marks(spans []Span, n int) ([]mark, error) {
	letters := letters[s.Base()]
	if letters == "" {
		return nil, fmt.Errorf("the scheme %q cannot mark spans", s)
	}
	marks := make([]mark, max(n, 0))
	free := 0
	for i, span := range spans {
		if span.Start < free || span.End <= span.Start || span.End > n {
			return nil, fmt.Errorf("the span from %d to %d is empty, overlaps the one before or is outside the %d tokens",
				span.Start, span.End, n)
		}
		for t := span.Start; t < span.End; t++ {
			marks[t] = mark{letters[span.roleAt(t)-begin], span.Type}
		}
		if i > 0 && span.Start == free && span.Type == spans[i-1].Type {
			switch s.Base() {
			case IOB1:
				marks[free].letter = 'B'
			case IOE1:
				marks[free-1].letter = 'E'
			}
		}
		free = span.End
	}
	return marks, nil
}

func (s Span) roleAt(t int) role {
	switch {
	case s.End-s.Start == 1:
		return single
	case t == s.Start:
		return begin
	case t == s.End-1:
		return end
	}
	return inside
}
