package corpus

import (
	"slices"
	"strings"
)

func (r *Reader) readText(s *Sentence) (err error) {
	s.Text, err = r.nextLine(s)
	return err
}

func (r *Reader) readWords(s *Sentence) error {
	tokens, err := r.nextTokens(s)
	if len(tokens) > 0 {
		s.Words = slices.Clone(tokens)
	}
	return err
}

// nextTokens splits the next line. The result is valid until the next read.
func (r *Reader) nextTokens(s *Sentence) ([]string, error) {
	line, err := r.nextLine(s)
	if err != nil || isBlank(line) {
		return nil, err
	}
	if strings.IndexByte(line, '\r') >= 0 {
		return nil, r.lines.Errorf(strayReturn)
	}
	r.cells = appendTokens(r.cells[:0], line)
	return r.cells, nil
}

func appendWords(dst []byte, s *Sentence) ([]byte, error) {
	for t, word := range s.Words {
		if t > 0 {
			dst = append(dst, ' ')
		}
		var why string
		if dst, why = appendToken(dst, word); why != "" {
			return nil, s.refusal(t, Words, word, why)
		}
	}
	return append(dst, '\n'), nil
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
