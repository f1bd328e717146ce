package vec

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

//go:generate go run -C ../../tools ./genasm text

// A Term is a string as package keys sees it: its key, and what a key before it is multiplied by.
type Term = struct{ Key, Power uint64 }

// TermAt returns the term that row t begins with. It checks no bounds of the table.
func TermAt(rows *Rows, t int) *Term {
	return (*Term)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(rows.Table)), 2*uintptr(rows.Offsets[t])))
}

// FindPairs is FindPilots and FindSlots for keys that each join the terms of two rows, with another between.
func FindPairs(places []uint32, hashes []uint64, left, right *Rows, between Term, seed uint64, pilots []uint16, slots []uint64) {
	if hasAssembly {
		findPairsAsm(places, hashes, left, right, between, seed, pilots, slots)
		return
	}
	findPairsPlain(places, hashes, left, right, between, seed, pilots, slots)
}

func findPairsPlain(places []uint32, hashes []uint64, left, right *Rows, between Term, seed uint64, pilots []uint16, slots []uint64) {
	for i := range hashes {
		first, second := TermAt(left, i), TermAt(right, i)
		hashes[i] = (first.Key*between.Power+between.Key)*second.Power + second.Key
	}
	FindPilots(places, hashes, seed, pilots) // which prefetch on arm64
	FindSlots(places, hashes, pilots, slots)
}

// SkipUsual returns a place from i on, or the end, before which nothing starts that package plaintext
// may edit. That starts with C2 or E2, with E3 83, or with EF and B8, B9, BB, BD or BF.
func SkipUsual(text string, i int) int {
	const vectorBytes = 32
	if hasAssembly && len(text)-i > vectorBytes {
		return skipUsualAsm(text, i)
	}
	return skipUsualPlain(text, i)
}

// skipUsualPlain looks at eight places at a time.
func skipUsualPlain(text string, i int) int {
	const ones = 0x0101010101010101
	bytes := unsafe.Slice(unsafe.StringData(text), len(text))
	var padded [9]byte
	if len(bytes) < len(padded) {
		copy(padded[:], text)
		bytes = padded[:]
	}
	for last := len(bytes) - len(padded); i < len(text); i += 8 {
		at := min(i, last) // the last look overlaps the one before
		window := bytes[at : at+len(padded)]
		first, second := binary.LittleEndian.Uint64(window), binary.LittleEndian.Uint64(window[1:])
		mark := (first | 0x20*ones) ^ 0xE2*ones
		kana := (first ^ 0xE3*ones) | (second ^ 0x83*ones)
		form := (first ^ 0xEF*ones) | ((second | 0x06*ones) ^ 0xBF*ones)
		selector := (first ^ 0xEF*ones) | (second ^ 0xB8*ones)
		zeros := ((mark-ones)&^mark | (kana-ones)&^kana | (form-ones)&^form | (selector-ones)&^selector) & (0x80 * ones)
		if zeros != 0 && zeros>>(8*(i-at)) != 0 {
			return min(i+bits.TrailingZeros64(zeros>>(8*(i-at)))/8, len(text))
		}
	}
	return len(text)
}
