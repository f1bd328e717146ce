package vectors

import (
	"errors"
	"math"

	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/internal/wire"
)

// A Head scores a token's labels from its vector and its neighbours'. An imported
// classifier is one, and so is what training fits. It is immutable and safe to share.
type Head struct {
	Source
	// Reach is how many tokens it reads on either side. Their vectors are its inputs, in order.
	Reach int
	// Edge is the vector that stands beyond either end of a sentence, if Reach is not 0.
	Edge []float32
	// Layers have a ReLU between them. The last has an output for each label.
	Layers []Dense
}

// A Dense layer has a row of weights and a bias for each output.
type Dense struct{ Weights, Bias []float32 }

// Limits of a head.
const (
	maxReach  = 8
	maxLayers = 4
	maxScore  = 1e9
)

var errScore = errors.New("the encoder's weights are damaged, as they give a score that is out of range")

// AddScores adds to the scores of the labels of each token of a sentence.
func (h *Head) AddScores(scores func(t int) []float64, s *Sentence, l *Layer) error {
	if l.rehearsing {
		l.expect(h.Source, s)
		return nil
	}
	vectors, err := l.vectorsOf(h.Source, s, h.Reach)
	if err != nil {
		return err
	}
	width := h.Width()
	for i := range h.Reach {
		copy(vectors[i*width:], h.Edge)
		copy(vectors[len(vectors)-(i+1)*width:], h.Edge)
	}
	for t := range s.Tokens.Len() {
		row := scores(t)
		for label, score := range h.apply(vectors[t*width:][:(2*h.Reach+1)*width], &l.signals) {
			if !(math.Abs(score) < maxScore) {
				return errScore
			}
			row[label] += score
		}
	}
	return nil
}

func (h *Head) apply(window []float32, signals *[2][]float64) []float64 {
	in := vec.Resize(&signals[0], len(window))
	for i, x := range window {
		in[i] = float64(x)
	}
	for i, dense := range h.Layers {
		out := vec.Resize(&signals[(i+1)%2], len(dense.Bias))
		for o, bias := range dense.Bias {
			out[o] = float64(bias) + vec.Dot32(in, dense.Weights[o*len(in):][:len(in)])
			if i < len(h.Layers)-1 {
				out[o] = max(out[o], 0)
			}
		}
		in = out
	}
	return in
}

// Weights returns how many the head has, without its encoder's.
func (h *Head) Weights() (n int) {
	for _, dense := range h.Layers {
		n += len(dense.Weights) + len(dense.Bias)
	}
	return n
}

// Store writes what LoadHead reads, which is all but the encoder.
func (h *Head) Store(w *wire.Writer) {
	w.Int(int(h.Reading))
	w.Int(h.Reach)
	wire.Put(w, h.Edge)
	w.Int(len(h.Layers))
	for _, dense := range h.Layers {
		wire.Put(w, dense.Weights)
		wire.Put(w, dense.Bias)
	}
}

// LoadHead reads a head for so many labels.
func LoadHead(r *wire.Reader, e *Encoder, labels int) *Head {
	h := &Head{Source: Source{e, Reading(r.Index(int(readingCount)))}, Reach: r.Index(maxReach + 1), Edge: wire.View[float32](r)}
	inputs := (2*h.Reach + 1) * e.Width()
	for range r.Index(maxLayers + 1) {
		dense := Dense{wire.View[float32](r), wire.View[float32](r)}
		r.Require(int64(len(dense.Weights)) == int64(inputs)*int64(len(dense.Bias)))
		h.Layers = append(h.Layers, dense)
		inputs = len(dense.Bias)
	}
	r.Require(len(h.Layers) > 0 && inputs == labels && (h.Reach == 0 || len(h.Edge) == e.Width()))
	return h
}
