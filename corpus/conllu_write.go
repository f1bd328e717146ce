package corpus

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// conlluLabels has the labels to write in each column, or nil.
type conlluLabels [conlluWidth][]string

func (e Encoder) appendCoNLLU(dst []byte, s *Sentence, labels []string, tagging *Tagging) ([]byte, error) {
	column, err := conlluLabelColumn(e.Label)
	if err != nil {
		return nil, err
	}
	if s.Format == CoNLLU {
		dst = appendLines(dst, s.before)
		if e.Label == "" && s.label > 0 {
			column = s.label
		}
	}
	var columns conlluLabels
	if tagging != nil {
		columns[uposColumn] = tagging.Others["upos"]
		columns[xposColumn] = tagging.Others["xpos"]
		columns[featsColumn] = tagging.Others["feats"]
		columns[lemmaColumn] = tagging.Others["lemma"]
	}
	if labels != nil {
		columns[column] = labels
	}
	for _, labels := range columns {
		for t, label := range labels {
			if why := cellFault(label); why != "" {
				return nil, s.refusal(t, CoNLLU, label, why)
			}
		}
	}
	switch {
	case s.Len() == 0:
		return dst, nil
	case s.Format == CoNLLU && s.rowsHoldWords():
		return appendRelabelled(dst, s.rows, &columns), nil
	}
	return appendNewCoNLLU(dst, s, &columns)
}

// rowsHoldWords reports whether Words is still what was read.
func (s *Sentence) rowsHoldWords() bool {
	t := 0
	for _, row := range s.rows {
		if !isWordRow(row) {
			continue
		}
		if start, end := cellBounds(row, formColumn); t == s.Len() || row[start:end] != s.Words[t] {
			return false
		}
		t++
	}
	return t == s.Len()
}

func cellBounds(row string, column int) (start, end int) {
	for range column {
		start += strings.IndexByte(row[start:], '\t') + 1
	}
	cell, _, _ := strings.Cut(row[start:], "\t")
	return start, start + len(cell)
}

func appendRelabelled(dst []byte, rows []string, columns *conlluLabels) []byte {
	t := 0
	for _, row := range rows {
		copied := 0
		if isWordRow(row) {
			for c, labels := range columns {
				if labels != nil {
					start, end := cellBounds(row, c)
					dst = append(append(dst, row[copied:start]...), labels[t]...)
					copied = end
				}
			}
			t++
		}
		dst = append(append(dst, row[copied:]...), '\n')
	}
	return append(dst, '\n')
}

func appendNewCoNLLU(dst []byte, s *Sentence, columns *conlluLabels) ([]byte, error) {
	text, spans := s.Placed(nil)
	for t := 1; t < len(spans); t++ {
		if spans[t].Start < spans[t-1].End {
			return nil, s.refusal(t, CoNLLU, s.Words[t], "it overlaps the word before")
		}
	}
	if s.ID != "" {
		dst = appendComment(dst, "sent_id", s.ID)
	}
	dst = appendComment(dst, "text", text[spans[0].Start:spans[len(spans)-1].End])
	for t, word := range s.Words {
		if why := cellFault(word); why != "" {
			return nil, s.refusal(t, CoNLLU, word, why)
		}
		rest := text[spans[t].End:]
		if t+1 == len(spans) || spans[t+1].Start > spans[t].End { // invisible characters may lie before a space
			rest = strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.Is(unicode.Cf, r) })
		}
		next, size := utf8.DecodeRuneInString(rest)
		dst = strconv.AppendInt(dst, int64(t+1), 10)
		for c := formColumn; c < conlluWidth; c++ {
			cell := unannotated
			switch {
			case c == formColumn:
				cell = word
			case columns[c] != nil:
				cell = columns[c][t]
			case c == miscColumn && size > 0 && !unicode.IsSpace(next):
				cell = "SpaceAfter=No"
			}
			dst = append(append(dst, '\t'), cell...)
		}
		dst = append(dst, '\n')
	}
	return append(dst, '\n'), nil
}

func appendComment(dst []byte, key, value string) []byte {
	dst = append(append(append(dst, "# "...), key...), " = "...)
	value = strings.ReplaceAll(strings.ReplaceAll(value, "\n", " "), "\r", " ")
	return append(append(dst, value...), '\n')
}
