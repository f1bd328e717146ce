// Package dictionary decides where a user's words hold in a text. A dictionary is
// evidence about words, not a list of strings to force: the text is split without
// it first, and one rule then weighs each entry against that split.
package dictionary

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/plaintext"
	"github.com/seqtag/seqtag/internal/wordlist"
)

// maxWordLen, in bytes, bounds the work of matching at each place in a text.
const maxWordLen = 512

// A Dictionary is immutable, and so safe to share. A nil Dictionary is empty.
type Dictionary struct {
	entries   []entry
	places    keys.Table // from a word's key to its entry
	mayRemove bool
	names     int // the entries that have one of jieba's tags of names
	// One filter has the words, their prefixes and the removed words. The other is
	// smaller, for it is asked at every character.
	filter, openings filter
	// atomEnd returns the end of the stretch at text[i] that no entry may cut, such as a Latin word.
	atomEnd func(text string, i int) int
}

type entry struct {
	word    string
	labels  []string // later ones first
	removed bool
}

// New returns a dictionary of the entries, less any white space around their words.
// A repeated word has all its labels, and its last entry says whether it is removed.
func New(entries []wordlist.Entry, atomEnd func(text string, i int) int) (*Dictionary, error) {
	d := withRoom(len(entries), atomEnd)
	alone := map[string][]string{"": nil} // the many words of one label share a list
	var origin plaintext.Origin
	for i, e := range entries {
		word := strings.TrimSpace(origin.Clean(e.Word)) // as a text is read
		if err := CheckWord(word); err != nil {
			if e.File != "" {
				return nil, fmt.Errorf("%s:%d: %w", e.File, e.Line, err)
			}
			return nil, fmt.Errorf("dictionary entry %d: %w", i+1, err)
		}
		labels, seen := alone[e.Label]
		if !seen {
			labels = []string{e.Label}
			alone[e.Label] = labels
		}
		d.add(entry{word, labels, e.Removed})
		for other := range wordlist.OtherSpellings(word) {
			d.add(entry{other, labels, e.Removed})
		}
	}
	return d, nil
}

func withRoom(words int, atomEnd func(string, int) int) *Dictionary {
	const keysPerWord = 3
	return &Dictionary{
		entries: make([]entry, 0, words), places: keys.NewTable(words),
		filter: newFilter(keysPerWord * words), openings: newFilter(words), atomEnd: atomEnd,
	}
}

// CheckWord returns an error if a dictionary cannot hold word.
func CheckWord(word string) error {
	switch {
	case word == "":
		return errors.New("the word is empty; give it some text or remove the entry")
	case len(word) > maxWordLen:
		return fmt.Errorf("the word is %d bytes long and the limit is %d; give one word in each entry", len(word), maxWordLen)
	case !utf8.ValidString(word):
		return fmt.Errorf("the word %q is not UTF-8; decode it first", word)
	}
	return nil
}

func (d *Dictionary) add(e entry) {
	if slices.ContainsFunc(e.labels, IsNameTag) {
		d.names++
	}
	place := d.places.Intern(d.filter.addWord(e.word), uint32(len(d.entries)))
	if int(place) == len(d.entries) {
		d.entries = append(d.entries, entry{})
	}
	for _, earlier := range d.entries[place].labels {
		if !slices.Contains(e.labels, earlier) {
			e.labels = append(slices.Clip(e.labels), earlier)
		}
	}
	if e.removed {
		e.labels = nil
		d.mayRemove = true
		d.filter.add(outline(e.word), isRemoved)
	}
	d.entries[place] = e
	d.openings.addOpening(e.word)
}

// With returns a dictionary of d's entries followed by those of later.
func (d *Dictionary) With(later *Dictionary) *Dictionary {
	switch {
	case d == nil:
		return later
	case later == nil || later == d:
		return d
	}
	joined := withRoom(len(d.entries)+len(later.entries), d.atomEnd)
	for _, e := range slices.Concat(d.entries, later.entries) {
		joined.add(e)
	}
	return joined
}

// Lookup returns the labels of a word or phrase, later ones first, and whether it
// is listed. The caller must not change them.
func (d *Dictionary) Lookup(word string) (labels []string, listed bool) {
	if e := d.find(word); e != nil && !e.removed {
		return e.labels, true
	}
	return nil, false
}

// Removes reports whether word must never be one token.
func (d *Dictionary) Removes(word string) bool {
	if d == nil || !d.mayRemove || word == "" || !d.filter.has(outline(word), isRemoved) {
		return false
	}
	e := d.find(word)
	return e != nil && e.removed
}

func (d *Dictionary) find(word string) *entry {
	if key := keyOf(word); d != nil && d.filter.has(key, isWord) {
		if place := d.places.Get(key); place != keys.Missing {
			return &d.entries[place]
		}
	}
	return nil
}

// keeps reports whether word is listed. It reads no entry unless it must, for that would miss the cache.
func (d *Dictionary) keeps(word string) bool {
	return d.places.Get(keyOf(word)) != keys.Missing && !d.Removes(word)
}
