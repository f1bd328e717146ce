// Package encoder runs a pretrained BERT, RoBERTa, XLM-R or DistilBERT: it turns the
// numbers of a sentence's pieces into a vector for each piece, and knows no text.
//
// Open reads a checkpoint as transformers saves it, and Checkpoint.Encoder keeps the
// layers that are wanted, in 8 bits. A sentence's vectors are the same whatever it is
// encoded with, on any number of threads and any processor.
package encoder

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/seqtag/seqtag/internal/neural"
	"github.com/seqtag/seqtag/internal/parallel"
)

// An Encoder is immutable, and safe for concurrent use.
type Encoder struct {
	shape
	options    Options
	embeddings embeddings
	layers     []layer
}

// Options say how a checkpoint is used.
type Options struct {
	// Layers are those whose mean is a piece's vector, in rising order and counted
	// from 1. None means the last. Later layers are neither kept nor run.
	Layers []int
	// Start and End are the pieces that the tokenizer puts around a sentence, such as
	// [CLS] and [SEP].
	Start, End int32
}

type embeddings struct {
	pieces    []uint8 // a quantised row for each
	steps     []float32
	positions []float32 // with the first token type added
	norm      norm
}

type layer struct {
	attentionFactors     []float32 // see balance
	queryKeyValue, merge neural.Linear
	attentionNorm        norm

	expandFactors    []float32
	expand, contract neural.Linear
	endNorm          norm
}

type norm struct{ gain, bias []float32 }

// Width returns the length of a vector.
func (s shape) Width() int { return s.width }

// Vocabulary returns the number of different pieces.
func (s shape) Vocabulary() int { return s.vocabulary }

// Depth returns the number of layers.
func (s shape) Depth() int { return s.depth }

// Layers returns the layers whose mean is a piece's vector.
func (e *Encoder) Layers() []int { return slices.Clone(e.options.Layers) }

// batchRows is how many pieces are packed together: enough to pay for fetching the
// weights, and few enough to stay in a processor's cache.
const batchRows = 128

var passes = sync.Pool{New: func() any { return new(pass) }}

var errOverflow = errors.New("the encoder's weights are damaged: they give numbers that are not finite")

// Encode appends Width values for each piece of each sentence to dst. Sentences come
// without Start and End, and may have any length. threads is 0 for every core.
func (e *Encoder) Encode(dst []float32, sentences [][]int32, threads int) ([]float32, error) {
	pieces := 0
	for _, sentence := range sentences {
		if err := e.checkPieces(sentence...); err != nil {
			return dst, err
		}
		pieces += len(sentence)
	}
	all := append(dst, make([]float32, pieces*e.width)...)
	vectors := all[len(dst):]
	batches := pack(e.windows(sentences, vectors))

	// Threads take a batch each while there are enough, and then share each one.
	threads = parallel.Workers(threads)
	whole := len(batches) / threads * threads
	parallel.Do(threads, whole, func(_, i int) { e.run(batches[i], 1) })
	for _, batch := range batches[whole:] {
		e.run(batch, threads)
	}
	if !finite(vectors) {
		return dst, errOverflow
	}
	return all, nil
}

func finite(values []float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return v-v != 0 })
}

func (s shape) checkPieces(pieces ...int32) error {
	for _, piece := range pieces {
		if piece < 0 || int(piece) >= s.vocabulary {
			return fmt.Errorf("piece %d is not among the encoder's %d: use the tokenizer that came with it", piece, s.vocabulary)
		}
	}
	return nil
}

func (e *Encoder) run(batch []window, threads int) {
	p := passes.Get().(*pass)
	defer passes.Put(p)
	team := parallel.NewTeam(threads)
	defer team.Close()
	p.prepare(e, batch, team, threads)
	p.forward()
	p.Encoder, p.windows = nil, nil // the pool must not keep them alive
}
