package seqbleve

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Positions count pieces, not words, so that they are the same in a document
// and a query however each is cut. A piece is a Han character, an emoji, or a
// run of letters or of digits. Punctuation is no piece.
type piece struct {
	span
	class class
}

// A class says how a character makes pieces. Those from letter on make runs.
type class int

const (
	punctuation class = iota
	ideograph
	symbol
	letter
	digit
)

func piecesOf(text string) []piece {
	pieces := make([]piece, 0, len(text)/3+1)
	for start, end := 0, 0; start < len(text); start = end {
		first, size := utf8.DecodeRuneInString(text[start:])
		class := classOf(first)
		end = start + size
		for class >= letter && end < len(text) {
			r, size := utf8.DecodeRuneInString(text[end:])
			if classOf(r) != class && (isPlain(r) || !unicode.IsMark(r)) {
				break
			}
			end += size
		}
		if class == letter && end == start+1 {
			end += signsLen(text[end:])
		}
		if class != punctuation {
			pieces = append(pieces, piece{span{start, end}, class})
		}
	}
	return pieces
}

// signsLen finds the signs that keep C++ and C# apart from C.
func signsLen(afterLetter string) int {
	for _, signs := range [...]string{"++", "#"} {
		if strings.HasPrefix(afterLetter, signs) {
			return len(signs)
		}
	}
	return 0
}

func classOf(r rune) class {
	switch {
	case isIdeograph(r):
		return ideograph
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return digit
	case r >= utf8.RuneSelf && r != utf8.RuneError && unicode.Is(unicode.So, r):
		return symbol
	}
	return punctuation
}

func isIdeograph(r rune) bool {
	return isCommonHan(r) || r >= 0x2E80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Bopomofo)
}
