package corpus

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/seqtag/seqtag/internal/option"
)

const documentStart = "-DOCSTART-"

func isDocumentStart(row string) bool {
	const n = len(documentStart)
	return len(row) >= n && row[:n] == documentStart && (len(row) == n || row[n] <= ' ')
}

func (r *Reader) readColumns(s *Sentence) error {
	r.cells = r.cells[:0]
	for {
		err := r.eachRow(s, func(row string) error { return r.addColumnsRow(s, row) })
		switch {
		case err == io.EOF && r.options.Input && s.before != nil:
			return nil // the last marker has no sentence to travel with
		case err != nil:
			return err
		case len(r.cells) > 0:
			r.transpose(s)
			s.placeInText()
			return nil
		case s.before != nil:
			s.before = append(s.before, "")
		}
		s.skipped = nil
	}
}

// placeInText keeps the text of a comment only if the words spell it.
func (s *Sentence) placeInText() {
	if s.Text == "" {
		return
	}
	s.Offsets = locate(s.Words, s.Text)
	if s.Offsets == nil {
		s.Text = ""
	}
}

func (r *Reader) addColumnsRow(s *Sentence, row string) error {
	if isDocumentStart(row) {
		s.before = append(s.before, row)
		s.Line++
		return nil
	}
	before := len(r.cells)
	if r.layout.width == 0 && !isKeyedComment(row) {
		if err := r.chooseColumns(row); err != nil {
			return err
		}
	}
	if before == 0 && row[0] == '#' && r.isComment(row) {
		s.rows = append(s.rows, row)
		s.takeComment(row)
		s.Line++
		return nil
	}
	if r.lines.Number() == r.belowHeader && underline().MatchString(row) {
		s.Line++
		return nil
	}
	r.cells = r.layout.appendCells(r.cells, row)
	if before == 0 && r.header != nil && slices.Equal(r.cells, r.header) {
		r.cells = r.cells[:0]
		r.belowHeader = r.lines.Number() + 1
		s.Line++
		return nil
	}
	switch width := len(r.cells) - before; {
	case width == r.layout.width:
		return nil
	case width == r.layout.width-1 && r.isSpaceOutsideSpans(row):
		r.cells = r.cells[:before]
		s.skipped = append(s.skipped, before/r.layout.width)
		return nil
	default:
		return r.raggedRow(row, width)
	}
}

// isSpaceOutsideSpans knows the row that some corpora have for a space in their text.
// White space is no token, and with the label O it takes no annotation with it.
func (r *Reader) isSpaceOutsideSpans(row string) bool {
	word, _, _ := strings.Cut(row, "\t")
	return !r.options.Input && r.layout.tabbed && r.wordColumn == 0 && trimBlanks(word) == "" && r.cells[len(r.cells)-1] == "O"
}

// isComment is freer than the layout's, where column 0 is neither words nor labels.
func (r *Reader) isComment(row string) bool {
	return r.layout.isComment(row) || r.wordColumn > 0 && r.label != 0 && !strings.HasPrefix(row, "#\t#")
}

func (r *Reader) raggedRow(row string, width int) error {
	remedy := "add what is missing"
	switch {
	case width == r.layout.width-1 && row[0] <= ' ':
		remedy = "white space is no word, so give the row one or remove it"
	case width == 1 && (row[0] == '<' || isPunctuation(row)):
		remedy = "add what is missing or, if the row only parts sentences, make it blank"
	case row[0] == '#':
		remedy = `mend it or, if it is a comment, write it above its sentence as "# name = value"`
	case width > r.layout.width && !r.layout.tabbed:
		remedy = "if a token or a label holds a space, separate the file's columns with tabs"
	case width > r.layout.width:
		remedy = "remove what is extra"
	case r.layout.tabbed && strings.Contains(trimBlanks(row), " "):
		remedy = "separate them with tabs, as the other rows do"
	}
	if r.lines.Number() == 1 {
		remedy = "if it is a title or a header, remove it; otherwise " + remedy
	}
	return r.lines.Errorf("the other rows have %d columns, but %.60q has %d; %s", r.layout.width, row, width, remedy)
}

