// Package modelfile reads and writes models. docs/reference/model-file.md describes the format.
package modelfile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strings"
	"unsafe"

	"github.com/seqtag/seqtag/internal/mapped"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/tagger/internal/crfpp"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// In every version, a file is the magic, the version and the length of the
// contents, then the contents, then a checksum of all before it.
const (
	Magic         = "\x89SEQTAG\n"
	Version       = 3
	HeaderBytes   = len(Magic) + 4 + 4
	ChecksumBytes = 4
	maxBytes      = 1<<31 - 1
)

// Read reads a model file or a CRF++ text model. It
// allocates by size, the real one if known, and never by a declared one.
func Read(r io.Reader, name string, size int64, functions []stage.Function) (stage.Model, error) {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(48)
	if err != nil && err != io.EOF {
		return stage.Model{}, fmt.Errorf("%s: %w", name, err)
	}
	if crfpp.Is(head) {
		return importCRFPP(buffered, name)
	}
	var file *mapped.File
	if f, isFile := r.(*os.File); isFile && size > 0 && strings.Contains(string(head), mappedMark) {
		file, err = mapped.Open(f)
	}
	var m stage.Model
	if file == nil {
		m, err = readOwn(buffered, string(head), size, functions)
	} else if err == nil {
		m, err = readMapped(file, functions)
	}
	if err != nil {
		return m, fmt.Errorf("%s: %w", name, err)
	}
	return m, nil
}

func readOwn(r io.Reader, head string, size int64, functions []stage.Function) (stage.Model, error) {
	total, err := checkHeader(head)
	if err != nil {
		return stage.Model{}, err
	}
	data := make([]byte, min(size, total))
	n, err := io.ReadFull(r, data)
	if err != nil && err != io.ErrUnexpectedEOF {
		return stage.Model{}, err
	}
	rest, err := io.ReadAll(io.LimitReader(r, total+1-int64(n)))
	if err != nil {
		return stage.Model{}, err
	}
	data = append(data[:n], rest...)
	return Parse(unsafe.String(unsafe.SliceData(data), len(data)), functions)
}

// Parse opens the bytes of a model file, which the model goes on using.
func Parse(data string, functions []stage.Function) (stage.Model, error) {
	contents, err := contentsOf(data)
	if err != nil {
		return stage.Model{}, err
	}
	sealed := data[:HeaderBytes+len(contents)]
	if crc32.ChecksumIEEE(unsafe.Slice(unsafe.StringData(sealed), len(sealed))) != uint32At(data, len(sealed)) {
		return stage.Model{}, errAltered
	}
	return ParseUnsummed(data, functions)
}

// ParseUnsummed is Parse without the checksum, which would read every page.
func ParseUnsummed(data string, functions []stage.Function) (stage.Model, error) {
	return parse(data, nil, functions)
}

// parse reads data, which is that of the file unless that is nil.
func parse(data string, file *mapped.File, functions []stage.Function) (stage.Model, error) {
	contents, err := contentsOf(data)
	switch {
	case err != nil:
		return stage.Model{}, err
	case uint32At(data, len(Magic)) == 1 && file == nil:
		return migrateVersion1(contents, functions)
	case len(contents) < 4 || int64(uint32At(contents, 0)) > int64(len(contents)-4):
		return stage.Model{}, wire.ErrDamaged
	}
	directoryEnd := 4 + int(uint32At(contents, 0))
	arrays := contents[min(wire.Align(directoryEnd), len(contents)):]
	if file != nil {
		return loadModel(wire.NewCopyingReader(contents[4:directoryEnd], arrays), file, functions)
	}
	return loadModel(wire.NewReader(contents[4:directoryEnd], arrays), nil, functions)
}

var errAltered = errors.New("the model is damaged, as its checksum does not match: copy or train it again")

func contentsOf(data string) (string, error) {
	total, err := checkHeader(data)
	switch {
	case err != nil:
		return "", err
	case int64(len(data)) < total:
		return "", fmt.Errorf("the model is cut short, at %d of its %d bytes: copy or train it again", len(data), total)
	case int64(len(data)) > total:
		return "", errAltered
	}
	return data[HeaderBytes : len(data)-ChecksumBytes], nil
}

// crfsuiteMagic begins a binary model of CRFsuite.
const crfsuiteMagic = "lCRF"

// checkHeader returns the size that the whole file should have.
func checkHeader(data string) (total int64, err error) {
	switch {
	case strings.HasPrefix(data, crfsuiteMagic):
		return 0, errors.New("this is a CRFsuite model, which cannot be opened: train on its data again, in the crfsuite format")
	case !strings.HasPrefix(data, Magic):
		return 0, errors.New("this is not a model from `tagger train`, nor a CRF++ text model")
	case len(data) < HeaderBytes:
		return 0, errors.New("the model is cut short: copy or train it again")
	}
	if version := uint32At(data, len(Magic)); version < 1 || version > Version {
		return 0, fmt.Errorf("the model has format version %d and this release reads up to version %d: "+
			"it is from a later release, or is damaged", version, Version)
	}
	total = int64(HeaderBytes+ChecksumBytes) + int64(uint32At(data, len(Magic)+4))
	if total > maxBytes {
		return 0, errors.New("the model is damaged, as it claims to be over the limit of 2 GiB")
	}
	return total, nil
}

func uint32At(s string, at int) uint32 { return binary.LittleEndian.Uint32([]byte(s[at : at+4])) }

// Encode returns the file of a model.
func Encode(m stage.Model) ([]byte, error) {
	var w wire.Writer
	if err := storeModel(&w, m); err != nil {
		return nil, err
	}
	arraysStart := HeaderBytes + wire.Align(4+len(w.Data))
	size := int64(arraysStart) + int64(w.ArrayBytes()) + ChecksumBytes
	if size > maxBytes {
		return nil, option.Errorf("the model is over the limit of 2 GiB: train it with %v or %v",
			option.Named("MinCount"), option.Named("L1"))
	}
	data := make([]byte, arraysStart, size)
	binary.LittleEndian.PutUint32(data[HeaderBytes:], uint32(len(w.Data)))
	copy(data[HeaderBytes+4:], w.Data)
	return Seal(w.AppendArrays(data), Version), nil
}

// Seal fills in the header, for which data has room, and appends the checksum.
func Seal(data []byte, version uint32) []byte {
	copy(data, Magic)
	binary.LittleEndian.PutUint32(data[len(Magic):], version)
	binary.LittleEndian.PutUint32(data[len(Magic)+4:], uint32(len(data)-HeaderBytes))
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}
