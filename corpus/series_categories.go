package corpus

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var (
	formulaError = lazily(`^(#[¡¿]?[\p{Lu}/0_ ]+[!?]|#{3,}|Err:\d{3})$`)
	// Three zeros may be thousands.
	zeroFraction = lazily(`^(-?\d+)(?:[.,]00?|\.0{4,})$`)
)

// Categories gives one name to each category of a column, over any number of tables.
type Categories struct {
	Names []string // in the order in which they came

	declared bool
	warn     func(error)
	byCell   map[string]string
	alike    map[string][]string // Names, by their loose form
}

// NewCategories takes the names that a model declares, which a cell need only resemble. If there are
// none, cells that differ visibly stay apart, since AA and Aa may be two genotypes; warn, unless
// nil, is told of the first such pair.
func NewCategories(declared []string, warn func(error)) *Categories {
	c := &Categories{declared: declared != nil, warn: warn, byCell: map[string]string{}, alike: map[string][]string{}}
	for _, name := range declared {
		c.add(name)
	}
	return c
}

func (c *Categories) add(name string) {
	key := looseCategory(name)
	c.Names = append(c.Names, name)
	c.alike[key] = append(c.alike[key], name)
	c.byCell[name] = name
}

// Read returns each row's category, or "" where it is missing.
func (c *Categories) Read(s *Series, column string) ([]string, error) {
	at, err := s.Find(column)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(s.Rows))
	for row, cells := range s.Rows {
		cell := cells[at]
		if name, seen := c.byCell[cell]; seen || isMissingValue(cell) {
			names[row] = name
			continue
		}
		name, alike := plainCategory(cell), c.alike[looseCategory(cell)]
		switch same := slices.IndexFunc(alike, func(other string) bool { return plainCategory(other) == name }); {
		case same >= 0:
			name = alike[same]
		case formulaError().MatchString(cell):
			return nil, fmt.Errorf("%s is a spreadsheet's error; mend the formula, or write the value", s.describe(row, at))
		case !c.declared:
			if len(alike) > 0 && c.warn != nil {
				c.warn(fmt.Errorf("warning: %s: %q and %q count as two categories of %q; if they are one, spell them alike",
					s.Where(row), alike[0], name, column))
				c.warn = nil
			}
			c.add(name)
		case len(alike) == 1:
			name = alike[0]
		}
		names[row], c.byCell[cell] = name, name
	}
	return names, nil
}

// plainCategory evens out what no reader could tell apart, and the 1.0 that a program writes for 1.
func plainCategory(cell string) string {
	return zeroFraction().ReplaceAllString(norm.NFC.String(strings.ReplaceAll(cell, "\u00a0", " ")), "$1")
}

// looseCategory is the same for 2.5 and 2.50, which may be one number or two versions.
func looseCategory(cell string) string {
	if strings.Contains(cell, ".") && isNumeral(cell) {
		cell = strings.TrimRight(cell, "0")
	}
	return loose(plainCategory(cell))
}
