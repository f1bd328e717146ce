package seqbleve

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A span is a range of bytes.
type span struct{ start, end int }

// A folded text is in Simplified characters, small letters and usual widths, without invisible characters.
type folded struct {
	text    string
	origins []origin // for each byte
}

// An origin is the character of the original, with its marks, that a byte came from.
type origin struct{ start, end int32 }

func (f folded) in(s span) string { return f.text[s.start:s.end] }

func (f folded) inOriginal(s span) span {
	return span{int(f.origins[s.start].start), int(f.origins[s.end-1].end)}
}

func (s *splitter) fold(text string) folded {
	out := make([]byte, 0, len(text))
	origins := make([]origin, 0, len(text))
	for start, end := 0, 0; start < len(text); start = end {
		r, size := utf8.DecodeRuneInString(text[start:])
		if next, _ := utf8.DecodeRuneInString(text[start+size:]); isPlain(r) && isPlain(next) {
			end = start + size
			out = utf8.AppendRune(out, s.lexicon.Fold(r))
		} else {
			end = start + max(size, norm.NFKC.NextBoundaryInString(text[start:], true))
			out = s.appendFolded(out, text[start:end])
		}
		for len(origins) < len(out) {
			origins = append(origins, origin{int32(start), int32(end)})
		}
	}
	return folded{string(out), origins}
}

// isPlain accepts most characters: those that need no normalising, and join no other.
func isPlain(r rune) bool { return r < utf8.RuneSelf || isCommonHan(r) }

func isCommonHan(r rune) bool { return '一' <= r && r <= '鿿' }

// appendFolded takes a character with its marks.
func (s *splitter) appendFolded(dst []byte, character string) []byte {
	normal := norm.NFKC.String(character)
	first, _ := utf8.DecodeRuneInString(character)
	if len(normal) > 1 && normal[0] < utf8.RuneSelf && unicode.In(first, unicode.So, unicode.No) {
		normal = " " + normal + " " // ™ and ½ are no part of their neighbours
	}
	for _, r := range normal {
		if !unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			dst = utf8.AppendRune(dst, s.lexicon.Fold(r))
		}
	}
	return dst
}
