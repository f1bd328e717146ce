package mapped

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// PreferHugePages asks for them under a table that is read at random, where finding
// small pages can take as long as the reads. A refusal costs only that time.
func PreferHugePages[T any](table []T) {
	const hugePage = 2 << 20
	var element T
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(table))), len(table)*int(unsafe.Sizeof(element)))
	if before := int(-uintptr(unsafe.Pointer(unsafe.SliceData(table))) % hugePage); len(bytes)-before >= hugePage {
		unix.Madvise(bytes[before:][:(len(bytes)-before)/hugePage*hugePage], unix.MADV_HUGEPAGE)
	}
}
