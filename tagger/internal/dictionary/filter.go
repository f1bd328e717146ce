package dictionary

import (
	"math/bits"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/tagger/internal/ascii"
)

// A filter is a blocked Bloom filter. It is small enough to stay in the cache, and
// spares nearly every look-up of a text that is no word. Its length is a power of two.
type filter []uint64

// A fact is what a filter can hold of a key: a rotation of the key's bits in its block.
type fact int

const (
	isWord    fact = 0
	isPrefix  fact = 21 // of a longer word
	isRemoved fact = 42
)

func newFilter(size int) filter {
	const keysPerBlock, fewestBlocks, mostBlocks = 6, 1 << 9, 1 << 20
	return make(filter, min(1<<bits.Len(uint(size/keysPerBlock|fewestBlocks)), mostBlocks))
}

// patterns are the bits that keys set in their blocks.
var patterns = func() (p [1 << 10]uint64) {
	for i := range p {
		random := keys.Mix(uint64(i + 1))
		p[i] = 1<<(random&63) | 1<<(random>>6&63) | 1<<(random>>12&63)
	}
	return p
}()

func pattern(key uint64, what fact) uint64 { return bits.RotateLeft64(patterns[key>>54], int(what)) }

func (f filter) block(key uint64) *uint64 { return &f[int(key>>34)&(len(f)-1)] }

func (f filter) add(key uint64, what fact) { *f.block(key) |= pattern(key, what) }

func (f filter) has(key uint64, what fact) bool { return pattern(key, what)&^*f.block(key) == 0 }

// addWord notes a word and its prefixes, and returns its key.
func (f filter) addWord(word string) (key uint64) {
	for i := 0; i < len(word); {
		f.add(key, isPrefix)
		symbol, size := symbolAt(word, i)
		key = extend(key, symbol)
		i += size
	}
	f.add(key, isWord)
	return key
}

// Chinese characters and marks are three bytes long.
const (
	pairLen   = 6
	tripleLen = 9
)

// opensWithTriple reports whether eight bytes begin three such characters.
func opensWithTriple(eight uint64) bool { return eight&0xF0_C0C0F0_C0C0F0 == 0xE0_8080E0_8080E0 }

// addOpening notes the first three characters of a word if they are such, and otherwise
// its first two symbols.
func (f filter) addOpening(word string) {
	eight := ascii.EightBytes(word[:min(len(word), 8)] + "        ")
	if len(word) >= tripleLen && opensWithTriple(eight) {
		f.add(tripleKey(eight, word[8]), isWord)
		return
	}
	if len(word) == pairLen {
		f.add(pairKey(eight), isWord)
	}
	f.add(openingKey(word, 0), isPrefix)
}

// openingKey returns the key of the two symbols at text[i], or of the last one.
func openingKey(text string, i int) uint64 {
	first, size := symbolAt(text, i)
	if i+size == len(text) {
		return first
	}
	second, _ := symbolAt(text, i+size)
	return extend(extend(0, first), second)
}

func pairKey(eight uint64) uint64 { return (eight & (1<<48 - 1)) * multiplier }

// tripleKey leads to another block than pairKey, since the triples of a common pair would fill its block.
func tripleKey(eight uint64, ninth byte) uint64 {
	return (eight*multiplier>>8 + uint64(ninth)) * multiplier
}

const multiplier = 0x9e3779b97f4a7c15

// symbolAt returns the character at text[i] if it is three bytes long, as Chinese
// ones are, and otherwise one byte.
func symbolAt(text string, i int) (symbol uint64, size int) {
	if i+2 < len(text) {
		if three := uint64(text[i]) | uint64(text[i+1])<<8 | uint64(text[i+2])<<16; three&0xC0C0F0 == 0x8080E0 {
			return three, 3
		}
	}
	return uint64(text[i]), 1
}

// extend returns the key of a text with one more symbol. That of "" is 0. As in
// package keys, two texts that share a key are taken to be the same.
func extend(key, symbol uint64) uint64 { return (key + symbol + 1) * multiplier }

func keyOf(word string) (key uint64) {
	for i := 0; i < len(word); {
		symbol, size := symbolAt(word, i)
		key = extend(key, symbol)
		i += size
	}
	return key
}

// outline is a key that takes no loop, for what is asked of every word.
func outline(word string) uint64 {
	n := len(word)
	return extend(0, uint64(n)<<32|uint64(word[n/3])<<24|uint64(word[(n-1)/2])<<16|uint64(word[n*2/3])<<8|uint64(word[n-1]))
}
