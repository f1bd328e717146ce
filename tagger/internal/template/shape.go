package template

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/fold"
)

type class uint8

const (
	han class = iota
	numeral
	digit
	letter
	punctuation
	symbol
	mixed
)

var classNames = [...]string{
	han: "han", numeral: "numeral", digit: "digit", letter: "letter", punctuation: "punct", symbol: "symbol", mixed: "mixed",
}

// hanNumerals are the characters that write numbers in Chinese.
const hanNumerals = "〇○零一二三四五六七八九十廿卅百千万萬亿億两兩"

// mayBeNumeral goes by a character's low byte, and spares most the search.
var mayBeNumeral = func() (may [256]bool) {
	for _, r := range hanNumerals {
		may[uint8(r)] = true
	}
	return may
}()

func classOf(r rune) class {
	switch {
	case 'a' <= r|0x20 && r|0x20 <= 'z':
		return letter
	case r >= utf8.RuneSelf && mayBeNumeral[uint8(r)] && strings.ContainsRune(hanNumerals, r):
		return numeral
	case fold.FirstHan <= r && r <= fold.LastHan:
		return han
	case unicode.IsDigit(r):
		return digit
	case unicode.IsPunct(r):
		return punctuation
	case unicode.Is(unicode.Han, r):
		return han
	case unicode.IsLetter(r), unicode.IsMark(r):
		return letter
	}
	return symbol
}

func applyClass(e *Expander, _ *field, in value) value { return e.classes[classOfText(in.text)] }

// classOfText returns the class that all characters share. Marks go with their base.
func classOfText(text string) class {
	shared := mixed
	for i, r := range text {
		if c := classOf(r); i == 0 {
			shared = c
		} else if c != shared && !unicode.IsMark(r) {
			return mixed
		}
	}
	return shared
}

// applyShape writes X for capitals, x for other letters, d for digits, h for Han
// characters and n for Han numerals, keeps the rest, and drops repeats.
func applyShape(e *Expander, _ *field, in value) value {
	start, previous := len(e.text), rune(-1)
	for _, r := range in.text {
		switch c := classOf(r); {
		case c == letter && unicode.IsUpper(r):
			r = 'X'
		case c <= letter:
			r = rune("hndx"[c])
		default:
			r = fold.Rune(r)
		}
		if r != previous {
			e.text = utf8.AppendRune(e.text, r)
			previous = r
		}
	}
	return e.built(start)
}
