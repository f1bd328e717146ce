package stage

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/tagger/internal/ascii"
	"github.com/seqtag/seqtag/tagger/internal/dictionary"
	"github.com/seqtag/seqtag/tagger/internal/numeral"
)

// constraints are what is asked of one sentence's labels. A token keeps the first that it is given.
type constraints struct {
	// allowed is empty, or has for each token its possible labels, or none for any.
	allowed [][]int
	// pinnedNames takes its place for a stage that spells its labels.
	pinnedNames [][]string
	// separated lists the tokens that cannot continue a span.
	separated []int
	// A dictionary's entity may need a label that the stage never learnt. Decoding
	// then takes its tokens as outside, and these spans replace that.
	forced []forcedSpan
}

type forcedSpan struct {
	scheme.Span
	labels []string
}

func (c *constraints) reset() {
	c.allowed = c.allowed[:0]
	c.pinnedNames = nil
	c.separated = c.separated[:0]
	c.forced = c.forced[:0]
}

func (c *constraints) isFree(t int) bool { return len(c.allowed) == 0 || len(c.allowed[t]) == 0 }

// restrict gives token t of n its possible labels, if it is still free.
func (c *constraints) restrict(t, n int, labels []int) {
	if len(c.allowed) == 0 {
		clear(vec.Resize(&c.allowed, n))
	}
	if c.isFree(t) {
		c.allowed[t] = labels
	}
}

// decodeAsAsked is the one place where the wishes of a caller and a dictionary become
// constraints, for tagging, scoring and explaining alike. It then decodes.
func (w *worker) decodeAsAsked(d *Doc, tokens []Span, dict *dictionary.Dictionary, allowed [][]string) (Lattice, error) {
	w.constraints.reset()
	if err := w.pinAllowed(d.given, allowed); err != nil {
		return nil, err
	}
	if !w.FindsEntities() {
		w.pinTags(d, tokens, dict)
		w.pinNumerals(d, tokens)
		return w.decode(d, tokens)
	}
	w.findSeparators(d, tokens)
	w.pinSeparators(len(tokens))
	l, err := w.decode(d, tokens)
	if err != nil || len(d.matches) == 0 {
		return l, err
	}
	entries := w.entriesToPin(d, tokens, l)
	if len(entries) == 0 {
		return l, nil
	}
	w.allowed = w.allowed[:0]
	w.pinAllowed(d.given, allowed)
	w.pinEntries(entries, len(tokens))
	w.pinSeparators(len(tokens))
	return w.decode(d, tokens)
}

func (w *worker) pinAllowed(s *corpus.Sentence, allowed [][]string) error {
	if allowed != nil && len(allowed) != s.Len() {
		return fmt.Errorf("%d words have %d lists of allowed labels", s.Len(), len(allowed))
	}
	if w.spells() {
		w.pinnedNames = allowed
		return nil
	}
	for t, labels := range allowed {
		var ids []int
		for _, label := range labels {
			id, known := w.ids[label]
			if !known {
				return Located(s, t, fmt.Errorf("position %d (%q) is pinned to %q, which is none of the model's labels: %s",
					t+1, s.Words[t], label, strings.Join(w.Labels, " ")))
			}
			ids = append(ids, id)
		}
		w.restrict(t, s.Len(), ids)
	}
	return nil
}

// pin gives token t of n a label, if the stage has it.
func (w *worker) pin(t, n int, label string) {
	if id, known := w.ids[label]; known {
		w.restrict(t, n, w.numbers[id:id+1])
	}
}

// pinTags gives each word of the dictionary the first of its labels that the stage has.
func (w *worker) pinTags(d *Doc, tokens []Span, dict *dictionary.Dictionary) {
	for t := 0; dict != nil && t < len(tokens); t++ {
		labels, _ := dict.Lookup(tokens[t].In(d.Text))
		for _, label := range labels {
			w.pin(t, len(tokens), label)
		}
	}
}

// pinNumerals tags the spelled numbers that training never showed, which would pass for names.
func (w *worker) pinNumerals(d *Doc, tokens []Span) {
	if !w.tagsNumerals || len(tokens) == 0 || ascii.IsAll(d.textOf(tokens)) {
		return
	}
	for t := numeral.Next(d.Text, tokens, 0); t < len(tokens); t = numeral.Next(d.Text, tokens, t+1) {
		if !w.hasSeen(tokens[t].In(d.Text)) {
			w.pin(t, len(tokens), "NUM")
		}
	}
}

// findSeparators lists the tokens of raw text that follow a tab, or a space in Chinese.
func (w *worker) findSeparators(d *Doc, tokens []Span) {
	if d.given != nil || len(tokens) == 0 {
		return
	}
	sentence := d.textOf(tokens)
	hasTab := strings.Contains(sentence, "\t")
	if !hasTab && (w.RawText.SpacedSpans || ascii.IsAll(sentence)) {
		return
	}
	for t := 1; t < len(tokens); t++ {
		end, start := tokens[t-1].End, tokens[t].Start
		if end < start && (hasTab && strings.Contains(d.Text[end:start], "\t") || !w.RawText.SpacedSpans && IsBesideHan(d.Text, end, start)) {
			w.separated = append(w.separated, t)
		}
	}
}

