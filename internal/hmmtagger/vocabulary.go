package hmmtagger

import (
	"hash/maphash"
	"math/bits"
	"strings"
)

type labelCount struct {
	label int
	count float64
}

func total(counts []labelCount) (sum float64) {
	for _, c := range counts {
		sum += c.count
	}
	return sum
}

// A vocabulary holds the training words in byte order, each with the labels it took.
type vocabulary struct {
	text   string
	counts []labelCount
	starts []wordStart // one more than there are words
	slots  []int32     // an open hash table of id+1
	seed   maphash.Seed
}

type wordStart struct{ text, counts int }

func (v *vocabulary) size() int { return len(v.starts) - 1 }

func (v *vocabulary) word(id int) string { return v.text[v.starts[id].text:v.starts[id+1].text] }

// labels returns nothing for the id -1.
func (v *vocabulary) labels(id int) []labelCount {
	if id < 0 {
		return nil
	}
	return v.counts[v.starts[id].counts:v.starts[id+1].counts]
}

// find returns the word's id, or -1.
func (v *vocabulary) find(word string) int { return int(*v.slot(word)) - 1 }

func (v *vocabulary) slot(word string) *int32 {
	for at := maphash.String(v.seed, word); ; at++ {
		slot := &v.slots[at&uint64(len(v.slots)-1)]
		if *slot == 0 || v.word(int(*slot)-1) == word {
			return slot
		}
	}
}

// A vocabularyBuilder takes each word followed by its counts.
type vocabularyBuilder struct {
	text   strings.Builder
	counts []labelCount
	starts []wordStart
}

func (b *vocabularyBuilder) addWord(word string) {
	b.starts = append(b.starts, wordStart{b.text.Len(), len(b.counts)})
	b.text.WriteString(word)
}

func (b *vocabularyBuilder) addCount(c labelCount) { b.counts = append(b.counts, c) }

func (b *vocabularyBuilder) finish() vocabulary {
	b.addWord("") // marks the end of the last word
	v := vocabulary{text: b.text.String(), counts: b.counts, starts: b.starts, seed: maphash.MakeSeed()}
	v.slots = make([]int32, 2<<bits.Len(uint(v.size())))
	for id := range v.size() {
		*v.slot(v.word(id)) = int32(id + 1)
	}
	return v
}
