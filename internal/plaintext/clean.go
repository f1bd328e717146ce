package plaintext

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/seqtag/seqtag/internal/layer"
)

// nameDot parts a foreign name in Chinese. People type any of otherDots for it.
const (
	nameDot   = "·"
	otherDots = "•‧∙⋅・･"
)

// Clean drops the invisible characters of a text, and gives the dot in a name its usual form.
func (o *Origin) Clean(source string) string { return o.edit(source, findOddity) }

func findOddity(text string, from int) (layer.Span, string) {
	for i := skipUsual(text, from); i < len(text); i = skipUsual(text, i+1) {
		if old, replacement := oddityAt(text, i); old.End > old.Start {
			return old, replacement
		}
	}
	return layer.Span{}, ""
}

func oddityAt(text string, i int) (layer.Span, string) {
	r, size := utf8.DecodeRuneInString(text[i:])
	here := layer.Span{Start: i, End: i + size}
	switch {
	case r == 0xAD, r == 0x200B, r == 0x200E, r == 0x200F, 0x202A <= r && r <= 0x202E, 0x2060 <= r && r <= 0x2069, r == 0xFEFF:
		return here, ""
	case 0xFE00 <= r && r <= 0xFE0F && endsInHan(text[:i]): // it only chooses a glyph
		return here, ""
	case r == 0x200C, r == 0x200D:
		// The joiners spell emoji, and words in Arabic and Indian scripts.
		const firstHebrew = 0x0590
		if before, _ := utf8.DecodeLastRuneInString(text[:i]); before < firstHebrew || before == 0x200B || endsInHan(text[:i]) {
			return here, ""
		}
	case r > 0x2021 && strings.ContainsRune(otherDots, r) && areOneName(text[:i], text[here.End:]):
		return here, nameDot
	}
	return layer.Span{}, ""
}

// areOneName reports whether a dot between two texts parts a name in Chinese, which may have initials.
func areOneName(before, after string) bool {
	const mostInitials = 3
	for range mostInitials {
		if after == "" || !isCapital(after[0]) {
			break
		}
		dot, size := utf8.DecodeRuneInString(after[1:])
		if !strings.ContainsRune(nameDot+otherDots, dot) {
			return false
		}
		after = after[1+size:]
	}
	return startsWithHan(after) && (endsInHan(before) || before != "" && isCapital(before[len(before)-1]))
}

func isCapital(c byte) bool { return 'A' <= c && c <= 'Z' }

func endsInHan(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	return unicode.Is(unicode.Han, r)
}

func startsWithHan(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.Is(unicode.Han, r)
}

// skipUsual returns the first place from i on at which an oddity may start, or the end. One
// starts with C2 or E2, with E3 83, or with EF and B8, BB or BD. It looks at eight places at a time.
func skipUsual(text string, i int) int {
	const ones = 0x0101010101010101
	bytes := unsafe.Slice(unsafe.StringData(text), len(text))
	var padded [9]byte
	if len(bytes) < len(padded) {
		copy(padded[:], text)
		bytes = padded[:]
	}
	for last := len(bytes) - len(padded); i < len(text); i += 8 {
		at := min(i, last) // the last look overlaps the one before
		window := bytes[at : at+len(padded)]
		first, second := binary.LittleEndian.Uint64(window), binary.LittleEndian.Uint64(window[1:])
		mark := (first | 0x20*ones) ^ 0xE2*ones
		kana := (first ^ 0xE3*ones) | (second ^ 0x83*ones)
		form := (first ^ 0xEF*ones) | ((second | 0x06*ones) ^ 0xBF*ones)
		selector := (first ^ 0xEF*ones) | (second ^ 0xB8*ones)
		zeros := ((mark-ones)&^mark | (kana-ones)&^kana | (form-ones)&^form | (selector-ones)&^selector) & (0x80 * ones)
		if zeros != 0 && zeros>>(8*(i-at)) != 0 {
			return min(i+bits.TrailingZeros64(zeros>>(8*(i-at)))/8, len(text))
		}
	}
	return len(text)
}

// IsUsual is true only of a text that has nothing to clean, wherever it is cut.
func IsUsual(text string) bool { return skipUsual(text, 0) == len(text) }

// CleanWords returns words, or a copy in which they are as Clean gives them in their
// text. A word that is wholly invisible stays.
func CleanWords(words []string) []string {
	const mostInName = 7 // initials and their dots, and the name after them
	cleaned := words
	for t, word := range words {
		if IsUsual(word) {
			continue
		}
		clean := new(Origin).Clean(word)
		isDot := utf8.RuneCountInString(word) == 1 && strings.ContainsAny(word, otherDots)
		if isDot && t > 0 && areOneName(words[t-1], strings.Join(words[t+1:min(len(words), t+1+mostInName)], "")) {
			clean = nameDot
		}
		if clean == word || clean == "" {
			continue
		}
		if &cleaned[0] == &words[0] {
			cleaned = slices.Clone(words)
		}
		cleaned[t] = clean
	}
	return cleaned
}
