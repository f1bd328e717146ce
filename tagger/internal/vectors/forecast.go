package vectors

import "slices"

// A forecast is the sentences that will be asked for, in order. An encoder is faster with
// many at once, as it then fetches each weight from memory once for all of them.
type forecast struct {
	rehearsing bool
	coming     []encoded // the first few may have their vectors
	batch      []float32 // that those are cut from
}

// mostSkipped is how many sentences in a row may turn out not to be asked for.
const mostSkipped = 32

// Rehearse calls work, during which heads score nothing and only note their sentences.
// When the same work is then done in earnest, those are encoded a batch at a time.
func (l *Layer) Rehearse(work func()) {
	l.coming, l.rehearsing = nil, true
	work()
	l.rehearsing = false
}

func (l *Layer) expect(src Source, s *Sentence) {
	if s.Tokens.Len() > batchPieces {
		return // it is a batch by itself
	}
	l.cut(&l.current, src, s)
	if n := len(l.coming); n == 0 || !l.coming[n-1].is(src.Encoder, l.current.ids) {
		l.coming = append(l.coming, encoded{encoder: src.Encoder, ids: slices.Clone(l.current.ids)})
	}
}

// appendVectors appends those of a sentence's pieces, whether it was forecast or not.
func (f *forecast) appendVectors(dst []float32, e *Encoder, ids []int32) ([]float32, error) {
	next := f.coming[:min(len(f.coming), mostSkipped)]
	i := slices.IndexFunc(next, func(known encoded) bool { return known.is(e, ids) })
	if i < 0 || len(ids) == 0 {
		return e.encode(dst, [][]int32{ids})
	}
	f.coming = f.coming[i:]
	if f.coming[0].vectors == nil {
		if err := f.encodeBatch(); err != nil {
			return nil, err
		}
	}
	return append(dst, f.coming[0].vectors...), nil
}

// encodeBatch encodes the first sentences, up to any that is for another encoder.
func (f *forecast) encodeBatch() (err error) {
	e, pieces := f.coming[0].encoder, 0
	var sentences [][]int32
	for _, next := range f.coming {
		if pieces >= batchPieces || next.encoder != e {
			break
		}
		sentences = append(sentences, next.ids)
		pieces += len(next.ids)
	}
	if f.batch, err = e.encode(f.batch[:0], sentences); err != nil {
		return err
	}
	rest := f.batch
	for i, ids := range sentences {
		size := len(ids) * e.Width()
		f.coming[i].vectors, rest = rest[:size], rest[size:]
	}
	return nil
}
