// Package scan holds the rules for raw text: where tokens, sentences and clauses end, and
// what a segmenter may not cut. Package tokenize is its public face, and states its contract.
package scan

import "github.com/seqtag/seqtag/internal/layer"

// A Span is a stretch of a text, in bytes.
type Span = layer.Span

// AppendGraphemes appends each grapheme that is not white space.
func AppendGraphemes(dst []Span, text string) []Span {
	for start := skipSpace(text, 0); start < len(text); {
		for ; isWideAt(text, start) && isWideAt(text, start+hanLen); start += hanLen {
			dst = append(dst, Span{Start: start, End: start + hanLen})
		}
		end := graphemeEnd(text, start)
		dst = append(dst, Span{Start: start, End: end})
		start = skipSpace(text, end)
	}
	return dst
}

// isWideAt reports whether a common character or mark of Chinese is at i. Two in a row are never one grapheme.
func isWideAt(text string, i int) bool {
	if i+hanLen > len(text) {
		return false
	}
	first, second := text[i], text[i+1]
	isHan, isMark := first-0xE4 < 6 && second&0xC0 == 0x80, first == 0xEF && second == 0xBC || first == 0xE3 && second == 0x80
	return isHan && text[i+2]&0xC0 == 0x80 || isMark && text[i+2]-0x81 < 0x29
}

// AppendFields appends what lies between white space.
func AppendFields(dst []Span, text string) []Span {
	for start := skipSpace(text, 0); start < len(text); {
		end := start + 1
		for !atSpace(text, end) {
			end++
		}
		dst = append(dst, Span{Start: start, End: end})
		start = skipSpace(text, end)
	}
	return dst
}

// NextAtom returns the end of the atom or the white space at i.
func NextAtom(text string, i int) int {
	if end := skipSpace(text, i); end > i {
		return end
	}
	end, _ := atomEnd(text, i)
	return end
}
