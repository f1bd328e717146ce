package corpus

import "strings"

func appendWords(dst []byte, s *Sentence, started bool) ([]byte, error) {
	for t, word := range s.Words {
		if t > 0 || started {
			dst = append(dst, ' ')
		}
		var why string
		dst, why = appendToken(dst, word)
		if why != "" {
			return nil, s.refusal(t, Words, word, why)
		}
	}
	return dst, nil
}

// appendToken appends a word or a label of a words or slash line, or says why
// it would not read back.
func appendToken(dst []byte, token string) (_ []byte, why string) {
	if token == "" {
		return dst, "it is empty"
	}
	for i := 0; i < len(token); i++ {
		switch c := token[i]; {
		case c == ' ':
			dst = append(dst, noBreakSpace...)
		case c < ' ' && (c == '\t' || c == '\n' || c == '\r' || c == '\f'):
			return dst, holdsBreak
		case c == noBreakSpace[0] && strings.HasPrefix(token[i:], noBreakSpace):
			return dst, "its U+00A0 would read back as a space"
		case c == ideographicSpace[0] && strings.HasPrefix(token[i:], ideographicSpace):
			return dst, "its U+3000 would split it"
		default:
			dst = append(dst, c)
		}
	}
	return dst, ""
}
