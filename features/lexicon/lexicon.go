// Package lexicon holds a word list compactly and finds its words in text.
// Look-ups ignore width, case and the script variants that the list names.
package lexicon

import (
	"math"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/fold"
	"github.com/seqtag/seqtag/internal/keys"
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

	// The trie is held as tables from each prefix's key to its node, by length.
	// The last has all the long ones.
	levels      [shortWord]keys.Table
	unknownCost int32
}

// shortWord is the length up to which words are common enough for a fast path.
const shortWord = 4

// A node is a prefix of some word. It packs, from the top: whether a longer word
// has this prefix (1 bit), and its own word's cost (10; 0 for no word) and tag (8).
// It is 0 for a text that is no prefix.
type node = uint32

const (
	childShift  = 18
	hasChildren = 1 << childShift
	maxCost     = 1<<10 - 1
	costPerNat  = 24
)

func costOf(n node) int32 { return int32(n >> 8 & maxCost) }

// extend returns the key of a prefix with one more character. That of "" is 0.
func extend(key uint64, r rune) uint64 { return key*0xd1342543de82ef95 + uint64(r) + 1 }

// find returns the node of a prefix that is size characters long.
func (l *Lexicon) find(key uint64, size int) node {
	return l.levels[min(size, shortWord)-1].Get(key) + 1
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
	key, size := uint64(0), 0
	for _, r := range word {
		key, size = extend(key, l.Fold(r)), size+1
	}
	if size == 0 {
		return 0, false
	}
	n := l.find(key, size)
	return int(uint8(n)), costOf(n) != 0
}

// AppendPrefixes appends the byte length of each word that text begins with,
// shortest first.
func (l *Lexicon) AppendPrefixes(dst []int, text string) []int {
	key, n := uint64(0), node(hasChildren)
	for end, size := 0, 1; end < len(text) && size <= MaxWordLen && n&hasChildren != 0; size++ {
		r, width := utf8.DecodeRuneInString(text[end:])
		key, end = extend(key, l.Fold(r)), end+width
		if n = l.find(key, size); costOf(n) != 0 {
			dst = append(dst, end)
		}
	}
	return dst
}
