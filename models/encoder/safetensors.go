package encoder

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// A tensorFile is in the safetensors format: the length of a header, the header in
// JSON, and the tensors' bytes. Tensors are read when asked for, since a checkpoint
// holds many that are not used.
type tensorFile struct {
	data     *io.SectionReader
	tensors  map[string]tensorEntry
	metadata map[string]string
}

type tensorEntry struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

var errNotTensors = errors.New("the file is cut short, or is not in the safetensors format: download it again")

func readTensorFile(file io.ReaderAt, size int64) (*tensorFile, error) {
	const maxHeader, metadataName = 16 << 20, "__metadata__"
	var length uint64
	err := binary.Read(io.NewSectionReader(file, 0, size), binary.LittleEndian, &length)
	if err != nil || length > uint64(min(maxHeader, size-8)) {
		return nil, errNotTensors
	}
	start := 8 + int64(length)
	var header map[string]json.RawMessage
	if json.NewDecoder(io.NewSectionReader(file, 8, int64(length))).Decode(&header) != nil {
		return nil, errNotTensors
	}
	f := &tensorFile{data: io.NewSectionReader(file, start, size-start), tensors: map[string]tensorEntry{}}
	json.Unmarshal(header[metadataName], &f.metadata) // only an adapter needs any
	delete(header, metadataName)

	unclaimed := f.data.Size() // so that tensors which overlap cannot swell a small file
	for name, text := range header {
		var entry tensorEntry
		err := json.Unmarshal(text, &entry)
		from, to := entry.Offsets[0], entry.Offsets[1]
		if err != nil || from < 0 || to < from || to > f.data.Size() || to-from > unclaimed {
			return nil, errNotTensors
		}
		unclaimed -= to - from
		f.tensors[name] = entry
	}
	return f, nil
}

// A tensor is a matrix in a file. A vector is one row.
type tensor struct {
	name          string
	data          *io.SectionReader
	format        string
	rows, columns int
}

var bytesPerNumber = map[string]int{"F32": 4, "F16": 2, "BF16": 2}

// find returns a tensor, which must have the given shape.
func (f *tensorFile) find(name string, shape ...int) (tensor, error) {
	entry, ok := f.tensors[name]
	if !ok {
		return tensor{}, fmt.Errorf("the tensor %s is missing", name)
	}
	if !slices.Equal(entry.Shape, shape) {
		return tensor{}, fmt.Errorf("the tensor %s has the shape %v, but config.json implies %v", name, entry.Shape, shape)
	}
	size, ok := bytesPerNumber[entry.Type]
	if !ok {
		return tensor{}, fmt.Errorf("the tensor %s holds %q numbers: use a checkpoint in F32, F16 or BF16", name, entry.Type)
	}
	length := entry.Offsets[1] - entry.Offsets[0]
	t := tensor{name, io.NewSectionReader(f.data, entry.Offsets[0], length), entry.Type, 1, shape[len(shape)-1]}
	if len(shape) == 2 {
		t.rows = shape[0]
	}
	if rowBytes := int64(t.columns * size); length%rowBytes != 0 || length/rowBytes != int64(t.rows) {
		return tensor{}, fmt.Errorf("the tensor %s has %d bytes, which do not fit its shape %v", name, length, shape)
	}
	return t, nil
}

// read fills dst with the numbers from the start of a row on.
func (t tensor) read(dst []float32, row int) error {
	const largest = 1e6 // far above any trained weight, and far below an overflow
	size := bytesPerNumber[t.format]
	offset := int64(row) * int64(t.columns*size)
	var buffer [1 << 15]byte
	for part := range slices.Chunk(dst, len(buffer)/size) {
		bytes := buffer[:len(part)*size]
		if _, err := t.data.ReadAt(bytes, offset); err != nil {
			return fmt.Errorf("the tensor %s: %w", t.name, err)
		}
		offset += int64(len(bytes))
		decode(part, bytes, t.format)
		for _, v := range part {
			if !(v >= -largest && v <= largest) {
				return fmt.Errorf("the tensor %s holds %g: the training diverged, or the file is damaged", t.name, v)
			}
		}
	}
	return nil
}

func decode(dst []float32, bytes []byte, format string) {
	switch format {
	case "F32":
		for i := range dst {
			dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(bytes[4*i:]))
		}
	case "BF16":
		for i := range dst {
			dst[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(bytes[2*i:])) << 16)
		}
	case "F16":
		for i := range dst {
			dst[i] = fromHalf(binary.LittleEndian.Uint16(bytes[2*i:]))
		}
	}
}

// fromHalf moves the fields to their places, and mends the exponent's bias by a
// multiplication, which serves subnormal numbers too.
func fromHalf(bits uint16) float32 {
	const sign, exponent = 0x8000, 0x7c00
	moved := uint32(bits&sign)<<16 | uint32(bits&^sign)<<13
	if bits&exponent == exponent {
		moved |= 0xff << 23 // infinite, or not a number
	}
	return math.Float32frombits(moved) * 0x1p112
}
