package segmenter

import (
	"math"
	"slices"
	"sync"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/tagger/internal/stage"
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

	long       [places][maxGram + 1]int8 // the scores of words past shortWord, by start and size
	longStarts []int                     // of those that count
	edges      []int                     // the piece after each text, when the window has several
}

var searches = sync.Pool{New: func() any { return new(search) }}

// AppendWords implements stage.WordScorer.
func (m *model) AppendWords(dst []layer.Span, text string) []layer.Span {
	s := searches.Get().(*search)
	dst = s.split(m, dst, text)
	searches.Put(s)
	return dst
}

// SplitEach implements stage.WordScorer.
func (m *model) SplitEach(texts []stage.Splitting) {
	s := searches.Get().(*search)
	for len(texts) > 0 {
		texts = texts[s.splitSome(m, texts):]
	}
	searches.Put(s)
}

// splitSome takes the texts that fit in a window, or else the first, and returns how many that
// is. They share an edge, across which there is no gram, so one pass finds the grams of all.
func (s *search) splitSome(m *model, texts []stage.Splitting) int {
	s.edges = s.edges[:0]
	for last := 0; len(s.edges) < len(texts) && last < window; last = s.n + 1 {
		text := texts[len(s.edges)].Text
		n, stop := m.scan(s.pieces[last+1:window+1], text, 0)
		if stop < len(text) {
			break
		}
		s.endAt(last+n, stop)
		s.edges = append(s.edges, s.n+1)
	}
	if len(s.edges) == 0 {
		texts[0].Words = s.split(m, texts[0].Words, texts[0].Text)
		return 1
	}
	s.findGrams(m)
	before := 0
	for i, after := range s.edges {
		n := after - before - 1
		s.choose(before, n)
		texts[i].Words, _ = s.appendWords(texts[i].Words, before, 1, n)
		before = after
	}
	return len(s.edges)
}

// endAt makes piece n the last, before a place in the text.
func (s *search) endAt(n, stop int) {
	s.n = n
	end := &s.pieces[n+1]
	end.Start, end.End, end.symbol = stop, math.MaxInt, edge
}

func (s *search) split(m *model, dst []layer.Span, text string) []layer.Span {
	for from, done := 0, 0; ; {
		n, stop := m.scan(s.pieces[1:window+1], text, from)
		s.endAt(n, stop)
		s.findGrams(m)
		s.choose(0, n)
		first := 1
		for s.pieces[first].End <= done {
			first++
		}
		s.pieces[first].Start = max(s.pieces[first].Start, done)
		if stop == len(text) {
			dst, _ = s.appendWords(dst, 0, first, n)
			return dst
		}
		dst, first = s.appendWords(dst, 0, first, n-overlap)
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
	s.longStarts = s.longStarts[:0]
	for size := 3; n > 0 && size < len(m.grams)+2; size++ {
		if t := &m.grams[size-2]; hasAssembly && size <= shortWord {
			n = findLongerAsm(&s.pieces[0].Start, s.walks[:n], t.factor, t.homes, t.displacements, t.records, size)
		} else {
			n = s.findLongerPlain(t, n, size)
		}
	}
}

// choose finds the best split of the n pieces after an edge, from which their places then count.
func (s *search) choose(before, n int) {
	// Even where a forged model's sums overflow, no word can pass the end.
	never := int32(math.MinInt32/2 + n + 1)
	hasLong := slices.ContainsFunc(s.longStarts, func(i int) bool { return before < i && i <= before+n })
	if hasAssembly && !hasLong {
		chooseAsm(&s.pieces[before].Start, n, never)
	} else {
		s.choosePlain(before, n, never)
	}
}

// appendWords appends the best words that start from one place after an edge up to another, and returns the place after them.
func (s *search) appendWords(dst []layer.Span, before, first, last int) ([]layer.Span, int) {
	n, i := len(dst), uint32(first)
	dst = slices.Grow(dst, last)[:n+last]
	for offset := uint32(before); i <= uint32(last); n++ {
		p := &s.pieces[(offset+i)%places]
		i = p.next % places
		dst[n] = layer.Span{Start: p.Start, End: s.pieces[(offset+i-1)%places].End}
	}
	return dst[:n], int(i)
}
