// Package ascii reads text by bytes, for the scanners that cannot afford to decode it.
package ascii

import "encoding/binary"

// IsAlnum reports whether c is an ASCII letter or digit.
func IsAlnum(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 }

// EightBytes reads the start of text as a little-endian number, in one load.
func EightBytes(text string) uint64 { return binary.LittleEndian.Uint64([]byte(text[:8])) }

// IsAll reports whether a text is all ASCII.
func IsAll(text string) bool {
	var bits uint64
	for ; len(text) >= 8 && bits&highBits == 0; text = text[8:] {
		bits |= EightBytes(text)
	}
	for i := 0; i < len(text) && bits&highBits == 0; i++ {
		bits |= uint64(text[i])
	}
	return bits&highBits == 0
}

const highBits = 0x8080808080808080
