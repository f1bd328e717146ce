package encoder

import (
	"github.com/seqtag/seqtag/internal/neural"
	"github.com/seqtag/seqtag/internal/wire"
)

// Write stores the encoder as it is used.
func (e *Encoder) Write(w *wire.Writer) {
	for _, n := range []int{e.vocabulary, e.positions, e.depth, e.width, e.heads, e.inner} {
		w.Int(n)
	}
	w.Float64(float64(e.epsilon))
	w.Int(int(e.options.Start))
	w.Int(int(e.options.End))
	w.Int(len(e.options.Layers))
	for _, n := range e.options.Layers {
		w.Int(n)
	}
	wire.Put(w, e.embeddings.pieces)
	putVectors(w, e.embeddings.steps, e.embeddings.positions, e.embeddings.norm.gain, e.embeddings.norm.bias)
	for _, l := range e.layers {
		l.queryKeyValue.Write(w)
		l.merge.Write(w)
		l.expand.Write(w)
		l.contract.Write(w)
		putVectors(w, l.attentionNorm.gain, l.attentionNorm.bias, l.endNorm.gain, l.endNorm.bias, l.attentionFactors, l.expandFactors)
	}
}

func putVectors(w *wire.Writer, vectors ...[]float32) {
	for _, v := range vectors {
		wire.Put(w, v)
	}
}

// Read reads what Write stored. The weights are used where they lie, and are not
// touched until then.
func Read(r *wire.Reader) (*Encoder, error) {
	e := &Encoder{shape: shape{r.Int(), r.Int(), r.Int(), r.Int(), r.Int(), r.Int(), float32(r.Float64())}}
	options := Options{Start: int32(r.Int()), End: int32(r.Int())}
	for range r.Count(1) {
		options.Layers = append(options.Layers, r.Int())
	}
	var err error
	e.options, err = e.resolve(options)
	r.Require(err == nil && e.check() == nil)
	if r.Err() != nil {
		return nil, r.Err()
	}

	width, mixed, inner := e.padded()
	vector := func() []float32 { return view[float32](r, 1, width) }
	e.embeddings = embeddings{
		pieces:    view[uint8](r, e.vocabulary, width),
		steps:     view[float32](r, e.vocabulary, 1),
		positions: view[float32](r, e.positions, width),
		norm:      norm{vector(), vector()},
	}
	for range e.depth {
		e.layers = append(e.layers, layer{
			queryKeyValue:    neural.ReadLinear(r, width, 3*mixed),
			merge:            neural.ReadLinear(r, mixed, width),
			expand:           neural.ReadLinear(r, width, inner),
			contract:         neural.ReadLinear(r, inner, width),
			attentionNorm:    norm{vector(), vector()},
			endNorm:          norm{vector(), vector()},
			attentionFactors: vector(),
			expandFactors:    vector(),
		})
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	return e, nil
}

func view[T wire.Number](r *wire.Reader, rows, columns int) []T {
	values := wire.View[T](r)
	r.Require(int64(len(values)) == int64(rows)*int64(columns))
	return values
}
