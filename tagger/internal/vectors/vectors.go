// Package vectors joins a pretrained encoder to text. It gives each token of a sentence
// a vector, and a [Head] turns those into the scores of labels:
//
//	tokens ─ spelling ─► text ─ pieces ─► IDs ─ encoder ─► a vector a piece ─ pooling ─► a vector a token
package vectors

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/seqtag/seqtag/internal/mapped"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/models/encoder"
	"github.com/seqtag/seqtag/tagger/internal/pieces"
)

// An Encoder is a network with its tokenizer. It is immutable and safe to share.
type Encoder struct {
	Name      string // of the checkpoint, for users
	Tokenizer *pieces.Tokenizer
	Network   *encoder.Encoder

	file *mapped.File // that the network lies in, or nil
}

// A Checkpoint is a folder as transformers saves it, with its tokenizer read.
type Checkpoint struct {
	*encoder.Checkpoint
	Name      string
	Tokenizer *pieces.Tokenizer
}

// NameOf returns what to call the checkpoint in a folder: its name on the hub if that
// is in the hub's cache, and otherwise the folder's own, without the path to it.
func NameOf(folder string) string {
	folder, _ = filepath.Abs(folder)
	if name, isCached := strings.CutPrefix(filepath.Base(filepath.Join(folder, "..", "..")), "models--"); isCached {
		return strings.ReplaceAll(name, "--", "/")
	}
	return filepath.Base(folder)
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
	return &Encoder{Name: c.Name, Tokenizer: c.Tokenizer, Network: network}, nil
}

// Width returns the length of a vector.
func (e *Encoder) Width() int { return e.Network.Width() }

// encode is the network's, on this goroutine.
func (e *Encoder) encode(dst []float32, sentences [][]int32) (_ []float32, err error) {
	changed := e.file.Guard(func() { dst, err = e.Network.Encode(dst, sentences, 1) })
	return dst, cmp.Or(changed, err)
}

// InMemory returns the encoder, or a copy if it lies in a file.
func (e *Encoder) InMemory() (*Encoder, error) {
	if e.file == nil {
		return e, nil
	}
	var copied *wire.Reader
	err := e.file.Guard(func() {
		var w wire.Writer
		e.Store(&w)
		copied = w.Reader()
	})
	if err != nil {
		return nil, err
	}
	return LoadEncoder(copied, nil)
}

// Store writes what LoadEncoder reads. The encoder must be InMemory.
func (e *Encoder) Store(w *wire.Writer) {
	w.Text(e.Name)
	e.Tokenizer.Store(w)
	e.Network.Write(w)
}

// LoadEncoder reads an encoder. Its network stays in the file that r reads, unless that is nil.
func LoadEncoder(r *wire.Reader, file *mapped.File) (e *Encoder, err error) {
	e = &Encoder{Name: r.Text(), Tokenizer: pieces.Load(r), file: file}
	r.InPlace(func() { e.Network, err = encoder.Read(r) })
	if err != nil {
		return nil, err
	}
	r.Require(e.Tokenizer.Size <= e.Network.Vocabulary())
	return e, r.Err()
}
