//go:build !amd64 || purego

package segmenter

var hasAssembly = false

func scanQuickAsm(*int, string, int, int, *uint16, int) (stop, lastEntry int)              { return }
func findPairsAsm(*int, []uint16, uint64, uint64, []uint16, []uint64, []uint64) (kept int) { return }
func findLongerAsm(*int, []uint16, uint64, uint64, []uint16, []uint64, int) (kept int)     { return }
func chooseAsm(*int, int, int32)                                                           {}
