package tokenize

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/seqtag/seqtag/internal/textio"
	"github.com/seqtag/seqtag/tagger/internal/dictionary"
)

// DictionaryOptions say how a dictionary file is read. The zero value reads
// UTF-8, keeps every tag and reports nothing.
type DictionaryOptions struct {
	// Encoding names the file's encoding, such as "gbk". Empty means UTF-8, or
	// what a byte order mark says.
	Encoding string
	// IsLabel reports whether the model has a tag. An entry with any other tag
	// keeps its word and loses the tag. Nil accepts every tag, as a gazetteer does.
	IsLabel func(string) bool
	// Gazetteer says that each line is a phrase and then its type, whatever the
	// type is called. A number in the phrase, as in "Boeing 747 PRODUCT", is part of it.
	Gazetteer bool
	// Warn, if not nil, hears of lines that may not be read as they were meant.
	// Each message starts with the file's name.
	Warn func(message string)
}

// ReadDictionary reads a dictionary in the format of [ReadEntries].
func ReadDictionary(r io.Reader, name string, o DictionaryOptions) (*Dictionary, error) {
	entries, err := ReadEntries(r, name, o)
	if err != nil {
		return nil, err
	}
	return NewDictionary(entries...)
}

// ReadEntries reads lines of the form "word [frequency] [tag]", as jieba and gse
// write them; the tag may also come first. On a line with a tab, all before the
// tab is the word. Otherwise a frequency and a tag are taken off the end, and the
// rest is the word. A frequency of 0 removes the word. A list in another form is
// an error. Messages call the input name.
func ReadEntries(r io.Reader, name string, o DictionaryOptions) ([]Entry, error) {
	text, err := textio.ReadAll(r, name, o.Encoding)
	if err != nil {
		return nil, err
	}
	p := entryParser{DictionaryOptions: o, tags: map[string]string{"": "", dictionary.Never: dictionary.Never}}
	entries := make([]Entry, 0, min(strings.Count(text, "\n"), len(text)/4)) // blank lines claim little
	number := 0
	// The formats words and slash write a token's space as U+00A0, and people paste from them.
	text = strings.ReplaceAll(text, "\u00a0", " ")
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\r", "\n"), "\n") {
		number++
		if line = strings.TrimLeftFunc(line, unicode.IsSpace); line == "" {
			continue
		}
		entries = append(entries, Entry{File: name, Line: number})
		if err := p.parse(&entries[len(entries)-1], line); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	if err := p.checkList(entries); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if more := p.warnings - maxWarnings; more > 0 && o.Warn != nil {
		o.Warn(fmt.Sprintf("%s: %d more warnings are left out", name, more))
	}
	return entries, nil
}

// checkList refuses a list whose lines, taken together, cannot mean what each says.
func (p *entryParser) checkList(entries []Entry) error {
	const many = 20
	if !p.Gazetteer {
		hasCounts := slices.ContainsFunc(entries, func(e Entry) bool { return e.Frequency > 0 })
		if 2*p.zeros > len(entries) && (hasCounts || p.zeros > many) {
			return fmt.Errorf("%d of %d lines have a frequency of 0, which removes a word; "+
				"to keep those words change the 0 to 1, and to remove them write %q after it", p.zeros, len(entries), removeTag)
		}
		return nil
	}
	openings, types := map[string]bool{}, map[string]bool{}
	for _, e := range entries {
		opening, _, _ := strings.Cut(e.Word, " ")
		openings[opening] = true
		if !isInCapitals(e.Label) {
			types[e.Label] = true
		}
	}
	if len(types) > max(len(openings), 2) || len(types) >= many && 2*len(types) > len(entries) {
		return fmt.Errorf("%d lines end in %d different types, as if the type came first or were missing; "+
			"end each line with its type in capitals, such as ORG", len(entries), len(types))
	}
	return nil
}

// maxWarnings keeps a large file from flooding the terminal.
const maxWarnings = 10

func (p *entryParser) warn(e *Entry, format string, args ...any) {
	p.warnings++
	if p.Warn != nil && p.warnings <= maxWarnings {
		p.Warn(fmt.Sprintf("%s:%d: ", e.File, e.Line) + fmt.Sprintf(format, args...))
	}
}
