package dictionary

import (
	"bytes"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/tagger/internal/ascii"
)

// A Matcher is one goroutine's memory for matching. The zero value is ready, and
// once warm it allocates nothing.
type Matcher struct {
	d     *Dictionary
	text  string
	known Lexicon

	starts []byte // for each byte of the text
	atoms  []byte // likewise; empty until it is asked for
	ends   []int
	words  []layer.Span
}

func (m *Matcher) begin(d *Dictionary, text string, known Lexicon) {
	m.d, m.text, m.known = d, text, known
	m.atoms = m.atoms[:0]
}

// finish lets go of the caller's text.
func (m *Matcher) finish() { m.begin(nil, "", nil) }

// markStarts marks each place where an entry of several characters may begin. It
// leaves out most of those where the entry is just one of the words, and so changes nothing.
func (m *Matcher) markStarts(words []layer.Span) {
	text, starts := m.text, vec.Resize(&m.starts, len(m.text)+1)
	clear(starts)
	for _, word := range words {
		starts[word.Start] = byte(min(word.End-word.Start, maxSize)) // until its mark replaces it
	}
	for i := 0; i < len(text); {
		i += markTriples(starts[i:], text[i:], m.d.openings)
		starts[i] = bit(m.d.openings.has(openingKey(text, i), isPrefix)) * mayStart
		_, size := symbolAt(text, i)
		for i += size; i < len(text) && ascii.IsAlnum(text[i-1]) && ascii.IsAlnum(text[i]); { // one atom
			i++
		}
	}
}

// markTriples marks for as long as three characters of three bytes lie ahead, and returns
// where it stopped. It sees nearly all of a Chinese text, so no branch waits for the filter.
func markTriples(starts []byte, text string, openings filter) (i int) {
	starts = starts[:len(text)]
	for ; i < len(text)-8; i += 3 {
		eight := ascii.EightBytes(text[i : i+8])
		if !opensWithTriple(eight) {
			break
		}
		isPair := bit(openings.has(pairKey(eight), isWord)) & bit(starts[i] != pairLen)
		starts[i] = (isPair | bit(openings.has(tripleKey(eight, text[i+8]), isWord))) * mayStart
	}
	return i
}

const (
	maxSize  = 0xFE
	mayStart = 0xFF
)

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// nextStart returns the first marked place from i on, or else the end of the text.
func (m *Matcher) nextStart(i int) int {
	if ahead := bytes.IndexByte(m.starts[i:], mayStart); ahead >= 0 {
		return i + ahead
	}
	return len(m.text)
}

// endsFrom returns where an entry that begins at start may end, in order. They
// are valid until the next call.
func (m *Matcher) endsFrom(start int) []int {
	m.ends = m.ends[:0]
	key := uint64(0)
	for end := start; end < len(m.text) && end-start < maxSpelling; {
		symbol, size := symbolAt(m.text, end)
		key = extend(key, symbol)
		end += size
		if m.d.filter.has(key, isWord) {
			m.ends = append(m.ends, end)
		}
		if !m.d.filter.has(key, isPrefix) {
			break
		}
	}
	return m.ends
}

// maxSpelling is the length of the longest word with its accents decomposed.
const maxSpelling = 3 * maxWordLen

// occurs reports whether a span is an entry, and cuts no atom.
func (m *Matcher) occurs(s layer.Span) bool {
	return m.d.keeps(s.In(m.text)) && m.cutsNoAtom(s)
}

func (m *Matcher) cutsNoAtom(s layer.Span) bool { return m.isAtomEdge(s.Start) && m.isAtomEdge(s.End) }

// What is known of the place before a byte.
const (
	unseen byte = iota
	atomEdge
	inAtom
)

// isAtomEdge finds atoms only from the nearest place where one must begin, and
// remembers them, so that the time stays linear.
func (m *Matcher) isAtomEdge(i int) bool {
	if i == len(m.text) || mustBeginAtom(m.text, i) {
		return true
	}
	if len(m.atoms) == 0 {
		clear(vec.Resize(&m.atoms, len(m.text)+1))
	}
	if m.atoms[i] == unseen {
		from := i - 1
		for m.atoms[from] != atomEdge && !mustBeginAtom(m.text, from) {
			from--
		}
		for from < i {
			end := m.d.atomEnd(m.text, from)
			for from++; from < end; from++ {
				m.atoms[from] = inAtom
			}
			m.atoms[end] = atomEdge
		}
	}
	return m.atoms[i] == atomEdge
}

// mustBeginAtom is true after a space, and at a common Han character that follows
// ASCII or a character from U+1000 to U+FFFF. None of those joins what comes next.
func mustBeginAtom(text string, i int) bool {
	return i == 0 || text[i-1] == ' ' || text[i]-0xE4 < 6 && (text[i-1] < 0x80 || i >= 3 && text[i-3]-0xE1 < 15 && text[i-2] < 0xC0)
}
