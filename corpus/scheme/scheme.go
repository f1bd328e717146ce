// Package scheme knows the labellings that mark spans of tokens: which label may
// follow which, and how labels and spans turn into each other.
//
// A span label is O, or a letter with an optional type: B, B-NAME or B_NAME. Any
// other label counts as O.
package scheme

// Scheme names a way of marking spans.
type Scheme string

// The schemes. All but BIO mark a span's last token too.
const (
	None  Scheme = ""      // plain tags, in any order
	BIO   Scheme = "BIO"   // begin, inside
	BIOES Scheme = "BIOES" // begin, inside, end, single
	BMES  Scheme = "BMES"  // begin, middle, end, single
	BILOU Scheme = "BILOU" // begin, inside, last, unit
)

const outsideLabel = "O"

// role is a token's place in a span.
type role int

const (
	outside role = iota
	begin
	inside
	end
	single
)

func (r role) leavesOpen() bool { return r == begin || r == inside }
func (r role) continues() bool  { return r == inside || r == end }

func parse(label string) (r role, spanType string) {
	switch {
	case len(label) > 2 && (label[1] == '-' || label[1] == '_'):
		spanType = label[2:]
	case len(label) != 1:
		return outside, ""
	}
	switch label[0] {
	case 'B':
		return begin, spanType
	case 'I', 'M':
		return inside, spanType
	case 'E', 'L':
		return end, spanType
	case 'S', 'U':
		return single, spanType
	}
	return outside, ""
}

func (s Scheme) marksEnds() bool { return s != None && s != BIO }

// CanStart reports whether a sentence may start with label.
func (s Scheme) CanStart(label string) bool { return s.CanFollow(outsideLabel, label) }

// CanEnd reports whether a sentence may end with label.
func (s Scheme) CanEnd(label string) bool { return s.CanFollow(label, outsideLabel) }

// CanFollow reports whether label may come directly after previous.
func (s Scheme) CanFollow(previous, label string) bool {
	if s == None {
		return true
	}
	before, beforeType := parse(previous)
	if r, spanType := parse(label); r.continues() {
		return before.leavesOpen() && spanType == beforeType
	}
	return !s.marksEnds() || !before.leavesOpen()
}
