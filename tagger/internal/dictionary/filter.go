package dictionary

import (
	"math/bits"

	"github.com/seqtag/seqtag/internal/wordlist"
)

// A filter is a blocked Bloom filter. It is small enough to stay in the cache, and
// spares nearly every look-up of a text that is no word.
type filter struct {
	blocks []uint64
	shift  uint // from a key to its block
	keys   int  // that it has room for
}

// A fact is what a filter can hold of a key: a rotation of the key's bits in its block.
type fact int

const (
	isWord    fact = 0
	isPrefix  fact = 21 // of a longer word; noted from three symbols on
	isRemoved fact = 42
)

func newFilter(entries []wordlist.Entry) filter {
	keys := 0
	for _, e := range entries {
		keys += max(len(e.Word)/3-1, 1)
	}
	return filterFor(keys)
}

func filterFor(keys int) filter {
	const keysPerBlock, fewestBlocks = 4, 1 << 9
	size := bits.Len(uint(max(keys/keysPerBlock, fewestBlocks)))
	return filter{blocks: make([]uint64, 1<<size), shift: uint(64 - size), keys: keys}
}

func pattern(key uint64, f fact) uint64 {
	return bits.RotateLeft64(1<<(key>>32&63)|1<<(key>>38&63), int(f))
}

func (f *filter) add(key uint64, what fact) { f.blocks[key>>f.shift] |= pattern(key, what) }

func (f *filter) has(key uint64, what fact) bool {
	return pattern(key, what)&^f.blocks[key>>(f.shift&63)] == 0
}

func (f *filter) addWord(word string) {
	key := uint64(0)
	for i, n := 0, 0; i < len(word); n++ {
		if n >= 3 {
			f.add(key, isPrefix)
		}
		symbol, size := symbolAt(word, i)
		key = extend(key, symbol)
		i += size
	}
	f.add(key, isWord)
}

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

// extend returns the key of a text with one more symbol. That of "" is 0.
func extend(key, symbol uint64) uint64 { return (key + symbol) * 0x9e3779b97f4a7c15 }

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
