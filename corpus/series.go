package corpus

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/internal/textio"
)

// SeriesOptions says how to read a series.
type SeriesOptions struct {
	// Columns name the numbers to read, in any case. Nil suits only a file of one column.
	Columns []string
	// Decimal is '.' or ','. 0 means whichever the file's numbers show.
	Decimal byte
	// Encoding is as in Options.
	Encoding string
}

// A Series is a CSV table in which some columns are numbers.
type Series struct {
	Header []string
	Rows   [][]string // each as wide as Header
	// Columns are the names of the numbers as Header spells them, and Values has
	// those numbers for each row. An empty cell, NA or NaN reads as NaN.
	Columns []string
	Values  [][]float64
	Dialect Dialect

	name  string
	lines []int // of each row
}

// A Dialect is how a CSV file separates cells and decimals. The zero value has
// commas between cells and a decimal point.
type Dialect struct {
	Separator    rune
	DecimalComma bool
}

// ReadSeries reads a table from r, which is called name in errors. Its cells may
// be separated by commas, semicolons, tabs, bars or spaces. The header is the
// line that names the columns, and whatever is above it is skipped.
func ReadSeries(r io.Reader, name string, o SeriesOptions) (*Series, error) {
	text, err := textio.ReadAll(r, name, o.Encoding)
	if err != nil {
		return nil, err
	}
	if strings.Count(text, "\n") == 1 && strings.Contains(text, "\r") {
		return nil, fmt.Errorf("%s:1: a carriage return is inside the line; save the file with LF or CRLF line endings", name)
	}
	h, err := findSeriesHeader(text, o.Columns)
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", name, h.line, err)
	}
	s := &Series{Header: h.cells, Dialect: Dialect{Separator: h.separator}, name: name}
	if o.Columns == nil {
		o.Columns = h.cells
	}
	var columns []int
	for _, wanted := range o.Columns {
		c, err := s.Find(wanted)
		if err != nil {
			return nil, err
		}
		if slices.Contains(columns, c) {
			return nil, fmt.Errorf("%s: column %q is asked for twice; name it once", name, wanted)
		}
		columns, s.Columns = append(columns, c), append(s.Columns, s.Header[c])
	}
	if err := s.readRows(text[h.end:], h.line, len(columns) == len(h.cells)); err != nil {
		return nil, err
	}
	if err := s.checkLastRow(); err != nil {
		return nil, err
	}
	if err := s.readValues(columns, o.Decimal); err != nil {
		return nil, err
	}
	if len(h.cells) == 1 && !s.Dialect.DecimalComma || h.separator == ' ' {
		s.Dialect.Separator = ','
	}
	return s, nil
}

// Find returns the index of a column. Case matters only where it has to.
func (s *Series) Find(column string) (int, error) {
	switch found := matchingCells(s.Header, column); len(found) {
	case 0:
		return 0, fmt.Errorf("%s: %w", s.name, noSuchColumn(s.Header, column))
	case 1:
		return found[0], nil
	}
	return 0, fmt.Errorf("%s: more than one column is called %q; rename the others", s.name, column)
}

// Where returns "file:line" for a row.
func (s *Series) Where(row int) string { return fmt.Sprintf("%s:%d", s.name, s.lines[row]) }

// readRows reads the text below the header. A row of empty cells is a missing
// observation only if there is no other column, such as a date, that it would fill.
func (s *Series) readRows(text string, headerLine int, onlyNumbers bool) error {
	reader, width := newCellReader(text, s.Dialect.Separator), len(s.Header)
	for {
		cells, err := reader.Read()
		if err == io.EOF {
			break
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf(`%s:%d: %v; put the whole cell in double quotes, and write "" for a quote inside it`, s.name, headerLine+bad.StartLine, bad.Err)
		}
		line, _ := reader.FieldPos(0)
		line += headerLine
		used := len(tidyCells(cells))
		switch {
		case used == 0 && (!onlyNumbers || len(cells) < width):
			continue
		case len(cells) < width || used > width:
			return fmt.Errorf("%s:%d: the header has %d cells and this row has %d; add or remove cells, and quote any that holds %q",
				s.name, line, width, max(used, min(len(cells), width)), s.Dialect.Separator)
		case width == 1 && len(s.lines) > 0 && line > s.lines[len(s.lines)-1]+1:
			// That is how a spreadsheet saves an empty cell, and how a person spaces out a file.
			return fmt.Errorf("%s:%d: a blank line in a file of one column may be a missing value; write NA there, or delete the line", s.name, line-1)
		}
		s.Rows, s.lines = append(s.Rows, cells[:width]), append(s.lines, line)
	}
	if len(s.Rows) == 0 {
		return fmt.Errorf("%s:%d: there are no rows below the header", s.name, headerLine)
	}
	return nil
}

// checkLastRow refuses a spreadsheet's summary, which would pass for a far outlier.
func (s *Series) checkLastRow() error {
	last := len(s.Rows) - 1
	for c, cell := range s.Rows[last] {
		switch strings.ToLower(strings.TrimRight(cell, ":：")) {
		case "total", "totals", "grand total", "sum", "average", "合计", "总计", "合計", "總計", "平均":
			if last > 0 && !slices.ContainsFunc(s.Rows[:last], func(row []string) bool { return row[c] == cell }) {
				return fmt.Errorf("%s: the last row, %q, looks like a summary; delete it, or rename it if it is an observation", s.Where(last), cell)
			}
		}
	}
	return nil
}

func newCellReader(text string, separator rune) *csv.Reader {
	// The reader would take blanks after a closing quote for a fault, and a line of
	// spaces for a row.
	var trimmed strings.Builder
	for line := range strings.Lines(text) {
		blanks := " \t\n"
		if separator == '\t' {
			blanks = " \n"
		}
		trimmed.WriteString(strings.TrimRight(line, blanks))
		trimmed.WriteByte('\n')
	}
	reader := csv.NewReader(strings.NewReader(trimmed.String()))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// tidyCells trims each cell in place, and returns them up to the last that is not empty.
func tidyCells(cells []string) []string {
	used := 0
	for i, cell := range cells {
		if cells[i] = unguardCell(strings.TrimSpace(cell)); cells[i] != "" {
			used = i + 1
		}
	}
	return cells[:used]
}
