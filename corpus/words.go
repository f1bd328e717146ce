package corpus

import (
	"slices"
	"strings"
)

func (r *Reader) readText(s *Sentence) (err error) {
	s.Text, err = r.nextLine(s)
	s.validText = s.Text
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
	if limit := r.options.MaxTokens; limit > 0 && hasMoreTokens(line, limit) {
		return nil, r.lines.Errorf("the line has over %d tokens, which is the limit; put each sentence on a line of its own", limit)
	}
	r.cells = appendTokens(r.cells[:0], line)
	return r.cells, nil
}

// hasMoreTokens counts what appendTokens would give, without holding it.
func hasMoreTokens(line string, limit int) bool {
	if len(line) <= limit {
		return false
	}
	tokens := 0
	for range strings.FieldsFuncSeq(line, func(c rune) bool { return c == ' ' || c == '\t' || c == '\u3000' }) {
		tokens++
		if tokens > limit {
			return true
		}
	}
	return false
}
