package vectors

import (
	"fmt"
	"slices"

	"github.com/seqtag/seqtag/internal/vec"
)

// maxPieces bounds the memory of one sentence, at some kilobytes a piece.
const maxPieces = 1 << 17

// A Layer holds the vectors of the pieces of the text in hand, so that stages which
// spell it alike, as words or as characters, encode it once. It serves one goroutine.
// The zero value is ready.
type Layer struct {
	encoded []encoded
	values  []float32 // that those are cut from
	forecast
	cutter
	current cut
	tokens  []float32
	signals Signals
}

type encoded struct {
	encoder *Encoder
	ids     []int32
	vectors []float32
}

func (known *encoded) is(e *Encoder, ids []int32) bool {
	return known.encoder == e && slices.Equal(known.ids, ids)
}

// Drop forgets the text. The layer may be nil.
func (l *Layer) Drop() {
	if l != nil {
		clear(l.encoded)
		l.encoded, l.values = l.encoded[:0], l.values[:0]
	}
}

// vectorsOf returns the vector of each token of a sentence.
func (l *Layer) vectorsOf(src Source, s *Sentence) ([]float32, error) {
	c := &l.current
	l.cut(c, src, s)
	if n := max(len(c.ids), len(c.tokens)); n > maxPieces {
		return nil, fmt.Errorf("the sentence has %d pieces, and the limit for an encoder is %d: "+
			"check that line ends or blank lines separate the sentences", n, maxPieces)
	}
	if known := src.recall(c); known != nil {
		return known, nil
	}
	ofPieces, err := l.encode(src.Encoder, c.ids)
	if err != nil {
		return nil, err
	}
	if src.Memo != nil {
		return src.keep(c, ofPieces), nil
	}
	c.pool(vec.Resize(&l.tokens, len(c.tokens)*src.Width()), ofPieces, src.Width())
	return l.tokens, nil
}

func (l *Layer) encode(e *Encoder, ids []int32) ([]float32, error) {
	for _, known := range l.encoded {
		if known.is(e, ids) {
			return known.vectors, nil
		}
	}
	values, err := l.appendVectors(l.values, e, ids)
	if err != nil {
		return nil, err
	}
	vectors := values[len(l.values):]
	l.values = values
	l.encoded = append(l.encoded, encoded{e, slices.Clone(ids), vectors})
	return vectors, nil
}
