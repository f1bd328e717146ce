package tokenize

import (
	"errors"
	"fmt"
	"io"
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
// rest is the word. A frequency of 0 removes the word. Messages call the input name.
func ReadEntries(r io.Reader, name string, o DictionaryOptions) ([]Entry, error) {
	lines, err := textio.NewLines(r, name, o.Encoding)
	if err != nil {
		return nil, err
	}
	p := entryParser{DictionaryOptions: o, lackedTags: map[string]bool{}}
	var entries []Entry
	for lines.Scan() {
		line := strings.TrimLeftFunc(lines.Text(), unicode.IsSpace)
		if line == "" {
			continue
		}
		e := Entry{File: name, Line: lines.Number()}
		if err := p.parse(&e, line); err != nil {
			return nil, lines.Errorf("%w", err)
		}
		entries = append(entries, e)
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	if o.Gazetteer {
		p.doubtTypes(entries)
	}
	if more := p.doubtfulLines - maxDoubtfulLines; more > 0 && o.Warn != nil {
		o.Warn(fmt.Sprintf("%s: %d more lines could be read in two ways", name, more))
	}
	return entries, nil
}

// maxDoubtfulLines keeps a large file of phrases from flooding the terminal.
const maxDoubtfulLines = 10

type entryParser struct {
	DictionaryOptions
	lackedTags    map[string]bool // each is reported once
	doubtfulLines int
}

// parse fills e from a line that starts with its word.
func (p *entryParser) parse(e *Entry, line string) error {
	if strings.Contains(strings.TrimSpace(line), "\r") {
		return errors.New("the line holds a carriage return; save the file with LF or CRLF line endings")
	}
	// The formats words and slash write a token's space as U+00A0, and people paste from them.
	word, fields, hasTab := strings.Cut(strings.ReplaceAll(textio.WithoutQuotes(line), "\u00a0", " "), "\t")
	e.Word = strings.TrimSpace(word)
	if hasTab {
		if err := parseFields(e, strings.Fields(fields)); err != nil {
			return err
		}
	} else if p.Gazetteer {
		takeType(e)
	} else {
		p.takeFields(e)
	}
	if p.Gazetteer {
		return checkPhrase(e)
	}
	if err := dictionary.CheckWord(e.Word); err != nil {
		return err
	}
	if e.Removed && nextAtom(e.Word, 0) == len(e.Word) {
		p.doubt(e, "a frequency of 0 removes a word, but %q cannot be split, so it stays one token", e.Word)
	}
	if e.Label != "" && p.IsLabel != nil && !p.IsLabel(e.Label) && e.Label != dictionary.Never {
		if usual := dictionary.TypeFor(e.Label); p.IsLabel(usual) {
			e.Label = usual
			return nil
		}
		if !p.lackedTags[e.Label] {
			p.lackedTags[e.Label] = true
			p.warn(e, "the model has no tag %q, so it will tag %q and other such words itself; "+
				"use one of the model's tags or, if it is part of the word, end the word with a tab", e.Label, e.Word)
		}
		e.Label = ""
	}
	return nil
}

// checkPhrase is checkWord for a gazetteer, whose phrases may have any length.
func checkPhrase(e *Entry) error {
	switch {
	case e.Word == "":
		return errors.New("the phrase is empty; give it some text or remove the entry")
	case e.Label == "":
		return fmt.Errorf("%.80q has no type; write one after it, such as ORG, with a tab or a space between", e.Word)
	}
	return nil
}

// doubtTypes warns of a gazetteer whose last fields are too varied to be types, as
// they are in a bare list of names or when the type comes first.
func (p *entryParser) doubtTypes(entries []Entry) {
	const manyTypes = 20
	types := map[string]bool{}
	for _, e := range entries {
		types[e.Label] = true
	}
	if len(types) >= manyTypes && 4*len(types) > len(entries) {
		first := &entries[0]
		p.warn(first, "read %q as the type of %q, and %d types in %d lines; end each line with its type, such as ORG",
			first.Label, first.Word, len(types), len(entries))
	}
}

// doubt warns of a line that may have been meant otherwise.
func (p *entryParser) doubt(e *Entry, format string, args ...any) {
	p.doubtfulLines++
	if p.doubtfulLines <= maxDoubtfulLines {
		p.warn(e, format, args...)
	}
}

func (p *entryParser) warn(e *Entry, format string, args ...any) {
	if p.Warn != nil {
		p.Warn(fmt.Sprintf("%s:%d: ", e.File, e.Line) + fmt.Sprintf(format, args...))
	}
}
