package scheme

import (
	"slices"
	"strings"
)

// Position is a token of a corpus; both numbers count from 0.
type Position struct{ Sentence, Token int }

// Decision is what Detect found.
type Decision struct {
	// Scheme is the one that the labels break least, or None if they are plain tags.
	Scheme Scheme
	// Adopted says that at least 99.9% of the spans obey Scheme, so a decoder may
	// enforce it.
	Adopted bool
	// Spans is the number of spans in the corpus.
	Spans int
	// Violations lists the tokens whose label cannot stand where it does.
	Violations []Position
	// Strays lists the few tokens whose label is not of the scheme at all, such as
	// an O typed as o. They and their neighbours are not Violations.
	Strays []Position
}

// Detect finds the scheme of a corpus, given each sentence's labels. If unknown is
// not empty, a token with that label may be anything.
func Detect(labelSequences [][]string, unknown string) Decision {
	counts := map[string]int{}
	for _, labels := range labelSequences {
		for _, label := range labels {
			counts[label]++
		}
	}
	if unknown != "" {
		delete(counts, unknown)
	}
	set := newLabelSet(counts)

	var best Decision
	for _, base := range set.candidates() {
		d := set.judge(base, labelSequences)
		if best.Scheme == None || d.faults() < best.faults() {
			best = d
		}
		if best.faults() == 0 {
			break
		}
	}
	for _, labels := range labelSequences {
		best.Spans += len(best.Scheme.Spans(labels))
	}
	if best.Scheme == None || !set.isBorneOut(best) {
		return Decision{}
	}
	best.Adopted = 1000*len(best.Violations) <= best.Spans
	return best
}

func (d Decision) faults() int { return len(d.Violations) + len(d.Strays) }

// OfSet returns the scheme of a model's labels when there is no corpus to show
// their order. It cannot tell IOB1 from BIO, unless no label begins a span.
func OfSet(labels []string) Scheme {
	counts := map[string]int{}
	for _, label := range labels {
		counts[label] = 1
	}
	set := newLabelSet(counts)
	best, fewest := None, len(labels)
	for _, base := range set.candidates() {
		if strays := set.strays(base); strays < fewest {
			best, fewest = base, strays
		}
	}
	if best == None {
		return None
	}
	if best == BIO && !set.has(begin) {
		best = IOB1
	}
	return set.spelling.of(best)
}

// A labelSet is the distinct labels of a corpus.
type labelSet struct {
	counts   map[string]int
	tokens   int
	spelling spelling
	marks    map[string]mark
	typed    bool   // the span labels are more than bare letters
	outside  string // the label of tokens in no span
}

func newLabelSet(counts map[string]int) *labelSet {
	set := &labelSet{counts: counts, spelling: commonestSpelling(counts), marks: map[string]mark{}}
	typed, bare := 0, 0
	commonestPlain := outsideLabel
	for label, count := range counts {
		m := set.spelling.parse(label)
		set.marks[label] = m
		set.tokens += count
		switch {
		case m.spanType != "":
			typed += count
		case m.role() != outside:
			bare += count
		case count > counts[commonestPlain] || count == counts[commonestPlain] && label < commonestPlain:
			commonestPlain = label
		}
	}
	set.typed = typed > bare

	// Some corpora write another label, such as 0 or OUT, for every O.
	set.outside = outsideLabel
	replacesO := set.typed && set.hasLongSpans() && !isFew(counts[commonestPlain], set.tokens)
	if commonestPlain == "o" || replacesO && counts[outsideLabel] == 0 {
		set.outside = commonestPlain
	}
	return set
}

// isFew reports whether part is small enough to be slips of the hand.
func isFew(part, whole int) bool { return 20*part <= whole || part == 1 && whole >= 4 }

func (set *labelSet) has(r role) bool {
	for _, m := range set.marks {
		if m.role() == r {
			return true
		}
	}
	return false
}

func (set *labelSet) hasLongSpans() bool { return set.has(inside) || set.has(end) }

func (set *labelSet) isStray(base Scheme, label string, m mark) bool {
	if m.role() == outside {
		return label != set.outside
	}
	return strings.IndexByte(letters[base], m.letter) < 0
}

func (set *labelSet) strays(base Scheme) (tokens int) {
	for label, count := range set.counts {
		if set.isStray(base, label, set.marks[label]) {
			tokens += count
		}
	}
	return tokens
}

// candidates returns the base schemes that have nearly all the labels, likeliest first.
func (set *labelSet) candidates() []Scheme {
	bases := []Scheme{BIO, IOB1, BIOES, BMES, BILOU, BMEWO, BIOS, IOE2, IOE1}
	switch {
	case set.typed:
	case !set.has(begin): // such as the sizes S, M and L
		return nil
	case !set.hasLongSpans() && set.strays(BIO) > 0: // such as B and S, for buy and sell
		return nil
	default:
		bases = []Scheme{BIO, IOB1, BMES, BIOES, BILOU, BMEWO, BIOS}
	}
	return slices.DeleteFunc(bases, func(base Scheme) bool { return !isFew(set.strays(base), set.tokens) })
}

// judge lists the tokens that break a base scheme.
func (set *labelSet) judge(base Scheme, labelSequences [][]string) Decision {
	d := Decision{Scheme: set.spelling.of(base)}
	for i, labels := range labelSequences {
		var before mark
		beforeKnown := true
		for t, label := range labels {
			m, known := set.marks[label]
			if known && set.isStray(base, label, m) {
				d.Strays = append(d.Strays, Position{i, t})
				known = false
			}
			if known && (beforeKnown && !base.allows(before, m) || t == len(labels)-1 && !base.allows(m, mark{})) {
				d.Violations = append(d.Violations, Position{i, t})
			}
			before, beforeKnown = m, known
		}
	}
	return d
}

// isBorneOut reports whether the order of the labels shows that they mark spans.
// Bare letters may mean anything, so they must keep the scheme closely.
func (set *labelSet) isBorneOut(d Decision) bool {
	violations := len(d.Violations)
	if !set.typed {
		return isFew(violations, d.Spans)
	}
	return violations <= 1 || set.hasLongSpans() && 2*violations <= d.Spans
}
