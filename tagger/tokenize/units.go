package tokenize

import (
	"unicode"
	"unicode/utf8"
)

// A Bond says whether a word may begin at a [Unit].
type Bond uint8

// The bonds between a unit and the one before it.
const (
	Free   Bond = iota // the model decides
	Joined             // no cut before this unit
	Cut                // a cut before this unit
)

// A Unit is what a character-labelling segmenter labels: the grapheme
// text[Start:End], with its bond to the unit before.
type Unit struct {
	Start, End int
	Bond       Bond
}

// AppendUnits appends a unit for each grapheme of text that is not white space.
//
// The first unit and any after white space are [Cut], as are both edges of a
// URL, an e-mail address, an emoji, an invisible character and a comma between two
// numbers, and the edge between a Han character and a sign such as $ or +.
// Units inside a Latin word, a number, a URL or an address are [Joined].
// The rest are [Free].
func AppendUnits(dst []Unit, text string) []Unit {
	bond := Cut
	for i := 0; i < len(text); {
		if isChineseAt(text, i) {
			for ; isChineseAt(text, i); i += 3 {
				dst = append(dst, Unit{i, i + 3, bond})
				bond = Free
			}
			// Only the last character of the run can have marks or digits after it.
			if next := byteAt(text, i); next >= utf8.RuneSelf || '0' <= next && next <= '9' {
				last := &dst[len(dst)-1]
				dst, i, bond = appendAtom(dst[:len(dst)-1], text, last.Start, last.Bond)
			}
			continue
		}
		dst, i, bond = appendAtom(dst, text, i, bond)
	}
	return dst
}

// appendAtom appends the units of the atom at i, or skips the white space there.
// It returns where to go on, and the bond at that place.
func appendAtom(dst []Unit, text string, i int, bond Bond) ([]Unit, int, Bond) {
	if end := skipSpace(text, i); end > i {
		return dst, end, Cut
	}
	end, alone := atomEnd(text, i)
	after := Free
	if alone {
		bond, after = Cut, Cut
	}
	// Corpora show too few of these signs for a model to learn that they are no part of a Chinese word.
	if r, _ := runeAt(text, i); isSign(r) {
		if before, _ := utf8.DecodeLastRuneInString(text[:i]); isHan(before) {
			bond = Cut
		}
		if next, _ := runeAt(text, end); isHan(next) {
			after = Cut
		}
	}
	for i < end {
		next := graphemeEnd(text, i)
		dst = append(dst, Unit{i, next, bond})
		i, bond = next, Joined
	}
	return dst, end, after
}

// isSign reports whether r is a currency or mathematical sign.
func isSign(r rune) bool { return !isHan(r) && unicode.In(r, unicode.Sc, unicode.Sm) }

// isChineseAt reports whether text[i:] starts with a common Han character or
// Chinese punctuation mark. Each is three bytes long and, with no mark after
// it, a whole atom.
func isChineseAt(text string, i int) bool {
	if i+3 > len(text) {
		return false
	}
	c := uint32(text[i])<<16 | uint32(text[i+1])<<8 | uint32(text[i+2])
	return c&0xC0C0 == 0x8080 && (c-0xE40000 < 0x060000 || // U+4000 to U+9FFF
		c-0xE38081 < 0x1F || // 、。《》「」【】
		c-0xEFBC81 < 0x0F && c != 0xEFBC84 && c != 0xEFBC8B || // ！（）， but not the signs ＄ and ＋
		c-0xEFBC9A < 0x02 || c == 0xEFBC9F || // ：；？
		c-0xE28090 < 0x18) // —‘’“”…
}
