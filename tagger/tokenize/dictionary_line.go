package tokenize

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/tagger/internal/dictionary"
	"github.com/seqtag/seqtag/tagger/internal/scan"
)

// removeTag, after a frequency of 0, says that the 0 is no mere count.
const removeTag = "remove"

type entryParser struct {
	DictionaryOptions
	tags     map[string]string // what each tag so far is to the model
	fields   []string
	zeros    int // lines with a frequency of 0 and no removeTag
	warnings int
}

// parse fills e from a line that starts with its word.
func (p *entryParser) parse(e *Entry, line string) error {
	word, rest, hasTab := strings.Cut(line, "\t")
	if !hasTab {
		var err error
		if word, rest, err = p.cutWord(e, word); err != nil {
			return err
		}
	}
	e.Word = unquoted(strings.TrimSpace(word))
	hasFrequency := false
	for field := range strings.FieldsSeq(rest) {
		field = unquoted(field)
		switch frequency, ok := parseFrequency(field); {
		case ok && !hasFrequency:
			e.Frequency, e.Removed, hasFrequency = frequency, frequency == 0, true
		case !ok && e.Label == "":
			e.Label = field
		case field != "":
			return fmt.Errorf("after the tab come at most a frequency and a tag, not %.80q; remove any other fields", strings.Fields(rest))
		}
	}
	switch {
	case isEntityType(e.Word) && e.Label != "" && !p.isTag("", e.Label):
		return errTypeFirst
	case !p.Gazetteer:
		p.fitToModel(e)
		return dictionary.CheckWord(e.Word)
	case e.Word == "" || e.Label == "": // a phrase may have any length
		return fmt.Errorf("%.80q has no type; write one after the phrase, such as ORG, with a tab or a space between", e.Word)
	}
	return nil
}

var errTypeFirst = errors.New("the line starts with a type; put the word first, then a tab and the type")

// unquoted undoes a spreadsheet's quoting.
func unquoted(field string) string {
	if n := len(field); n > 1 && field[0] == '"' && field[n-1] == '"' {
		return strings.TrimSpace(strings.ReplaceAll(field[1:n-1], `""`, `"`))
	}
	return field
}

// cutWord finds where the word ends in a line with no tab.
func (p *entryParser) cutWord(e *Entry, line string) (word, rest string, err error) {
	p.fields = slices.AppendSeq(p.fields[:0], strings.FieldsSeq(line))
	fields := p.fields[:len(p.fields)-p.countAfterWord(p.fields)]
	end := 0
	for _, field := range fields {
		end = len(line) - len(strings.TrimLeftFunc(line[end:], unicode.IsSpace)) + len(field)
	}
	word, rest = line[:end], line[end:]
	if mark := p.separator(word); mark != 0 {
		return "", "", fmt.Errorf("%q seems to part the fields; part them with tabs or spaces or, if it belongs to the word, end the word with a tab", mark)
	}
	const remedy = "put a tab after the word to say where it ends"
	last := p.fields[len(p.fields)-1]
	switch {
	case len(p.fields) > 1 && isEntityType(fields[0]) && !isEntityType(last):
		return "", "", errTypeFirst
	case p.Gazetteer, len(fields) == 1 && (len(p.fields) < 3 || scan.HasHan(word) || !isEntityType(last)):
	case len(fields) > 1 && scan.HasHan(fields[0]) && (scan.HasHan(fields[1]) || isInSmallLetters(word)): // pinyin, a gloss or more words
		return "", "", fmt.Errorf("%.80q is no frequency or tag; remove it or, if it belongs to the word, end the word with a tab", fields[1])
	case rest == "" && len(last) > 2 && isInCapitals(last) && (scan.HasHan(word) || !isInCapitals(word)):
		p.warn(e, "read all of %q as the word, since %q is no known tag; %s", word, last, remedy)
	case rest != "" && !isEntityType(strings.TrimSpace(rest)): // a name of several words is usual before a type
		p.warn(e, "read the word as %q and %q as its frequency or tag; %s", word, strings.TrimSpace(rest), remedy)
	}
	return word, rest, nil
}

