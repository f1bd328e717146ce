package template

import (
	"regexp"

	"github.com/seqtag/seqtag/internal/keys"
)

// A field gives each token a value. A base field is a column, or a scan of the whole
// sentence. Any other is a macro applied to its parent's value, so it follows from
// the base's value, which is called the token's type.
type field struct {
	column, parent int    // parent is -1 for a column
	macro          *macro // nil for a column
	base           int

	argument   string
	length     int
	expression *regexp.Regexp
	tags       int // its place among the tags macros
}

// A value is what a field gives one token.
type value struct {
	text string
	keys.Term
}

func valueOf(text string) value { return value{text, keys.Of(text)} }

func valuesOf(texts []string) []value {
	values := make([]value, len(texts))
	for i, text := range texts {
		values[i] = valueOf(text)
	}
	return values
}
