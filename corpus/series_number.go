package corpus

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/seqtag/seqtag/internal/option"
)

var inThousands = lazily(`^[+-]?[1-9]\d?\d?((\.\d{3})+|(,\d{3})+|(['’ \x{a0}\x{202f}]\d{3})+)$`)

// ReadNumbers fills in Values and the Dialect's decimal mark, which is given as in [SeriesOptions].
func (s *Series) ReadNumbers(decimal byte) (err error) {
	if decimal == 0 {
		if decimal, err = s.findDecimalMark(s.observed); err != nil {
			return err
		}
	}
	values := make([]float64, 0, len(s.Rows)*len(s.observed))
	for row, cells := range s.Rows {
		for _, c := range s.observed {
			value := parseNumeral(cells[c], decimal)
			if math.IsNaN(value) && !isMissingValue(cells[c]) {
				return fmt.Errorf("%s is not a number; write one such as 12%c5, or leave the cell empty if it is missing",
					s.describe(row, c), decimal)
			}
			values = append(values, value)
		}
	}
	s.Dialect.DecimalComma = decimal == ','
	if s.Dialect.DecimalComma && len(s.Header) == 1 {
		s.Dialect.Separator = ';'
	}
	s.Values = slices.AppendSeq(make([][]float64, 0, len(s.Rows)), slices.Chunk(values, len(s.observed)))
	return nil
}

// findDecimalMark takes the mark from the first number that reads only one way. Failing
// that, 1.120 is in doubt, unless commas part the cells and every number has its point.
func (s *Series) findDecimalMark(columns []int) (mark byte, doubt error) {
	allPoints := s.header.separator == ','
	for row, cells := range s.Rows {
		for _, c := range columns {
			point, comma := parseNumeral(cells[c], '.'), parseNumeral(cells[c], ',')
			switch {
			case math.IsNaN(point) && math.IsNaN(comma):
				continue
			case math.IsNaN(comma):
				return '.', nil
			case math.IsNaN(point):
				return ',', nil
			case point != comma && doubt == nil:
				doubt = option.Errorf("%s could be %v or %v; pass %v or %v",
					s.describe(row, c), point, comma, option.Set("Decimal", "'.'"), option.Set("Decimal", "','"))
			}
			allPoints = allPoints && strings.Contains(cells[c], ".")
		}
	}
	switch {
	case allPoints:
		return '.', nil
	case s.Dialect.Separator == ';':
		return ',', doubt // no number has a mark, but the output's will
	}
	return '.', doubt
}

// parseNumeral returns NaN for all but a finite decimal number, whose thousands may be set off.
func parseNumeral(cell string, decimal byte) float64 {
	whole, fraction, _ := strings.Cut(strings.Replace(cell, "−", "-", 1), string(rune(decimal)))
	if len(whole) > 4 && inThousands().MatchString(whole) {
		whole = strings.Join(strings.FieldsFunc(whole, func(r rune) bool { return strings.ContainsRune(".,'’ \u00a0\u202f", r) }), "")
	} else if strings.Contains(whole, ".") {
		return math.NaN()
	}
	plain := strings.TrimSuffix(whole+"."+fraction, ".")
	value, err := strconv.ParseFloat(plain, 64)
	// ParseFloat would also take Inf, hexadecimal and underscores.
	if err != nil || strings.Trim(plain, "0123456789+-.eE") != "" {
		return math.NaN()
	}
	return value
}

func isNumeral(cell string) bool {
	return !math.IsNaN(parseNumeral(cell, '.')) || !math.IsNaN(parseNumeral(cell, ','))
}

// isMissingValue knows how spreadsheets, R, pandas and SQL write one. Na is sodium.
func isMissingValue(cell string) bool {
	return slices.Contains([]string{"", "NA", "N/A", "#N/A", "NAN", "NULL"}, strings.ToUpper(cell)) && cell != "Na"
}
