package corpus

import (
	"slices"
	"strings"
)

// A slashLine is what the next token of a line needs to know of those before it.
type slashLine struct{ started, hasBracket bool }

func (l *slashLine) append(dst []byte, s *Sentence, labels []string) ([]byte, error) {
	for t, word := range s.Words {
		if l.started {
			dst = append(dst, ' ')
		}
		escaped := word
		if strings.IndexByte(word, '\\') >= 0 {
			// A reader takes \/ for Penn's escaped slash, so a real one needs another backslash.
			escaped = strings.ReplaceAll(word, `\/`, `\\/`)
		}
		var why string
		dst, why = appendToken(dst, escaped)
		if why != "" {
			return nil, s.refusal(t, Slash, word, why)
		}
		l.hasBracket = l.hasBracket || word[0] == '['
		label := labels[t]
		dst, why = appendToken(append(dst, '/'), label)
		switch {
		case label != "/" && strings.IndexByte(label, '/') >= 0:
			why = "a label cannot hold a slash"
		case l.hasBracket && closesCompound(label):
			why = "it would read back as the end of a [compound]"
		case !l.started && label == "m" && isLineID(word+"/m"):
			why = "its word would read back as a line id"
		}
		if why != "" {
			return nil, s.refusal(t, Slash, label, why)
		}
		l.started = true
	}
	return dst, nil
}

// withoutSlashes keeps lemmas such as 1/2 from moving the place where a token splits.
func withoutSlashes(lemmas []string) []string {
	lemmas = slices.Clone(lemmas)
	for t, lemma := range lemmas {
		if lemma != "/" {
			lemmas[t] = strings.ReplaceAll(lemma, "/", "\u2215")
		}
	}
	return lemmas
}
