package tokenize

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// parseFields reads what follows the tab.
func parseFields(e *Entry, fields []string) error {
	var frequencies, labels int
	for _, field := range fields {
		if isFrequency(field) {
			setFrequency(e, field)
			frequencies++
		} else {
			e.Label = field
			labels++
		}
	}
	if frequencies > 1 || labels > 1 {
		return errors.New("after the tab come at most a frequency and a tag; remove any other fields")
	}
	return nil
}

// takeFields moves a frequency and a tag from the end of e.Word, which holds a
// whole line with no tab, to their own fields.
func (p *entryParser) takeFields(e *Entry) {
	line := e.Word
	head, last := cutLastField(line)
	word, middle := cutLastField(head)
	switch {
	case p.joinsByComma(head, last):
		p.doubt(e, "read all of %q as the word; put a space or a tab, not a comma or a semicolon, before a frequency or a tag", line)
		return
	case head == "":
		return
	case isFrequencyOf(head, last) && word != "" && p.isTagOf(word, middle):
		e.Word, e.Label = word, middle
		setFrequency(e, last)
	case isFrequencyOf(head, last):
		e.Word = head
		setFrequency(e, last)
	case word != "" && isFrequencyOf(word, middle):
		e.Word, e.Label = word, last
		setFrequency(e, middle)
	case p.isTagOf(head, last):
		e.Word, e.Label = head, last
	default:
		if looksLikeType(head, last) {
			p.doubt(e, "read all of %q as the word, since %q is no known tag; put a tab after the word to say where it ends", line, last)
		}
		return
	}
	// A name of several words is usual before an entity type, and so is one that ends in a number.
	doubtful := strings.ContainsFunc(e.Word, unicode.IsSpace)
	if isEntityType(e.Label) {
		doubtful = e.Word != head && !hasHan(e.Word)
	}
	if doubtful {
		p.doubt(e, "read the word as %q and %q as its frequency or tag; put a tab after the word to say where it ends",
			e.Word, strings.TrimSpace(line[len(e.Word):]))
	}
}

// looksLikeType reports whether a field in capitals stands out from the word before it, as in "door THING" but not "NEW YORK".
func looksLikeType(word, field string) bool {
	inCapitals := len(field) > 2 && isASCIIUpper(field[0]) && strings.Trim(field, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	return inCapitals && (hasHan(word) || strings.ContainsFunc(word, unicode.IsLower))
}

// commas are what a spreadsheet may put between fields.
const commas = ",;，"

// joinsByComma reports whether the last field of a line seems to be the end of a word,
// a comma and further fields.
func (p *entryParser) joinsByComma(head, last string) bool {
	mark := strings.IndexAny(last, commas)
	if mark <= 0 {
		return false
	}
	fields := strings.FieldsFunc(last, func(r rune) bool { return strings.ContainsRune(commas, r) })
	isChinese := head == "" && hasHan(last[:mark]) && !hasHan(last[mark:])
	return isChinese || len(fields) > 1 && p.isTagOf(fields[0], fields[len(fields)-1])
}

// takeType is takeFields for a gazetteer. Only a Chinese phrase, which has no spaces of its own, may have a frequency.
func takeType(e *Entry) {
	phrase, last := cutLastField(e.Word)
	if phrase == "" || isFrequency(last) || strings.ContainsAny(last, commas) {
		return
	}
	e.Word, e.Label = phrase, last
	if word, middle := cutLastField(phrase); isHan(runeBefore(word, len(word))) && isFrequency(middle) {
		e.Word = word
		setFrequency(e, middle)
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

func hasHan(s string) bool { return strings.ContainsFunc(s, isHan) }

// isFrequency accepts a whole number, and the 3.5 or 1e6 that gse reads too.
func isFrequency(field string) bool {
	if !isASCIIDigit(byteAt(field, 0)) || strings.Trim(field, "0123456789.eE+-") != "" {
		return false
	}
	_, err := strconv.ParseFloat(field, 64)
	return !errors.Is(err, strconv.ErrSyntax)
}

// isFrequencyOf is isFrequency for a field after word and a space. After a Latin name, as in Python 3.12, a decimal is a version.
func isFrequencyOf(word, field string) bool {
	return isFrequency(field) && (skip(field, 0, isASCIIDigit) == len(field) || hasHan(word))
}

// setFrequency rounds up, so that only a true 0 removes a word.
func setFrequency(e *Entry, field string) {
	frequency, _ := strconv.ParseFloat(field, 64)
	e.Frequency = math.MaxInt
	if frequency < math.MaxInt {
		e.Frequency = int(math.Ceil(frequency))
	}
	e.Removed = frequency == 0
}

// isTagOf reports whether the field after word and a space is its tag, and not
// the end of a phrase such as "vitamin c" or "Model X".
func (p *entryParser) isTagOf(word, field string) bool {
	chinese := hasHan(word)
	switch {
	case chinese && isASCIILower(field[0]) && strings.Trim(field, "abcdefghijklmnopqrstuvwxyz_") == "":
		return true // jieba takes any small letters
	case !chinese && field == "X":
		return false
	}
	return p.IsLabel != nil && p.IsLabel(field) || isCommonTag(field) || isEntityType(field) ||
		field == "n" && !strings.Contains(word, " ")
}

// isCommonTag knows the tags of dictionaries written for another model: the
// universal ones, and those of jieba's that are no English words.
func isCommonTag(field string) bool {
	switch field {
	case "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
		"PUNCT", "SCONJ", "SYM", "VERB", "nr", "nrfg", "nrt", "ns", "nt", "nz", "nx", "eng":
		return true
	}
	return false
}

// isEntityType knows the types of CoNLL and OntoNotes that name things.
func isEntityType(field string) bool {
	switch field {
	case "O", "PER", "LOC", "ORG", "MISC", "PERSON", "LOCATION", "ORGANIZATION", "GPE", "FAC", "NORP", "PRODUCT", "EVENT", "WORK_OF_ART":
		return true
	}
	return false
}
