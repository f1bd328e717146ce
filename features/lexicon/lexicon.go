// Package lexicon holds a word list for the lex macros of templates. Look-ups
// ignore width, case and the script variants that the list names.
package lexicon

import (
	"iter"
	"maps"
	"slices"

	"github.com/seqtag/seqtag/internal/trie"
	"github.com/seqtag/seqtag/internal/wordlist"
)

// MaxWordLen is the length in characters above which words are left out.
const MaxWordLen = trie.MaxWordLen

// An Entry is a word, with how common it is and its usual tag as Label. A
// Frequency of 0 counts as 1. One that is Removed takes out the earlier entries of its word.
type Entry = wordlist.Entry

// A Lexicon is immutable and safe to share.
type Lexicon trie.Trie

func (l *Lexicon) trie() *trie.Trie { return (*trie.Trie)(l) }

// New makes a lexicon. Of entries that look alike, the most frequent holds.
// Variants, which may be nil, maps Chinese characters to the form to look up,
// as from Traditional to Simplified.
func New(entries []Entry, variants map[rune]rune) (*Lexicon, error) {
	t, err := trie.New(entries, variants)
	return (*Lexicon)(t), err
}

// With returns a lexicon that has further entries, and the same variants.
func (l *Lexicon) With(entries []Entry) (*Lexicon, error) {
	own, err := l.trie().Entries()
	if err != nil {
		return nil, err
	}
	return New(slices.Concat(own, entries), l.trie().Variants())
}

// Len returns the number of words. A nil Lexicon has none.
func (l *Lexicon) Len() int {
	if l == nil {
		return 0
	}
	return l.trie().Len()
}

// All yields the entries in the byte order of their words.
func (l *Lexicon) All() iter.Seq[Entry] {
	entries, _ := l.trie().Entries() // only a forged model has none to give
	return slices.Values(entries)
}

// Equal reports whether two lexicons have the same entries and variants.
func (l *Lexicon) Equal(other *Lexicon) bool {
	if l == other {
		return true
	}
	return l.Len() == other.Len() && maps.Equal(l.trie().Variants(), other.trie().Variants()) &&
		slices.Equal(slices.Collect(l.All()), slices.Collect(other.All()))
}

// Fold returns the form of a character that look-ups use. A nil Lexicon folds width and case alone.
func (l *Lexicon) Fold(r rune) rune { return l.trie().Fold(r) }

// AppendPrefixes appends the byte length of each word that text begins with,
// shortest first.
func (l *Lexicon) AppendPrefixes(dst []int, text string) []int {
	return l.trie().AppendPrefixes(dst, text)
}

// Probability returns a word's share of all frequencies, to within 5%, or 0 if it is not listed.
func (l *Lexicon) Probability(word string) float64 { return l.trie().Probability(word) }
