package template

import (
	"strconv"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/trie"
	"github.com/seqtag/seqtag/internal/vec"
)

// longWord is the length from which lexicon words count as equally long.
const longWord = 6

func probeLexTag(e *Expander, _ *field, in value) keys.Probe { return e.words.Probe(in.text) }

func foundLexTag(e *Expander, _ *field, _ value, number uint32) value {
	if tag, ok := trie.TagOf(number); ok {
		return e.lexTags[tag]
	}
	return e.unknown
}

// These fields have no name and no text. A scan matches the lexicon against
// tokens of one character each, and packs what it finds at each into a key, a
// byte for each fact. The lex macros pick a byte.
var (
	characterMacro = macro{apply: applyCharacter}
	splitScan      = macro{scan: scanSplit}
	coverScan      = macro{scan: scanCovers}
)

// The facts of splitScan, and those of coverScan.
const (
	splitPlace, splitTag, splitRarity, pairRarity            = 0, 1, 2, 3
	startLen, startTag, endLen, endTag, insideLen, insideTag = 0, 1, 2, 3, 4, 5
)

func applyCharacter(e *Expander, _ *field, in value) value {
	r, size := utf8.DecodeRuneInString(in.text)
	if size < len(in.text) {
		r = utf8.RuneError
	}
	return value{Term: keys.Term{Key: uint64(e.words.Character(r))}}
}

// scanning is an expander's memory for scans.
type scanning struct {
	matched    int // the field that matches describes
	matches    trie.Survey
	characters []trie.Character
	covers     []trie.Cover
	phrases    []string
	lengths    []int
}

// findWords reads a field of characters, once for all the macros that need it.
func (e *Expander) findWords(field int) *trie.Survey {
	if e.matched != field {
		terms := e.termsFrom(field, 0)
		for t := range vec.Resize(&e.characters, e.n) {
			e.characters[t] = trie.Character(termOf(&terms, t).Key)
		}
		e.matched = field
		e.matches.Read(e.words, e.characters)
	}
	return &e.matches
}

// scanSplit gives places such as 2of3. In a long word, the last character is the
// last of longWord, and those before it stop counting at the one before.
func scanSplit(e *Expander, f *field, out []uint64) {
	words := e.findWords(f.parent)
	t := 0
	for _, w := range words.Split {
		size := w.Len()
		firstPlace := (min(size, longWord) - 1) * longWord
		facts := uint64(firstPlace)<<(8*splitPlace) | uint64(w.Tag())<<(8*splitTag) | uint64(w.Rarity())<<(8*splitRarity)
		for offset := range size {
			out[t] = facts + uint64(min(offset, longWord-2))<<(8*splitPlace) + uint64(words.PairRarity(t))<<(8*pairRarity)
			t++
		}
		if size >= longWord {
			out[t-1] += 1 << (8 * splitPlace)
		}
	}
}

func scanCovers(e *Expander, f *field, out []uint64) {
	facts := func(w trie.Word) uint64 { return uint64(min(w.Len(), longWord)) | uint64(w.Tag())<<8 }
	e.covers = e.findWords(f.parent).AppendCovers(e.covers[:0])
	for t, c := range e.covers {
		out[t] = facts(c.Start)<<(8*startLen) | facts(c.End)<<(8*endLen) | facts(c.Inside)<<(8*insideLen)
	}
}

// lexMacro gives one fact of a scan, as one of a list of values.
func lexMacro(name string, scan *macro, fact int, choices func(*Expander) []value) macro {
	apply := func(e *Expander, _ *field, in value) value { return choices(e)[uint8(in.Key>>(8*fact))] }
	return macro{name: name, needs: LexiconResource, reads: []*macro{&characterMacro, scan}, apply: apply}
}

func asNumber(e *Expander) []value { return e.integers }
func asTag(e *Expander) []value    { return e.lexTags }
func asPlace(e *Expander) []value  { return e.places }

func placeValues() (values []value) {
	for length := 1; length <= longWord; length++ {
		for place := 1; place <= longWord; place++ {
			values = append(values, valueOf(strconv.Itoa(place)+"of"+strconv.Itoa(length)))
		}
	}
	return values
}
