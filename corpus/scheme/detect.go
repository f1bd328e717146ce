package scheme

import "strings"

// Position is a token of a corpus; both numbers count from 0.
type Position struct{ Sentence, Token int }

// Decision is what Detect found.
type Decision struct {
	// Scheme is None unless every label is a span label.
	Scheme Scheme
	// Adopted says that at least 99.9% of the spans obey Scheme, so a decoder may
	// enforce it. IOB1, where a span usually starts with I, is BIO but not adopted.
	Adopted bool
	// Spans is the number of spans in the corpus.
	Spans int
	// Violations lists the tokens whose label cannot stand where it does.
	Violations []Position
}

// Detect finds the scheme of a corpus, given each sentence's labels. If unknown is
// not empty, a token with that label may be anything.
func Detect(labelSequences [][]string, unknown string) Decision {
	known := func(label string) bool { return unknown == "" || label != unknown }
	d := Decision{Scheme: schemeOf(labelSequences, known)}
	if d.Scheme == None {
		return d
	}
	for i, labels := range labelSequences {
		d.Spans += len(Spans(labels))
		previous := outsideLabel
		for t, label := range labels {
			if known(label) && (known(previous) && !d.Scheme.CanFollow(previous, label) ||
				t == len(labels)-1 && !d.Scheme.CanEnd(label)) {
				d.Violations = append(d.Violations, Position{i, t})
			}
			previous = label
		}
	}
	d.Adopted = 1000*len(d.Violations) <= d.Spans
	return d
}

func schemeOf(labelSequences [][]string, known func(string) bool) Scheme {
	var letters string
	typed := false
	for _, labels := range labelSequences {
		for _, label := range labels {
			if label == outsideLabel || !known(label) {
				continue
			}
			r, spanType := parse(label)
			if r == outside {
				return None
			}
			if strings.IndexByte(letters, label[0]) < 0 {
				letters += label[:1]
			}
			typed = typed || spanType != ""
		}
	}
	within := func(allowed string) bool { return strings.Trim(letters, allowed) == "" }
	switch {
	case !typed && !strings.Contains(letters, "B"): // such as the states S and M
		return None
	case within("BI"):
		return BIO
	case within("BMES") && (!typed || strings.Contains(letters, "M")):
		return BMES
	case within("BIES"):
		return BIOES
	case within("BILU"):
		return BILOU
	}
	return None
}
