// Package mapped reads a large file where it lies, and turns what can then go wrong,
// if the file is cut or written over, into an error.
package mapped

import (
	"fmt"
	"hash/crc32"
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"unsafe"
)

// A File is unmapped once nothing refers to it. It is safe to share. Moving
// another file into its place, or removing it, does it no harm.
type File struct {
	file     *os.File
	data     []byte
	sum      uint32
	modified atomic.Int64 // when the contents last had that sum
}

// trailerBytes end a file, and are left out of its Sum.
const trailerBytes = 4

// Open maps a file, or returns nil where that cannot be done. The caller still closes f.
func Open(f *os.File) (*File, error) {
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() < trailerBytes || int64(int(info.Size())) != info.Size() {
		return nil, nil
	}
	m := new(File)
	if m.file, m.data = mapFile(f, int(info.Size())); m.data == nil {
		return nil, nil
	}
	runtime.AddCleanup(m, unmap, m.data)
	m.modified.Store(info.ModTime().UnixNano())
	return m, m.Guard(func() { m.sum = m.checksum() })
}

// Data returns the contents, which may be read only inside Guard.
func (m *File) Data() string { return unsafe.String(unsafe.SliceData(m.data), len(m.data)) }

// Sum returns the CRC-32 of all but the last four bytes.
func (m *File) Sum() uint32 { return m.sum }

func (m *File) checksum() uint32 { return crc32.ChecksumIEEE(m.data[:len(m.data)-trailerBytes]) }

// Guard calls read, which may use the contents on this goroutine alone, and fails if they
// are no longer what was opened. With a nil File it only calls read.
func (m *File) Guard(read func()) (err error) {
	if m == nil {
		read()
		return nil
	}
	defer runtime.KeepAlive(m)
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		fault := recover()
		if _, isInMemory := fault.(interface{ Addr() uintptr }); isInMemory {
			err = m.errChanged()
		} else if fault != nil {
			panic(fault)
		}
	}()
	if err := m.check(); err != nil {
		return err
	}
	read()
	return m.check()
}

func (m *File) check() error {
	info, err := m.file.Stat()
	if err != nil {
		return err
	}
	modified := info.ModTime().UnixNano()
	if info.Size() != int64(len(m.data)) || modified != m.modified.Load() && m.checksum() != m.sum {
		return m.errChanged()
	}
	m.modified.Store(modified)
	return nil
}

func (m *File) errChanged() error {
	return fmt.Errorf("%s was written over while in use: open it again. To replace a model that is in use, move the new file into its place", m.file.Name())
}
