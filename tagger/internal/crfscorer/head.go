package crfscorer

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/memory"
	"github.com/seqtag/seqtag/internal/mlp"
	"github.com/seqtag/seqtag/internal/parallel"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/vectors"
)

// The shape of a new head, chosen by cross-validation and on dev splits.
const (
	// From this many tokens, a hidden layer does better than the vectors themselves.
	hiddenLayerTokens = 30_000
	reach             = 1

	// How long the CRF sees each as being, where an attribute of a template has length 1.
	vectorLength    = 5
	neighbourLength = 2
	hiddenLength    = 2.8
)

// A headFit is a head whose last layer is being trained. That layer's inputs
// are the CRF's dense attributes, so the two are fitted together. A nil one has no weights.
type headFit struct {
	vectors.Head
	scaling scaling
	threads int
	dev     crf.Dense // the attributes of the dev corpus
}

// headOf returns the head of a stage. Either may be nil.
func headOf(st *stage.Stage) *vectors.Head {
	if st == nil {
		return nil
	}
	return st.Head
}

// inheritedHead returns the head whose shape and hidden layer the stage keeps, or nil.
func (tr *training) inheritedHead() *vectors.Head { return cmp.Or(headOf(tr.Start), headOf(tr.Base)) }

func (tr *training) learnsHiddenLayer() bool {
	annotated := 0
	for _, label := range tr.Gold {
		if label != stage.Unknown {
			annotated++
		}
	}
	return tr.inheritedHead() == nil && annotated >= hiddenLayerTokens
}

// checkVectorMemory refuses a corpus whose vectors would not fit, before the time is spent on them.
func (tr *training) checkVectorMemory() error {
	const megabyte = 1 << 20
	tokens, width := len(tr.Gold), tr.Source.Width()
	for i := range tr.Dev {
		tokens += tr.Dev[i].Len()
	}
	attributes := (2*reach + 1) * width
	if h := tr.inheritedHead(); h != nil {
		attributes = h.Inputs(len(h.Layers) - 1)
	} else if tr.learnsHiddenLayer() {
		attributes = mlp.Units
	}
	needed, limit := 4*int64(tokens)*int64(width+attributes), cmp.Or(tr.MaxMemory, memory.Available())
	if needed <= limit {
		return nil
	}
	return fmt.Errorf("the encoder's vectors for %d tokens need about %d MB of memory and %d MB are available: "+
		"train on part of the corpus, or without an encoder", tokens, needed/megabyte+1, limit/megabyte)
}

// fitHead makes all of the head but its last layer, and gives the corpora their dense attributes.
func (tr *training) fitHead(ctx context.Context, data *crf.Data) (h *headFit, err error) {
	h = &headFit{threads: tr.Threads}
	if inherited := tr.inheritedHead(); inherited != nil {
		h.Head = *inherited
	} else if h.Head, err = tr.newHead(ctx, data); err != nil {
		return nil, err
	}
	if data.Dense, err = h.lastInputs(ctx, tr.Vectors); err != nil {
		return nil, err
	}
	if h.dev, err = h.lastInputs(ctx, tr.DevVectors); err != nil {
		return nil, err
	}
	tr.Vectors, tr.DevVectors = nil, nil
	h.scaling = standardising(h.Inputs(len(h.Layers)-1), data.Dense.Width, data.Dense.Values).times(h.scale)
	for _, d := range []crf.Dense{data.Dense, h.dev} {
		for row := range slices.Chunk(d.Values, d.Width) {
			h.scaling.apply(row)
		}
	}
	return h, nil
}

// scale returns the deviation that an input of the last layer is to have.
func (h *headFit) scale(input int) float64 {
	switch {
	case len(h.Layers) > 1:
		return hiddenLength / math.Sqrt(float64(h.Inputs(len(h.Layers)-1)))
	case input/h.Width() == h.Reach:
		return vectorLength / math.Sqrt(float64(h.Width()))
	}
	return neighbourLength / math.Sqrt(float64(h.Width()))
}

