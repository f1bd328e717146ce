package pieces

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/wire"
)

// bytePair is RoBERTa's method. Text is cut into runs of letters, digits and marks,
// each with the space before it. A run starts as bytes, and neighbours then merge,
// the pair of lowest rank first.
type bytePair struct {
	addsSpace bool // before a text that has none
	trims     bool // spaces from the ends of a piece's span
	// sparesFirst leaves a single space in the span of the first piece.
	sparesFirst bool

	bytes  []int32    // the ID of each byte
	ranks  keys.Index // of each pair of IDs, from 1
	merged []int32    // the ID that each rank makes
}

func pairKey(left, right int32) uint64 { return keys.Mix(uint64(left)<<32 | uint64(right)) }

func (p *bytePair) store(w *wire.Writer) {
	w.Int(bytePairMethod)
	for _, flag := range []bool{p.addsSpace, p.trims, p.sparesFirst} {
		w.Bool(flag)
	}
	wire.Put(w, p.bytes)
	wire.Put(w, p.merged)
	p.ranks.Store(w)
}

func loadBytePair(r *wire.Reader, size int) *bytePair {
	p := &bytePair{addsSpace: r.Bool(), trims: r.Bool(), sparesFirst: r.Bool(), bytes: wire.View[int32](r), merged: wire.View[int32](r)}
	p.ranks = keys.LoadIndex(r, len(p.merged))
	isNoID := func(id int32) bool { return id < 0 || int(id) >= size }
	r.Require(len(p.bytes) == 256 && !slices.ContainsFunc(p.bytes, isNoID) && !slices.ContainsFunc(p.merged, isNoID))
	return p
}

// A symbol is a piece in the making. It lies at its first byte in a list of a run's bytes.
type symbol struct {
	id             int32 // or -1 once it has merged into the one before
	previous, next int32
	character      layer.Span // that the byte here belongs to
}

func (p *bytePair) appendPieces(dst []Piece, text string, _ *Tokenizer, m *Memory) []Piece {
	added := 0
	if p.addsSpace && text != "" && text[0] != ' ' {
		text, added = " "+text, 1
	}
	for start := 0; start < len(text); {
		run := text[start : start+runLen(text[start:])]
		m.symbols = p.spell(m.symbols[:0], run, start-added)
		p.merge(m.symbols, &m.merges)
		for i := int32(0); int(i) < len(run); i = m.symbols[i].next {
			s := m.symbols[i]
			span := layer.Span{Start: max(s.character.Start, 0), End: m.symbols[s.next-1].character.End}
			dst = append(dst, Piece{s.id, p.trim(span, run[i:s.next])})
		}
		start += len(run)
	}
	return dst
}

// spell appends a symbol for each byte of a run, which lies at an offset of the text.
func (p *bytePair) spell(dst []symbol, run string, offset int) []symbol {
	for start := 0; start < len(run); {
		_, size := utf8.DecodeRuneInString(run[start:])
		span := layer.Span{Start: start, End: start + size}
		for ; start < span.End; start++ {
			dst = append(dst, symbol{p.bytes[run[start]], int32(start - 1), int32(start + 1), span.Moved(offset)})
		}
	}
	return dst
}

func (p *bytePair) merge(symbols []symbol, q *queue) {
	rankAt := func(i int32) uint32 {
		if i < 0 || symbols[i].id < 0 || int(symbols[i].next) == len(symbols) {
			return 0
		}
		return p.ranks.Get(pairKey(symbols[i].id, symbols[symbols[i].next].id))
	}
	offer := func(i int32) {
		if rank := rankAt(i); rank > 0 {
			q.push(uint64(rank)<<32 | uint64(i))
		}
	}
	for i := range symbols {
		offer(int32(i))
	}
	for len(*q) > 0 {
		least := q.pop()
		rank, i := uint32(least>>32), int32(least)
		if rankAt(i) != rank { // a neighbour has merged since
			continue
		}
		left, right := &symbols[i], &symbols[symbols[i].next]
		left.id, left.next = p.merged[rank-1], right.next
		right.id = -1
		if int(left.next) < len(symbols) {
			symbols[left.next].previous = i
		}
		offer(left.previous)
		offer(i)
	}
}

func (p *bytePair) trim(span layer.Span, piece string) layer.Span {
	if !p.trims {
		return span
	}
	leading := len(piece) - len(strings.TrimLeft(piece, " "))
	trailing := len(piece) - len(strings.TrimRight(piece, " "))
	if span.Start == 0 && leading == 1 && (p.sparesFirst || p.addsSpace) {
		leading = 0
	}
	span.Start = min(span.Start+leading, span.End)
	span.End = max(span.End-trailing, span.Start)
	return span
}

type runClass int

const (
	spaces runClass = iota
	letters
	numbers
	marks
)

func classOf(r rune) runClass {
	switch {
	case unicode.IsLetter(r):
		return letters
	case unicode.IsSpace(r):
		return spaces
	case unicode.IsNumber(r):
		return numbers
	}
	return marks
}

// runLen returns how much of a text GPT-2's pattern matches:
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func runLen(text string) int {
	if text[0] == '\'' {
		for _, ending := range []string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
			if strings.HasPrefix(text, ending) {
				return len(ending)
			}
		}
	}
	body := strings.TrimPrefix(text, " ")
	first, _ := utf8.DecodeRuneInString(body)
	class := classOf(first)
	rest := strings.TrimLeftFunc(body, func(r rune) bool { return classOf(r) == class })
	n := len(text) - len(rest)
	if _, last := utf8.DecodeLastRuneInString(text[:n]); class == spaces && rest != "" && n > last {
		return n - last
	}
	return n
}

// A queue is a binary heap, with its least number first.
type queue []uint64

func (q *queue) push(x uint64) {
	heap := append(*q, x)
	for i := len(heap) - 1; i > 0 && heap[i] < heap[(i-1)/2]; i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], heap[i]
	}
	*q = heap
}

func (q *queue) pop() uint64 {
	heap, n := *q, len(*q)-1
	least := heap[0]
	heap[0] = heap[n]
	for i, child := 0, 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && heap[child+1] < heap[child] {
			child++
		}
		if heap[i] <= heap[child] {
			break
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
	*q = heap[:n]
	return least
}
