package corpus

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// readValues parses the given columns, with one decimal mark for them all.
func (s *Series) readValues(columns []int, decimal byte) (err error) {
	if decimal == 0 {
		if decimal, err = s.findDecimalMark(columns); err != nil {
			return err
		}
	}
	s.Dialect.DecimalComma = decimal == ','
	s.Values = make([][]float64, len(s.Rows))
	flat := make([]float64, len(s.Rows)*len(columns))
	for r, row := range s.Rows {
		s.Values[r] = flat[r*len(columns):][:len(columns):len(columns)]
		for i, c := range columns {
			value, ok := parseNumeral(row[c], decimal)
			if !ok && isMissingValue(row[c]) {
				value = math.NaN()
			} else if !ok {
				return fmt.Errorf("%s: %.40q in column %q is not a number; write one such as 12%c5, or leave the cell empty if it is missing",
					s.Where(r), row[c], s.Header[c], decimal)
			}
			s.Values[r][i] = value
		}
	}
	if !slices.ContainsFunc(flat, func(v float64) bool { return !math.IsNaN(v) }) {
		return fmt.Errorf("%s: every value of %s is missing; choose a column of numbers", s.name, listColumns(s.Columns))
	}
	return nil
}

// findDecimalMark takes the mark from the first number that reads only one way.
// Failing that, 1.234 has the mark that is usual with the file's separator.
func (s *Series) findDecimalMark(columns []int) (byte, error) {
	usual := byte('.')
	if s.Dialect.Separator == ';' && len(s.Header) > 1 {
		usual = ','
	}
	var doubt error
	for r, row := range s.Rows {
		for _, c := range columns {
			withPoint, point := parseNumeral(row[c], '.')
			withComma, comma := parseNumeral(row[c], ',')
			switch {
			case point && !comma:
				return '.', nil
			case comma && !point:
				return ',', nil
			case point && withPoint != withComma && strings.IndexByte(row[c], usual) < 0 && doubt == nil:
				doubt = fmt.Errorf("%s: %q in column %q could be %v or %v; pass --decimal point or --decimal comma",
					s.Where(r), row[c], s.Header[c], withPoint, withComma)
			}
		}
	}
	if doubt == nil && usual == ',' {
		return ',', nil
	}
	return '.', doubt
}

// parseNumeral reads a finite decimal number, whose thousands may be set off by
// the other mark, by spaces or by apostrophes.
func parseNumeral(cell string, decimal byte) (float64, bool) {
	if rest, ok := strings.CutPrefix(cell, "−"); ok {
		cell = "-" + rest
	}
	whole, fraction, hasMark := strings.Cut(cell, string(rune(decimal)))
	if at := strings.IndexAny(whole, ".,' \u00a0\u202f’"); at >= 0 {
		groups := strings.Split(whole, string([]rune(whole[at:])[0]))
		first := strings.TrimLeft(groups[0], "+-")
		if !isDigits(first) || len(first) > 3 || first[0] == '0' ||
			slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 || !isDigits(group) }) {
			return 0, false
		}
		whole = strings.Join(groups, "")
	}
	if hasMark {
		whole += "." + fraction
	}
	// ParseFloat would also take Inf, hexadecimal and underscores.
	if strings.Trim(whole, "0123456789+-.eE") != "" {
		return 0, false
	}
	value, err := strconv.ParseFloat(whole, 64)
	return value, err == nil
}

func isNumeral(cell string) bool {
	_, point := parseNumeral(cell, '.')
	_, comma := parseNumeral(cell, ',')
	return point || comma
}

// isMissingValue knows how spreadsheets, R, pandas and SQL write one.
func isMissingValue(cell string) bool {
	switch strings.ToUpper(cell) {
	case "", "NA", "N/A", "#N/A", "NAN", "NULL":
		return true
	}
	return false
}
