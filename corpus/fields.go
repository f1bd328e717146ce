package corpus

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

const (
	ideographicSpace = "\u3000"
	noBreakSpace     = "\u00a0"
	unannotated      = "_"
)

func isBlank(line string) bool {
	for _, c := range line {
		if c != ' ' && c != '\t' && c != '\r' && c != '\n' && c != '\f' && c != '\u3000' {
			return false
		}
	}
	return true
}

// trimBlanks removes spaces and tabs from both ends.
func trimBlanks(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\t') {
		s = s[1:]
	}
	for s != "" && (s[len(s)-1] == ' ' || s[len(s)-1] == '\t') {
		s = s[:len(s)-1]
	}
	return s
}

// appendFields appends the parts of row between runs of spaces and tabs.
func appendFields(fields []string, row string) []string {
	start := 0
	for i := 0; i < len(row); i++ {
		if c := row[i]; c <= ' ' && (c == ' ' || c == '\t') {
			if i > start {
				fields = append(fields, row[start:i])
			}
			start = i + 1
		}
	}
	if start < len(row) {
		fields = append(fields, row[start:])
	}
	return fields
}

// appendTabbedFields appends the parts of row between runs of tabs, without the
// spaces around them.
func appendTabbedFields(fields []string, row string) []string {
	for i := 0; i < len(row); i++ {
		if row[i] == ' ' || row[i] == '\t' {
			continue
		}
		start := i
		for i < len(row) && row[i] != '\t' {
			i++
		}
		end := i
		for row[end-1] == ' ' {
			end--
		}
		fields = append(fields, row[start:end])
	}
	return fields
}

// appendTokens appends the tokens of a words or slash line.
func appendTokens(tokens []string, line string) []string {
	first := len(tokens)
	tokens = appendFields(tokens, strings.ReplaceAll(line, ideographicSpace, " "))
	if strings.Contains(line, noBreakSpace) {
		for i := first; i < len(tokens); i++ {
			tokens[i] = strings.ReplaceAll(tokens[i], noBreakSpace, " ")
		}
	}
	return tokens
}

// locate returns the place of each word in text, or nil unless the words and
// white space spell it.
func locate(words []string, text string) []Offsets {
	spans := make([]Offsets, len(words))
	rest := text
	for t, word := range words {
		if !strings.HasPrefix(rest, word) {
			rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
			if !strings.HasPrefix(rest, word) {
				return nil
			}
		}
		start := len(text) - len(rest)
		spans[t] = Offsets{start, start + len(word)}
		rest = rest[len(word):]
	}
	if strings.TrimSpace(rest) != "" {
		return nil
	}
	return spans
}

// holds reports whether word is at span in text.
func holds(text string, span Offsets, word string) bool {
	return 0 <= span.Start && span.Start <= span.End && span.End <= len(text) && text[span.Start:span.End] == word
}

// lazily compiles an expression at its first use, which spares the start of every program.
func lazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