// isWideSpaceToken reports whether a blank row is the token U+3000, as in CRF++.
// Where rows have several columns it cannot be one, and parts sentences.
func (r *Reader) isWideSpaceToken(row string) bool {
	if r.options.Format != Columns || !strings.Contains(row, ideographicSpace) {
		return false
	}
	layout := r.layout
	if layout.width == 0 {
		layout = newTable(r.lines.Peek(0)).tableLayout
	}
	return layout.width == 0 || layout.fits(row)
}

// chooseColumns settles the layout and the use of each column, from the first row
// and those that have arrived after it.
func (r *Reader) chooseColumns(first string) error {
	arrived := r.lines.Peek(0)
	t := newTable(first + "\n" + arrived[:min(len(arrived), 2*sampleBytes)])
	r.layout, r.header = t.tableLayout, t.header
	if err := t.checkSpacedLabels(); err != nil {
		return r.named(err)
	}
	if err := r.assignColumns(t); err != nil {
		return r.lines.Errorf("%w", err)
	}
	return nil
}

func (r *Reader) assignColumns(t *table) (err error) {
	o := r.options
	labelled := !o.Input || o.Pinned
	r.label = noLabels
	r.wordColumn, _ = strconv.Atoi(o.WordColumn)
	if r.wordColumn >= t.width {
		return pastLastColumn("WordColumn", r.wordColumn, t.width)
	}
	if o.WordColumn == "" && t.width > 1 && t.len() > 0 {
		if err := t.checkWordColumn(labelled); err != nil {
			return err
		}
	}
	if !labelled {
		return nil
	}

	// upos and xpos mean a file's only label column, so one option suits a mix of files.
	r.label, err = strconv.Atoi(o.Label)
	isNumber := err == nil
	switch {
	case isNumber && r.label >= t.width:
		return pastLastColumn("Label", r.label, t.width)
	case !isNumber && o.Label != "" && t.width > 2:
		return option.Errorf("%v names a CoNLL-U column, and these columns have no names; give a number from 1 to %d",
			option.Set("Label", o.Label), t.width-1)
	case !isNumber:
		r.label = t.usualLabelColumn(r.wordColumn)
	}
	if r.label == noLabels || t.len() == 0 {
		return nil
	}
	if other := t.labelsElsewhere(r.label, r.wordColumn); !isNumber && other >= 0 {
		return option.Errorf("column %d is the last, but column %d holds the labels; use %v (%v takes the last as it is)",
			r.label, other, option.Set("Label", other), option.Set("Label", r.label))
	}
	return t.checkLabelledRows(r.label, r.wordColumn, r.lines.Number() == 1)
}

const noLabels = -1

func pastLastColumn(field string, column, width int) error {
	return option.Errorf("%v is past the last column, which is %d (the first is column 0)", option.Set(field, column), width-1)
}

// transpose turns the cells, which were read by row, into the sentence's columns.
func (r *Reader) transpose(s *Sentence) {
	width := r.layout.width
	n := len(r.cells) / width
	cells := make([]string, len(r.cells))
	label := r.placeOf(r.label)
	extra := width - 1
	if label == extra {
		extra--
	}
	if extra > 0 {
		s.Extra = make([][]string, extra)
	}
	s.wordColumn = r.wordColumn
	for c := range width {
		column := cells[c*n : (c+1)*n : (c+1)*n]
		for t := range column {
			column[t] = r.cells[t*width+c]
		}
		switch place := r.placeOf(c); place {
		case 0:
			s.Words = column
		case label:
			s.Labels, s.label = column, place
		default:
			s.Extra[place-1] = column
		}
	}
}

// placeOf returns the sentence's column for one of the file's: the words change
// places with column 0, so that the others keep their numbers.
func (r *Reader) placeOf(column int) int {
	switch column {
	case r.wordColumn:
		return 0
	case 0:
		return r.wordColumn
	}
	return column
}
