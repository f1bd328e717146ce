package eval

import (
	"fmt"
	"slices"

	"github.com/seqtag/seqtag/corpus/scheme"
)

// scoreSpans fills in what a report says of spans, if the labels mark any.
func (l *Labels) scoreSpans(report *LabelReport) {
	decision := scheme.Detect(l.gold, "")
	for _, stray := range decision.Strays {
		report.Strays = append(report.Strays, Stray{l.gold[stray.Sentence][stray.Token], l.where(stray)})
	}
	found, spansOf := l.spanReader(decision)
	if spansOf != nil {
		report.Spans = l.spanScore(spansOf)
	}
	if base := found.Base(); found != scheme.None && base != scheme.IOB1 && base != scheme.IOE1 {
		report.StrictSpans = l.spanScore(found.StrictSpans)
	}
}

// spanReader returns the labels' scheme, given the gold's, and what finds their spans, or nil.
func (l *Labels) spanReader(gold scheme.Decision) (scheme.Scheme, func(labels []string) []scheme.Span) {
	found := gold.Scheme
	if found == scheme.None {
		// Gold that is all O shows no scheme, though the predictions may.
		found = scheme.Detect(slices.Concat(l.gold, l.predicted), "").Scheme
	}
	switch {
	case found != scheme.None:
		return found, found.Spans
	case l.Records:
		return found, scheme.Runs
	}
	return found, nil
}

func (l *Labels) where(p scheme.Position) string {
	if from := l.origins[p.Sentence]; from.sentence != nil && from.sentence.File != "" {
		return from.sentence.Where(from.first + p.Token)
	}
	return fmt.Sprintf("sentence %d, token %d", p.Sentence+1, p.Token+1)
}

func (l *Labels) spanScore(spansOf func(labels []string) []scheme.Span) *SpanScore {
	var types tally
	for i := range l.gold {
		types.addSpans(spansOf(l.gold[i]), spansOf(l.predicted[i]))
	}
	total := &SpanScore{Types: types.sorted()}
	for _, score := range types {
		total.Score = total.plus(score.Gold, score.Predicted, score.Correct)
	}
	return total
}

func (t *tally) addSpans(gold, predicted []scheme.Span) {
	for _, span := range gold {
		t.add(span.Type, 1, 0, 0)
	}
	for _, span := range predicted {
		for len(gold) > 0 && gold[0].Start < span.Start {
			gold = gold[1:]
		}
		if len(gold) > 0 && gold[0] == span {
			t.add(span.Type, 0, 1, 1)
		} else {
			t.add(span.Type, 0, 1, 0)
		}
	}
}
