package corpus

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxTitleLines is how far down the header is looked for.
const maxTitleLines = 200

// A seriesHeader is one way to read one line as the header.
type seriesHeader struct {
	cells     []string
	separator rune
	line, end int  // its last line, and the offset after it
	matches   int  // of the wanted columns
	aboveData bool // it has a wanted column, and the next line a number
}

// beats prefers more of the wanted columns and then, since a title may hold a
// column's name, numbers below and more cells.
func (h seriesHeader) beats(other seriesHeader) bool {
	switch {
	case h.matches != other.matches:
		return h.matches > other.matches
	case h.aboveData != other.aboveData:
		return h.aboveData
	}
	return len(h.cells) > len(other.cells)
}

// findSeriesHeader picks the best line and separator.
func findSeriesHeader(text string, wanted []string) (seriesHeader, error) {
	best := bestSeriesHeader(text, wanted, ";,\t|")
	if best.matches < len(wanted) {
		// Any title splits at spaces, so they are a last resort.
		if spaced := bestSeriesHeader(text, wanted, " "); spaced.matches == len(wanted) && len(best.cells) < 2 {
			return spaced, nil
		}
	}
	if best.cells == nil {
		return seriesHeader{line: 1}, errors.New("there is no header; add a first line that names the columns")
	}
	for _, column := range wanted {
		if matchingCells(best.cells, column) == nil {
			return best, noSuchColumn(best.cells, column)
		}
	}
	if wanted == nil && len(best.cells) > 1 {
		return best, fmt.Errorf("choose the numbers with --column, from %s", listColumns(best.cells))
	}
	return best, nil
}

func bestSeriesHeader(text string, wanted []string, separators string) (best seriesHeader) {
	start, number := 0, 0
	for line := range strings.Lines(text) {
		if number++; number > maxTitleLines {
			break
		}
		// A quoted name may go on to the next line.
		record, lines := text[start:start+len(line)], 0
		for strings.Count(record, `"`)%2 == 1 && lines < 4 && start+len(record) < len(text) {
			record, lines = text[start:start+len(record)+strings.IndexByte(text[start+len(record):], '\n')+1], lines+1
		}
		for _, separator := range separators {
			h := seriesHeader{separator: separator, line: number + lines, end: start + len(record)}
			if !h.parse(record, wanted) {
				continue
			}
			if h.aboveData = h.matches > 0 && beginsWithData(text[h.end:], separator); h.beats(best) {
				best = h
			}
		}
		start += len(line)
	}
	return best
}

// parse reports whether the record could be a header.
func (h *seriesHeader) parse(record string, wanted []string) bool {
	cells, err := newCellReader(record, h.separator).Read()
	if err != nil {
		return false
	}
	h.cells = tidyCells(cells)
	for _, column := range wanted {
		if matchingCells(h.cells, column) != nil {
			h.matches++
		}
	}
	return h.matches > 0 || slices.ContainsFunc(h.cells, isColumnName) && !slices.ContainsFunc(h.cells, isNumeral)
}

func beginsWithData(text string, separator rune) bool {
	line, _, _ := strings.Cut(strings.TrimLeft(text, " \t\n"), "\n")
	cells, _ := newCellReader(line, separator).Read()
	return slices.ContainsFunc(tidyCells(cells), isNumeral)
}

func isColumnName(cell string) bool { return !isMissingValue(cell) && !isNumeral(cell) }

// matchingCells returns the cells that are name exactly or, failing that, but
// for case and spacing.
func matchingCells(cells []string, name string) (found []int) {
	loose := func(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), " ")) }
	for _, fold := range []func(string) string{strings.Clone, loose} {
		for i, cell := range cells {
			if fold(cell) == fold(name) {
				found = append(found, i)
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

func noSuchColumn(header []string, column string) error {
	return fmt.Errorf("there is no column %q; choose from %s", column, listColumns(header))
}

func listColumns(header []string) string {
	const most = 20
	var names []string
	for _, cell := range header[:min(len(header), most)] {
		names = append(names, fmt.Sprintf("%.40q", cell))
	}
	if len(header) > most {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}
