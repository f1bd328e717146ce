package corpus

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
)

// findSummary returns -1, or a total or mean that would pass for an observation. That is a row with a word
// where the others have a date or number. If they have none, it is a last row that adds up.
func (s *Series) findSummary() (row, column int) {
	last := len(s.Rows) - 1
	for c, name := range s.Header[:min(len(s.Header), 8)] {
		usual := shapeOf(s.Rows[0][c]) | shapeOf(s.Rows[min(1, last)][c])
		if slices.Contains(s.observed, c) || usual != hasDigit && (c > 0 || usual != hasDigit|hasLetter) {
			continue
		}
		row = slices.IndexFunc(s.Rows, func(row []string) bool { return shapeOf(row[c]) == hasLetter })
		if shape := shapeOf(s.Rows[last][c]); row < 0 && (shape > usual || shape == 0 && c == 0) {
			row = last
		}
		// Names of sequences repeat, and so do the gaps under a merged cell.
		if row >= 0 && !(s.repeats(row, c) && (s.repeats(0, c) || s.Rows[row][c] == "")) {
			return row, c
		} else if name != "" {
			return -1, 0
		}
	}
	if last > 1 && shapeOf(s.Rows[last][0]) == hasLetter && !s.repeats(last, 0) && slices.ContainsFunc(s.observed, s.addsUp) {
		return last, 0
	}
	return -1, 0
}

func (s *Series) repeats(row, c int) bool {
	same := func(other []string) bool { return other[c] == s.Rows[row][c] }
	return slices.ContainsFunc(s.Rows[:row], same) || slices.ContainsFunc(s.Rows[row+1:], same)
}

// addsUp reports whether a column ends in a new value that is the count of its words,
// or too near the sum or the mean of its numbers for chance.
func (s *Series) addsUp(c int) bool {
	rest := len(s.Rows) - 1
	mark, _ := s.findDecimalMark([]int{c})
	last := parseNumeral(s.Rows[rest][c], mark)
	var sum, n, spread float64
	for _, row := range s.Rows[:rest] {
		if value := parseNumeral(row[c], mark); !math.IsNaN(value) {
			sum, n, spread = sum+value, n+1, max(spread, math.Abs(value-last))
		}
	}
	_, decimals, _ := strings.Cut(fmt.Sprint(last), ".")
	near := min(math.Abs(last-sum), math.Abs(last-sum/n)) < min(math.Pow10(-len(decimals))/2+spread/1e9, spread/100)
	return near && !s.repeats(rest, c) || n == 0 && last == float64(rest)
}

// The shape of a cell says which of these it has. A gap has neither.
const hasDigit, hasLetter = 1, 2

func shapeOf(cell string) (shape int) {
	if strings.ContainsFunc(cell, unicode.IsDigit) {
		shape = hasDigit
	}
	if strings.ContainsFunc(cell, unicode.IsLetter) && !isMissingValue(cell) && !isNumeral(cell) {
		shape |= hasLetter
	}
	return shape
}
