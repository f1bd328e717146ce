// Package fold maps characters that differ only in form to one of them.
package fold

import (
	"unicode"

	"golang.org/x/text/width"
)

// The main block of Han characters, which most Chinese text is made of.
const (
	FirstHan = 0x4e00
	LastHan  = 0x9fff
)

// Rune folds width and case, and straightens quotes.
func Rune(r rune) rune {
	switch {
	case 'A' <= r && r <= 'Z':
		return r + 'a' - 'A'
	case r < 0x80, FirstHan <= r && r <= LastHan, r == '。', r == '、':
		return r
	case '！' <= r && r <= '～':
		return Rune(r - '！' + '!')
	case r == '‘', r == '’':
		return '\''
	case r == '“', r == '”':
		return '"'
	}
	if folded := width.LookupRune(r).Folded(); folded != 0 {
		r = folded
	}
	return unicode.ToLower(r)
}

// IsUnspaced reports whether a character is of a script without spaces between words.
func IsUnspaced(r rune) bool {
	return r >= 0x0e00 &&
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}
