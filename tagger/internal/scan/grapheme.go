package scan

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// graphemeEnd returns the end of the grapheme that starts at text[i].
func graphemeEnd(text string, i int) int {
	if text[i]|byteAt(text, i+1) < utf8.RuneSelf {
		return i + 1
	}
	r, size := runeAt(text, i)
	if next, _ := runeAt(text, i+size); isPlain(r) && (isPlain(next) || i+size == len(text)) {
		return i + size
	}
	return clusterEnd(text, i)
}

// isPlain reports whether r is one of the common characters that never share a
// grapheme with each other.
func isPlain(r rune) bool {
	return r < 0x0300 || // Latin
		0x3400 <= r && r <= 0x9FFF || // Han
		0x3000 <= r && r <= 0x3029 || // CJK punctuation
		0xFF01 <= r && r <= 0xFF5E || // full-width forms
		0x2010 <= r && r <= 0x2027 // dashes, quotes, the ellipsis
}

// clusterEnd is the general path of graphemeEnd: UAX #29, except that white
// space and invalid bytes stand alone.
func clusterEnd(text string, i int) int {
	first, size := runeAt(text, i)
	if standsAlone(first, size) {
		return i + size
	}
	limit := i + len(graphemes.FromString(text[i:]).First())
	for i += size; i < limit; i += size {
		var r rune
		r, size = runeAt(text, i)
		if standsAlone(r, size) {
			break
		}
	}
	return i
}

func standsAlone(r rune, size int) bool {
	return unicode.IsSpace(r) || r == utf8.RuneError && size == 1
}

// withMarks moves end, found by scanning ASCII, past any marks that belong to
// the character before it.
func withMarks(text string, end int) int {
	if byteAt(text, end) >= utf8.RuneSelf && text[end-1] < utf8.RuneSelf {
		return graphemeEnd(text, end-1)
	}
	return end
}

// isEmoji reports whether a grapheme is a pictograph, a flag or a keycap.
func isEmoji(grapheme string) bool {
	r, size := runeAt(grapheme, 0)
	switch {
	case 0x1F000 <= r && r <= 0x1FAFF, 0x2600 <= r && r <= 0x27BF,
		0x231A <= r && r <= 0x231B, 0x23E9 <= r && r <= 0x23FA,
		0x25FD <= r && r <= 0x25FE, 0x2B05 <= r && r <= 0x2B55:
		return true
	}
	// Other symbols become emoji through a variation selector or a keycap.
	return size < len(grapheme) && !unicode.IsLetter(r) && strings.ContainsAny(grapheme[size:], "\uFE0F\u20E3")
}

// isInvisible reports whether a grapheme is a control or format character, such
// as U+200B or a stray byte order mark, or an invalid byte.
func isInvisible(grapheme string) bool {
	r, size := runeAt(grapheme, 0)
	if r == utf8.RuneError {
		return size == 1
	}
	return unicode.IsControl(r) || r >= '\u00AD' && unicode.Is(unicode.Cf, r)
}
