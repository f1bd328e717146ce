// Package keys stands in for strings with 64-bit keys, and looks them up.
//
// The key of two strings joined follows from the keys of the parts, so an
// attribute can be found without being spelt out. Keys are not compared with
// the strings again: unless built to collide, two strings share one by a chance
// of about 2^-64. Model files hold indexes of keys, so how a key is computed is
// part of their format.
package keys

const (
	golden = 0x9e3779b97f4a7c15
	base   = 0xd1342543de82ef95
)

// A Term is a string as a polynomial in a fixed base.
type Term struct {
	Key   uint64
	Power uint64 // the base to the string's length
}

// Of returns the term of a string.
func Of(s string) Term { return Term{KeyOf(s), PowerOf(len(s))} }

// PowerOf returns the Power of a string of so many bytes.
func PowerOf(size int) uint64 {
	power := powers[uint(size)%uint(len(powers))]
	for ; size >= len(powers); size -= len(powers) {
		power *= powers[len(powers)-1] * base
	}
	return power
}

var powers = func() (powers [64]uint64) {
	powers[0] = 1
	for i := range powers[1:] {
		powers[i+1] = powers[i] * base
	}
	return powers
}()

// KeyOf returns the key of a string.
func KeyOf(text string) (key uint64) {
	for ; len(text) >= 3; text = text[3:] { // a Chinese character at a time
		key = Extend(Extend(Extend(key, uint64(text[0])), uint64(text[1])), uint64(text[2]))
	}
	for k := range len(text) {
		key = Extend(key, uint64(text[k]))
	}
	return key
}

// Extend returns the key of a sequence with one more symbol. That of none is 0.
func Extend(key, symbol uint64) uint64 { return key*base + symbol + 1 }

// After returns the key of t's string appended to the string that has key.
func (t Term) After(key uint64) uint64 { return key*t.Power + t.Key }

// Mix scatters the bits of a number.
func Mix(x uint64) uint64 {
	x = (x ^ x>>32) * golden
	x = (x ^ x>>29) * base
	return x ^ x>>32
}
