package tokenize

import (
	"sync"

	"github.com/seqtag/seqtag/internal/wordlist"
	"github.com/seqtag/seqtag/tagger/internal/dictionary"
	"github.com/seqtag/seqtag/tagger/internal/scan"
)

// An Entry is a word of a user dictionary, a lexicon or a gazetteer:
//
//	Word      string // any characters, spaces too, up to 512 bytes
//	Label     string // the word's tag or entity type, or "" to leave it to the model
//	Frequency int    // 0 if none was given; a Dictionary ignores it
//	File      string // where the entry was read, if it was
//	Line      int
//	Removed   bool   // the word must never be one token
type Entry = wordlist.Entry

// A Dictionary is a set of words to keep whole, and of removed words that must
// not be. It is immutable, and so safe to share. A nil Dictionary is empty.
type Dictionary dictionary.Dictionary

func (d *Dictionary) inner() *dictionary.Dictionary { return (*dictionary.Dictionary)(d) }

// NewDictionary returns a dictionary of the entries, less any white space around
// their words. A word may be repeated, to give it both a tag and a type. Of its
// tags, or its types, the last holds, and its last entry says whether it is removed.
func NewDictionary(entries ...Entry) (*Dictionary, error) {
	d, err := dictionary.New(entries, scan.NextAtom)
	return (*Dictionary)(d), err
}

// Keeps reports whether word is one of those to keep whole.
func (d *Dictionary) Keeps(word string) bool {
	_, listed := d.inner().Lookup(word)
	return listed
}

// Over returns a tokenizer that splits as t does, and then makes one token of each
// entry that holds there, with its last label. A removed word is split.
//
// If t has a method IsWord(string) bool, it is taken to have a lexicon: an entry
// 小米 then leaves 小米粥 whole.
func (d *Dictionary) Over(t Tokenizer) Tokenizer {
	o := &overlay{dictionary: d.inner(), base: t, known: dictionary.LexiconOf(t)}
	o.scratch.New = func() any { return new(overlayScratch) }
	return o
}

type overlay struct {
	dictionary *dictionary.Dictionary
	base       Tokenizer
	known      dictionary.Lexicon
	scratch    sync.Pool
}

type overlayScratch struct {
	dictionary.Matcher
	words   []Span
	matches []dictionary.Match
}

func (o *overlay) AppendTokens(dst []Token, text string) []Token {
	s := o.scratch.Get().(*overlayScratch)
	defer o.scratch.Put(s)
	first := len(dst)
	dst = o.base.AppendTokens(dst, text)
	s.words = s.words[:0]
	for _, token := range dst[first:] {
		s.words = append(s.words, Span{Start: token.Start, End: token.End})
	}
	words := s.Resplit(o.dictionary, text, s.words, o.known)
	dst = dst[:first]
	for _, word := range words {
		dst = append(dst, tokenAt(text, word.Start, word.End))
	}
	s.matches = s.AppendMatches(s.matches[:0], o.dictionary, text, words)
	for _, match := range s.matches {
		dst[first+match.Word].Label = match.Labels[0]
	}
	return dst
}
