package tagger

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

	"github.com/seqtag/seqtag/internal/atomicfile"
	"github.com/seqtag/seqtag/internal/crfpp"
	"github.com/seqtag/seqtag/internal/wire"
)

// A model file is the magic, the format version and the length of the contents,
// then the contents, then a checksum of all before it. docs/model-file.md has the rest.
const (
	magic         = "\x89SEQTAG\n"
	formatVersion = 1
	headerBytes   = len(magic) + 4 + 4
	checksumBytes = 4
	maxModelBytes = 1<<31 - 1
)

// Open loads a model file, or a CRF++ text model. A model that was trained with
// Features needs them again.
func Open(path string, features ...Feature) (*Tagger, error) {
	return OpenEncoded(path, "", features...)
}

// OpenEncoded is like Open, for a CRF++ text model in an encoding such as "gbk".
func OpenEncoded(path, encoding string, features ...Feature) (*Tagger, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var size int64
	if info, err := f.Stat(); err == nil {
		size = info.Size()
	}
	return read(f, path, encoding, size, features)
}

// Read is like Open, for a model that is not in a file.
func Read(r io.Reader, features ...Feature) (*Tagger, error) {
	return read(r, "model", "", 0, features)
}

// read allocates by the real size, where known, and never by a declared one.
func read(r io.Reader, name, encoding string, size int64, features []Feature) (*Tagger, error) {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(32)
	if err != nil && err != io.EOF {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if crfpp.Is(head) {
		return importCRFPP(buffered, name, encoding)
	}
	total, err := checkHeader(string(head))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var data strings.Builder
	data.Grow(int(min(size, total)))
	if _, err := io.Copy(&data, io.LimitReader(buffered, total+1)); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	t, err := Parse(data.String(), features...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

// Parse loads the bytes of a model file without copying them, which suits a
// model that is embedded in the program.
func Parse(data string, features ...Feature) (*Tagger, error) {
	total, err := checkHeader(data)
	if err != nil {
		return nil, err
	}
	if int64(len(data)) < total {
		return nil, fmt.Errorf("the model is cut short, at %d of its %d bytes: copy or train it again", len(data), total)
	}
	body := data[:total-checksumBytes]
	if int64(len(data)) > total || checksum(unsafe.Slice(unsafe.StringData(body), len(body))) != littleEndian(data[len(body):]) {
		return nil, errors.New("the model is damaged, as its checksum does not match: copy or train it again")
	}
	m, err := decodeModel(body[headerBytes:], features)
	if err != nil {
		return nil, err
	}
	return newTagger(m), nil
}

// checkHeader returns the size that the whole file should have.
func checkHeader(data string) (total int64, err error) {
	switch {
	case !strings.HasPrefix(data, magic):
		return 0, errors.New("this is not a model from `tagger train`, nor a CRF++ text model")
	case len(data) < headerBytes:
		return 0, errors.New("the model is cut short: copy or train it again")
	}
	if version := littleEndian(data[len(magic):]); version != formatVersion {
		return 0, fmt.Errorf("the model has format version %d and this release reads version %d: it is from a later release, or is damaged", version, formatVersion)
	}
	if total = int64(headerBytes+checksumBytes) + int64(littleEndian(data[len(magic)+4:])); total > maxModelBytes {
		return 0, errors.New("the model is damaged, as it claims to be over the limit of 2 GiB")
	}
	return total, nil
}

func littleEndian(s string) uint32 { return binary.LittleEndian.Uint32([]byte(s[:4])) }

func checksum(data []byte) uint32 { return crc32.ChecksumIEEE(data) }

// WriteTo writes the model. A dictionary or a tokenizer is not part of it.
func (t *Tagger) WriteTo(w io.Writer) (int64, error) {
	out := wire.Writer{Data: make([]byte, headerBytes)}
	if err := t.encode(&out); err != nil {
		return 0, err
	}
	if len(out.Data) > maxModelBytes-checksumBytes {
		return 0, errors.New("the model is over the limit of 2 GiB: train it with --min-count or --l1")
	}
	n, err := w.Write(seal(out.Data))
	return int64(n), err
}

// seal fills in the header, for which data has room, and appends the checksum.
func seal(data []byte) []byte {
	copy(data, magic)
	binary.LittleEndian.PutUint32(data[len(magic):], formatVersion)
	binary.LittleEndian.PutUint32(data[len(magic)+4:], uint32(len(data)-headerBytes))
	return binary.LittleEndian.AppendUint32(data, checksum(data))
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
