package pieces

import (
	"bytes"
	"encoding/binary"
	"errors"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/seqtag/seqtag/internal/layer"
)

// A characterMap is SentencePiece's precompiled normaliser. The zero value changes nothing.
type characterMap struct {
	trie         []uint32 // a double array, from bytes to a place in replacements
	replacements []byte   // each ends with a zero
}

// maxReplacement bounds how far a text can swell. NFKC needs 33 bytes.
const maxReplacement = 64

func parseCharacterMap(data []byte) (characterMap, error) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return characterMap{}, errors.New("the precompiled normalizer is damaged")
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	c := characterMap{make([]uint32, end/4-1), data[end:]}
	_, err := binary.Decode(data[4:end], binary.LittleEndian, c.trie)
	return c, err
}

func (c *characterMap) unit(at uint32) uint32 {
	if uint64(at) >= uint64(len(c.trie)) {
		return 1 << 31 // matches no byte
	}
	return c.trie[at]
}

// replacement returns that of the shortest beginning of a text that has one.
func (c *characterMap) replacement(text string) (replacement []byte, found bool) {
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit >> 6 & 8) }
	const labelBits, leafBit = 1<<31 | 0xFF, 1 << 8
	at := offset(c.unit(0))
	for i := 0; i < len(text) && text[i] != 0; i++ {
		at ^= uint32(text[i])
		unit := c.unit(at)
		if unit&labelBits != uint32(text[i]) {
			break
		}
		at ^= offset(unit)
		if unit&leafBit != 0 {
			rest := c.replacements[min(int(c.unit(at)&^(1<<31)), len(c.replacements)):]
			replacement, _, _ = bytes.Cut(rest[:min(len(rest), maxReplacement)], []byte{0})
			return replacement, true
		}
	}
	return nil, false
}

// An edit is a character of the normalised text, and how many of the original's it uses up.
type edit struct {
	rune
	uses int32
}

// apply returns the normalised text. A short cluster of characters is looked up
// whole, and any other by its characters.
func (c *characterMap) apply(text string, m *Memory) []character {
	const longCluster = 6
	m.edits = m.edits[:0]
	for clusters := graphemes.FromString(text); clusters.Next(); {
		cluster := clusters.Value()
		if replacement, found := c.replacement(cluster); found && len(cluster) < longCluster {
			m.edits = appendEdits(m.edits, replacement, utf8.RuneCountInString(cluster))
			continue
		}
		for _, r := range cluster {
			if replacement, found := c.replacement(string(r)); found {
				m.edits = appendEdits(m.edits, replacement, 1)
			} else {
				m.edits = append(m.edits, edit{r, 1})
			}
		}
	}
	m.text = align(m.text[:0], m.edits, text)
	return m.text
}

// appendEdits replaces n characters. Those that are left over go with the last edit. At
// the start of a text there is none, and the tokenizers library then gives every later
// character the place of an earlier one, as this does.
func appendEdits(edits []edit, replacement []byte, n int) []edit {
	for _, r := range string(replacement) {
		edits = append(edits, edit{r, int32(min(n, 1))})
		n = max(n-1, 0)
	}
	if len(edits) > 0 {
		edits[len(edits)-1].uses += int32(n)
	}
	return edits
}

// align gives each edit the span of the first character that it uses, or else of the last one used.
func align(dst []character, edits []edit, text string) []character {
	var used layer.Span
	for _, e := range edits {
		dst = append(dst, character{e.rune, used})
		for i := range e.uses {
			_, size := utf8.DecodeRuneInString(text[used.End:])
			used = layer.Span{Start: used.End, End: used.End + size}
			if i == 0 {
				dst[len(dst)-1].Span = used
			}
		}
	}
	return dst
}
