package dictionary

import (
	"slices"
	"strings"
)

// Never is the type of an entry that is never an entity.
const Never = "O"

// EntityType returns the type that the first of an entry's labels to name one asks
// for: one of types, or Never. It is "" if no label means anything to those types.
func EntityType(labels, types []string) string {
	for _, label := range labels {
		if label == Never || slices.Contains(types, label) {
			return label
		}
		if len(label) > 2 && label[1] == '-' && strings.Contains("BIESLUM", label[:1]) {
			label = label[2:]
		}
		for _, name := range [...]string{label, TypeFor(label)} {
			if i := slices.IndexFunc(types, func(t string) bool { return strings.EqualFold(t, name) }); i >= 0 && name != "" {
				return types[i]
			}
		}
	}
	return ""
}

// IsNameTag reports whether a label is one of jieba's tags of names.
func IsNameTag(label string) bool { return label == "nr" || label == "ns" || label == "nt" }

// IsGuess reports whether a match has only such a tag, in a list of the whole language
// such as jieba's own. A program made those tags, and many are on everyday words.
func (d *Dictionary) IsGuess(m Match) bool {
	const wordsOfALanguage = 50_000
	return len(d.entries)-d.names > wordsOfALanguage && len(m.Labels) == 1 && IsNameTag(m.Labels[0])
}

// TypeFor returns the usual name of the type that a label may stand for: PER, LOC
// or ORG for jieba's tags of names, and otherwise the label in capitals.
func TypeFor(label string) string {
	switch label {
	case "nr":
		return "PER"
	case "ns":
		return "LOC"
	case "nt":
		return "ORG"
	}
	if len(label) < 3 { // jieba's o and x are not O and X
		return label
	}
	return strings.ToUpper(label)
}
