// Package lexicon holds a word list compactly and finds its words in text.
// Look-ups ignore width, case and the script variants that the list names.
package lexicon

import (
	"math"

	"github.com/seqtag/seqtag/internal/fold"
)

// Limits of a lexicon.
const (
	MaxWordLen = 32 // in characters; longer words are left out
	MaxTags    = 255
	maxNodes   = 1 << 23
)

// An Entry is a word, with how common it is and its usual tag.
type Entry struct {
	Word      string
	Frequency int // 0 counts as 1
	Tag       string
}

// A Lexicon is immutable and safe to share.
type Lexicon struct {
	stored string // the encoded form
	words  string // its list of words
	count  int
	tags   []string // the first is ""

	hanVariants   []uint16 // from fold.FirstHan; 0 where the rest decides
	otherVariants map[rune]rune

	// The trie is a hash table of edges, and a node is known by its slot.
	slots       []node
	unknownCost int32
}

// A node packs, from the top: its parent (24 bits), its character (21), whether
// it has children (1), and its word's cost (10; 0 for no word) and tag (8).
type node uint64

const (
	root        = 1<<24 - 1
	edgeShift   = 19
	hasChildren = 1 << 18
	maxCost     = 1<<10 - 1
	costPerNat  = 24
)

func (n node) cost() int32 { return int32(n >> 8 & maxCost) }
func (n node) tag() uint8  { return uint8(n) }

func edge(parent uint32, r rune) uint64 { return uint64(parent)<<21 | uint64(r) }

// home returns the slot where the search for an edge begins.
func (l *Lexicon) home(edge uint64) uint32 {
	return uint32((edge * 0x9e3779b97f4a7c15 >> 32) * uint64(len(l.slots)) >> 32)
}

// find returns the slot of an edge, or the empty slot where it would go.
func (l *Lexicon) find(edge uint64) (uint32, node) {
	for i := l.home(edge); ; {
		if n := l.slots[i]; uint64(n>>edgeShift) == edge || n == 0 {
			return i, n
		}
		if i++; int(i) == len(l.slots) {
			i = 0
		}
	}
}

// cost is −log of a word's probability, on a scale that fits a node.
func cost(frequency int, logTotal float64) int32 {
	return min(max(int32((logTotal-math.Log(float64(frequency)))*costPerNat), 1), maxCost)
}

// Len returns the number of words.
func (l *Lexicon) Len() int { return l.count }

// Tags returns the tags, which the caller must not change. The first is "".
func (l *Lexicon) Tags() []string { return l.tags }

// Fold returns the form of a character that look-ups use. A nil Lexicon folds
// width and case alone.
func (l *Lexicon) Fold(r rune) rune {
	if l == nil {
		return fold.Rune(r)
	}
	if i := uint(r - fold.FirstHan); i < uint(len(l.hanVariants)) && l.hanVariants[i] != 0 {
		return rune(l.hanVariants[i])
	}
	return l.foldOther(r)
}

func (l *Lexicon) foldOther(r rune) rune {
	if r >= firstVariant && r < '！' || r > '～' {
		if variant, ok := l.otherVariants[r]; ok {
			r = variant
		}
	}
	return fold.Rune(r)
}

// firstVariant is the first character that can have a variant, past the
// commonest punctuation. Full-width forms of ASCII have none either.
const firstVariant = '〃'

// Lookup returns the place in Tags of a word's tag.
func (l *Lexicon) Lookup(word string) (tag int, ok bool) {
	at, n := uint32(root), node(hasChildren)
	for _, r := range word {
		if n&hasChildren == 0 {
			return 0, false
		}
		at, n = l.find(edge(at, l.Fold(r)))
	}
	return int(n.tag()), n.cost() != 0
}

// AppendPrefixes appends the byte length of each word that text begins with,
// shortest first.
func (l *Lexicon) AppendPrefixes(dst []int, text string) []int {
	at, n := uint32(root), node(hasChildren)
	for i, r := range text {
		if n.cost() != 0 {
			dst = append(dst, i)
		}
		if n&hasChildren == 0 {
			return dst
		}
		at, n = l.find(edge(at, l.Fold(r)))
	}
	if n.cost() != 0 {
		dst = append(dst, len(text))
	}
	return dst
}
