package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/seqtag/seqtag/internal/option"
)

func conlluLabelColumn(label string) (int, error) {
	column, err := labelColumn(label, uposColumn)
	if err == nil && (column <= formColumn || column >= conlluWidth) {
		err = option.Errorf("%v is no label column of CoNLL-U; give upos, xpos, feats, lemma or a number from 2 to 9", option.Set("Label", label))
	}
	return column, err
}

// WithColumn returns copies of sentences that were read as CoNLL-U, whose Labels are another column,
// named as in Options. It reports whether any word has more than _ there. Other sentences get no labels.
func WithColumn(sentences []Sentence, label string) (relabelled []Sentence, isFilled bool) {
	column, err := conlluLabelColumn(label)
	relabelled = slices.Clone(sentences)
	for i := range relabelled {
		s := &relabelled[i]
		s.Labels, s.label = nil, column
		for k := 0; err == nil && s.Format == CoNLLU && k < len(s.rows); k++ {
			if row := s.rows[k]; isWordRow(row) {
				start, end := cellBounds(row, column)
				cell := cmp.Or(trimBlanks(row[start:end]), unannotated)
				s.Labels = append(s.Labels, cell)
				isFilled = isFilled || cell != unannotated
			}
		}
	}
	return relabelled, isFilled
}

// isWordRow tells a word from a comment, a range such as 3-4 and an empty node such as 8.1.
func isWordRow(row string) bool {
	id, _, _ := strings.Cut(row, "\t")
	return isDigits(id)
}

func isDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return s != ""
}

// isID reports whether a row could start with s.
func isID(s string) bool {
	if i := strings.IndexAny(s, "-."); i >= 0 {
		return isDigits(s[:i]) && isDigits(s[i+1:])
	}
	return isDigits(s)
}

// splitCoNLLU returns a row's columns, and how many it has.
func splitCoNLLU(row string) (cells [conlluWidth]string, width int) {
	start := 0
	for i := 0; i <= len(row); i++ {
		if i == len(row) || row[i] == '\t' {
			if width < conlluWidth {
				cells[width] = row[start:i]
			}
			width++
			start = i + 1
		}
	}
	return cells, width
}

func (r *Reader) readCoNLLU(s *Sentence) error {
	for {
		r.cells = r.cells[:0]
		words := 0
		err := r.eachRow(s, func(row string) error {
			r.cells = append(r.cells, row)
			if isWordRow(row) {
				words++
			}
			return nil
		})
		if err == io.EOF && r.options.Input && s.before != nil {
			return nil // closing comments have no sentence to travel with
		}
		if err != nil {
			return err
		}
		if slices.ContainsFunc(r.cells, func(row string) bool { return row[0] != '#' }) {
			s.rows, s.label = slices.Clone(r.cells), r.label
			return s.parseCoNLLU(words)
		}
		s.before = append(append(s.before, r.cells...), "")
	}
}

// parseCoNLLU fills the sentence from its rows, of which n are words.
func (s *Sentence) parseCoNLLU(n int) error {
	both := make([]string, 2*n)
	s.Words, s.Labels = both[:0:n], both[n:n]
	for i, row := range s.rows {
		if err := s.addCoNLLURow(row); err != nil {
			return fmt.Errorf("%s:%d: %w", s.File, s.Line+i, err)
		}
	}
	if n == 0 {
		return fmt.Errorf("%s:%d: the sentence has no words; remove it", s.File, s.Line)
	}
	if s.Text == "" {
		s.Text = surfaceText(s.rows)
	}
	s.Offsets = locate(s.Words, s.Text)
	return nil
}

// takeComment keeps the text or the id that a comment gives.
func (s *Sentence) takeComment(row string) {
	key, value, _ := strings.Cut(row[1:], "=")
	switch trimBlanks(key) {
	case "text":
		s.Text = trimBlanks(value)
	case "sent_id":
		s.ID = trimBlanks(value)
	}
}

func (s *Sentence) addCoNLLURow(row string) error {
	if row[0] == '#' {
		s.takeComment(row)
		return nil
	}
	cells, width := splitCoNLLU(strings.TrimRight(row, " \t"))
	id, form, label := cells[idColumn], cells[formColumn], trimBlanks(cells[s.label])
	switch {
	case width != conlluWidth:
		return option.Errorf("a CoNLL-U row has 10 columns between tabs, but this one has %d; mend it, or read another layout with %v %v",
			width, option.Set("Format", Columns), option.Set("WordColumn", formColumn))
	case !isID(id):
		return fmt.Errorf("%.60q is not a CoNLL-U ID such as 3, 3-4 or 8.1", id)
	case !isDigits(id):
		return nil
	case form == "" || label == "":
		return errors.New("the word or its label is empty; CoNLL-U writes _ for a missing value")
	}
	if number, _ := strconv.Atoi(id); number != s.Len()+1 {
		return fmt.Errorf("the ID is %.20s where %d is due; number each sentence's words from 1, with a blank line between sentences",
			id, s.Len()+1)
	}
	s.Words = append(s.Words, form)
	s.Labels = append(s.Labels, label)
	return nil
}

// surfaceText joins the tokens of valid rows, as their SpaceAfter says.
func surfaceText(rows []string) string {
	var text strings.Builder
	covered := 0 // the last word of the latest range
	for _, row := range rows {
		cells, _ := splitCoNLLU(row)
		first, last, isRange := strings.Cut(cells[idColumn], "-")
		if number, err := strconv.Atoi(first); err != nil || number <= covered {
			continue
		}
		if isRange {
			covered, _ = strconv.Atoi(last)
		}
		text.WriteString(cells[formColumn])
		if !strings.Contains(cells[miscColumn], "SpaceAfter=No") {
			text.WriteByte(' ')
		}
	}
	return strings.TrimSuffix(text.String(), " ")
}
