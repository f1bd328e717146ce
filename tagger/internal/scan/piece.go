package scan

import (
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/tagger/internal/ascii"
)

// PieceAt applies the rules of [AppendUnits] a piece at a time, all but those for numbers
// in Han numerals. Given where the last piece ended, it returns the next run of units
// that are Joined, and whether a word must begin at each of its edges. White space
// gives an empty piece, after it.
func PieceAt(text string, i int) (start, end int, cutBefore, cutAfter bool) {
	if end := skip(text, i, ascii.IsAlnum); end > i && endsPlainly(text, end) {
		return i, end, false, false
	}
	if isCommonHanAt(text, i) {
		return i, graphemeEnd(text, i), false, false
	}
	if dot := i + len("·"); strings.HasPrefix(text[i:], "·") && isCommonHanAt(text, dot) {
		return i, dot, false, false
	}
	if end := skipSpace(text, i); end > i {
		return end, end, true, true
	}
	least, cutBefore, cutAfter := pieceAt(text, i)
	for end = i; end < least; {
		end = graphemeEnd(text, end)
	}
	return i, end, cutBefore, cutAfter
}

// endsPlainly reports whether no rule carries a run of ASCII letters and digits past i.
func endsPlainly(text string, i int) bool {
	if i == len(text) || text[i] < utf8.RuneSelf {
		return i == len(text) || text[i] == ' ' || text[i] == ')'
	}
	return isCommonHanAt(text, i) || isCommonMarkAt(text, i) && !(isASCIIDigit(byteAt(text, i+hanLen)) || byteAt(text, i+hanLen) == 0xEF)
}
