package pieces

import (
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/wire"
)

// Limits of a vocabulary.
const (
	maxSize     = 1 << 21
	maxPieceLen = 256 // in characters
	maxPrefixes = 1 << 23
)

// A vocabulary finds the pieces that a text begins with. It maps the key of each
// prefix of a piece to a node.
type vocabulary struct{ keys.Index }

// A node packs one more than the prefix's own ID, above a bit that says whether a longer piece has it.
type node uint32

const continued node = 1

// id is -1 for a mere prefix.
func (n node) id() int32 { return int32(n>>1) - 1 }

func extend(key uint64, r rune) uint64 { return keys.Extend(key, uint64(r)+1) }

func keyOf(text string) (key uint64) {
	for _, r := range text {
		key = extend(key, r)
	}
	return key
}

func newVocabulary(ids map[string]int32) (vocabulary, error) {
	nodes := make(map[uint64]node, 2*len(ids))
	for piece, id := range ids {
		if utf8.RuneCountInString(piece) > maxPieceLen || len(nodes) > maxPrefixes {
			return vocabulary{}, fmt.Errorf("the vocabulary is past the limit of %d characters in a piece, or of %d in all", maxPieceLen, maxPrefixes)
		}
		var key uint64
		for _, r := range piece {
			nodes[key] |= continued
			key = extend(key, r)
		}
		nodes[key] = nodes[key]&continued | node(id+1)<<1
	}
	return vocabulary{indexOf(nodes)}, nil
}

// indexOf gives the same bytes for the same map.
func indexOf[N ~uint32](numbers map[uint64]N) keys.Index {
	sorted := slices.Sorted(maps.Keys(numbers))
	values := make([]uint32, len(sorted))
	for i, key := range sorted {
		values[i] = uint32(numbers[key])
	}
	return keys.NewIndex(sorted, values)
}

func loadVocabulary(r *wire.Reader, size int) vocabulary {
	return vocabulary{keys.LoadIndex(r, size<<1|int(continued))}
}

// eachPrefix visits, shortest first, each piece that is the text of a key and then some of the characters.
func (v *vocabulary) eachPrefix(key uint64, text []character, visit func(id int32, length int)) {
	n := continued
	for i := 0; i < min(len(text), maxPieceLen) && n&continued != 0; i++ {
		key = extend(key, text[i].rune)
		if n = node(v.Get(key)); n.id() >= 0 {
			visit(n.id(), i+1)
		}
	}
}
