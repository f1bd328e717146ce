// Package scheme knows the labellings that mark spans of tokens: which label may
// follow which, and how labels and spans turn into each other.
//
// A span label is a letter with an optional type: B, B-NAME or B_NAME. Some
// corpora write the letter in lower case (b-name) or last (NAME-B). Any other
// label counts as O, outside every span.
package scheme

import "strings"

// Scheme names a way of marking spans. One that Detect finds may have a spelling
// after its name, as in "BIO (lower case)" and "BIO (suffix)".
type Scheme string

// The schemes.
const (
	None  Scheme = ""      // plain tags, in any order
	BIO   Scheme = "BIO"   // begin, inside; also called IOB2
	IOB1  Scheme = "IOB1"  // inside; begin only where two spans of one type touch
	IOE1  Scheme = "IOE1"  // inside; end only where two spans of one type touch
	IOE2  Scheme = "IOE2"  // inside, end
	BIOS  Scheme = "BIOS"  // begin, inside, single
	BIOES Scheme = "BIOES" // begin, inside, end, single
	BMES  Scheme = "BMES"  // begin, middle, end, single
	BILOU Scheme = "BILOU" // begin, inside, last, unit
	BMEWO Scheme = "BMEWO" // begin, middle, end, whole
)

// Base returns the scheme without its spelling, which is one of the constants.
func (s Scheme) Base() Scheme {
	name, _, _ := strings.Cut(string(s), " ")
	return Scheme(name)
}

// letters has, for each base scheme, those of a span's first, inner and last tokens and
// that of a span of one token. A fifth is written only where two spans of one type touch.
var letters = map[Scheme]string{
	BIO: "BIIB", IOB1: "IIIIB", IOE1: "IIIIE", IOE2: "IIEE",
	BIOS: "BIIS", BIOES: "BIES", BMES: "BMES", BILOU: "BILU", BMEWO: "BMEW",
}

// CanStart reports whether a sentence may start with label.
func (s Scheme) CanStart(label string) bool { return s.CanFollow(outsideLabel, label) }

// CanEnd reports whether a sentence may end with label.
func (s Scheme) CanEnd(label string) bool { return s.CanFollow(label, outsideLabel) }

// CanFollow reports whether label may come directly after previous.
func (s Scheme) CanFollow(previous, label string) bool {
	spelling := s.spelling()
	return s.Base().allows(spelling.parse(previous), spelling.parse(label))
}

// allows is CanFollow for a base scheme.
func (s Scheme) allows(before, next mark) bool {
	sameType := before.role() != outside && next.role() != outside && before.spanType == next.spanType
	switch {
	case s == None:
		return true
	case s == IOB1:
		return next.role() != begin || sameType
	case s == IOE1:
		return before.role() != end || sameType
	case s == IOE2:
		return before.role() != inside || sameType
	case next.role().continues():
		return before.role().leavesOpen() && sameType
	case s == BIO:
		return true
	case s == BIOS:
		return before.role() != begin
	}
	return !before.role().leavesOpen()
}
