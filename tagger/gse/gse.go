// Package gse splits Chinese text as github.com/go-ego/gse does, for people whose
// index is already cut by it. The caller supplies the words, so gse's own
// embedded dictionaries stay out of the program.
package gse

import (
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/go-ego/gse"

	"github.com/seqtag/seqtag/tagger/internal/scan"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// minFrequency is the least that gse accepts: it drops rarer words in silence.
const minFrequency = 2

// A Tokenizer makes the cuts of gse's Cut without its HMM: the most probable path
// through a word list. Unlike Cut it keeps letter case, drops white space and
// never cuts inside a grapheme. It is safe for concurrent use.
type Tokenizer struct {
	// A field of gse's types would let reflection reach all their methods, and the
	// linker would then keep gse's 33 MB of dictionaries. Closures hide the types.
	frequency func(word string) float64
	ends      func(text []byte) []int
	units     sync.Pool
}

// New returns a tokenizer over the given words and their frequencies. A frequency
// below 2 counts as 2. Words that hold white space or control characters are left
// out, since those always end a token; [tokenize.Dictionary.Over] can add them.
func New(words iter.Seq2[string, int]) (*Tokenizer, error) {
	var list strings.Builder
	if words != nil {
		for word, frequency := range words {
			if !utf8.ValidString(word) {
				return nil, fmt.Errorf("gse: the word %q is not UTF-8; decode it first", word)
			}
			if word != "" && !strings.ContainsFunc(word, endsToken) {
				fmt.Fprintf(&list, "%s %d\n", word, max(frequency, minFrequency))
			}
		}
	}
	if list.Len() == 0 {
		return nil, errors.New("gse: no words to split by; pass a word list such as the built-in Chinese lexicon")
	}
	return load(list.String())
}

// load takes a word and its frequency on each line, all of them fit for gse.
func load(list string) (*Tokenizer, error) {
	// Loading the HMM writes to globals, which would race with other tokenizers.
	segmenter := &gse.Segmenter{NotLoadHMM: true, SkipLog: true}
	if err := segmenter.LoadDictStr(list); err != nil {
		return nil, fmt.Errorf("gse: loading the words: %w", err)
	}
	t := &Tokenizer{}
	t.units.New = func() any { return new([]scan.Unit) }
	t.frequency = func(word string) float64 {
		// Find succeeds for a mere prefix too, but then with no frequency.
		frequency, _, _ := segmenter.Find(strings.ToLower(word))
		return frequency
	}
	// Segment is the one call of gse that gives true byte offsets.
	t.ends = func(text []byte) (ends []int) {
		for _, segment := range segmenter.Segment(text) {
			ends = append(ends, segment.End())
		}
		return ends
	}
	return t, nil
}

func endsToken(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

// IsWord reports whether word is in the tokenizer's list. With it, a user
// dictionary does not split a longer word of that list.
func (t *Tokenizer) IsWord(word string) bool {
	return !strings.ContainsFunc(word, endsToken) && t.frequency(word) > 0
}

// AppendTokens implements [tokenize.Tokenizer]. gse itself allocates as it cuts.
func (t *Tokenizer) AppendTokens(dst []tokenize.Token, text string) []tokenize.Token {
	scratch := t.units.Get().(*[]scan.Unit)
	*scratch = scan.AppendUnits((*scratch)[:0], text)
	// Splitting first keeps NUL, which ends a key in gse's trie, away from it.
	for units := *scratch; len(units) > 0; {
		n := 1
		for n < len(units) && !endsRun(text, units[n-1], units[n]) {
			n++
		}
		dst = t.appendRun(dst, text, units[:n])
		units = units[n:]
	}
	t.units.Put(scratch)
	return dst
}

// endsRun reports whether gse must not see two units together. The cuts that a
// trained segmenter is given are left out: gse would choose other words around them.
func endsRun(text string, last, next scan.Unit) bool {
	isUnreadable := func(r rune) bool { return unicode.IsControl(r) || r == utf8.RuneError }
	return next.Bond == scan.Cut && (last.End < next.Start || strings.ContainsFunc(text[last.Start:next.End], isUnreadable))
}

// appendRun cuts adjacent units wherever one of gse's segments ends with a unit.
func (t *Tokenizer) appendRun(dst []tokenize.Token, text string, units []scan.Unit) []tokenize.Token {
	offset, limit := units[0].Start, units[len(units)-1].End
	start := offset
	if len(units) > 1 {
		for _, end := range t.ends([]byte(text[offset:limit])) {
			end += offset
			if end >= limit {
				break
			}
			for units[0].End < end {
				units = units[1:]
			}
			if units[0].End == end {
				dst = append(dst, tokenize.Token{Text: text[start:end], Start: start, End: end})
				start = end
			}
		}
	}
	return append(dst, tokenize.Token{Text: text[start:limit], Start: start, End: limit})
}
