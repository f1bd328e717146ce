package wire

import (
	"encoding/binary"
	"runtime"
	"slices"
	"unsafe"
)

// Alignment is what the offset of every array is a multiple of.
const Alignment = 16

// A Number is what an array can hold.
type Number interface {
	uint8 | int16 | uint16 | int32 | uint32 | uint64 | float32 | float64
}

type placedArray struct {
	offset int
	bytes  string
}

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// readsUnaligned says that numbers need no alignment here, which a string that
// is embedded in a program may lack.
const readsUnaligned = runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64"

// Put writes an array, which must not change afterwards. Arrays with the same
// contents are stored once, so stages that share a resource need not know it.
func Put[T Number](w *Writer, values []T) {
	size := int(unsafe.Sizeof(T(0)))
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*size)
	if !littleEndian {
		bytes = swapped(bytes, size)
	}
	w.Int(w.place(unsafe.String(unsafe.SliceData(bytes), len(bytes))) / Alignment)
	w.Int(len(values))
}

func (w *Writer) place(bytes string) (offset int) {
	if bytes == "" {
		return 0
	}
	for _, a := range w.arrays {
		if a.bytes == bytes {
			return a.offset
		}
	}
	offset = Align(w.ArrayBytes())
	w.arrays = append(w.arrays, placedArray{offset, bytes})
	return offset
}

// Align rounds an offset up to the Alignment.
func Align(offset int) int { return (offset + Alignment - 1) &^ (Alignment - 1) }

// ArrayBytes returns the size of all the arrays so far.
func (w *Writer) ArrayBytes() int {
	if len(w.arrays) == 0 {
		return 0
	}
	last := w.arrays[len(w.arrays)-1]
	return last.offset + len(last.bytes)
}

// AppendArrays appends the arrays, as NewReader takes them.
func (w *Writer) AppendArrays(dst []byte) []byte {
	start := len(dst)
	dst = append(dst, make([]byte, w.ArrayBytes())...)
	for _, a := range w.arrays {
		copy(dst[start+a.offset:], a.bytes)
	}
	return dst
}

// Reader returns a reader of what has been written.
func (w *Writer) Reader() *Reader { return NewReader(string(w.Data), string(w.AppendArrays(nil))) }

// View reads an array without touching its contents. The result is read-only.
func View[T Number](r *Reader) []T {
	size := int(unsafe.Sizeof(T(0)))
	offset := int64(r.Int()) * Alignment
	n := r.Int()
	r.Require(offset+int64(n)*int64(size) <= int64(len(r.arrays)))
	if r.failed || n == 0 {
		return nil
	}
	start := unsafe.StringData(r.array(offset, int64(n)*int64(size)))
	aligned := uintptr(unsafe.Pointer(start))%uintptr(size) == 0
	if littleEndian && (aligned || readsUnaligned) {
		return unsafe.Slice((*T)(unsafe.Pointer(start)), n)
	}
	bytes := unsafe.Slice(start, n*size)
	if !littleEndian {
		bytes = swapped(bytes, size)
	}
	values := make([]T, n)
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(bytes)), bytes)
	return values
}

func swapped(bytes []byte, size int) []byte {
	bytes = slices.Clone(bytes)
	for number := range slices.Chunk(bytes, size) {
		slices.Reverse(number)
	}
	return bytes
}
