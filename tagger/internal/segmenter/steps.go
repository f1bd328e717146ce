package segmenter

import "encoding/binary"

// These are the steps of a search in plain Go. On amd64 each has a twin in assembly,
// which knows the layout of a piece.

//go:generate go run -C ../../../tools ./genasm segmenter

// scanQuickPlain fills a piece for each quick character of text[i:end] until it meets another, or a
// repeated separator. It takes and returns the place and the entry in byRune of the character before.
func (a *alphabet) scanQuickPlain(pieces []piece, text string, i, end, last int) (int, int) {
	for n := 0; i < end; n, i = n+1, i+3 {
		// Without the bits that mark a sequence of three bytes, only the character's own are left.
		b := text[i : i+3]
		high, middle, low := uint(b[0])^0xe0, uint(b[1])^0x80, uint(b[2])^0x80
		entry := int(a.byRune[uint16(high<<12|middle<<6|low)])
		if high>>4|(middle|low)>>6 != 0 || entry < quick || entry == last|separator {
			break
		}
		p := &pieces[n]
		p.Start, p.End, p.symbol, p.cut = i, i+3, symbol(entry%maxSymbols), cutIf((entry|last)&separator != 0)
		last = entry
	}
	return i, last
}

// findPairsPlain gives each piece the scores of its symbol and its pair, and returns
// how many pairs may begin longer grams.
func (s *search) findPairsPlain(m *model) (kept int) {
	pieces, pairs := s.pieces[:s.n+1], m.grams[0]
	for i := range pieces {
		p := &pieces[i]
		binary.LittleEndian.PutUint64(p.scores[:], m.symbols[p.symbol])
		p.key = keyOf(uint64(p.symbol), s.pieces[i+1].symbol)
		p.slot = pairs.slot(p.key)
	}
	for i := range pieces {
		p := &pieces[i]
		r := pairs.find(p.slot, p.key, pairTerms)
		binary.LittleEndian.PutUint32(p.pair[:], uint32(r))
		p.words, p.longest = [2]byte{}, 0
		s.walks[kept] = uint16(i)
		kept += r.goesOn(pairTerms, s.pieces[i+2].symbol)
	}
	return kept
}

// findLongerPlain takes n walks on to grams of a size, and returns how many may go further.
func (s *search) findLongerPlain(grams *table, n, size int) (kept int) {
	for _, i := range s.walks[:n] {
		p := &s.pieces[i]
		p.key = keyOf(uint64(p.slot), s.pieces[int(i)+size-1].symbol)
		p.slot = grams.slot(p.key)
	}
	for _, i := range s.walks[:n] {
		p, after := &s.pieces[i], &s.pieces[int(i)+size]
		r := grams.find(p.slot, p.key, longTerms)
		p.cut += int32(r.score(cutBefore))
		after.cut += int32(r.score(cutAfter))
		s.walks[kept] = i
		kept += r.goesOn(longTerms, after.symbol)
		if size <= shortWord {
			p.words[size-3] = byte(r)
		} else {
			s.long[i][size], p.longest = r.score(asWord), uint16(size)
			if r.score(asWord) > 0 {
				s.longStarts = append(s.longStarts, int(i))
			}
		}
	}
	return kept
}

// choosePlain finds the best split from each piece on, from the end backwards:
//
//	best[i] = cut at i + max over j of (word from i to j + best[j])
//
// The place j rides in the low bits, so max picks both.
func (s *search) choosePlain(from, n int, never int32) {
	pieces, long, end := s.pieces[from:], s.long[from:], n+1
	for j := range shortWord {
		pieces[end+j].best = never
	}
	pieces[end].best = int32(end)
	far := never // the best of the cuts past a short word, where an unknown word scores 0
	for i := n; i > 0; i-- {
		around := (*[shortWord + 2]piece)(pieces[i-1:])
		before, here := &around[0], &around[1]
		one := signed(here.scores[asWord]) + signed(before.scores[nextAlone]) + signed(before.pair[lastAlone])
		two := signed(here.pair[asWord]) + signed(here.scores[firstOf2]) + signed(around[2].scores[lastOf2])
		three := signed(here.words[0]) + signed(here.scores[firstOf3]) + signed(around[3].scores[lastOf3])
		four := signed(here.words[1])
		most := max(far, around[5].best+four<<placeBits, around[4].best+three<<placeBits,
			around[3].best+two<<placeBits, around[2].best+one<<placeBits)
		for size := shortWord + 1; size <= int(here.longest) && i+size <= end; size++ {
			most = max(most, pieces[i+size].best+int32(long[i][size])<<placeBits)
		}
		cut := here.cut + signed(before.scores[cutAfter]) + signed(here.scores[cutBefore]) +
			signed(before.pair[cutInside]) + signed(here.pair[cutBefore])
		here.next = uint32(most)
		here.best = most&^(places-1) + cut<<placeBits + int32(i)
		far = max(far, around[5].best)
	}
}

func signed(score byte) int32 { return int32(int8(score)) }