// IsBesideHan reports whether a Han character touches text[start:end].
func IsBesideHan(text string, start, end int) bool {
	if text[start-1]|text[end] < utf8.RuneSelf {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return unicode.Is(unicode.Han, before) || unicode.Is(unicode.Han, after)
}

func (w *worker) pinSeparators(n int) {
	for _, t := range w.separated {
		w.restrict(t, n, w.spanLabels().openers)
	}
}

// entriesToPin returns the dictionary's entities among some decoded tokens, and its
// words that are never one. An entry gives way to a longer entity of whole words that
// the model finds around it, unless entries of that type make up all of that entity.
func (w *worker) entriesToPin(d *Doc, tokens []Span, l Lattice) (entries []scheme.Span) {
	for _, m := range within(d.matches, tokens) {
		first, starts := slices.BinarySearchFunc(tokens, m.Start, byStart)
		last, ends := slices.BinarySearchFunc(tokens, m.End, byEnd)
		if entityType := w.entityType(m); entityType != "" && starts && ends {
			entries = append(entries, scheme.Span{Type: entityType, Start: first, End: last + 1})
		}
	}
	isWeighed := sync.OnceValue(func() bool {
		_, err := l.ForwardBackward()
		return err == nil
	})
	for _, found := range w.appendSpans(nil, w.path) {
		isInside := func(e scheme.Span) bool { return found.Start <= e.Start && e.End <= found.End }
		uncovered := found.End - found.Start
		for _, e := range entries {
			if isInside(e) && (e.Type == found.Type || e.End-e.Start == found.End-found.Start) {
				uncovered -= e.End - e.Start
			}
		}
		_, starts := slices.BinarySearchFunc(d.matchedWords, tokens[found.Start].Start, byStart)
		_, ends := slices.BinarySearchFunc(d.matchedWords, tokens[found.End-1].End, byEnd)
		// An unknown name often takes in the character beside it. A real one, such as 北京市, the model is sure of.
		outgrows := func(e scheme.Span) bool {
			const sure = 0.9
			return isInside(e) && w.addsCharacter(found, e) && isWeighed() && w.spanProbability(l, found) < sure
		}
		if uncovered > 0 && starts && ends && !slices.ContainsFunc(entries, outgrows) {
			entries = slices.DeleteFunc(entries, isInside)
		}
	}
	return entries
}

// addsCharacter reports whether a span is one character longer than an entry that is an entity.
func (w *worker) addsCharacter(found, entry scheme.Span) bool {
	return w.ReadsCharacters() && entry.Type != dictionary.Never && found.End-found.Start == entry.End-entry.Start+1
}

func byStart(s Span, at int) int { return s.Start - at }
func byEnd(s Span, at int) int   { return s.End - at }

// within returns the matches that start among some tokens.
func within(matches []dictionary.Match, tokens []Span) []dictionary.Match {
	if len(tokens) == 0 {
		return nil
	}
	startsBy := func(m dictionary.Match, at int) int { return m.Start - at }
	first, _ := slices.BinarySearchFunc(matches, tokens[0].Start, startsBy)
	end, _ := slices.BinarySearchFunc(matches, tokens[len(tokens)-1].End, startsBy)
	return matches[first:end]
}

// entityType returns the type of span that an entry asks of the stage, or dictionary.Never, or "".
func (st *Stage) entityType(m dictionary.Match) string {
	return dictionary.EntityType(m.Labels, st.spanLabels().types)
}

// pinEntries makes each entry exactly one span or none, unless the caller has pinned a token of it.
func (w *worker) pinEntries(entries []scheme.Span, n int) {
	table := w.spanLabels()
	var spans []scheme.Span
	for _, e := range entries {
		switch {
		case len(w.allowed) > 0 && slices.ContainsFunc(w.allowed[e.Start:e.End], func(ids []int) bool { return len(ids) > 0 }):
		case e.Type == dictionary.Never:
			w.pinOutside(e, n)
		default:
			spans = append(spans, e)
			w.separated = slices.DeleteFunc(w.separated, func(t int) bool { return e.Start < t && t < e.End })
		}
	}
	labels := w.labelSpans(spans, n)
	for _, span := range spans {
		own := labels[span.Start:span.End]
		if slices.ContainsFunc(own, func(label string) bool { return !slices.Contains(w.Labels, label) }) {
			w.pinOutside(span, n)
			w.forced = append(w.forced, forcedSpan{span, own})
		}
		for i, label := range own {
			w.pin(span.Start+i, n, label)
		}
	}
	for _, span := range spans {
		if span.Start > 0 {
			w.restrict(span.Start-1, n, table.apartBefore(w.linkOf(labels[span.Start])))
		}
		if span.End < n {
			w.restrict(span.End, n, table.apartAfter(w.linkOf(labels[span.End-1])))
		}
	}
}

func (w *worker) pinOutside(span scheme.Span, n int) {
	for t := span.Start; t < span.End; t++ {
		w.restrict(t, n, w.spanLabels().outside)
	}
}
