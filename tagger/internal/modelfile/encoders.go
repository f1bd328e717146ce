package modelfile

import (
	"slices"

	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/tagger/internal/vectors"
)

// A file numbers its encoders. Each is written after its number where a head first
// reads it, and later heads have the number alone.

// An encoderWriter has the directory of each encoder so far. Equal arrays lie in
// one place, so equal encoders have equal directories, however they were made.
type encoderWriter []string

func (written *encoderWriter) store(w *wire.Writer, e *vectors.Encoder) {
	start := len(w.Data)
	e.Store(w)
	directory := string(w.Data[start:])
	w.Data = w.Data[:start]
	if i := slices.Index(*written, directory); i >= 0 {
		w.Int(i)
		return
	}
	w.Int(len(*written))
	w.Data = append(w.Data, directory...)
	*written = append(*written, directory)
}

type encoderReader []*vectors.Encoder

func (read *encoderReader) load(r *wire.Reader) (*vectors.Encoder, error) {
	if i := r.Index(len(*read) + 1); i < len(*read) {
		return (*read)[i], nil
	}
	e, err := vectors.LoadEncoder(r)
	*read = append(*read, e)
	return e, err
}
