package pieces

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/wire"
)

// wordPiece is BERT's method. Text is normalised and cut at spaces and punctuation,
// and each word then gives up its longest known beginning until none of it is left.
type wordPiece struct {
	cleans, isolatesHan, stripsAccents, lowers bool

	vocabulary vocabulary
	inner      uint64 // the key of the mark, such as ##, on pieces that begin no word
	maxWordLen int
}

func (p *wordPiece) store(w *wire.Writer) {
	w.Int(wordPieceMethod)
	for _, flag := range []bool{p.cleans, p.isolatesHan, p.stripsAccents, p.lowers} {
		w.Bool(flag)
	}
	p.vocabulary.Store(w)
	w.Uint64(p.inner)
	w.Int(p.maxWordLen)
}

func loadWordPiece(r *wire.Reader, size int) *wordPiece {
	return &wordPiece{r.Bool(), r.Bool(), r.Bool(), r.Bool(), loadVocabulary(r, size), r.Uint64(), r.Int()}
}

func (p *wordPiece) appendPieces(dst []Piece, text string, t *Tokenizer, m *Memory) []Piece {
	m.text = p.normalize(m.text[:0], text)
	start := 0
	for i, c := range m.text {
		isSpace := unicode.IsSpace(c.rune)
		if !isSpace && !isPunctuation(c.rune) && !(p.isolatesHan && isHan(c.rune)) {
			continue
		}
		dst = p.appendWord(dst, m.text[start:i], t.Unknown)
		if !isSpace {
			dst = p.appendWord(dst, m.text[i:i+1], t.Unknown)
		}
		start = i + 1
	}
	return p.appendWord(dst, m.text[start:], t.Unknown)
}

func (p *wordPiece) appendWord(dst []Piece, word []character, unknown int32) []Piece {
	first := len(dst)
	var mark uint64
	for rest := word; len(rest) > 0; mark = p.inner {
		id, length := unknown, 0
		p.vocabulary.eachPrefix(mark, rest, func(longer int32, n int) { id, length = longer, n })
		if length == 0 || len(word) > p.maxWordLen {
			return append(dst[:first], Piece{unknown, spanOf(word)})
		}
		dst = append(dst, Piece{id, spanOf(rest[:length])})
		rest = rest[length:]
	}
	return dst
}

func (p *wordPiece) normalize(dst []character, text string) []character {
	for start := 0; start < len(text); {
		r, size := utf8.DecodeRuneInString(text[start:])
		span := layer.Span{Start: start, End: start + size}
		start += size
		if p.cleans && isNoise(r) {
			continue
		}
		var parts []byte
		if p.stripsAccents && r >= utf8.RuneSelf && isOld(r) {
			var encoded, decomposed [32]byte
			parts = norm.NFD.Append(decomposed[:0], utf8.AppendRune(encoded[:0], r)...)
		}
		if parts == nil {
			dst = p.appendCased(dst, character{r, span})
		}
		for _, part := range string(parts) {
			if !isAccent(part) {
				dst = p.appendCased(dst, character{part, span})
			}
		}
	}
	return dst
}

func (p *wordPiece) appendCased(dst []character, c character) []character {
	switch {
	case !p.lowers:
		return append(dst, c)
	case c.rune == 'İ': // the one capital that lowers to two characters
		return append(dst, character{'i', c.Span}, character{'\u0307', c.Span})
	}
	return append(dst, character{unicode.ToLower(c.rune), c.Span})
}

// The tokenizers library has the categories of Unicode 8, and takes later characters for letters.
var oldCharacters = sync.OnceValue(func() *unicode.RangeTable { return rangetable.Assigned("8.0.0") })

func isOld(r rune) bool { return unicode.Is(oldCharacters(), r) }

// isAccent and isPunctuation name the characters whose category has changed since.
func isAccent(r rune) bool {
	return r == 0x1734 || unicode.Is(unicode.Mn, r) && r != 0x1885 && r != 0x1886 && r != 0xA9BD && r != 0x111C9
}

func isNoise(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || !isHan(r) && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && isOld(r)
}

func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || r > ' ' && r < 0x7F && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	return r == 0x166D || r == 0x111C9 || !isHan(r) && unicode.IsPunct(r) && isOld(r)
}

// isHan has BERT's own ranges, which are not quite Unicode's.
func isHan(r rune) bool {
	return r >= 0x4E00 && r <= 0x9FFF || r >= 0x3400 && r <= 0x4DBF || r >= 0xF900 && r <= 0xFAFF ||
		r >= 0x20000 && r <= 0x2A6DF || r >= 0x2A700 && r <= 0x2B81F || r >= 0x2B920 && r <= 0x2CEAF || r >= 0x2F800 && r <= 0x2FA1F
}
