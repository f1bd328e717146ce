package tagger

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/fold"
)

// Unwrap joins the lines of text that was wrapped to a width, and keeps its blank
// lines. A line break and the spaces around it become one space. Beside Chinese or
// Japanese, and after a hyphen between letters, they become nothing.
func Unwrap(text string) string {
	if !strings.ContainsAny(text, "\r\n") {
		return text
	}
	var joined strings.Builder
	joined.Grow(len(text))
	for text != "" {
		var line, glue string
		line, glue, text = cutLine(text)
		joined.WriteString(line)
		joined.WriteString(glue)
	}
	return joined.String()
}

// cutLine parts text around its first line break, and returns what takes that one's place.
func cutLine(text string) (line, glue, rest string) {
	end := strings.IndexAny(text, "\r\n")
	if end < 0 {
		return text, "", ""
	}
	line = strings.TrimRightFunc(text[:end], unicode.IsSpace)
	rest = strings.TrimLeftFunc(text[len(line):], unicode.IsSpace)
	space := text[len(line) : len(text)-len(rest)]
	if cmp.Or(strings.Count(space, "\n"), strings.Count(space, "\r")) > 1 {
		return line, space, rest
	}
	return line, glueBetween(line, rest), rest
}

func glueBetween(line, next string) string {
	stem, hyphenated := strings.CutSuffix(line, "-")
	before, _ := utf8.DecodeLastRuneInString(stem)
	after, _ := utf8.DecodeRuneInString(next)
	if needsNoSpace(before) || needsNoSpace(after) || hyphenated && unicode.IsLetter(before) && unicode.IsLetter(after) {
		return ""
	}
	return " "
}

// needsNoSpace reports whether r is of a script without spaces, or one of its marks.
func needsNoSpace(r rune) bool {
	return 0x3000 <= r && r <= 0x30FF || 0xFF00 <= r && r <= 0xFF9F || fold.IsUnspaced(r)
}

// An origin leads back from one piece of an unwrapped text after another to its source.
type origin struct {
	source string
	unread string // the end of the source, which gaps does not cover yet
	length int    // of what comes before unread, once unwrapped
	gaps   []gap
}

// A gap is a place in the unwrapped text before which, in all, so many bytes were dropped.
type gap struct{ at, dropped int }

// moveTo readies the origin for the piece from start to end.
func (o *origin) moveTo(start, end int) {
	o.gaps = slices.Delete(o.gaps, 0, max(0, o.gapsUpTo(start)-1))
	for o.length < end && o.unread != "" {
		var line, glue string
		line, glue, o.unread = cutLine(o.unread)
		o.length += len(line) + len(glue)
		o.gaps = append(o.gaps, gap{o.length, len(o.source) - len(o.unread) - o.length})
	}
}

// inSource returns the place in the source of a byte of the piece.
func (o *origin) inSource(offset int) int {
	if n := o.gapsUpTo(offset); n > 0 {
		return offset + o.gaps[n-1].dropped
	}
	return offset
}

func (o *origin) gapsUpTo(offset int) int {
	return sort.Search(len(o.gaps), func(i int) bool { return o.gaps[i].at > offset })
}
