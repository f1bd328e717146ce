package stage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/tagger/internal/dictionary"
)

// A Constraint lists the labels that are possible at one position.
type Constraint struct {
	At     int
	Labels []int
}

// Constraints are in the order of their positions, with one at most for each.
type Constraints []Constraint

// Apply rules out every other label at the constrained positions.
func (cs Constraints) Apply(l Lattice) {
	for _, c := range cs {
		l.Allow(c.At, c.Labels...)
	}
}

// constraining is a worker's memory for preparing constraints.
type constraining struct {
	allowed   Constraints
	byToken   [][]int
	ids       []int // each label's own number, to slice
	phrases   []Token
	wordSpans []layer.Span
	// A dictionary's entity may need a label that the stage never learnt. Decoding
	// then takes its tokens as outside, and these labels replace that.
	overrides []override
}

type override struct {
	at    int
	label string
}

// wishes are all that a caller can ask of a sentence's labels, the strongest first.
type wishes struct {
	allowed [][]string // as in Query
	dict    *dictionary.Dictionary
	tokens  []Token // whose labels, if the stage has them, hold; may be nil
}

// constrain is the one place where wishes become constraints, for tagging,
// scoring and explaining alike.
func (st *Stage) constrain(w *worker, s *corpus.Sentence, wish wishes) (Constraints, error) {
	w.overrides = w.overrides[:0]
	if wish.allowed == nil && wish.dict == nil && !slices.ContainsFunc(wish.tokens, func(t Token) bool { return t.Label != "" }) {
		return nil, nil
	}
	for len(w.ids) < len(st.Labels) {
		w.ids = append(w.ids, len(w.ids))
	}
	clear(vec.Resize(&w.byToken, s.Len()))
	if err := st.allow(w, s, wish.allowed); err != nil {
		return nil, err
	}
	if wish.dict != nil && st.MarksSpans() {
		st.pinEntities(w, s, wish.dict)
	}
	w.allowed = w.allowed[:0]
	for t, word := range s.Words {
		if wish.tokens != nil {
			st.pin(w, t, wish.tokens[t].Label)
		}
		labels, _ := wish.dict.Lookup(word)
		for _, label := range labels {
			st.pin(w, t, label)
		}
		if len(w.byToken[t]) > 0 {
			w.allowed = append(w.allowed, Constraint{t, w.byToken[t]})
		}
	}
	return w.allowed, nil
}

// pin gives a token that is still free a label, if the stage has it.
func (st *Stage) pin(w *worker, t int, label string) {
	if label == "" || len(w.byToken[t]) > 0 {
		return
	}
	if id, known := st.ids[label]; known {
		w.byToken[t] = w.ids[id : id+1]
	}
}

func (st *Stage) allow(w *worker, s *corpus.Sentence, allowed [][]string) error {
	if allowed != nil && len(allowed) != s.Len() {
		return fmt.Errorf("%d words have %d lists of allowed labels", s.Len(), len(allowed))
	}
	for t, labels := range allowed {
		for _, label := range labels {
			id, known := st.ids[label]
			if !known {
				return Located(s, t, fmt.Errorf("position %d (%q) is pinned to %q, which is none of the model's labels: %s",
					t+1, s.Words[t], label, strings.Join(st.Labels, " ")))
			}
			w.byToken[t] = append(w.byToken[t], id)
		}
	}
	return nil
}

// pinEntities makes each of the dictionary's entities exactly one span, unless
// the caller has pinned a token of it.
func (st *Stage) pinEntities(w *worker, s *corpus.Sentence, dict *dictionary.Dictionary) {
	text, offsets := wordsInText(s)
	words := vec.Resize(&w.wordSpans, len(offsets))
	for t, o := range offsets {
		words[t] = layer.Span{Start: o.Start, End: o.End}
	}
	w.phrases = st.appendEntities(w.phrases[:0], text, words, dict, dictionary.Fixed)
	if len(w.phrases) == 0 {
		return
	}
	spans := slices.DeleteFunc(spansAt(w.phrases, offsets), func(span scheme.Span) bool {
		return slices.ContainsFunc(w.byToken[span.Start:span.End], func(ids []int) bool { return len(ids) > 0 })
	})
	labels, err := st.Scheme.LabelsFrom(st.Labels, spans, s.Len())
	if err != nil { // a forged model's scheme
		return
	}
	for _, span := range spans {
		st.pinSpan(w, span, labels[span.Start:span.End])
	}
	for _, span := range spans {
		if before := span.Start - 1; before >= 0 && len(w.byToken[before]) == 0 {
			w.byToken[before] = st.apartBefore(labels[span.Start])
		}
		if after := span.End; after < s.Len() && len(w.byToken[after]) == 0 {
			w.byToken[after] = st.apartAfter(labels[span.End-1])
		}
	}
}

func (st *Stage) pinSpan(w *worker, span scheme.Span, labels []string) {
	learnt := !slices.ContainsFunc(labels, func(label string) bool { return !slices.Contains(st.Labels, label) })
	for i, label := range labels {
		t := span.Start + i
		if learnt {
			st.pin(w, t, label)
			continue
		}
		w.byToken[t] = st.labelsWhere(func(label string) bool { return st.typeOf(label) == outside })
		w.overrides = append(w.overrides, override{t, label})
	}
}

// names returns the labels of a path.
func (st *Stage) names(w *worker, path []int) []string {
	labels := st.Names(path)
	for _, o := range w.overrides {
		labels[o.at] = o.label
	}
	return labels
}
