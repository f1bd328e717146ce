// Package wire encodes what model files are made of: a short directory of numbers
// and strings, and the arrays that it points to, which are used where they lie.
package wire

import (
	"encoding/binary"
	"errors"
	"math"
	"strings"
)

// ErrDamaged means that the data is not what a Writer wrote.
var ErrDamaged = errors.New("the model's contents are damaged")

// A Writer appends values to Data, the directory, and collects arrays apart.
type Writer struct {
	Data   []byte
	arrays []placedArray
}

// Int writes a number that is not negative.
func (w *Writer) Int(n int) { w.Data = binary.AppendUvarint(w.Data, uint64(n)) }

// Bool writes a flag.
func (w *Writer) Bool(flag bool) {
	if flag {
		w.Int(1)
	} else {
		w.Int(0)
	}
}

// Float64 writes a finite number.
func (w *Writer) Float64(x float64) { w.Uint64(math.Float64bits(x)) }

// Uint64 writes eight bytes.
func (w *Writer) Uint64(x uint64) { w.Data = binary.LittleEndian.AppendUint64(w.Data, x) }

// Text writes a string after its length.
func (w *Writer) Text(s string) {
	w.Int(len(s))
	w.Data = append(w.Data, s...)
}

// Texts writes a list of strings after its length.
func (w *Writer) Texts(list []string) {
	w.Int(len(list))
	for _, s := range list {
		w.Text(s)
	}
}

// A Reader reads what a Writer wrote. After its first failure it returns
// zeros, so callers check Err once, before they use a value as an index.
type Reader struct {
	data   string
	arrays string
	at     int
	failed bool
	copies map[[2]int64]string // of arrays, by offset and size; nil unless they are to be copied
	copied int64
}

// NewReader reads a directory. The strings and arrays that it returns share the
// memory of its arguments.
func NewReader(data, arrays string) *Reader { return &Reader{data: data, arrays: arrays} }

// NewCopyingReader is NewReader for memory that may not last. Only the arrays that are read InPlace share it.
func NewCopyingReader(data, arrays string) *Reader {
	return &Reader{data: strings.Clone(data), arrays: arrays, copies: map[[2]int64]string{}}
}

// InPlace calls read, during which no array is copied.
func (r *Reader) InPlace(read func()) {
	copies := r.copies
	r.copies = nil
	read()
	r.copies = copies
}

// array returns some bytes of the arrays.
func (r *Reader) array(offset, size int64) string {
	bytes, key := r.arrays[offset:offset+size], [2]int64{offset, size}
	if r.copies == nil {
		return bytes
	}
	if r.copies[key] == "" {
		r.copied += size
		r.Require(r.copied <= int64(len(r.arrays))) // a Writer's arrays do not overlap
		r.copies[key] = strings.Clone(bytes)
	}
	return r.copies[key]
}

// Fail marks the data as damaged.
func (r *Reader) Fail() {
	r.at = len(r.data)
	r.failed = true
}

// Require marks the data as damaged unless it holds.
func (r *Reader) Require(holds bool) {
	if !holds {
		r.Fail()
	}
}

// Err returns ErrDamaged once a read has failed.
func (r *Reader) Err() error {
	if r.failed {
		return ErrDamaged
	}
	return nil
}

// Finish is like Err, and also fails when data is left over.
func (r *Reader) Finish() error {
	if r.at < len(r.data) {
		r.Fail()
	}
	return r.Err()
}

// Int reads a number from 0 to math.MaxInt32.
func (r *Reader) Int() int {
	var n uint64
	for shift := 0; shift < 35 && r.at < len(r.data); shift += 7 {
		b := r.data[r.at]
		r.at++
		n |= uint64(b&0x7f) << shift
		if b < 0x80 && n <= math.MaxInt32 {
			return int(n)
		}
	}
	r.Fail()
	return 0
}

// Index reads a number below limit.
func (r *Reader) Index(limit int) int {
	n := r.Int()
	if n >= limit {
		r.Fail()
		return 0
	}
	return n
}

// Bool reads a flag.
func (r *Reader) Bool() bool { return r.Index(2) == 1 }

// Count reads the length of a list whose items take at least itemBytes each.
// It fails when the data is too short for them, so it is safe to allocate by.
func (r *Reader) Count(itemBytes int) int {
	n := r.Int()
	if int64(n)*int64(itemBytes) > int64(len(r.data)-r.at) {
		r.Fail()
		return 0
	}
	return n
}

// Float32 reads a finite number.
func (r *Reader) Float32() float32 {
	x := math.Float32frombits(r.word())
	if x-x != 0 {
		r.Fail()
		return 0
	}
	return x
}

// Float64 reads a finite number.
func (r *Reader) Float64() float64 {
	x := math.Float64frombits(r.Uint64())
	if x-x != 0 {
		r.Fail()
		return 0
	}
	return x
}

// Uint64 reads eight bytes.
func (r *Reader) Uint64() uint64 {
	low := uint64(r.word())
	return low | uint64(r.word())<<32
}

func (r *Reader) word() uint32 {
	s := r.data[r.at:]
	if len(s) < 4 {
		r.Fail()
		return 0
	}
	r.at += 4
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

// Text reads a string.
func (r *Reader) Text() string {
	n := r.Count(1)
	r.at += n
	return r.data[r.at-n : r.at]
}

// Texts reads a list of strings.
func (r *Reader) Texts() []string {
	list := make([]string, r.Count(1))
	for i := range list {
		list[i] = r.Text()
	}
	return list
}
