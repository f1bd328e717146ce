package corpus

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"
	"unicode/utf8"
)

// block is how many bytes are copied at once. Most tokens are shorter, and what is
// copied past the end of one is overwritten by the next.
const block = 16

// A plainWriter is the fast path of a TextWriter, for the usual text in which nothing
// needs an escape or a refusal. It looks at a stretch of text once, not token by token.
type plainWriter struct {
	padded   []byte   // the stretch, with a block to spare
	names    []string // that the suffixes are for
	suffixes []suffix // nil if a name is not plain
}

// A suffix is what follows a token that has some label.
type suffix struct {
	text [2 * block]byte
	size int
}

// appendPlain is continueLine for tokens with numbered labels or none, unless it reports false.
func (w *TextWriter) appendPlain(places []Offsets, labels []int, names []string) ([]byte, bool) {
	format, text, p := w.encoder.Format, w.text.Text, &w.plain
	from, to := places[0].Start, places[len(places)-1].End
	switch {
	case format != JSONL && format != Words && (format != Slash || len(labels) == 0), !w.isValid:
		return nil, false
	case from < 0 || from > to || to > len(text) || to < len(text) && !utf8.RuneStart(text[to]):
		return nil, false
	case !p.load(text[from:to], format == JSONL), !p.holdsInOrder(places), len(labels) > 0 && !p.name(names, format):
		return nil, false
	case format == JSONL:
		return p.appendObjects(appendComma(w.buffer, w.parts), places, labels, &w.offsets), true
	case format == Slash && names[labels[0]] == "m": // which may read back as a line's id
		return nil, false
	}
	dst := w.buffer
	if w.parts > 0 {
		dst = append(dst, ' ')
	}
	start := len(dst)
	if format == Words {
		dst = p.appendWords(dst, places)
	} else {
		dst = p.appendSlashed(dst, places, labels)
	}
	if bytes.Count(dst[start:], []byte{' '}) > len(places) { // a token holds a space
		return nil, false
	}
	w.slash.started = true
	return dst[:len(dst)-1], true
}

// holdsInOrder reports whether the places follow each other in the stretch, and cut no character.
func (p *plainWriter) holdsInOrder(places []Offsets) bool {
	from, padded := places[0].Start, p.padded
	end, gaps, inside := 0, 0, byte(0)
	for _, place := range places {
		start, next := place.Start-from, place.End-from
		if uint(start) >= uint(len(padded)) || uint(next) >= uint(len(padded)) {
			return false
		}
		gaps |= (start - end) | (next - start - 1) // negative if any is
		inside |= padded[start]&^(padded[start]<<1) | padded[next]&^(padded[next]<<1)
		end = next
	}
	return gaps >= 0 && inside < utf8.RuneSelf
}

// load takes a stretch of text, and reports whether it is plain. It looks at eight bytes
// at a time for a control character, a backslash, U+00A0, U+2028, U+3000 and U+FEFF.
func (p *plainWriter) load(text string, isJSON bool) bool {
	p.padded = append(append(p.padded[:0], text...), "                "[:block]...)
	const ones = 0x0101010101010101
	below := func(x, limit uint64) uint64 { return (x - limit*ones) &^ x }
	quote := uint64('\\')
	if isJSON {
		quote = '"'
	}
	var found uint64
	for rest := p.padded; len(rest) > block; rest = rest[8:] {
		a, b, c := binary.LittleEndian.Uint64(rest), binary.LittleEndian.Uint64(rest[1:]), binary.LittleEndian.Uint64(rest[2:])
		found |= below(a, ' ') | below(a^'\\'*ones, 1) | below(a^quote*ones, 1)
		found |= below((a^0xC2*ones)|(b^0xA0*ones), 1) | below((a^0xEF*ones)|(b^0xBB*ones), 1)
		found |= below((a^0xE2*ones)|(c^0xA8*ones), 2) | below((a^0xE3*ones)|(c^0x80*ones), 1)
	}
	return found&(0x80*ones) == 0
}

// name readies the suffixes for some names of labels, and reports whether all are plain.
func (p *plainWriter) name(names []string, format Format) bool {
	if len(names) == len(p.names) && &names[0] == &p.names[0] {
		return p.suffixes != nil
	}
	p.names = names
	p.suffixes = p.suffixes[:0]
	for _, name := range names {
		text := "/" + name + " "
		if format == JSONL {
			text = `","label":"` + name
		}
		isOdd := func(c byte) bool { return c == ' ' || c == '/' || c == ']' }
		if name == "" || len(text) > 2*block || !utf8.ValidString(name) || slices.ContainsFunc([]byte(name), isOdd) ||
			!new(plainWriter).load(name, true) {
			p.suffixes = nil
			return false
		}
		s := suffix{size: len(text)}
		copy(s.text[:], text)
		p.suffixes = append(p.suffixes, s)
	}
	return true
}

// copyToken copies size bytes of the stretch to out[at:], which has a block to spare.
func (p *plainWriter) copyToken(out []byte, at, start, size int) {
	if size > block {
		copy(out[at:], p.padded[start:start+size])
		return
	}
	*(*[block]byte)(out[at:]) = [block]byte(p.padded[start:])
}

// appendWords puts a space after each.
func (p *plainWriter) appendWords(dst []byte, places []Offsets) []byte {
	at, from := len(dst), places[0].Start
	out := slices.Grow(dst, len(p.padded)+len(places))
	out = out[:cap(out)]
	for _, place := range places {
		size := place.End - place.Start
		p.copyToken(out, at, place.Start-from, size)
		out[at+size] = ' '
		at += size + 1
	}
	return out[:at]
}

func (p *plainWriter) appendSlashed(dst []byte, places []Offsets, labels []int) []byte {
	at, from := len(dst), places[0].Start
	out := slices.Grow(dst, len(p.padded)+2*block*len(places))
	out = out[:cap(out)]
	for t, place := range places {
		size, suffix := place.End-place.Start, &p.suffixes[labels[t]]
		p.copyToken(out, at, place.Start-from, size)
		*(*[2 * block]byte)(out[at+size:]) = suffix.text
		at += size + suffix.size
	}
	return out[:at]
}

func (p *plainWriter) appendObjects(dst []byte, places []Offsets, labels []int, offsets *offsetWriter) []byte {
	from := places[0].Start
	for t, place := range places {
		dst = append(append(dst, `{"text":"`...), p.padded[place.Start-from:place.End-from]...)
		if len(labels) > 0 {
			suffix := &p.suffixes[labels[t]]
			dst = append(dst, suffix.text[:suffix.size]...)
		}
		dst = appendOffset(append(dst, `","start":`...), offsets.convert(place.Start))
		dst = appendOffset(append(dst, `,"end":`...), offsets.convert(place.End))
		dst = append(dst, "},"...)
	}
	return dst[:len(dst)-1]
}

// appendOffset is strconv.AppendInt, with a short cut for the offsets of a line.
func appendOffset(dst []byte, n int) []byte {
	switch u := uint(n); {
	case u < 10:
		return append(dst, byte('0'+u))
	case u < 100:
		return append(dst, byte('0'+u/10), byte('0'+u%10))
	case u < 1000:
		return append(dst, byte('0'+u/100), byte('0'+u/10%10), byte('0'+u%10))
	}
	return strconv.AppendInt(dst, int64(n), 10)
}
