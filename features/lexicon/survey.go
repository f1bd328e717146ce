package lexicon

import "slices"

// A Word is a lexicon word seen from one character of a text. Len is 0 where
// there is none.
type Word struct {
	Len uint8 // in characters
	Tag uint8 // its place in Tags
}

// A Place tells how the lexicon covers one character.
type Place struct {
	// The longest words of two or more characters that start here, end here,
	// and pass through here.
	Start, End, Inside Word
	// Split is the word that holds the character in the text's most probable
	// split into lexicon words, and Offset the character's place in it.
	Split  Word
	Offset uint8

	cost int32 // of the best split from here on, less that of the next place
}

// Survey returns a Place for each character, reusing the memory of dst. The
// characters must have been through Fold.
func (l *Lexicon) Survey(dst []Place, text []rune) []Place {
	places := slices.Grow(dst[:0], len(text))[:len(text)]
	clear(places)
	// From the end backwards: best[i] = min over words at i of cost + best[i+len].
	for i := len(text) - 1; i >= 0; i-- {
		here := &places[i]
		at, n := l.find(edge(root, text[i]))
		here.Split, here.cost = Word{1, n.tag()}, n.cost()
		if here.cost == 0 {
			here.cost = l.unknownCost
		}
		saved := int32(0)
		for j := i + 1; j < len(text) && n&hasChildren != 0; j++ {
			saved += places[j].cost
			if at, n = l.find(edge(at, text[j])); n.cost() == 0 {
				continue
			}
			word := Word{uint8(j - i + 1), n.tag()}
			here.Start, places[j].End = word, word
			if n.cost()-saved <= here.cost {
				here.Split, here.cost = word, n.cost()-saved
			}
		}
		for j := i + 1; j < i+int(here.Start.Len)-1; j++ {
			if places[j].Inside.Len <= here.Start.Len {
				places[j].Inside = here.Start
			}
		}
	}
	for i := 0; i < len(places); {
		word := places[i].Split
		for offset := range word.Len {
			places[i].Split, places[i].Offset = word, offset
			i++
		}
	}
	return places
}
