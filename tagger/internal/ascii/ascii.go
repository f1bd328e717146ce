// Package ascii reads text by bytes, for the scanners that cannot afford to decode it.
package ascii

import "encoding/binary"

// IsAlnum reports whether c is an ASCII letter or digit.
func IsAlnum(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 }

// EightBytes reads the start of text as a little-endian number, in one load.
func EightBytes(text string) uint64 { return binary.LittleEndian.Uint64([]byte(text[:8])) }
