package plan

import (
	"slices"
	"strings"

	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// mostInCorrection is how many sentences someone picks one by one, each for a mistake in it.
const mostInCorrection = 10

// A review compares the spans that a corpus marks with those that the base stage finds in it.
type review struct {
	*stage.Job
	guesses [][]int        // the base stage's labels for each sentence
	marked  map[string]int // spans of each type
	passed  map[string]int // spans that the base stage finds where the corpus marks nothing
	agrees  bool           // it finds every span that is marked
}

// leaveOpen keeps a corpus from teaching that the types which it does not mark are gone.
func (l *labelling) leaveOpen(j *stage.Job) (err error) {
	r := &review{Job: j, marked: map[string]int{}, passed: map[string]int{}, agrees: true}
	if r.guesses, err = j.Guesses(); err != nil {
		return err
	}
	for i, guess := range r.guesses {
		r.count(j.Sentences[i].Labels, j.Stage.Names(guess))
	}
	unmarked := r.unmarkedTypes()
	if len(unmarked) == 0 {
		return nil
	}
	j.Stage.Training.KeptTypes = unmarked
	l.decidef("init: the corpus marks few or no spans of %s, so the model keeps finding those", strings.Join(unmarked, ", "))
	for id, label := range j.Base.Labels {
		if spans := j.Stage.Scheme.Spans([]string{label}); len(spans) == 0 || slices.Contains(unmarked, spans[0].Type) {
			j.OpenLabels = append(j.OpenLabels, id)
		}
	}
	for i, guess := range r.guesses {
		r.open(j.Sentences[i].Labels, guess, unmarked)
	}
	return nil
}

func (r *review) count(labels, guess []string) {
	found := r.Stage.Scheme.Spans(guess)
	for _, span := range r.Stage.Scheme.Spans(labels) {
		r.marked[span.Type]++
		r.agrees = r.agrees && slices.Contains(found, span)
	}
	for _, span := range found {
		if r.areOutside(labels[span.Start:span.End]) {
			r.passed[span.Type]++
		}
	}
}

// areOutside reports whether the labels say that none of their tokens is in a span.
func (r *review) areOutside(labels []string) bool {
	return !slices.Contains(labels, r.Unknown) && len(r.Stage.Scheme.Spans(labels)) == 0
}

// isCorrection reports whether the corpus is a few sentences with no new type.
func (r *review) isCorrection() bool {
	return len(r.Sentences) <= mostInCorrection && len(r.Stage.SpanTypes()) == len(r.Base.SpanTypes())
}

// unmarkedTypes returns the old types that the corpus never marks, or mostly passes
// over while it attends to another.
func (r *review) unmarkedTypes() []string {
	isCorrection := r.isCorrection()
	if len(r.marked) == 0 || isCorrection && r.agrees {
		return nil // all that it can mean to teach is what is no span
	}
	most := 0
	for _, n := range r.marked {
		most = max(most, n)
	}
	return slices.DeleteFunc(r.Base.SpanTypes(), func(spanType string) bool {
		n := r.marked[spanType]
		return n > 0 && (n == most || n >= r.passed[spanType] || isCorrection)
	})
}

// open extends Open by a sentence. In a correction, one without any span is there to say so.
func (r *review) open(labels []string, guess []int, unmarked []string) {
	gold := r.Gold[len(r.Open):]
	isLiteral := r.areOutside(labels) && r.isCorrection()
	for t := range labels {
		r.Open = append(r.Open, !isLiteral && r.areOutside(labels[t:t+1]))
	}
	for _, span := range r.Stage.Scheme.Spans(r.Stage.Names(guess)) {
		if isLiteral || !slices.Contains(unmarked, span.Type) || !r.areOutside(labels[span.Start:span.End]) {
			continue
		}
		for t := span.Start; t < span.End; t++ {
			gold[t] = int32(guess[t])
		}
	}
}
