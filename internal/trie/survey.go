package trie

import (
	"sort"

	"github.com/seqtag/seqtag/internal/vec"
)

// A Word is a lexicon word seen from one character of a text. The zero Word is none.
type Word uint32

const lenShift = 24

func wordOf(n node, size int) Word { return Word(n&(hasChildren-1)) | Word(size)<<lenShift }

// Len returns the word's length in characters.
func (w Word) Len() int { return int(w >> lenShift) }

// Tag returns the place of the word's tag in Tags.
func (w Word) Tag() uint8 { return uint8(w) }

// Rarity returns −log of the word's probability in steps of 1.5, from 1 to 29.
// It is 0 for what is not in the lexicon.
func (w Word) Rarity() int {
	const step = costPerNat * 3 / 2
	return int(uint32(costOf(node(w))+step-1) / step)
}

// A Survey tells how a lexicon covers each character of a text. The zero value
// is ready for Read, and reuses its memory.
type Survey struct {
	// Split is the text's most probable split into words. A character that is in
	// none is a Word of length 1 with no tag or rarity.
	Split []Word

	short [shortWord][]node // of the prefixes that start at each character, by length
	long  []match           // the longer words, by start and then by length

	keys   []uint64
	starts []int32
	found  []node
}

type match struct {
	start int
	word  Word
}

// A Character is one that has been folded and looked up.
type Character uint64

// Character prepares a character for a Survey.
func (t *Trie) Character(r rune) Character {
	r = t.Fold(r)
	return Character(t.find(extend(0, r), 1))<<32 | Character(uint32(r))
}

// Read surveys a text.
func (s *Survey) Read(t *Trie, text []Character) {
	s.findWords(t, text)
	s.split(t.unknownCost)
}

// PairRarity returns the Rarity of the word of two characters that starts at character i.
func (s *Survey) PairRarity(i int) int { return Word(s.short[1][i]).Rarity() }

// findWords goes down the trie from every character at once, so that the reads of
// memory overlap and no branch depends on the text.
func (s *Survey) findWords(t *Trie, text []Character) {
	n := len(text)
	ones := vec.Resize(&s.short[0], n)
	twos := vec.Resize(&s.short[1], n)
	keys := vec.Resize(&s.keys, 2*n)
	for i, next := n-1, rune(0); i >= 0; i-- {
		ones[i] = node(text[i] >> 32)
		keys[i] = extend(extend(0, rune(text[i])), next)
		next = rune(text[i])
	}
	t.levels[1].GetAll(twos, keys[:n])
	clear(twos[max(n-1, 0):]) // nothing follows the last character

	// Only some pairs go on. Waiting for the third level would cost more than asking the fourth in vain.
	starts, kept := vec.Resize(&s.starts, n), 0
	for i := range n - 2 {
		starts[kept] = int32(i)
		kept += int(twos[i] >> childShift)
	}
	starts = starts[:kept]
	for k, start := range starts {
		keys[k] = extend(extend(extend(0, rune(text[start])), rune(text[start+1])), rune(text[start+2]))
		keys[n+k] = extend(keys[k], rune(text[min(int(start)+3, n-1)]))
	}
	found := vec.Resize(&s.found, 2*n)
	third := t.levels[2].Start(found, keys[:kept])
	fourth := t.levels[3].Start(found[n:], keys[n:n+kept])
	threes := vec.Resize(&s.short[2], n)
	fours := vec.Resize(&s.short[3], n)
	clear(threes)
	clear(fours)
	third.Continue()
	fourth.Continue()
	third.Finish()
	fourth.Finish()
	for k, start := range starts {
		threes[start] = found[k]
		fours[start] = found[n+k]
	}
	clear(fours[max(n-3, 0):])

	s.long = s.long[:0]
	for _, start := range starts {
		if fours[start]&hasChildren != 0 {
			s.findLongWords(t, text, int(start))
		}
	}
}

