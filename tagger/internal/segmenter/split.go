package segmenter

import (
	"math"
	"slices"
	"sync"

	"github.com/seqtag/seqtag/internal/layer"
)

// A long text is split a window of pieces at a time. Words near a window's end are
// decided again in the next, where the text after them can be seen. That one starts
// early enough to find the grams that reach into them.
const (
	placeBits = 9
	places    = 1 << placeBits
	window    = places - 2*maxGram
	overlap   = 64
)

// A piece is text that the rules keep whole: a grapheme, a Latin word, a number or an address.
// A scan sets its span, its symbol and its cut. The rest is a search's.
type piece struct {
	layer.Span

	// The scores of the grams that start here.
	scores  [mostTerms]byte
	pair    [pairTerms]byte
	words   [2]byte // of three pieces and of four
	longest uint16  // the size of the longest in search.long, or 0
	cut     int32   // certain if the rules say that a word begins here, and else 0; longer grams add to it

	next   uint32 // in its low bits, where the first word of the best split from here ends
	slot   uint32 // of the longest gram found so far
	best   int32  // the score of that split, above the place of this piece
	key    uint64 // of the gram that is being looked up
	symbol symbol
}

// certain is the score of a cut that the rules make. It is 340 nats, which no trained words outweigh.
const certain = 1 << 11

// A search is the memory for one window. Its pieces are from 1 to n, with an edge on
// either side. Each step is a loop over all of them, so that the reads of memory
// overlap and no branch depends on the text.
type search struct {
	pieces [places]piece
	n      int
	walks  [places]uint16 // the pieces at which a longer gram may start

	long    [places][maxGram + 1]int8 // the scores of words past shortWord, by start and size
	hasLong bool                      // one of them counts
}

var searches = sync.Pool{New: func() any { return new(search) }}

// AppendWords implements stage.WordScorer.
func (m *model) AppendWords(dst []layer.Span, text string) []layer.Span {
	s := searches.Get().(*search)
	dst = s.split(m, dst, text)
	searches.Put(s)
	return dst
}

func (s *search) split(m *model, dst []layer.Span, text string) []layer.Span {
	for from, done := 0, 0; ; {
		n, stop := m.scan(s.pieces[1:window+1], text, from)
		s.n = n
		end := &s.pieces[n+1]
		end.Start, end.End, end.symbol = stop, math.MaxInt, edge
		s.findGrams(m)
		s.choose()
		first := 1
		for s.pieces[first].End <= done {
			first++
		}
		s.pieces[first].Start = max(s.pieces[first].Start, done)
		if stop == len(text) {
			dst, _ = s.appendWords(dst, first, n)
			return dst
		}
		dst, first = s.appendWords(dst, first, n-overlap)
		from, done = s.pieces[first-maxGram].Start, s.pieces[first].Start
	}
}

// findGrams goes down from every piece at once, a size at a time.
func (s *search) findGrams(m *model) {
	var n int
	if t := &m.grams[0]; hasAssembly {
		n = findPairsAsm(&s.pieces[0].Start, s.walks[:s.n+1], t.factor, t.homes, t.displacements, t.records, m.symbols)
	} else {
		n = s.findPairsPlain(m)
	}
	s.hasLong = false
	for size := 3; n > 0 && size < len(m.grams)+2; size++ {
		if t := &m.grams[size-2]; hasAssembly && size <= shortWord {
			n = findLongerAsm(&s.pieces[0].Start, s.walks[:n], t.factor, t.homes, t.displacements, t.records, size)
		} else {
			n = s.findLongerPlain(t, n, size)
		}
	}
}

func (s *search) choose() {
	// Even where a forged model's sums overflow, no word can pass the end.
	never := int32(math.MinInt32/2 + s.n + 1)
	if hasAssembly && !s.hasLong {
		chooseAsm(&s.pieces[0].Start, s.n, never)
	} else {
		s.choosePlain(never)
	}
}

// appendWords appends the best words that start from one piece up to another, and returns the piece after them.
func (s *search) appendWords(dst []layer.Span, first, last int) ([]layer.Span, int) {
	n, i := len(dst), uint32(first)
	dst = slices.Grow(dst, last)[:n+last]
	for ; i <= uint32(last); n++ {
		p := &s.pieces[i%places]
		i = p.next % places
		dst[n] = layer.Span{Start: p.Start, End: s.pieces[(i-1)%places].End}
	}
	return dst[:n], int(i)
}
