package vectors

import (
	"errors"
	"math"

	"github.com/seqtag/seqtag/internal/neural"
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
	vectors, err := l.vectorsOf(h.Source, s)
	if err != nil {
		return err
	}
	h.Pass(vectors, len(h.Layers), &l.signals, func(t int, signal []float32) {
		row := scores(t)
		for label, score := range signal {
			if !(math.Abs(float64(score)) < maxScore) {
				err = errScore
			}
			row[label] += float64(score)
		}
	})
	return err
}

// Inputs returns how many a layer has.
func (h *Head) Inputs(layer int) int {
	if layer == 0 {
		return (2*h.Reach + 1) * h.Width()
	}
	return len(h.Layers[layer-1].Bias)
}

// Window writes the inputs for token t of a sentence, given the vector of each token.
func (h *Head) Window(dst, vectors []float32, t int) {
	width := h.Width()
	for i := range 2*h.Reach + 1 {
		vector := h.Edge
		if at := (t + i - h.Reach) * width; at >= 0 && at < len(vectors) {
			vector = vectors[at:][:width]
		}
		copy(dst[i*width:], vector)
	}
}

// Signals is the memory that a Pass needs. The zero value is ready.
type Signals struct{ in, out, token []float32 }

// Pass takes a sentence's vectors through the first layers, and visits what comes out for
// each token. Tokens go a panel at a time, as the columns of a matrix.
func (h *Head) Pass(vectors []float32, layers int, m *Signals, visit func(t int, signal []float32)) {
	const panel = neural.Panel
	tokens := len(vectors) / h.Width()
	for first := 0; first < tokens; first += panel {
		columns := min(panel, tokens-first)
		window := vec.Resize(&m.token, h.Inputs(0))
		clear(vec.Resize(&m.in, len(window)*panel))
		for column := range columns {
			h.Window(window, vectors, first+column)
			for i, x := range window {
				m.in[i*panel+column] = x
			}
		}
		for i, dense := range h.Layers[:layers] {
			dense.apply(vec.Resize(&m.out, len(dense.Bias)*panel), m.in, i < len(h.Layers)-1)
			m.in, m.out = m.out, m.in
		}
		signal := vec.Resize(&m.token, h.Inputs(layers))
		for column := range columns {
			for i := range signal {
				signal[i] = m.in[i*panel+column]
			}
			visit(first+column, signal)
		}
	}
}

func (d Dense) apply(out, in []float32, rectify bool) {
	neural.Product(out, d.Weights, in, len(d.Bias), len(in)/neural.Panel, neural.Panel)
	for i := range out {
		out[i] += d.Bias[i/neural.Panel]
		if rectify {
			out[i] = max(out[i], 0)
		}
	}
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
	h := &Head{Source: Source{Encoder: e, Reading: Reading(r.Index(int(readingCount)))}, Reach: r.Index(maxReach + 1), Edge: wire.View[float32](r)}
	inputs := (2*h.Reach + 1) * e.Width()
	for range r.Index(maxLayers + 1) {
		dense := Dense{wire.View[float32](r), wire.View[float32](r)}
		r.Require(len(dense.Bias) > 0 && int64(len(dense.Weights)) == int64(inputs)*int64(len(dense.Bias)))
		h.Layers = append(h.Layers, dense)
		inputs = len(dense.Bias)
	}
	r.Require(len(h.Layers) > 0 && inputs == labels && (h.Reach == 0 || len(h.Edge) == e.Width()))
	return h
}