func keyOf(text []Character) (key uint64) {
	for _, c := range text {
		key = extend(key, rune(c))
	}
	return key
}

func (s *Survey) findLongWords(t *Trie, text []Character, start int) {
	key, at := keyOf(text[start:start+shortWord]), node(hasChildren)
	for size := shortWord + 1; at&hasChildren != 0 && start+size <= len(text) && size <= MaxWordLen; size++ {
		key = extend(key, rune(text[start+size-1]))
		at = t.find(key, size)
		if costOf(at) != 0 {
			s.long = append(s.long, match{start, wordOf(at, size)})
		}
	}
}

// split finds the cheapest split, from the end backwards:
//
//	best[i] = min over the words at i of cost + best[i+len]
//
// Of equal splits it takes the one with the longer word first.
func (s *Survey) split(unknownCost int32) {
	n := len(s.short[0])
	// A choice holds its cost above the complement of its length, so min picks both.
	const lenBits, lenMask = 6, 1<<6 - 1
	choice := func(at node, size int, rest uint64) uint64 {
		lessOne := at>>(8-lenBits)&(maxCost<<lenBits) - 1<<lenBits // wraps to a huge cost where there is no word
		return rest + uint64(lessOne) + uint64(1<<lenBits+lenMask-size)
	}
	unknown := uint64(unknownCost)<<lenBits + lenMask - 1
	best := vec.Resize(&s.keys, n+1)
	best[n] = 0
	long := s.long
	ones, twos, threes, fours := s.short[0][:n], s.short[1][:n], s.short[2][:n], s.short[3][:n]
	var after1, after2, after3, after4 uint64
	for i := n - 1; i >= 0; i-- {
		least := min(choice(fours[i], 4, after4), choice(threes[i], 3, after3), choice(twos[i], 2, after2))
		least = min(least, choice(ones[i], 1, after1), after1+unknown)
		for ; fours[i]&hasChildren != 0 && len(long) > 0 && long[len(long)-1].start == i; long = long[:len(long)-1] {
			w := long[len(long)-1].word
			least = min(least, choice(node(w), w.Len(), best[i+w.Len()]&^lenMask))
		}
		best[i] = least
		after1, after2, after3, after4 = least&^lenMask, after1, after2, after3
	}
	s.Split = s.Split[:0]
	for i := 0; i < n; {
		size := int(^best[i] & lenMask)
		s.Split = append(s.Split, s.wordAt(i, size))
		i += size
	}
}

func (s *Survey) wordAt(start, size int) Word {
	if size <= shortWord {
		return wordOf(s.short[size-1][start], size)
	}
	return s.longWordAt(start, size)
}

func (s *Survey) longWordAt(start, size int) Word {
	i := sort.Search(len(s.long), func(i int) bool {
		return s.long[i].start > start || s.long[i].start == start && s.long[i].word.Len() >= size
	})
	return s.long[i].word
}

// A Cover holds the longest words of two or more characters that start at a
// character, end at it, and pass through it.
type Cover struct{ Start, End, Inside Word }

// AppendCovers appends the Cover of each character.
func (s *Survey) AppendCovers(dst []Cover) []Cover {
	n := len(s.short[0])
	dst = append(dst, make([]Cover, n)...)
	covers := dst[len(dst)-n:]
	add := func(start int, w Word) {
		last := &covers[start+w.Len()-1]
		covers[start].Start = w
		last.End = longer(last.End, w)
	}
	for size := 2; size <= shortWord; size++ {
		for start, at := range s.short[size-1] {
			if costOf(at) != 0 {
				add(start, wordOf(at, size))
			}
		}
	}
	for _, m := range s.long {
		add(m.start, m.word)
	}
	for start := range covers {
		w := covers[start].Start
		for i := start + 1; i < start+w.Len()-1; i++ {
			covers[i].Inside = longer(covers[i].Inside, w)
		}
	}
	return dst
}

func longer(old, w Word) Word {
	if w.Len() > old.Len() {
		return w
	}
	return old
}