// countAfterWord returns how many fields at the end of a line are a frequency and a tag.
func (p *entryParser) countAfterWord(fields []string) int {
	n, word := len(fields), fields[0]
	last := fields[n-1]
	// After a Latin name a decimal is a version, as in Python 3.12.
	isCount := func(field string) bool {
		_, ok := parseFrequency(field)
		return ok && (scan.HasHan(word) || strings.Trim(field, "0123456789") == "")
	}
	switch {
	case n == 1:
		return 0
	case n > 2 && isCount(last) && p.isTag(word, fields[n-2]),
		n > 2 && isCount(fields[n-2]) && !isCount(last) && (scan.HasHan(word) || !p.Gazetteer): // not Boeing 747 PRODUCT
		return 2
	case isCount(last), p.Gazetteer && !strings.ContainsAny(last, commas), p.isTag(word, last), n == 2 && last == "n":
		return 1
	}
	return 0
}

const commas = ",;，；"

// separator returns the mark, if any, that joins a word to what looks like its fields.
func (p *entryParser) separator(text string) rune {
	at := strings.LastIndexFunc(text, func(r rune) bool { return !scan.IsHan(r) && strings.ContainsRune(commas+"/|:=", r) })
	if at < 0 || !strings.ContainsFunc(text[:at], unicode.IsLetter) {
		return 0
	}
	mark, size := utf8.DecodeRuneInString(text[at:])
	word, field := text[:at], unquoted(strings.TrimSpace(text[at+size:]))
	_, isFrequency := parseFrequency(field)
	isComma, isField := strings.ContainsRune(commas, mark), isFrequency || field == "" || p.isTag(word, field)
	if isComma && isField || scan.HasHan(word) && (isField || isComma && !scan.HasHan(field)) {
		return mark
	}
	return 0
}

// parseFrequency reads a whole number, and the 3.5 or 1e6 that gse reads too. It
// rounds up, so that only a true 0 removes a word.
func parseFrequency(field string) (frequency int, ok bool) {
	if field == "" || field[0] < '0' || field[0] > '9' {
		return 0, false
	}
	if whole, err := strconv.Atoi(field); err == nil {
		return whole, true
	}
	number, err := strconv.ParseFloat(field, 64)
	return int(math.Ceil(min(number, math.MaxInt/2))), !errors.Is(err, strconv.ErrSyntax)
}

// isTag reports whether the field after a word and a space is its tag, and not the
// end of a phrase such as "vitamin c" or "Model X". It knows the tags of lists for
// other models too: the universal ones, and those of jieba's that are no English words.
func (p *entryParser) isTag(word, field string) bool {
	switch field {
	case "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB",
		"nr", "nrfg", "nrt", "ns", "nt", "nz", "nx", "eng", dictionary.Never:
		return true
	}
	isSmall := !strings.ContainsFunc(field, func(r rune) bool { return (r < 'a' || r > 'z') && r != '_' })
	return isSmall && scan.HasHan(word) || // jieba takes any small letters
		isEntityType(field) || p.IsLabel != nil && (field != "X" || scan.HasHan(word)) && p.IsLabel(field)
}

// isEntityType knows the types of CoNLL and OntoNotes that name things.
func isEntityType(field string) bool {
	switch field {
	case "PER", "LOC", "ORG", "MISC", "PERSON", "LOCATION", "ORGANIZATION", "GPE", "FAC", "NORP", "PRODUCT", "EVENT", "WORK_OF_ART", "per", "loc", "org":
		return true
	}
	return false
}

func isInCapitals(s string) bool     { return strings.ToUpper(s) == s && strings.ToLower(s) != s }
func isInSmallLetters(s string) bool { return strings.ToLower(s) == s && strings.ToUpper(s) != s }

// fitToModel gives an entry the model's own name for its label, or else none.
func (p *entryParser) fitToModel(e *Entry) {
	if e.Removed {
		if e.Label != removeTag {
			p.zeros++
		}
		if e.Word != "" && scan.NextAtom(e.Word, 0) == len(e.Word) {
			p.warn(e, "a frequency of 0 removes a word, but %q cannot be split, so it stays one token", e.Word)
		}
		e.Label = ""
	}
	label, seen := p.tags[e.Label]
	if !seen {
		if usual := dictionary.TypeFor(e.Label); p.IsLabel == nil || p.IsLabel(e.Label) || dictionary.IsNameTag(e.Label) && p.IsLabel(usual) {
			label = e.Label
		} else if p.IsLabel(usual) {
			label = usual
		} else {
			p.warn(e, "the model has no tag %q, so it will tag %q and other such words itself; "+
				"use one of the model's tags or, if it is part of the word, end the word with a tab", e.Label, e.Word)
		}
		p.tags[e.Label] = label
	}
	e.Label = label
}
