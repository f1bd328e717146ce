package tagger

import (
	"io"
	"os"

	"github.com/seqtag/seqtag/internal/atomicfile"
	"github.com/seqtag/seqtag/tagger/internal/modelfile"
)

// Open loads a model file, or a CRF++ text model in UTF-8. A model that was trained
// with Features needs them again.
//
// A model's encoder is mapped where the system allows, not copied. Its file may then be
// removed, or replaced as Save does. If it is written over in place, calls return an error.
func Open(path string, features ...Feature) (*Tagger, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var size int64
	if info, err := f.Stat(); err == nil {
		size = info.Size()
	}
	return newTagger(modelfile.Read(f, path, size, functionsOf(features)))
}

// Read is like Open, for a model that is not in a file.
func Read(r io.Reader, features ...Feature) (*Tagger, error) {
	return newTagger(modelfile.Read(r, "model", 0, functionsOf(features)))
}

// Parse loads the bytes of a model file without copying them.
func Parse(data string, features ...Feature) (*Tagger, error) {
	return newTagger(modelfile.Parse(data, functionsOf(features)))
}

// ParseEmbedded is Parse for a model that is embedded in the program. It leaves
// the checksum unverified, so only the pages that tagging needs are ever read.
func ParseEmbedded(data string, features ...Feature) (*Tagger, error) {
	return newTagger(modelfile.ParseUnsummed(data, functionsOf(features)))
}

// WriteTo writes the model. A dictionary or a tokenizer is not part of it.
func (t *Tagger) WriteTo(w io.Writer) (int64, error) {
	data, err := modelfile.Encode(t.pipeline.Model)
	if err != nil {
		return 0, err
	}
	n, err := w.Write(data)
	return int64(n), err
}

// Save writes the model to a file. If that fails, a file already there stays whole.
func (t *Tagger) Save(path string) error {
	f, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if _, err := t.WriteTo(f); err != nil {
		return err
	}
	return f.Commit()
}

// Export writes the main stage as a CRF++ text model, if it is a CRF whose
// templates use only %x. A label mask becomes large negative weights.
func (t *Tagger) Export(w io.Writer) error { return t.pipeline.Main.Export(w) }
