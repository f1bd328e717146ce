package scheme

import (
	"fmt"
	"slices"
)

// Span is the tokens from Start up to but not including End. Its Type is empty
// when the labels are bare letters.
type Span struct {
	Type       string
	Start, End int
}

// Spans reads labels of any scheme as conlleval does: a label that cannot
// continue the span before it starts a new one. So it reads IOB1 too.
func Spans(labels []string) []Span {
	var spans []Span
	open := false
	for t, label := range labels {
		r, spanType := parse(label)
		switch {
		case open && r.continues() && spans[len(spans)-1].Type == spanType:
			spans[len(spans)-1].End++
		case r != outside:
			spans = append(spans, Span{spanType, t, t + 1})
		}
		open = r.leavesOpen()
	}
	return spans
}

// StrictSpans returns only the spans that start and end as the scheme says.
func (s Scheme) StrictSpans(labels []string) []Span {
	if s == None {
		return nil
	}
	return slices.DeleteFunc(Spans(labels), func(span Span) bool {
		return !s.CanStart(labels[span.Start]) || !s.CanEnd(labels[span.End-1])
	})
}

// Labels returns the labels of a sentence of n tokens that holds the given spans,
// which must be in order and must not overlap.
func (s Scheme) Labels(spans []Span, n int) ([]string, error) {
	var letters string // for begin, inside, end and single
	switch s {
	case BIO:
		letters = "BIIB"
	case BIOES:
		letters = "BIES"
	case BMES:
		letters = "BMES"
	case BILOU:
		letters = "BILU"
	default:
		return nil, fmt.Errorf("the scheme %q cannot mark spans", s)
	}
	labels := slices.Repeat([]string{outsideLabel}, max(n, 0))
	free := 0
	for _, span := range spans {
		if span.Start < free || span.End <= span.Start || span.End > n {
			return nil, fmt.Errorf("the span from %d to %d is empty, overlaps the one before or is outside the %d tokens", span.Start, span.End, n)
		}
		for t := span.Start; t < span.End; t++ {
			letter := span.roleAt(t) - begin
			if labels[t] = letters[letter : letter+1]; span.Type != "" {
				labels[t] += "-" + span.Type
			}
		}
		free = span.End
	}
	return labels, nil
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
