//go:build unix

package mapped

import (
	"os"

	"golang.org/x/sys/unix"
)

// mapFile returns the contents, and a handle of its own by which to watch them.
func mapFile(f *os.File, size int) (*os.File, []byte) {
	fd, err := unix.FcntlInt(f.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, nil
	}
	own := os.NewFile(uintptr(fd), f.Name())
	data, err := unix.Mmap(fd, 0, size, unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		own.Close()
		return nil, nil
	}
	return own, data
}

func unmap(data []byte) { unix.Munmap(data) }
