package modelfile

import (
	"cmp"
	"slices"

	"github.com/seqtag/seqtag/internal/mapped"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/vectors"
)

// A file numbers its encoders. Each is written after its number where a head first
// reads it, and later heads have the number alone.

// An encoderWriter has the directory of each encoder so far. Equal arrays lie in
// one place, so equal encoders have equal directories, however they were made.
type encoderWriter []string

func (written *encoderWriter) store(w *wire.Writer, e *vectors.Encoder) error {
	e, err := e.InMemory()
	if err != nil {
		return err
	}
	start := len(w.Data)
	e.Store(w)
	directory := string(w.Data[start:])
	w.Data = w.Data[:start]
	if i := slices.Index(*written, directory); i >= 0 {
		w.Int(i)
		return nil
	}
	w.Int(len(*written))
	w.Data = append(w.Data, directory...)
	*written = append(*written, directory)
	return nil
}

type encoderReader struct {
	file *mapped.File // may be nil
	read []*vectors.Encoder
}

func (er *encoderReader) load(r *wire.Reader) (*vectors.Encoder, error) {
	if i := r.Index(len(er.read) + 1); i < len(er.read) {
		return er.read[i], nil
	}
	e, err := vectors.LoadEncoder(r, er.file)
	er.read = append(er.read, e)
	return e, err
}

// mappedMark begins the manifest of a file that has an encoder.
const mappedMark = `{"mapped":true`

// readMapped leaves the networks of the encoders in the file, and copies the rest, so
// that nothing else needs a guard. It checks the whole file, which takes far less
// time than a copy, and brings in the pages that the first answer needs.
func readMapped(file *mapped.File, functions []stage.Function) (m stage.Model, err error) {
	changed := file.Guard(func() {
		data := file.Data()
		if _, err = contentsOf(data); err == nil && file.Sum() != uint32At(data, len(data)-ChecksumBytes) {
			err = errAltered
		}
		if err == nil {
			m, err = parse(data, file, functions)
		}
	})
	return m, cmp.Or(changed, err)
}
