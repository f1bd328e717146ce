package corpus

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/seqtag/seqtag/internal/textio"
)

// SeriesOptions says how to read a series.
type SeriesOptions struct {
	Columns    []string // of the observations, in any case; nil suits only a file of one column
	Categories bool     // the one column holds names, not numbers
	Decimal    byte     // '.' or ','; 0 means whichever the file's numbers show
	Encoding   string   // as in Options

	CellsOnly bool // leaves the observations to [Series.ReadNumbers] or [Categories.Read]
	Unordered bool // the rows are cases, not steps, so a blank row or a repeated header loses nothing
}

// A Series is a CSV table in which some columns are observations. An empty cell, NA or NaN is a missing one.
type Series struct {
	Header  []string
	Rows    [][]string  // each as wide as Header
	Columns []string    // of the observations, as Header spells them
	Values  [][]float64 // each row's numbers, NaN where missing; nil for categories
	Symbols []string    // each row's category, "" where missing; nil for numbers
	Dialect Dialect

	name     string
	header   topLine
	observed []int // where Columns are
	lines    []int // of each row
}

// ReadSeries reads a table from r, which is called name in errors. Its cells may be
// separated by commas, semicolons, tabs, bars or spaces. Titles above the header are skipped.
func ReadSeries(r io.Reader, name string, o SeriesOptions) (*Series, error) {
	text, err := textio.ReadAll(r, name, o.Encoding)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.ReplaceAll(text, "\r", "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ") // encoding/csv refuses spaces after a closing quote
	}
	text = strings.Join(lines, "\n")
	s := &Series{name: name, Rows: make([][]string, 0, len(lines))}
	if err := s.readHeader(text, o.Columns); err != nil {
		return nil, err
	}
	if err := s.readRows(text, o.Unordered); err != nil {
		return nil, err
	}
	hasValue := func(row []string) bool {
		return slices.ContainsFunc(s.observed, func(c int) bool { return !isMissingValue(row[c]) })
	}
	switch row, c := s.findSummary(); {
	case row >= 0:
		err = fmt.Errorf("%s: the row %.40q looks like a summary; delete it or, if it is an observation, "+
			"add a first column that numbers the rows", s.Where(row), s.Rows[row][c])
	case !o.Unordered && !slices.ContainsFunc(s.Rows, hasValue):
		err = fmt.Errorf("%s: every value of %s is missing; choose another column", name, listColumns(s.Columns))
	case o.Categories && len(s.Columns) > 1:
		err = fmt.Errorf("%s: categories come from one column, not %d; join them into one", name, len(s.Columns))
	case o.CellsOnly:
	case o.Categories:
		s.Symbols, err = NewCategories(nil, nil).Read(s, s.Columns[0])
	default:
		err = s.ReadNumbers(o.Decimal)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Where returns "file:line" for a row.
func (s *Series) Where(row int) string { return fmt.Sprintf("%s:%d", s.name, s.lines[row]) }

func (s *Series) describe(row, c int) string {
	return fmt.Sprintf("%s: %.40q in column %q", s.Where(row), s.Rows[row][c], s.Header[c])
}

// Find returns the index of a column. Case and spacing matter only to tell two apart.
func (s *Series) Find(column string) (int, error) {
	found := s.header.index[loose(column)]
	switch exact := slices.DeleteFunc(slices.Clone(found), func(c int) bool { return s.Header[c] != column }); {
	case len(exact) == 1:
		return exact[0], nil
	case len(found) > 1:
		return 0, fmt.Errorf("%s:%d: more than one column is called %q; rename the others", s.name, s.header.line, column)
	case len(found) == 0:
		return 0, fmt.Errorf("%s:%d: there is no column %q; choose from %s", s.name, s.header.line, column, listColumns(s.Header))
	}
	return found[0], nil
}

// loose leaves out what people and spreadsheets change in a name: case, width, spacing and a full stop.
func loose(name string) string {
	return strings.TrimRight(strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(name)), " ")), ".。")
}

func listColumns(header []string) string {
	if len(header) > 20 {
		header = append(header[:20:20], "...")
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.40q", header), "[]"), `" "`, `", "`)
}

// readRows reads the text below the header. A row of empty cells is a missing
// step only if there is no other column, such as a date, that it would fill.
func (s *Series) readRows(text string, unordered bool) error {
	above, width := strings.Count(text[:s.header.end], "\n"), len(s.Header)
	reader := newCellReader(text[s.header.end:], s.header.separator)
	for cells, err := reader.Read(); err != io.EOF; cells, err = reader.Read() {
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf(`%s:%d: %v; put the whole cell in double quotes, and write "" for a quote inside it`,
				s.name, above+bad.StartLine, bad.Err)
		}
		line, _ := reader.FieldPos(0)
		line += above
		used := tidyCells(cells)
		isHeader := slices.EqualFunc(used, s.Header, strings.EqualFold)
		switch {
		case used == nil && (unordered || len(s.Columns) < width || len(cells) < width), isHeader && unordered:
			continue
		case isHeader:
			return fmt.Errorf("%s:%d: the header comes again; delete this line, or give each table a file", s.name, line)
		case len(cells) < width || len(used) > width:
			return fmt.Errorf("%s:%d: the header has %d cells and this row has %d; add or remove cells, and quote any that holds %q",
				s.name, line, width, max(len(used), min(len(cells), width)), s.header.separator)
		case width == 1 && !unordered && len(s.lines) > 0 && line > s.lines[len(s.lines)-1]+1:
			// That is how a spreadsheet saves an empty cell, and how a person spaces out a file.
			return fmt.Errorf("%s:%d: a blank line in a file of one column may be a missing value; write NA there, or delete the line",
				s.name, line-1)
		}
		s.Rows = append(s.Rows, cells[:width])
		s.lines = append(s.lines, line)
	}
	if len(s.Rows) == 0 {
		return fmt.Errorf("%s:%d: there are no rows below the header", s.name, above)
	}
	return nil
}

func newCellReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// tidyCells trims each cell in place, and returns them up to the last that is not empty.
func tidyCells(cells []string) (used []string) {
	for i, cell := range cells {
		cells[i] = unguardCell(strings.TrimSpace(cell))
		if cells[i] != "" {
			used = cells[:i+1]
		}
	}
	return used
}
