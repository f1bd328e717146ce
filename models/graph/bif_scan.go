package graph

import (
	"regexp"
	"strings"
	"unicode"
)

// A bifToken is a word, a quoted name without its quotes, or one of bifMarks.
type bifToken struct {
	text       string
	isName     bool // rather than a mark or the end
	afterComma bool
}

const bifMarks = "{}();"

// A bifScanner cuts BIF into tokens. Commas and bars count as spaces, and comments are those of C++.
type bifScanner struct {
	parser
	inStates bool // brackets may then be part of a word
}

// next returns an empty token at the end of the file, and after an error.
func (s *bifScanner) next() (t bifToken) {
	for s.err == nil {
		gap := s.take(len(s.rest) - len(strings.TrimLeftFunc(s.rest, isBIFSpace)))
		t.afterComma = t.afterComma || strings.ContainsAny(gap, ",|")
		switch {
		case s.rest == "":
			return t
		case strings.HasPrefix(s.rest, "//"):
			s.enclosed("//", "\n")
		case strings.HasPrefix(s.rest, "/*"):
			s.enclosed("/*", "*/")
		case s.rest[0] == '"':
			return bifToken{s.enclosed(`"`, `"`), true, t.afterComma}
		default:
			n := bifWordLength(s.rest, s.inStates)
			return bifToken{s.take(max(n, 1)), n > 0, t.afterComma}
		}
	}
	return bifToken{}
}

func isBIFSpace(r rune) bool { return r == ',' || r == '|' || unicode.IsSpace(r) }

// bracketed is how programs write an interval: (0, 30], [30, 60) or [60;90[.
var bracketed = regexp.MustCompile(`^[(\[][^()\[\]{}"\n]+[)\[\]]`)

// bifWordLength lets a word hold whatever has no other meaning, as in >=7.5 or Asy/Patch.
func bifWordLength(text string, isState bool) int {
	closed := 0 // where the last brackets ended
	for i, r := range text {
		if isState && i >= closed && (r == '(' || r == '[') {
			closed = i + len(bracketed.FindString(text[i:]))
		}
		isComment := strings.HasPrefix(text[i:], "//") || strings.HasPrefix(text[i:], "/*")
		if i >= closed && (isComment || isBIFSpace(r) || r == '"' || strings.ContainsRune(bifMarks, r)) {
			return i
		}
	}
	return len(text)
}

// enclosed takes the text from opener to closer, and returns what lies between.
func (s *bifScanner) enclosed(opener, closer string) string {
	inside, _, closed := strings.Cut(s.rest[len(opener):], closer)
	if !closed {
		s.failf("this %s is never closed", opener)
		return ""
	}
	s.take(len(opener) + len(inside) + len(closer))
	return inside
}

// skipProperty skips any text up to a semicolon that is not in quotes.
func (s *bifScanner) skipProperty() {
	for s.err == nil {
		i := strings.IndexAny(s.rest, `";`)
		if i < 0 {
			s.failf("this property has no ; at its end")
			return
		}
		s.take(i)
		if s.rest[0] == ';' {
			s.take(1)
			return
		}
		s.enclosed(`"`, `"`)
	}
}

func (t bifToken) is(mark string) bool { return !t.isName && t.text == mark }

func (s *bifScanner) expect(mark string) {
	if t := s.next(); !t.is(mark) {
		s.unexpected(t.text, mark)
	}
}

// until returns the names that come before a mark.
func (s *bifScanner) until(mark string) (names []bifToken) {
	t := s.next()
	for ; t.isName; t = s.next() {
		names = append(names, t)
	}
	if !t.is(mark) {
		s.unexpected(t.text, mark)
	}
	return names
}

func texts(tokens []bifToken) (words []string) {
	for _, t := range tokens {
		words = append(words, t.text)
	}
	return words
}

// states returns what comes before a mark, as n names if it can. Some programs write
// names with spaces and no quotes, and then only the commas part them.
func (s *bifScanner) states(mark string, n int) (names []string) {
	s.inStates = true
	tokens := s.until(mark)
	s.inStates = false
	for start, end := 0, 1; end <= len(tokens); end++ {
		if end == len(tokens) || tokens[end].afterComma {
			names = append(names, strings.Join(texts(tokens[start:end]), " "))
			start = end
		}
	}
	if len(names) == n {
		return names
	}
	return texts(tokens)
}
