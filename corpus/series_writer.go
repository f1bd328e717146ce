package corpus

import (
	"cmp"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

// A Dialect is how a CSV file separates cells and decimals. The zero value has commas and a decimal point.
type Dialect struct {
	Separator    rune
	DecimalComma bool
}

// A SeriesWriter writes CSV that is safe to open in a spreadsheet. A cell that
// would run as a formula gets an apostrophe first, which [ReadSeries] takes off.
type SeriesWriter struct {
	csv          *csv.Writer
	decimalComma bool
	cells        []string
}

// NewSeriesWriter returns a writer to w. Call Flush after the last row, or that of w if it is a
// bufio.Writer of the default size or more, which is written to directly.
func NewSeriesWriter(w io.Writer, d Dialect) *SeriesWriter {
	writer := &SeriesWriter{csv: csv.NewWriter(w), decimalComma: d.DecimalComma}
	writer.csv.Comma = cmp.Or(d.Separator, ',')
	return writer
}

// Write writes a row of text cells followed by numbers, to ten significant digits.
func (w *SeriesWriter) Write(text []string, numbers ...float64) error {
	w.cells = w.cells[:0]
	for _, cell := range text {
		if needsGuard(cell) {
			cell = "'" + cell
		}
		w.cells = append(w.cells, cell)
	}
	for _, number := range numbers {
		cell := strconv.FormatFloat(number, 'g', 10, 64)
		if w.decimalComma {
			cell = strings.Replace(cell, ".", ",", 1)
		}
		w.cells = append(w.cells, cell)
	}
	return w.csv.Write(w.cells)
}

// Flush passes on all that has been written.
func (w *SeriesWriter) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}

// needsGuard also holds for a formula that has apostrophes already, so that
// taking one off always gives back the cell.
func needsGuard(cell string) bool {
	cell = strings.TrimLeft(cell, "' \t\r\n")
	return len(cell) > 1 && strings.IndexByte("=+-@", cell[0]) >= 0 && !isNumeral(cell)
}

func unguardCell(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && needsGuard(rest) {
		return rest
	}
	return cell
}
