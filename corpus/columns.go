package corpus

import (
	"io"
	"slices"
	"strconv"
	"strings"
)

const documentStart = "-DOCSTART-"

func isDocumentStart(row string) bool {
	const n = len(documentStart)
	return len(row) >= n && row[:n] == documentStart && (len(row) == n || row[n] <= ' ')
}

// tableLayout is the shape of every row of a columns file.
type tableLayout struct {
	width  int
	tabbed bool // only tabs separate, so a token may hold a space
}

func (l tableLayout) appendCells(cells []string, row string) []string {
	if l.tabbed {
		return appendTabbedFields(cells, row)
	}
	return appendFields(cells, row)
}

// commonestLayout returns the layout that most rows have, so that an odd first
// row is blamed rather than all the others, and the number of rows that fit it.
func commonestLayout(rows []string) (best tableLayout, fitting int) {
	counts := map[tableLayout]int{}
	var cells []string
	for _, row := range rows {
		layout := tableLayout{tabbed: strings.Contains(trimBlanks(row), "\t")}
		cells = layout.appendCells(cells[:0], row)
		layout.width = len(cells)
		counts[layout]++
		if n := counts[layout]; n > counts[best] || n == counts[best] && best.width < 2 {
			best = layout
		}
	}
	if len(rows) == 0 {
		return best, 0
	}

	// When every row has the same number of spaces, as after paste(1), they separate too.
	const tooManyForChance = 8
	loose := tableLayout{width: len(appendFields(cells[:0], rows[0]))}
	if len(rows) >= tooManyForChance && loose.width > best.width && loose.fitting(rows) == len(rows) {
		best = loose
	}
	return best, best.fitting(rows)
}

func (l tableLayout) fitting(rows []string) (n int) {
	var cells []string
	for _, row := range rows {
		if cells = l.appendCells(cells[:0], row); len(cells) == l.width {
			n++
		}
	}
	return n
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
			return nil
		}
		s.before = append(s.before, "")
	}
}

func (r *Reader) addColumnsRow(s *Sentence, row string) error {
	if isDocumentStart(row) {
		s.before = append(s.before, row)
		s.Line++
		return nil
	}
	if r.layout.width == 0 {
		if err := r.chooseLayout(row); err != nil {
			return err
		}
	}
	before := len(r.cells)
	r.cells = r.layout.appendCells(r.cells, row)
	width := len(r.cells) - before
	if width == r.layout.width {
		return nil
	}
	remedy := "add what is missing"
	switch {
	case width > r.layout.width && !r.layout.tabbed:
		remedy = "if a token holds a space, separate the file's columns with tabs"
	case width > r.layout.width:
		remedy = "remove what is extra"
	case r.layout.tabbed && strings.Contains(trimBlanks(row), " "):
		remedy = "separate them with tabs, as the other rows do"
	}
	return r.lines.Errorf("the other rows have %d columns, but %.60q has %d; %s", r.layout.width, row, width, remedy)
}

func (r *Reader) chooseLayout(first string) error {
	rows := slices.DeleteFunc(newSample(r.lines.Peek(0)).rows, isDocumentStart)
	r.layout, _ = commonestLayout(slices.Insert(rows, 0, first))
	if r.options.Input && !r.options.Pinned {
		return nil
	}
	// upos and xpos mean a file's only label column, so one flag suits a mix of files.
	column, err := strconv.Atoi(r.options.Label)
	if err != nil && r.options.Label != "" && r.layout.width > 2 {
		return r.lines.Errorf("--label %s names a CoNLL-U column, and these columns have no names; give a number from 1 to %d", r.options.Label, r.layout.width-1)
	}
	if err != nil {
		column = r.layout.width - 1
	}
	if column >= r.layout.width {
		return r.lines.Errorf("--label %d is past the last column, which is %d (the words are column 0)", column, r.layout.width-1)
	}
	r.label = column
	return nil
}

// transpose turns the cells, which were read by row, into the sentence's columns.
func (r *Reader) transpose(s *Sentence) {
	width := r.layout.width
	n := len(r.cells) / width
	cells := make([]string, len(r.cells))
	extra := width - 1
	if r.label > 0 && r.label == extra {
		extra--
	}
	if extra > 0 {
		s.Extra = make([][]string, extra)
	}
	for c := range width {
		column := cells[c*n : (c+1)*n : (c+1)*n]
		for t := range column {
			column[t] = r.cells[t*width+c]
		}
		switch c {
		case 0:
			s.Words = column
		case r.label:
			s.Labels, s.label = column, c
		default:
			s.Extra[c-1] = column
		}
	}
}
