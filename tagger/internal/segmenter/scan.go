package segmenter

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/tagger/internal/ascii"
	"github.com/seqtag/seqtag/tagger/internal/numeral"
	"github.com/seqtag/seqtag/tagger/internal/scan"
)

// scan fills pieces with those of text from i on, of which the first begins a word.
// It returns how many there are, and where it stopped.
func (a *alphabet) scan(pieces []piece, text string, i int) (n, stop int) {
	for cut := int32(certain); i < len(text) && n < len(pieces); {
		if repeats := i >= 3 && len(text)-i >= 3 && text[i-3:i] == text[i:i+3]; text[i] >= 0xe0 && !repeats {
			found, cutAfter := a.scanQuick(pieces[n:], text, i, cut)
			if found > 0 && i+3*found < len(text) && n+found < len(pieces) && mayJoin(text[i+3*found-3:]) {
				found, cutAfter = a.scanQuick(pieces[n:n+found-1], text, i, cut)
			}
			n, i, cut = n+found, i+3*found, cutAfter
			if i == len(text) || n == len(pieces) {
				break
			}
		}
		n, i, cut = a.scanByRule(pieces, n, text, i, cut)
	}
	return n, i
}

// scanByRule takes the piece or the white space at i, and returns the new n, i and cut.
// A number in Han numerals shows only at its sign, and then replaces earlier pieces.
func (a *alphabet) scanByRule(pieces []piece, n int, text string, i int, cut int32) (int, int, int32) {
	start, end, cutBefore, cutAfter := scan.PieceAt(text, i)
	if start == end {
		return n, end, certain
	}
	symbol := a.symbolOf(text[i:end])
	if c := text[i]; (c == '-' || c == '_') && end == i+1 && i > 0 && end < len(text) && ascii.IsAlnum(text[i-1]) && ascii.IsAlnum(text[end]) {
		symbol = link
	}
	if spelled := spelledAround(pieces[:n], text, i); spelled.End > 0 {
		for ; n > 0 && pieces[n-1].End > spelled.Start; n-- {
			i, cut = pieces[n-1].Start, pieces[n-1].cut
		}
		for end < spelled.End {
			_, end, _, cutAfter = scan.PieceAt(text, end)
		}
		goesOn := end > spelled.End && ascii.IsAlnum(text[spelled.End]) // as the figures of 百分之3kg do
		symbol, cutBefore, cutAfter = number, spelled.CutBefore, cutAfter || spelled.CutAfter && !goesOn
	}
	p := &pieces[n]
	p.Start, p.End, p.symbol, p.cut = i, end, symbol, cut|cutIf(cutBefore)
	return n + 1, end, cutIf(cutAfter)
}

// spelledAround returns the number in Han numerals that has a sign at i, if any. It
// starts after any that the pieces before hold.
func spelledAround(before []piece, text string, i int) numeral.Number {
	isSign := text[i] >= 0xe0 && len(text)-i >= 3 && strings.Contains(numeral.Signs, text[i:i+3])
	if !isSign || numeral.Around(text, 0, i).End == 0 {
		return numeral.Number{}
	}
	for _, p := range slices.Backward(before) {
		if p.symbol == number || i-p.End > 3*overlap {
			return numeral.Around(text, p.End, i)
		}
	}
	return numeral.Around(text, 0, i)
}

func cutIf(must bool) int32 {
	if must {
		return certain
	}
	return 0
}

// mayJoin reports whether the quick character that text begins with may be tied to
// the next, which is not quick there: a repeat, or perhaps a combining mark.
func mayJoin(text string) bool {
	r, _ := utf8.DecodeRuneInString(text[3:])
	plain := r < 0x300 || 0x2010 <= r && r <= 0x2027 || 0x3400 <= r && r <= 0x9fff || '！' <= r && r <= '～'
	return !plain || strings.HasPrefix(text[3:], text[:3])
}

// scanQuick is scan for a run of quick characters, in which no separator is repeated.
// It takes and returns the cut that is due to the piece before.
func (a *alphabet) scanQuick(pieces []piece, text string, i int, cut int32) (int, int32) {
	stop, end, last := i, i+3*min(len(pieces), (len(text)-i)/3), int(cut/certain*separator)
	if hasAssembly && i < end {
		stop, last = scanQuickAsm(&pieces[0].Start, text, i, end, &a.byRune[0], last)
	} else {
		stop, last = a.scanQuickPlain(pieces, text, i, end, last)
	}
	return (stop - i) / 3, cutIf(last&separator != 0)
}

// scanAll returns the pieces of a text between two edges.
func (a *alphabet) scanAll(room []piece, text string) []piece {
	room = append(room[:0], make([]piece, utf8.RuneCountInString(text)+2)...)
	n, _ := a.scan(room[1:], text, 0)
	room[0].cut = certain
	room[n+1] = piece{Span: layer.Span{Start: len(text), End: len(text)}, symbol: edge, cut: certain}
	return room[:n+2]
}
