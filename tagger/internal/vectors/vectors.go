// Package vectors joins a pretrained encoder to text. It gives each token of a sentence
// a vector, and a [Head] turns those into the scores of labels:
//
//	tokens ─ spelling ─► text ─ pieces ─► IDs ─ encoder ─► a vector a piece ─ pooling ─► a vector a token
package vectors

import (
	"fmt"
	"os"

	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/models/encoder"
	"github.com/seqtag/seqtag/tagger/internal/pieces"
)

// An Encoder is a network with its tokenizer. It is immutable and safe to share.
type Encoder struct {
	Name      string // of the checkpoint, for users
	Tokenizer *pieces.Tokenizer
	Network   *encoder.Encoder
}

// A Checkpoint is a folder as transformers saves it, with its tokenizer read.
type Checkpoint struct {
	*encoder.Checkpoint
	Name      string
	Tokenizer *pieces.Tokenizer
}

// Open opens a checkpoint, which the caller closes.
func Open(folder, name string) (*Checkpoint, error) {
	weights, err := encoder.Open(folder)
	if err != nil {
		return nil, err
	}
	tokenizer, err := pieces.Read(os.DirFS(folder))
	if err == nil && tokenizer.Size > weights.Vocabulary() {
		err = fmt.Errorf("the tokenizer has %d pieces and the weights only %d: they are of different checkpoints", tokenizer.Size, weights.Vocabulary())
	}
	if err != nil {
		weights.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &Checkpoint{weights, name, tokenizer}, nil
}

// Encoder returns one whose vectors are the mean of some layers, as in encoder.Options.
func (c *Checkpoint) Encoder(layers []int, threads int) (*Encoder, error) {
	network, err := c.Checkpoint.Encoder(encoder.Options{Layers: layers, Start: c.Tokenizer.First, End: c.Tokenizer.Last}, threads)
	if err != nil {
		return nil, err
	}
	return &Encoder{c.Name, c.Tokenizer, network}, nil
}

// Width returns the length of a vector.
func (e *Encoder) Width() int { return e.Network.Width() }

// Store writes what LoadEncoder reads.
func (e *Encoder) Store(w *wire.Writer) {
	w.Text(e.Name)
	e.Tokenizer.Store(w)
	e.Network.Write(w)
}

// LoadEncoder reads an encoder, which is used where it lies.
func LoadEncoder(r *wire.Reader) (e *Encoder, err error) {
	e = &Encoder{Name: r.Text(), Tokenizer: pieces.Load(r)}
	if e.Network, err = encoder.Read(r); err != nil {
		return nil, err
	}
	r.Require(e.Tokenizer.Size <= e.Network.Vocabulary())
	return e, r.Err()
}
