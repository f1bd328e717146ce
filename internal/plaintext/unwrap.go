package plaintext

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/fold"
	"github.com/seqtag/seqtag/internal/layer"
)

// Unwrap joins the lines of a text that was wrapped to a width, and keeps its blank lines.
func (o *Origin) Unwrap(source string) string { return o.edit(source, findWrap) }

func findWrap(text string, from int) (layer.Span, string) {
	for {
		length := strings.IndexAny(text[from:], "\r\n")
		if length < 0 {
			return layer.Span{}, ""
		}
		line := strings.TrimRightFunc(text[:from+length], unicode.IsSpace)
		rest := strings.TrimLeftFunc(text[from+length:], unicode.IsSpace)
		from = len(text) - len(rest)
		if space := text[len(line):from]; cmp.Or(strings.Count(space, "\n"), strings.Count(space, "\r")) == 1 {
			return layer.Span{Start: len(line), End: from}, glueBetween(line, rest)
		}
	}
}

func glueBetween(line, next string) string {
	stem, hyphenated := strings.CutSuffix(line, "-")
	before, _ := utf8.DecodeLastRuneInString(stem)
	after, _ := utf8.DecodeRuneInString(next)
	if wrapsAnywhere(before) || wrapsAnywhere(after) || hyphenated && unicode.IsLetter(before) && unicode.IsLetter(after) || breaksAddress(line, next) {
		return ""
	}
	return " "
}

// breaksAddress reports whether a line plainly ends inside an e-mail address or a URL.
func breaksAddress(line, next string) bool {
	const longest = 256
	word := line[max(0, len(line)-longest):]
	word = word[strings.LastIndexAny(word, " \t\n")+1:]
	goesOn := next != "" && ('a' <= next[0] && next[0] <= 'z' || '0' <= next[0] && next[0] <= '9' || next[0] == '.')
	if strings.Contains(word, "://") {
		return goesOn && strings.ContainsAny(word[len(word)-1:], "-_=?&%")
	}
	mailbox, host, isEmail := strings.Cut(word, "@")
	_, domain, _ := strings.Cut(host, ".")
	return goesOn && isEmail && mailbox != "" && len(domain) < 2
}

// wrapsAnywhere reports whether r is of a script without spaces, or one of its marks.
func wrapsAnywhere(r rune) bool {
	return 0x3000 <= r && r <= 0x30FF || 0xFF00 <= r && r <= 0xFF9F || fold.IsUnspaced(r)
}