// newHead returns one whose last layer is empty.
func (tr *training) newHead(ctx context.Context, data *crf.Data) (vectors.Head, error) {
	width := tr.Source.Width()
	ofToken := standardising(width, width, tr.Vectors...)
	h := vectors.Head{Source: vectors.Source{Encoder: tr.Source.Encoder, Reading: tr.Source.Reading}, Reach: reach, Edge: ofToken.means}
	if tr.learnsHiddenLayer() {
		tr.Logf("encoder: the corpus is large enough for a hidden layer of %d units", mlp.Units)
		hidden, err := tr.hiddenLayer(ctx, data, &h, ofToken.repeated(2*reach+1))
		if err != nil {
			return h, err
		}
		h.Layers = append(h.Layers, hidden)
	}
	h.Layers = append(h.Layers, vectors.Dense{})
	return h, nil
}

// hiddenLayer learns to label each token by itself.
func (tr *training) hiddenLayer(ctx context.Context, data *crf.Data, h *vectors.Head, s scaling) (vectors.Dense, error) {
	e := mlp.Examples{Inputs: s.width(), Classes: data.Labels, Gold: data.Gold, Weights: make([]float32, len(data.Gold))}
	sentenceOf := make([]int32, len(data.Gold))
	heaviest := slices.MaxFunc(data.Sequences, func(a, b crf.Sequence) int { return cmp.Compare(a.Weight, b.Weight) }).Weight
	for i, sequence := range data.Sequences {
		for t := sequence.Start; t < sequence.End; t++ {
			sentenceOf[t] = int32(i)
			if data.Gold[t] != crf.Unknown {
				e.Weights[t] = float32(sequence.Weight / heaviest)
			}
		}
	}
	e.Read = func(inputs []float32, t int) {
		i := sentenceOf[t]
		h.Window(inputs, tr.Vectors[i], t-data.Sequences[i].Start)
		s.apply(inputs)
	}
	weights, err := mlp.Train(ctx, e, tr.Seed, tr.Threads, func(done float64) { tr.Preparing("learning a hidden layer", done) })
	return s.layerOf(weights), err
}

// lastInputs returns those of each token, with room for scaling them.
func (h *headFit) lastInputs(ctx context.Context, sentences [][]float32) (crf.Dense, error) {
	depth := len(h.Layers) - 1
	d := crf.Dense{Width: scaledWidth(h.Inputs(depth))}
	starts := make([]int, len(sentences)+1)
	for i, s := range sentences {
		starts[i+1] = starts[i] + len(s)/h.Width()
	}
	d.Values = make([]float32, starts[len(sentences)]*d.Width)
	memories := make([]vectors.Signals, parallel.Workers(h.threads))
	parallel.Do(len(memories), len(sentences), func(worker, i int) {
		if ctx.Err() == nil {
			h.Pass(sentences[i], depth, &memories[worker], func(t int, signal []float32) { copy(d.Values[(starts[i]+t)*d.Width:], signal) })
		}
	})
	return d, ctx.Err()
}

// weightsOf returns the last layer of a stage's head as the CRF sees it. Without one, it is all zeros.
func (h *headFit) weightsOf(st *stage.Stage) []float32 {
	if h == nil {
		return nil
	}
	if st.Head == nil {
		return make([]float32, len(st.Labels)*h.scaling.width())
	}
	return h.scaling.weightsOf(st.Head.Layers[len(st.Head.Layers)-1])
}

func (h *headFit) devAttributes() *crf.Dense {
	if h == nil {
		return nil
	}
	return &h.dev
}

// shares are for crf.Stiffness, given that of all but the bias.
func (h *headFit) shares(share float64) []float32 {
	if h == nil {
		return nil
	}
	shares := slices.Repeat([]float32{float32(share)}, h.scaling.width())
	shares[len(h.scaling.means)] = 1
	return shares
}

// finished returns the head with trained weights for its last layer.
func (h *headFit) finished(weights []float32) *vectors.Head {
	head := h.Head
	head.Layers = slices.Clone(head.Layers)
	head.Layers[len(head.Layers)-1] = h.scaling.layerOf(weights)
	return &head
}
