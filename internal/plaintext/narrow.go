package plaintext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/layer"
)

// Narrow spells the numbers and addresses of a text in ASCII: full-width forms, dashes and
// spaces become plain ones, an accented letter becomes x, and marks are dropped. A span
// that ends in such a character leads back only to its first byte.
func (o *Origin) Narrow(source string) string { return o.edit(source, findWide) }

func findWide(text string, from int) (layer.Span, string) {
	for i := from; i < len(text); i++ {
		const firstHan, lastHan = 0xE4, 0xE9 // as a first byte
		if c := text[i]; ' ' <= c && c < 0xC2 || firstHan <= c && c <= lastHan {
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if replacement, differs := narrowed(r); differs {
			return layer.Span{Start: i, End: i + size}, replacement
		}
	}
	return layer.Span{}, ""
}

func narrowed(r rune) (replacement string, differs bool) {
	const widening = 'Ａ' - 'A'
	switch {
	case r == '，', r == '。', r == '、', r == '\t': // they part one value from the next
		return "", false
	case '！' <= r && r <= '～':
		return string(r - widening), !strings.ContainsRune("！；？＂", r)
	case '𝟎' <= r && r <= '𝟿':
		return string('0' + (r-'𝟎')%10), true
	case '①' <= r && r <= '⑨':
		return string('1' + r - '①'), true
	case r == '\r', unicode.In(r, unicode.Cf, unicode.Mn, unicode.Me):
		return "", true
	case unicode.IsSpace(r):
		return " ", true
	case r == '−', unicode.Is(unicode.Pd, r):
		return "-", true
	}
	return "x", unicode.Is(unicode.Latin, r)
}
