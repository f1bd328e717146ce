package crftagger

import (
	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/models/crf"
)

// Encode writes all but the templates, the lexicon and the functions.
func (m *Model) Encode(w *wire.Writer) {
	for _, tags := range m.WordTags {
		tags.Encode(w)
	}
	for _, weight := range m.Weights.Transitions {
		w.Float32(weight)
	}
	m.StateNames.Encode(w)
	encodeWeights(w, &m.Weights.States)
	m.EdgeNames.Encode(w)
	encodeWeights(w, &m.Weights.Edges)
}

func encodeWeights(w *wire.Writer, weights *crf.Weights) {
	w.Int(len(weights.Values))
	for id := range uint32(weights.Len()) {
		cells, values := weights.Of(id)
		w.Int(len(cells))
		next := uint32(0)
		for i, cell := range cells {
			w.Int(int(cell - next))
			w.Float32(values[i])
			next = cell + 1
		}
	}
}

// Decode reads what Encode wrote. The sources need no WordTags.
func Decode(r *wire.Reader, src Sources, labels int) (*Model, error) {
	src.WordTags = src.Templates.DecodeWordTags(r)
	weights := &crf.Model{Labels: labels}
	for i := 0; i < labels*labels && src.Templates.Transitions != "" && r.Err() == nil; i++ {
		weights.Transitions = append(weights.Transitions, r.Float32())
	}
	states := features.DecodeNames(r)
	weights.States = decodeWeights(r, states.Len(), labels)
	edges := features.DecodeNames(r)
	weights.Edges = decodeWeights(r, edges.Len(), labels*labels)
	if err := r.Finish(); err != nil {
		return nil, err
	}
	return newModel(src, states, edges, weights), nil
}

func decodeWeights(r *wire.Reader, attributes, cells int) crf.Weights {
	total := r.Count(5)
	w := crf.Weights{Starts: make([]uint32, attributes+1), Cells: make([]uint32, total), Values: make([]float32, total)}
	at := 0
	for id := range attributes {
		for end, cell := at+r.Index(total-at+1), 0; at < end; at, cell = at+1, cell+1 {
			cell += r.Index(cells - cell)
			w.Cells[at], w.Values[at] = uint32(cell), r.Float32()
		}
		w.Starts[id+1] = uint32(at)
	}
	if at != total {
		r.Fail()
	}
	return w
}
