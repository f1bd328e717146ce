package corpus

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Unit is what written offsets count. The empty Unit is Bytes.
type Unit string

// The units of offsets.
const (
	Bytes Unit = "bytes" // of UTF-8, as in Go and Rust
	Chars Unit = "chars" // code points, as in Python
	UTF16 Unit = "utf16" // code units, as in JavaScript and Java
)

// ParseUnit returns the unit with the given name.
func ParseUnit(name string) (Unit, error) {
	switch u := Unit(strings.ToLower(name)); u {
	case Bytes, Chars, UTF16:
		return u, nil
	}
	return "", fmt.Errorf("unknown unit %q; choose bytes, chars or utf16", name)
}

// Counter returns what turns byte offsets in text to the unit. It is fast while they come nearly in order.
func (u Unit) Counter(text string) func(offset int) int {
	return (&offsetWriter{text: text, unit: u}).convert
}

// An offsetWriter turns byte offsets in text to a unit. It counts on from the last
// offset, so a text whose offsets come nearly in order takes linear time.
type offsetWriter struct {
	text         string
	unit         Unit
	bytes, units int // the last offset
}

func (w *offsetWriter) append(dst []byte, span Offsets) []byte {
	dst = appendOffset(append(dst, `,"start":`...), w.convert(span.Start))
	return appendOffset(append(dst, `,"end":`...), w.convert(span.End))
}

func (w *offsetWriter) convert(offset int) int {
	switch {
	case w.unit != Chars && w.unit != UTF16:
		return offset
	case offset >= w.bytes:
		w.units += w.count(w.text[w.bytes:offset])
	default:
		w.units -= w.count(w.text[offset:w.bytes])
	}
	w.bytes = offset
	return w.units
}

func (w *offsetWriter) count(text string) (units int) {
	const leadOfFourBytes = 0xF0
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			units++
		}
		if text[i] >= leadOfFourBytes && w.unit == UTF16 {
			units++
		}
	}
	return units
}
