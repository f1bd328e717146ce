package corpus

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/internal/option"
)

// A topLine is one of the first lines of a file, as some separator cuts it.
type topLine struct {
	cells            []string         // up to the last that is not empty
	index            map[string][]int // of cells, by loose name
	separator        rune
	width, line, end int // its cells with the empty ones, its number, and the offset after it
}

// readHeader takes the widest line that names the columns and has a row of its width below it.
// Failing that it takes the nearest to one, for the error to quote. It never skips a row of data.
func (s *Series) readHeader(text string, wanted []string) error {
	const namesColumns, headsRow = 1 << 30, 1 << 29
	var h, first topLine // the header and the row below it
	var above []topLine
	best := 0
	for _, separator := range ";,\t| " {
		top := append(readTop(text, separator), topLine{})
		for i, l := range top[:len(top)-1] {
			claim, below := len(l.cells), top[i+1]
			if len(below.cells) <= len(l.cells) && len(l.cells) <= below.width && !(below.names(wanted) && below.isWords()) {
				claim += headsRow
			}
			if l.names(wanted) {
				claim += namesColumns
			} else if !l.isWords() {
				continue
			}
			// Any title splits at spaces, so they are a last resort.
			if claim > best && (separator != ' ' || claim > namesColumns+headsRow && best < namesColumns+headsRow) {
				best, h, first, above = claim, l, below, top[:i]
			}
		}
	}
	// A small number may be the place of a column in a file with no header. UAI's variables count from 0.
	isPlace := func(name string) bool { return len(name) < 3 && isNumeral(name) }
	if best == 0 || slices.ContainsFunc(wanted, isPlace) && h.isLike(first) && (len(wanted) == 1 || h.cells[0] != "0") {
		return fmt.Errorf("%s:1: there is no header; add a first line that names the columns in words", s.name)
	}
	if wanted == nil && len(h.cells) > 1 {
		return option.Errorf("%s:%d: choose with %v, from %s", s.name, h.line, option.Named("Columns"), listColumns(h.cells))
	} else if wanted == nil {
		wanted = h.cells
	}
	for _, l := range above {
		// Words above words are a title, unless a header has come before them.
		isTitle := shapeOf(strings.Join(l.cells, " ")) == hasLetter && !above[0].names(wanted)
		if strings.Trim(strings.Join(l.cells, ""), "0123456789.,;") == "" || l.isLike(first) && !isTitle {
			return fmt.Errorf("%s:%d: this is like a row of data, but the header is on line %d; "+
				"keep one table, with its header first", s.name, l.line, h.line)
		}
	}
	s.Header, s.header = h.cells, h
	s.Dialect.Separator = h.separator
	if len(h.cells) == 1 || h.separator == ' ' {
		s.Dialect.Separator = ','
	}
	taken := make([]bool, len(s.Header))
	for _, name := range wanted {
		c, err := s.Find(name)
		if err != nil {
			return err
		} else if taken[c] {
			return fmt.Errorf("%s: column %q is asked for twice; name it once", s.name, name)
		}
		taken[c] = true
		s.observed = append(s.observed, c)
		s.Columns = append(s.Columns, s.Header[c])
	}
	return nil
}

func readTop(text string, separator rune) (top []topLine) {
	const mostTitles = 200
	reader := newCellReader(text, separator)
	for cells, err := reader.Read(); err != io.EOF && len(top) <= mostTitles; cells, err = reader.Read() {
		l := topLine{cells: tidyCells(cells), index: map[string][]int{}, separator: separator, width: len(cells)}
		if err != nil || l.cells == nil {
			continue
		}
		l.line, _ = reader.FieldPos(0)
		l.end = int(reader.InputOffset())
		for c, cell := range l.cells {
			name := loose(cell)
			l.index[name] = append(l.index[name], c)
		}
		top = append(top, l)
	}
	return top
}

func (l topLine) names(wanted []string) bool {
	return wanted != nil && !slices.ContainsFunc(wanted, func(name string) bool { return l.index[loose(name)] == nil })
}

func (l topLine) isWords() bool {
	return shapeOf(strings.Join(l.cells, ","))&hasLetter != 0 && !slices.ContainsFunc(l.cells, isNumeral)
}

// isLike reports whether the line has the shapes of a row, as far as both go.
func (l topLine) isLike(row topLine) bool {
	n := min(len(l.cells), len(row.cells))
	return n > 1 && slices.EqualFunc(l.cells[:n], row.cells[:n], func(a, b string) bool { return shapeOf(a) == shapeOf(b) })
}
