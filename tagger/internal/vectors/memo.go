package vectors

import (
	"encoding/binary"
	"sync"
)

// A Memo keeps the vectors of whole sentences, so that training encodes each once however
// many stages and folds read it. The zero value is ready, and a nil one keeps nothing.
type Memo struct{ known sync.Map }

type memoKey struct {
	encoder *Encoder
	cut     string
}

func (src Source) keyOf(c *cut) memoKey {
	key := binary.AppendUvarint(nil, uint64(len(c.ids)))
	for _, id := range c.ids {
		key = binary.AppendUvarint(key, uint64(id))
	}
	for _, own := range c.tokens {
		key = binary.AppendUvarint(key, uint64(own.Start))
		key = binary.AppendUvarint(key, uint64(own.End))
	}
	return memoKey{src.Encoder, string(key)}
}

// recall returns the vectors of a sentence's tokens, or nil.
func (src Source) recall(c *cut) []float32 {
	if src.Memo == nil {
		return nil
	}
	known, _ := src.Memo.known.Load(src.keyOf(c))
	vectors, _ := known.([]float32)
	return vectors
}

// keep returns the vectors of a sentence's tokens in memory of their own, given those of its pieces.
func (src Source) keep(c *cut, ofPieces []float32) []float32 {
	vectors := make([]float32, len(c.tokens)*src.Width())
	c.pool(vectors, ofPieces, src.Width())
	if src.Memo != nil {
		src.Memo.known.Store(src.keyOf(c), vectors)
	}
	return vectors
}
