package corpus

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/option"
)

// The checks here refuse a columns file whose words or labels are not where they
// would be read from.

// mostRows reports whether most of the rows from the given one on pass.
func (t *table) mostRows(from int, pass func(row int) bool) bool {
	lead := 0
	for row := from; row < t.len(); row++ {
		if pass(row) {
			lead++
		} else {
			lead--
		}
	}
	return lead > 0
}

// countsRows accepts 1, 2, 3 and also the likes of 4-1, 4-2, 4-3.
func (t *table) countsRows(column []string) bool {
	number := func(row int) int {
		cell := strings.TrimSuffix(column[row], ".")
		n, err := strconv.Atoi(cell[strings.LastIndexAny(cell, "-.:_")+1:])
		if err != nil {
			return math.MinInt
		}
		return n
	}
	return t.mostRows(1, func(row int) bool { return number(row) == number(row-1)+1 })
}

// namesSentences reports whether a column's values come in runs and never return, while others change.
func (t *table) namesSentences(column []string) bool {
	names := distinct(column)
	return t.width > 2 && repeats(column) && len(slices.Compact(slices.Clone(column))) == names && !areKnownTags(column) &&
		slices.ContainsFunc(t.columns[:t.width-1], func(other []string) bool { return distinct(other) > names })
}

// holdsLabels reports whether column is much more like labels than other is.
func holdsLabels(column, other []string) bool {
	chinese := len(other) > 2 && most(other, isUnspaced)
	isLabel := func(cell string) bool {
		return isKnownTag(cell) || len(cell) > 2 && isKnownTag(strings.ToUpper(cell)) || chinese && len(cell) == 1 && isASCIIWord(cell)
	}
	return most(column, isLabel) && !most(other, isTagOrMark) && distinct(other) >= distinct(column) ||
		areFarFewer(column, other) && !most(other, isNamedTag)
}

// firstColumnFault says what column 0 holds, if that is plainly not words.
func (t *table) firstColumnFault() string {
	switch first := t.columns[0]; {
	case t.header != nil && !namesWords(t.header[0]):
		return fmt.Sprintf("is headed %.60q", t.header[0])
	case t.countsRows(first), t.len() == 1 && t.width > 2 && t.tabbed && first[0] == "1" && !isTagOrMark(t.columns[1][0]):
		return "numbers the rows"
	case t.namesSentences(first):
		return "names the sentence or document"
	case t.len() > 1 && holdsLabels(first, t.last()):
		return "holds labels"
	}
	return ""
}

// likelyWordColumn returns the first column that may be the words.
func (t *table) likelyWordColumn() int {
	if t.firstColumnFault() == "" {
		return 0
	}
	if c := slices.IndexFunc(t.header, namesWords); c > 0 {
		return c
	}
	return 1 + max(0, slices.IndexFunc(t.columns[1:], func(column []string) bool {
		return !most(column, isTagOrMark) && !t.countsRows(column) && !t.namesSentences(column)
	}))
}

// likelyLabelColumn returns the first column of span labels or else the last of tags, or -1.
func (t *table) likelyLabelColumn(wordColumn int) int {
	found := -1
	for c, column := range t.columns {
		switch {
		case c == wordColumn:
		case slices.ContainsFunc(column, isSpanLabel) && most(column, isNamedTag):
			return c
		case most(column, isNamedTag) || holdsLabels(column, t.columns[wordColumn]):
			found = c
		}
	}
	return found
}

var characterAndPosition = lazily(`^\P{ASCII}\d+$`)

// checkWordColumn refuses a table whose column 0 is not plain words. The remedy
// names a label column too, if one is wanted and it is not the usual one.
func (t *table) checkWordColumn(wantsLabel bool) error {
	const overrule = " (%v reads column 0 as it is)"
	asItIs := option.Set("WordColumn", 0)
	if c := t.likelyWordColumn(); c > 0 {
		remedy := option.Errorf("%v", option.Set("WordColumn", c))
		if label := t.likelyLabelColumn(c); wantsLabel && label >= 0 && label != t.usualLabelColumn(c) {
			remedy = option.Errorf("%w %v", remedy, option.Set("Label", label))
		}
		return option.Errorf("column 0 %s, where the words are due; use %w"+overrule, t.firstColumnFault(), remedy, asItIs)
	}
	words, labels := t.columns[0], t.last()
	end := words[0][len(words[0])-1:]
	parts := func(cell string) int { return len(appendFields(nil, cell)) }
	var fault string
	switch {
	case t.len() < 2:
		return nil
	case most(words, characterAndPosition().MatchString):
		fault = "each character is followed by its position; remove those digits"
	case strings.Contains(",;:|", end) && most(words, func(word string) bool { return word != end && strings.HasSuffix(word, end) }):
		fault = fmt.Sprintf("the columns have %q between them; put a tab there instead", end)
	case tagMark(words, "_|/") != "":
		fault = "the words hold tags; give those a column of their own"
	case t.headsEachSentence():
		fault = fmt.Sprintf(`every sentence starts with a row of %.60q; if those are comments, write them as "# name = value"`, words[0])
	case t.mostRows(0, func(row int) bool { return parts(words[row]) > 1 && parts(words[row]) == parts(labels[row]) }):
		fault = "each row holds a sentence and then its tags; write a token and its tag on each row"
	default:
		return nil
	}
	return option.Errorf("%s"+overrule, fault, asItIs)
}

