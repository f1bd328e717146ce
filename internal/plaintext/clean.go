package plaintext

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/vec"
)

// nameDot parts a foreign name in Chinese. People type any of otherDots for it.
const (
	nameDot   = "·"
	otherDots = "•‧∙⋅・･"
)

// Clean drops the invisible characters of a text, and gives the dot in a name its usual form.
func (o *Origin) Clean(source string) string { return o.edit(source, findOddity) }

func findOddity(text string, from int) (layer.Span, string) {
	for i := vec.SkipUsual(text, from); i < len(text); i = vec.SkipUsual(text, i+1) {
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

// IsUsual is true only of a text that has nothing to clean, wherever it is cut.
func IsUsual(text string) bool { return vec.SkipUsual(text, 0) == len(text) }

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
