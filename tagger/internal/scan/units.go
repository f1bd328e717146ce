package scan

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/tagger/internal/ascii"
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
// The first unit and any after white space are [Cut]. So are both edges of a
// mark that parts words, a URL, an e-mail address, a file name, a date, an emoji
// and an invisible character, and the edge between a Han character and a sign
// such as $ or +. Units inside a Latin word, a number, a date, a file name, a URL
// or an address are [Joined]. The rest are [Free].
func AppendUnits(dst []Unit, text string) []Unit {
	first := len(dst)
	bond := Cut
	for i := 0; i < len(text); {
		switch {
		case isCommonHanAt(text, i):
			for ; isCommonHanAt(text, i); i += hanLen {
				dst = append(dst, Unit{i, i + hanLen, bond})
				bond = Free
			}
			if byteAt(text, i) >= utf8.RuneSelf && !isCommonMarkAt(text, i) {
				// The last character of the run may have combining marks after it.
				last := dst[len(dst)-1]
				dst, i, bond = appendPiece(dst[:len(dst)-1], text, last.Start, last.Bond)
			}
		case isCommonMarkAt(text, i) && !strings.HasSuffix(text[:i], text[i:i+hanLen]) &&
			(byteAt(text, i+hanLen) < utf8.RuneSelf || isCommonHanAt(text, i+hanLen)):
			dst = append(dst, Unit{i, i + hanLen, Cut})
			i += hanLen
			bond = Cut
		default:
			end := skip(text, i, ascii.IsAlnum)
			if end == i || !isCommonHanAt(text, end) {
				dst, i, bond = appendPiece(dst, text, i, bond)
				continue
			}
			for ; i < end; i++ {
				dst = append(dst, Unit{i, i + 1, bond})
				bond = Joined
			}
			bond = Free
		}
	}
	joinSpelledNumbers(dst[first:], text)
	return dst
}

// appendPiece appends the units of the compound or atom at i, or skips the white
// space there. It returns where to go on, and the bond at that place.
func appendPiece(dst []Unit, text string, i int, bond Bond) ([]Unit, int, Bond) {
	if end := skipSpace(text, i); end > i {
		return dst, end, Cut
	}
	end, cutBefore, cutAfter := pieceAt(text, i)
	if cutBefore {
		bond = Cut
	}
	for i < end {
		next := graphemeEnd(text, i)
		dst = append(dst, Unit{i, next, bond})
		i = next
		bond = Joined
	}
	if cutAfter {
		return dst, i, Cut
	}
	return dst, i, Free
}

// pieceAt returns the end of what a segmenter may not cut at i, and whether it must cut at each edge.
func pieceAt(text string, i int) (end int, cutBefore, cutAfter bool) {
	end, alone := atomEnd(text, i)
	if alone {
		return end, true, true
	}
	if compound := compoundEnd(text, i); compound > i {
		return compound, true, true
	}
	r, size := runeAt(text, i)
	before := runeBefore(text, i)
	if number := signedNumberEnd(text, i); number > i {
		return max(number, end), !isDigit(r), false
	}
	after, _ := runeAt(text, end)
	switch {
	case end > i+size:
		return end, false, false
	case r == ':' && isDigit(before) && isDigit(after): // a score or a ratio
		return end, false, false
	case isSeparator(r), r == '．' && !IsHan(before): // between Han characters that dot parts a foreign name
		return end, !repeatsMark(before, r), !repeatsMark(r, after)
	case isHyphen(r) && isRangeDash(text, i):
		return end, true, true
	case isSign(r):
		// Corpora show too few of these for a model to learn that they are no part of a Chinese word.
		return end, IsHan(before), IsHan(after)
	}
	return end, false, false
}

// compoundEnd returns the end of the date, file name or abbreviation at i, which
// is a word by itself although it holds punctuation, or i if there is none.
func compoundEnd(text string, i int) int {
	if end := fileNameEnd(text, i); end > i {
		return end
	}
	if end := digitGroupsEnd(text, i); end > i {
		return end
	}
	return abbreviationEnd(text, i)
}

// abbreviationEnd returns the end of an English abbreviation at i that keeps its
// periods in Chinese text, where the stop after PS or 选A ends a sentence.
func abbreviationEnd(text string, i int) int {
	if end := dottedLettersEnd(text, i); end > i && byteAt(text, end) == '.' {
		return end + 1
	} else if end >= i+len("G.D.P") {
		return end
	}
	end := skip(text, i, isASCIILetter)
	if byteAt(text, end) != '.' || byteAt(text, end+1) == '.' {
		return i
	}
	switch word := text[i:end]; word {
	case "Mr", "Mrs", "Ms", "Dr", "Prof", "St":
		return end + 1
	default:
		inName := byteAt(text, i-1) == ' ' && (isASCIILower(byteAt(text, i-2)) || byteAt(text, i-2) == ',')
		if (inName || word == "No") && abbreviationKind(word, text[end+1:]) != notAbbreviation {
			return end + 1
		}
	}
	return i
}

// isSeparator reports whether r is a mark that parts words, where no number or name has taken it in.
func isSeparator(r rune) bool {
	switch r {
	case '，', '。', '、', '；', '：', '！', '？', '｡', '､', '…', '—', '“', '”', '‘', '＂', '（', '）', '［', '］', '｛', '｝',
		',', '.', ';', ':', '!', '?', '"', '(', ')', '[', ']', '{', '}':
		return true
	}
	return '〈' <= r && r <= '】' || '〔' <= r && r <= '〛'
}

// repeatsMark reports whether two marks in a row may be one token, as …… and ？！ are.
func repeatsMark(first, second rune) bool {
	exclaims := func(r rune) bool { return r == '!' || r == '?' || r == '！' || r == '？' }
	return first == second || exclaims(first) && exclaims(second)
}

// isSign reports whether r is a currency or mathematical sign.
func isSign(r rune) bool { return !IsHan(r) && unicode.In(r, unicode.Sc, unicode.Sm) }

// isCommonHanAt reports whether text[i:] starts with a character from U+4000 to
// U+9FFF. Each is three bytes long and, with no mark after it, a whole atom.
func isCommonHanAt(text string, i int) bool {
	return i+2 < len(text) && text[i]-0xE4 < 6 && text[i+1]&0xC0 == 0x80 && text[i+2]&0xC0 == 0x80
}

// isCommonMarkAt reports whether text[i:] starts with one of the usual separators of Chinese prose.
func isCommonMarkAt(text string, i int) bool {
	switch text[i:min(i+hanLen, len(text))] {
	case "，", "。", "、", "：", "；", "“", "”", "（", "）", "《", "》", "「", "」":
		return true
	}
	return false
}
