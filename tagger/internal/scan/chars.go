package scan

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/tagger/internal/ascii"
)

// byteAt returns text[i], or 0 outside the text.
func byteAt(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

// runeAt decodes the rune at text[i:]. Its size is 0 at the end of the text.
func runeAt(text string, i int) (r rune, size int) {
	return utf8.DecodeRuneInString(text[i:])
}

// runeBefore decodes the rune that ends at i. At the start of the text it is U+FFFD.
func runeBefore(text string, i int) rune {
	r, _ := utf8.DecodeLastRuneInString(text[:i])
	return r
}

func isASCIIDigit(c byte) bool  { return c-'0' < 10 }
func isASCIIUpper(c byte) bool  { return c-'A' < 26 }
func isASCIILower(c byte) bool  { return c-'a' < 26 }
func isASCIILetter(c byte) bool { return isASCIILower(c | 0x20) }

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// skip returns the end of the run of bytes from i that satisfy in.
func skip(text string, i int, in func(byte) bool) int {
	for i < len(text) && in(text[i]) {
		i++
	}
	return i
}

// lettersEnd is skip(text, i, isASCIILetter). It tests eight bytes at once, since
// no processor can predict where a word ends.
func lettersEnd(text string, i int) int {
	const ones, high = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(text); i += 8 {
		eight := ascii.EightBytes(text[i:])
		small := (eight | 0x20*ones) &^ high
		letters := (small + (0x80-'a')*ones) &^ (small + (0x7F-'z')*ones) &^ eight
		if others := high &^ letters; others != 0 {
			return i + bits.TrailingZeros64(others)/8
		}
	}
	return skip(text, i, isASCIILetter)
}

// skipSpace returns the end of the white space that starts at i.
func skipSpace(text string, i int) int {
	for i < len(text) {
		r, size := runeAt(text, i)
		if !unicode.IsSpace(r) {
			break
		}
		i += size
	}
	return i
}

// atSpace reports whether white space or the end of the text is at i.
func atSpace(text string, i int) bool {
	r, size := runeAt(text, i)
	return size == 0 || unicode.IsSpace(r)
}

// afterSpace reports whether white space or the start of the text precedes i.
func afterSpace(text string, i int) bool {
	r, size := utf8.DecodeLastRuneInString(text[:i])
	return size == 0 || unicode.IsSpace(r)
}

func isLineBreak(r rune) bool {
	return '\n' <= r && r <= '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// IsHan reports whether r is a Chinese character.
func IsHan(r rune) bool {
	return 0x4E00 <= r && r <= 0x9FFF || r >= 0x2E80 && unicode.Is(unicode.Han, r)
}

// HasHan reports whether s holds a Chinese character.
func HasHan(s string) bool { return isCommonHanAt(s, 0) || strings.ContainsFunc(s, IsHan) }

func isDigit(r rune) bool {
	return '0' <= r && r <= '9' || '０' <= r && r <= '９'
}

// isSmallFigure reports whether r is a superscript, a subscript or a fraction, as in 10⁻³, CO₂ and 1½.
func isSmallFigure(r rune) bool {
	return r == '¹' || r == '²' || r == '³' || '¼' <= r && r <= '¾' ||
		'⁰' <= r && r <= '⁻' || '₀' <= r && r <= '₉' || '⅐' <= r && r <= '⅞'
}

// isCapitalised reports whether word is an ASCII capital and then small letters.
func isCapitalised(word string) bool {
	return len(word) > 1 && isASCIIUpper(word[0]) && skip(word, 1, isASCIILower) == len(word)
}

// isAlphabetic reports whether r is a letter of Latin or of another script that
// puts spaces between its words. In the rest, a model has to find the words.
func isAlphabetic(r rune) bool {
	switch {
	case r < utf8.RuneSelf:
		return isASCIILetter(byte(r))
	case 0x0E00 <= r && r <= 0x109F, // Thai, Lao, Tibetan, Myanmar
		0x1100 <= r && r <= 0x11FF, // Hangul jamo
		0x1780 <= r && r <= 0x17FF, // Khmer
		0x2E80 <= r && r <= 0xA4CF, // Han, kana, Bopomofo, Yi
		0xAC00 <= r && r <= 0xFAFF, // Hangul, compatibility Han
		0xFF66 <= r && r <= 0xFFDC, // half-width kana and Hangul
		r >= 0x20000:
		return false
	}
	return unicode.IsLetter(r)
}

// apostropheLen returns the size of the apostrophe at i, or 0 if there is none.
func apostropheLen(text string, i int) int {
	switch r, size := runeAt(text, i); r {
	case '\'', '’', '`', '´':
		return size
	}
	return 0
}

// A lowered holds a short word in lower case, for a switch over a word list:
// that needs neither an allocation nor a map to build at start-up.
type lowered [12]byte

// of returns word with its ASCII letters lowered, or nil if it is too long.
func (l *lowered) of(word string) []byte {
	if len(word) > len(l) {
		return nil
	}
	for i := range len(word) {
		c := word[i]
		if isASCIIUpper(c) {
			c |= 0x20
		}
		l[i] = c
	}
	return l[:len(word)]
}
