package tokenize

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/seqtag/seqtag/internal/textio"
)

// DictionaryOptions say how a dictionary file is read. The zero value reads
// UTF-8, keeps every tag and reports nothing.
type DictionaryOptions struct {
	// Encoding names the file's encoding, such as "gbk". Empty means UTF-8, or
	// what a byte order mark says.
	Encoding string
	// IsLabel reports whether the model has a tag. An entry with any other tag
	// keeps its word and loses the tag. Nil accepts every tag.
	IsLabel func(string) bool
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
// write them. On a line with a tab, all before the tab is the word. Otherwise a
// final integer, an integer and a tag, or a known tag is taken off, and the rest
// is the word. Messages call the input name.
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
	if more := p.doubtfulLines - maxDoubtfulLines; more > 0 && o.Warn != nil {
		o.Warn(fmt.Sprintf("%s: %d more lines of several words were read that way", name, more))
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
	word, fields, hasTab := strings.Cut(strings.ReplaceAll(line, "\u00a0", " "), "\t")
	e.Word = strings.TrimSpace(word)
	if hasTab {
		if err := parseFields(e, strings.TrimSpace(fields)); err != nil {
			return err
		}
	} else {
		p.takeFields(e)
	}
	if err := checkWord(e.Word); err != nil {
		return err
	}
	if e.Label != "" && p.IsLabel != nil && !p.IsLabel(e.Label) {
		if !p.lackedTags[e.Label] {
			p.lackedTags[e.Label] = true
			p.warn(e, "the model has no tag %q, so it will tag %q and other such words itself; to fix their tag, use one of the model's", e.Label, e.Word)
		}
		e.Label = ""
	}
	return nil
}

// parseFields reads what follows the tab.
func parseFields(e *Entry, fields string) error {
	first, last := cutLastField(fields)
	var ok bool
	if first == "" {
		if e.Frequency, ok = parseFrequency(last); !ok {
			e.Label = last
		}
		return nil
	}
	if e.Frequency, ok = parseFrequency(first); !ok {
		return errors.New("after the tab come at most a whole-number frequency and then a tag; remove any other fields")
	}
	e.Label = last
	return nil
}

// takeFields moves a frequency and a tag from the end of e.Word, which holds a
// whole line with no tab, to their own fields.
func (p *entryParser) takeFields(e *Entry) {
	line := e.Word
	head, last := cutLastField(line)
	if head == "" {
		return
	}
	word, middle := cutLastField(head)
	if n, ok := parseFrequency(last); ok {
		e.Word, e.Frequency = head, n
	} else if n, ok := parseFrequency(middle); ok && word != "" {
		e.Word, e.Frequency, e.Label = word, n, last
	} else if p.IsLabel != nil && p.IsLabel(last) || isCommonTag(head, last) {
		e.Word, e.Label = head, last
	} else {
		return
	}
	if strings.ContainsFunc(e.Word, unicode.IsSpace) {
		if p.doubtfulLines++; p.doubtfulLines <= maxDoubtfulLines {
			p.warn(e, "read the word as %q and %q as its frequency or tag; put a tab after the word to say where it ends",
				e.Word, strings.TrimSpace(line[len(e.Word):]))
		}
	}
}

func (p *entryParser) warn(e *Entry, format string, args ...any) {
	if p.Warn != nil {
		p.Warn(fmt.Sprintf("%s:%d: ", e.File, e.Line) + fmt.Sprintf(format, args...))
	}
}

// cutLastField splits s at its last white space. A lone field is the last.
func cutLastField(s string) (head, last string) {
	i := strings.LastIndexFunc(s, unicode.IsSpace)
	if i < 0 {
		return "", s
	}
	return strings.TrimSpace(s[:i]), strings.TrimSpace(s[i:])
}

// parseFrequency accepts any run of digits; one too large becomes the largest int.
func parseFrequency(s string) (n int, ok bool) {
	if s == "" || skip(s, 0, isASCIIDigit) < len(s) {
		return 0, false
	}
	n, _ = strconv.Atoi(s)
	return n, true
}

// isCommonTag knows the tags of dictionaries written for another model. jieba's
// short ones mostly need a Chinese word, since "vitamin c" has no tag.
func isCommonTag(word, tag string) bool {
	switch tag {
	case "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
		"PUNCT", "SCONJ", "SYM", "VERB", "nr", "nrfg", "nrt", "ns", "nt", "nz", "nx", "eng":
		return true
	case "a", "ad", "ag", "an", "b", "c", "d", "df", "dg", "e", "f", "g", "h", "i", "j", "k", "l",
		"m", "mg", "mq", "n", "ng", "nw", "o", "p", "q", "r", "rg", "rr", "rz", "s", "t", "tg",
		"u", "ud", "ug", "uj", "ul", "uv", "uz", "v", "vd", "vg", "vi", "vn", "vq", "w", "x", "y", "z", "zg":
		return strings.ContainsFunc(word, isHan) || tag == "n" && !strings.Contains(word, " ")
	}
	return false
}
