// Package scan holds the rules for raw text: where tokens, sentences and clauses end, and
// what a segmenter may not cut. Package tokenize is its public face, and states its contract.
package scan

import "github.com/seqtag/seqtag/internal/layer"

// A Span is a stretch of a text, in bytes.
type Span = layer.Span

// AppendGraphemes appends each grapheme that is not white space.
func AppendGraphemes(dst []Span, text string) []Span {
	for start := skipSpace(text, 0); start < len(text); {
		for last := wideEnd(text, start) - hanLen; start < last; start += hanLen {
			dst = append(dst, Span{Start: start, End: start + hanLen})
		}
		end := graphemeEnd(text, start)
		dst = append(dst, Span{Start: start, End: end})
		start = skipSpace(text, end)
	}
	return dst
}

// wideEnd passes over the common characters and marks of Chinese. Two in a row are never one grapheme.
func wideEnd(text string, i int) int {
	for ; i+hanLen <= len(text); i += hanLen {
		first, second, third := text[i], text[i+1], text[i+2]
		isHan := first-0xE4 < 6 && (second^0x80)|(third^0x80) < 0x40
		if !isHan && !((first == 0xEF && second == 0xBC || first == 0xE3 && second == 0x80) && third-0x81 < 0x29) {
			break
		}
	}
	return i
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
