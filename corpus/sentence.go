// Package corpus reads and writes labelled sentences in the file formats that
// taggers use, and series of numbers in CSV.
package corpus

import "strconv"

// Attribute is something that an item shows, with a value that multiplies its features.
type Attribute struct {
	Name  string
	Value float64
}

// Span is a range of bytes, from Start up to but not including End.
type Span struct{ Start, End int }

// Sentence is a sequence of tokens. Only Words is needed; every other slice is
// nil or has an entry per word.
type Sentence struct {
	// Words is column 0, or FORM in CoNLL-U. For a crfsuite item it is the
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
	// Spans holds the place of each word in Text. It is nil when that is not
	// known, as when the words of a CoNLL-U multiword token do not spell it.
	Spans []Span
	// ID is CoNLL-U's "# sent_id".
	ID string

	// Format, File and Line say where the sentence was read, if it was.
	Format Format
	File   string
	Line   int

	// What a writer of the same format passes through.
	before []string // lines of no sentence: -DOCSTART-, or CoNLL-U comments on their own
	rows   []string // the lines of CoNLL-U or crfsuite; the members of jsonl that are not ours
	label  int      // the column that Labels came from
}

// Len returns the number of tokens.
func (s *Sentence) Len() int { return len(s.Words) }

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
		return t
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

// Reading is one way to label a sentence.
type Reading struct {
	Labels      []string
	Probability float64 // written only when the Tagging is Ranked or has Marginals
}

// Entity is a run of tokens, from First to Last inclusive.
type Entity struct {
	Type        string
	First, Last int
}

// Tagging is what a tagger says about a sentence.
type Tagging struct {
	Readings     []Reading   // best first; none when only segmenting
	Ranked       bool        // n-best was asked for, so every reading is written with its rank
	LabelSet     []string    // the model's labels, needed with Marginals
	Marginals    [][]float64 // by token, then by index in LabelSet; nil unless asked for
	AllMarginals bool        // write every label's marginal, not only the chosen one's
	Entities     []Entity    // written in jsonl only, unless nil
}
