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

	"golang.org/x/text/unicode/norm"

	"github.com/seqtag/seqtag/internal/fold"
	"github.com/seqtag/seqtag/internal/wordlist"
)

// maxWordLen, in bytes, bounds the work of matching at each place in a text.
const maxWordLen = 512

// A Dictionary is immutable, and so safe to share. A nil Dictionary is empty.
type Dictionary struct {
	words   map[string][]string // each with its labels, later ones first
	removed map[string]bool
	filter  filter
	// atomEnd returns the end of the stretch at text[i] that no entry may cut, such as a Latin word.
	atomEnd func(text string, i int) int
}

// New returns a dictionary of the entries, less any white space around their words.
// A repeated word has all its labels, and its last entry says whether it is removed.
func New(entries []wordlist.Entry, atomEnd func(text string, i int) int) (*Dictionary, error) {
	d := &Dictionary{words: make(map[string][]string, len(entries)), removed: map[string]bool{}, atomEnd: atomEnd}
	d.filter = newFilter(entries)
	alone := map[string][]string{"": nil} // the many words of one label share a list
	for i, e := range entries {
		word := strings.TrimSpace(e.Word)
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
		d.add(word, labels, e.Removed)
		if strings.ContainsFunc(word, mayCompose) {
			d.add(norm.NFC.String(word), labels, e.Removed)
			d.add(norm.NFD.String(word), labels, e.Removed)
		}
	}
	return d, nil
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

func mayCompose(r rune) bool { return r >= utf8.RuneSelf && (r < fold.FirstHan || r > fold.LastHan) }

func (d *Dictionary) add(word string, labels []string, removed bool) {
	if removed {
		delete(d.words, word)
		d.removed[word] = true
		d.filter.add(outline(word), isRemoved)
		return
	}
	for _, earlier := range d.words[word] {
		if !slices.Contains(labels, earlier) {
			labels = append(slices.Clip(labels), earlier)
		}
	}
	delete(d.removed, word)
	d.words[word] = labels
	d.filter.addWord(word)
}

// With returns a dictionary of d's entries followed by those of later.
func (d *Dictionary) With(later *Dictionary) *Dictionary {
	switch {
	case d == nil:
		return later
	case later == nil || later == d:
		return d
	}
	joined := &Dictionary{words: map[string][]string{}, removed: map[string]bool{}, atomEnd: d.atomEnd}
	joined.filter = filterFor(d.filter.keys + later.filter.keys)
	for _, part := range []*Dictionary{d, later} {
		for word, labels := range part.words {
			joined.add(word, labels, false)
		}
		for word := range part.removed {
			joined.add(word, nil, true)
		}
	}
	return joined
}

// Lookup returns the labels of a word or phrase, later ones first, and whether it
// is listed. The caller must not change them.
func (d *Dictionary) Lookup(word string) (labels []string, listed bool) {
	if d == nil || !d.filter.has(keyOf(word), isWord) {
		return nil, false
	}
	labels, listed = d.words[word]
	return labels, listed
}

// Removes reports whether word must never be one token.
func (d *Dictionary) Removes(word string) bool {
	return d != nil && word != "" && d.filter.has(outline(word), isRemoved) && d.removed[word]
}
