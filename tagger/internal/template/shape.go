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

func classOf(r rune) class {
	switch {
	case 'a' <= r|0x20 && r|0x20 <= 'z':
		return letter
	case strings.ContainsRune(hanNumerals, r):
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

func fillClass(e *Encoder, _ *view, in, out []value) {
	for t := range in {
		out[t] = e.classes[classOfText(in[t].text)]
	}
}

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

// fillShape writes X for capitals, x for other letters, d for digits, h for Han
// characters and n for Han numerals, keeps the rest, and drops repeats.
func fillShape(e *Encoder, _ *view, in, out []value) {
	for t := range in {
		start, previous := len(*e.arena), rune(-1)
		for _, r := range in[t].text {
			switch c := classOf(r); {
			case c == letter && unicode.IsUpper(r):
				r = 'X'
			case c <= letter:
				r = rune("hndx"[c])
			default:
				r = fold.Rune(r)
			}
			if r != previous {
				*e.arena = utf8.AppendRune(*e.arena, r)
				previous = r
			}
		}
		out[t] = e.built(start)
	}
}