// headsEachSentence reports whether the sentences start alike, with # or with a name and an id.
func (t *table) headsEachSentence() bool {
	var words, ids []string
	for _, row := range t.firsts {
		words, ids = append(words, t.columns[0][row]), append(ids, t.last()[row])
	}
	hasDigit := func(id string) bool { return strings.ContainsAny(id, "0123456789") }
	areIDs := distinct(ids) == len(ids) && every(ids, hasDigit) && !most(t.last(), hasDigit)
	return len(words) > 1 && distinct(words) == 1 && (words[0] == "#" || areIDs)
}

// usualLabelColumn returns the last column that is not the words, or -1.
func (l tableLayout) usualLabelColumn(wordColumn int) int {
	if wordColumn == l.width-1 {
		return l.width - 2
	}
	return l.width - 1
}

// labelsElsewhere returns the column that holds the labels, if the usual one plainly does not, or -1.
func (t *table) labelsElsewhere(usual, wordColumn int) int {
	column, words := t.columns[usual], t.columns[wordColumn]
	named := slices.IndexFunc(t.header, namesLabels)
	if named >= 0 && named != wordColumn && !namesLabels(t.header[usual]) && !most(column, isTagOrMark) {
		return named
	}
	other := t.likelyLabelColumn(wordColumn)
	if other < 0 || other == usual {
		return -1
	}
	isLemma := func(row int) bool { return strings.EqualFold(column[row], words[row]) && !isPunctuation(words[row]) }
	// After the words and their tags, a last column of _ or of numbers may be annotation.
	hasNoTags := !slices.ContainsFunc(column, looksLikeTag) || wordColumn > 0 && !most(column, isNamedTag)
	if t.countsRows(column) || t.mostRows(0, isLemma) || wordColumn > 0 && most(column, isPunctuation) ||
		hasNoTags && slices.ContainsFunc(t.columns[other], isSpanLabel) {
		return other
	}
	return -1
}

// checkLabelledRows refuses sentences that only column 0 parts, and a first line that may
// be a header with unusual names: its label is a word, where all the others are tags.
func (t *table) checkLabelledRows(label, wordColumn int, isFirstLine bool) error {
	first, name, below := t.columns[0], t.columns[label][0], t.columns[label][1:]
	if wordColumn > 0 && label > 0 && len(t.firsts) == 1 &&
		(t.countsRows(first) && slices.Contains(first[1:], first[0]) || t.namesSentences(first) && distinct(first) > 1) {
		return errors.New("column 0 shows several sentences, but no blank line parts them; put one after each sentence")
	}
	isWord := utf8.RuneCountInString(name) > 1 && !isTagOrMark(name) && !isSpanLabel(strings.ToUpper(name))
	if isFirstLine && t.header == nil && isWord && distinct(below) > 1 && (every(below, isTagOrMark) || !isASCII(name) && every(below, isASCII)) {
		return fmt.Errorf("the first row may be a header, as %.60q is unlike the labels below; "+
			"remove the row, or put a blank line above it if it is a token", name)
	}
	return nil
}

// checkSpacedLabels refuses the likes of "Anna B-Full Name" among rows that end in O.
func (t *table) checkSpacedLabels() error {
	outside := slices.IndexFunc(t.rows, func(row string) bool { return strings.HasSuffix(row, " O") && !isDocumentStart(row) })
	if t.tabbed || t.ragged == 0 || outside < 0 {
		return nil
	}
	label := len(appendFields(nil, t.rows[outside])) - 1
	for _, row := range t.rows {
		if cells := appendFields(nil, row); len(cells) > label+1 && isSpanLabel(cells[label]) && !isKnownTag(cells[label+1]) {
			return fmt.Errorf("the label %.60q holds a space, which also separates the columns; write it with _, or put tabs between the columns",
				strings.Join(cells[label:], " "))
		}
	}
	return nil
}
