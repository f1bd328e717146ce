// Package corpus reads and writes labelled sentences in the file formats that
// taggers use, and series of numbers in CSV.
package corpus

import (
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus/scheme"
)

// Attribute is something that an item shows, with a value that multiplies its features.
type Attribute struct {
	Name  string
	Value float64
}

// Offsets is a range of bytes, from Start up to but not including End.
type Offsets struct{ Start, End int }

// Sentence is a sequence of tokens. Only Words is needed; every other slice is
// nil or has an entry per word.
type Sentence struct {
	// Words is the word column, or FORM in CoNLL-U. For a crfsuite item it is the
	// value of a w= or w[0]= attribute, and otherwise "_".
	Words []string
	// Extra[c-1] is column c of a columns file. The entry of the label column is
	// nil or absent, so that gold labels cannot leak into features.
	Extra [][]string
	// Labels is nil when the sentence is not labelled. CoNLL-U's "_" stays "_".
	Labels []string
	// Attributes holds each item's attributes, in the crfsuite format only.
	Attributes [][]Attribute
	// Weight is how many times the sentence counts in training; 0 means 1. A
	// crfsuite sequence with @weight:0 counts for nothing, so a Reader leaves it
	// out unless it is to be tagged.
	Weight float64

	// Text is the raw line in text, and the "text" of jsonl. In CoNLL-U it is the
	// "# text" comment, or is rebuilt from SpaceAfter when there is none. Text that
	// has not been split yet has no Words.
	Text string
	// Offsets holds the place of each word in Text. It is nil when that is not
	// known, as when the words of a CoNLL-U multiword token do not spell it.
	Offsets []Offsets
	// Ranges holds the labelled ranges of bytes in Text, in order and apart, when
	// the file marks text and not tokens. It is then not nil, and Words is.
	Ranges []scheme.Span
	// ID is CoNLL-U's "# sent_id".
	ID string

	// Format, File and Line say where the sentence was read, if it was.
	Format Format
	File   string
	Line   int

	// What a writer of the same format passes through.
	before []string // lines of no sentence: -DOCSTART-, or CoNLL-U comments on their own
	rows   []string // the lines of CoNLL-U or crfsuite; the comments of columns; the members of jsonl that are not ours
	label  int      // the column that Labels came from

	validText string // Text as it was read, which need not be checked again

	wordColumn int   // the column of a columns file that Words came from, and whose place column 0 took
	skipped    []int // for each row of a columns file that is only a space, the token below it
}

// Len returns the number of tokens.
func (s *Sentence) Len() int { return len(s.Words) }

func (s *Sentence) isLabelled() bool { return s.Labels != nil || s.Ranges != nil }

// LacksLabel reports whether token t has CoNLL-U's _ for a value that is not annotated.
// In FEATS and MISC, _ says that the word has none, which is a label like any other.
// So is the lemma of the word _.
func (s *Sentence) LacksLabel(t int) bool {
	return s.Format == CoNLLU && s.Labels[t] == unannotated && s.label != featsColumn && s.label != miscColumn &&
		(s.label != lemmaColumn || s.Words[t] != unannotated)
}

// Placed returns the sentence's text and the place of each word in it. Where Offsets
// do not say, the words are joined: with spaces, unless spaced is given and says no.
func (s *Sentence) Placed(spaced func() bool) (string, []Offsets) {
	if s.isPlaced() {
		return s.Text, s.Offsets
	}
	always := spaced == nil || spaced()
	text := make([]byte, 0, 256)
	offsets := make([]Offsets, len(s.Words))
	for t, word := range s.Words {
		if t > 0 && (always || areLatinWords(s.Words[t-1], word)) {
			text = append(text, ' ')
		}
		offsets[t] = Offsets{len(text), len(text) + len(word)}
		text = append(text, word...)
	}
	return string(text), offsets
}

func (s *Sentence) isPlaced() bool {
	return slices.EqualFunc(s.Offsets, s.Words, func(o Offsets, word string) bool { return holds(s.Text, o, word) })
}

// areLatinWords finds where even Chinese has a space: between two Latin words, though
// not between the letters of one.
func areLatinWords(first, second string) bool {
	last, lastSize := utf8.DecodeLastRuneInString(first)
	next, nextSize := utf8.DecodeRuneInString(second)
	return unicode.Is(unicode.Latin, last) && unicode.Is(unicode.Latin, next) && (lastSize < len(first) || nextSize < len(second))
}

// Column returns column c, counted from 0, or nil if templates may see no such column.
func (s *Sentence) Column(c int) []string {
	switch {
	case c == 0:
		return s.Words
	case c < 0 || c > len(s.Extra):
		return nil
	}
	return s.Extra[c-1]
}

// Where returns "file:line" for token t, or "" if the sentence is not from a file.
func (s *Sentence) Where(t int) string {
	if s.File == "" {
		return ""
	}
	return s.File + ":" + strconv.Itoa(s.Line+s.rowOf(t))
}

// rowOf returns how many lines below the sentence's first line token t is.
func (s *Sentence) rowOf(t int) int {
	var isToken func(row string) bool
	switch s.Format {
	case Columns:
		above, _ := slices.BinarySearch(s.skipped, t+1)
		return t + above
	case CoNLLU:
		isToken = isWordRow
	case CRFsuite:
		isToken = isItemRow
	default:
		return 0
	}
	for i, row := range s.rows {
		if isToken(row) {
			if t == 0 {
				return i
			}
			t--
		}
	}
	return 0
}
