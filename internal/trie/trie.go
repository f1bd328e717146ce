// Package trie is the inside of a lexicon: it holds a word list as look-ups use
// it, and finds its words in text.
package trie

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/fold"
	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/wire"
)

// Limits of a trie.
const (
	MaxWordLen = 32 // in characters
	MaxTags    = 255
	maxNodes   = 1 << 23
)

// A Trie is immutable and safe to share.
type Trie struct {
	entries *wire.Set // each as its word, frequency and tag
	tags    []string  // the first is ""

	variantsOf, variants []uint32 // the first is sorted
	hanVariants          []uint16 // from fold.FirstHan; 0 where the lists decide

	// Each level maps the keys of prefixes of one length to their nodes. The last
	// has all the long ones.
	levels      [shortWord]keys.Index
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
func extend(key uint64, r rune) uint64 { return keys.Extend(key, uint64(r)) }

// find returns the node of a prefix that is size characters long.
func (t *Trie) find(key uint64, size int) node { return t.levels[min(size, shortWord)-1].Get(key) }

// Len returns the number of words.
func (t *Trie) Len() int { return t.entries.Len() }

// Tags returns the tags, which the caller must not change. The first is "".
func (t *Trie) Tags() []string { return t.tags }

// Fold returns the form of a character that look-ups use. A nil Trie folds width
// and case alone.
func (t *Trie) Fold(r rune) rune {
	if t == nil {
		return fold.Rune(r)
	}
	if i := uint(r - fold.FirstHan); i < uint(len(t.hanVariants)) && t.hanVariants[i] != 0 {
		return rune(t.hanVariants[i])
	}
	return t.foldOther(r)
}

func (t *Trie) foldOther(r rune) rune {
	if r >= firstVariant && r < '！' || r > '～' {
		if i, listed := slices.BinarySearch(t.variantsOf, uint32(r)); listed {
			r = rune(min(t.variants[i], unicode.MaxRune))
		}
	}
	return fold.Rune(r)
}

// firstVariant is the first character that can have a variant, past the
// commonest punctuation. Full-width forms of ASCII have none either.
const firstVariant = '〃'

// TagOf returns the place in Tags of a word's tag, given what its Probe got.
func TagOf(n node) (tag uint8, isWord bool) { return uint8(n), costOf(n) != 0 }

// Probability returns a word's share of all frequencies, to within 5%, or 0 if it is not listed.
func (t *Trie) Probability(word string) float64 {
	cost := costOf(t.Probe(word).Get())
	if cost == 0 {
		return 0
	}
	return math.Exp(-float64(cost) / costPerNat)
}

// Probe returns the look-up of a word.
func (t *Trie) Probe(word string) keys.Probe {
	key, size := uint64(0), 0
	for _, r := range word {
		key = extend(key, t.Fold(r))
		size++
	}
	if size == 0 {
		return keys.Probe{Index: new(keys.Index)}
	}
	return keys.Probe{Index: &t.levels[min(size, shortWord)-1], Key: key}
}

// AppendPrefixes appends the byte length of each word that text begins with,
// shortest first.
func (t *Trie) AppendPrefixes(dst []int, text string) []int {
	key, n := uint64(0), node(hasChildren)
	for end, size := 0, 1; end < len(text) && size <= MaxWordLen && n&hasChildren != 0; size++ {
		r, width := utf8.DecodeRuneInString(text[end:])
		key = extend(key, t.Fold(r))
		end += width
		n = t.find(key, size)
		if costOf(n) != 0 {
			dst = append(dst, end)
		}
	}
	return dst
}

// Store writes what Load reads.
func (t *Trie) Store(w *wire.Writer) {
	w.Set(t.entries)
	w.Texts(t.tags[1:])
	wire.Put(w, t.variantsOf)
	wire.Put(w, t.variants)
	wire.Put(w, t.hanVariants)
	for i := range t.levels {
		t.levels[i].Store(w)
	}
	w.Int(int(t.unknownCost))
}

// Load reads a trie. A node's tag may lie past the end of Tags.
func Load(r *wire.Reader) *Trie {
	t := &Trie{entries: r.Set()}
	t.tags = append([]string{""}, r.Texts()...)
	t.variantsOf = wire.View[uint32](r)
	t.variants = wire.View[uint32](r)
	t.hanVariants = wire.View[uint16](r)
	for i := range t.levels {
		t.levels[i] = keys.LoadIndex(r, 2*hasChildren-1)
	}
	t.unknownCost = int32(r.Index(maxCost + 1))
	r.Require(len(t.variantsOf) == len(t.variants) && len(t.tags) <= MaxTags+1)
	return t
}
