package corpus

import (
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/option"
)

// Formats are told by what most rows look like, never by whether all of them
// parse: one bad row must be an error, not a reason to try the next format.

// jsonStart matches an object with a member, perhaps in arrays or after spaCy's text.
var jsonStart = lazily(`^[\s\[]*("(\\.|[^"\\])*"\s*,\s*)?\{\s*"(\\.|[^"\\])*"\s*:`)

// detect returns the format of a file that has not been read from yet.
func (r *Reader) detect() (Format, error) {
	o := r.options
	size := sampleBytes
	if o.Input {
		size = 1 // a pipe must not be kept waiting
	}
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(r.name), ".gz"))
	isProse := o.Input && !o.Pinned
	switch {
	case extension == ".conllu":
		return CoNLLU, nil
	case extension == bratAnnotations:
		return Brat, nil
	case extension == ".crfsuite" && !isProse:
		return CRFsuite, nil
	}
	start := r.lines.Peek(size)
	if extension == ".jsonl" || extension == ".ndjson" || !isProse && jsonStart().MatchString(start) {
		return jsonFormat(start, o.Input), nil
	}
	t := newTable(start)
	if isProse {
		return Text, r.checkProse(t, start)
	}
	format, err := t.corpusFormat(o.WordColumn != "")
	if !o.Input {
		return format, r.named(err)
	}
	// What would be a strange corpus may be good input, such as slash with few tags.
	oneLine := format == Columns && len(t.rows) == 1 && !t.tabbed
	if len(t.rows) == 0 || (format == Words || oneLine) && slices.ContainsFunc(t.tokens(), hasSlashTag) {
		return Slash, nil
	}
	return format, nil
}

// checkProse refuses input that is plainly a corpus, and warns of some that may be one.
// Short lines of prose must pass.
func (r *Reader) checkProse(t *table, start string) error {
	format := Columns
	switch {
	case jsonStart().MatchString(start) && startsWithRecord(start):
		format = jsonFormat(start, true)
	case t.tabbed && t.isCoNLLU() && strings.Contains(start, "\t_\t"):
		format = CoNLLU
	case isDocumentStart(start), t.plainlyHasLabels():
	case t.isTokenALine():
		r.warn(option.Errorf("%s looks like one token a line, and each line is taken for a sentence; "+
			"pass %v to read the sentences between its blank lines", r.name, option.Set("Format", Columns)))
		return nil
	default:
		return nil
	}
	return option.Errorf("%s looks like a corpus in %s format, not prose; pass %v, or %v to read it as prose",
		r.name, format, option.Set("Format", format), option.Set("Format", Text))
}

func startsWithRecord(text string) bool {
	_, err := newDocument(text, location{}).next()
	return err == nil || errors.Is(err, io.ErrUnexpectedEOF) && len(text) >= sampleBytes
}

func (t *table) plainlyHasLabels() bool {
	const fewRows, enoughRows = 3, 12
	if t.width < 2 || t.len() < fewRows || !t.isEven {
		return false
	}
	words, last := t.columns[0], t.last()
	return areKnownTags(last) || t.tabbed && slices.ContainsFunc(t.columns, areKnownTags) ||
		t.len() >= enoughRows && t.hasSentences() && repeats(last) && distinct(last) > 1 && areTagsOf(last, words) && !most(words, isNamedTag)
}

func (t *table) corpusFormat(hasWordColumn bool) (Format, error) {
	switch {
	case len(t.rows) == 0:
		return Words, nil
	case t.isCoNLLU():
		return CoNLLU, nil
	case most(t.rows, bratRow().MatchString):
		return Brat, nil
	case !hasWordColumn && t.isCRFsuite():
		return CRFsuite, nil
	}
	if err := t.checkForeign(); err != nil && !t.plainlyHasLabels() {
		return Words, err
	}
	if mark := t.tagMark(); mark != "" {
		return Slash, t.checkSlash(mark)
	}
	tokens := t.tokens()
	switch {
	case t.isColumns() || hasWordColumn && t.width > 1:
		return Columns, nil
	case 3*count(tokens, hasSlashTag) >= max(1, len(tokens)): // too many for fractions and dates
		return Slash, nil
	}
	if err := checkWords(tokens); err != nil || !t.isTokenALine() {
		return Words, err
	}
	return Columns, nil
}

func (t *table) isCoNLLU() bool {
	rows := slices.DeleteFunc(slices.Clone(t.rows), func(row string) bool { return row[0] == '#' })
	return most(rows, func(row string) bool {
		// Numbered lines of prose have neither the tabs nor the blanks of a treebank.
		cells := appendFields(nil, row)
		return len(cells) >= conlluWidth && isID(cells[0]) && (slices.Contains(cells, unannotated) || strings.Count(row, "\t") == conlluWidth-1)
	})
}

func (t *table) isCRFsuite() bool {
	var labels, attributes []string
	for _, row := range t.rows {
		if !isItemRow(row) {
			return true
		}
		if cells := appendTabbedFields(nil, row); len(cells) > 1 {
			labels, attributes = append(labels, cells[0]), append(attributes, cells[1:]...)
		}
	}
	isAttribute := func(cell string) bool {
		return strings.IndexAny(cell, "=:") > 0 || cell == "__BOS__" || cell == "__EOS__"
	}
	switch {
	case 2*len(labels) <= len(t.rows):
		return false
	case most(attributes, isAttribute): // unless each row is a word and a label such as Case=Nom
		return len(attributes) > len(labels) || distinct(labels) <= distinct(attributes)
	}
	return !t.isEven && t.hasSentences() && 4*distinct(labels) <= len(labels)
}

// isColumns tells columns from words, whose lines can be of one length by chance.
func (t *table) isColumns() bool {
	switch {
	case slices.ContainsFunc(t.rows, isDocumentStart) || t.header != nil:
		return true
	case t.width < 2 || t.len() < t.ragged:
		return false
	}
	words, last := t.columns[0], t.last()
	if t.len() >= manyRows && !repeats(last) { // then labels, if there are any, are elsewhere
		return t.isEven && (t.tabbed || t.hasSentences()) && t.likelyLabelColumn(t.likelyWordColumn()) >= 0
	}
	switch {
	case 2*count(last, looksLikeTag) >= t.len() || len(t.rows) > 1 && slices.ContainsFunc(t.columns[1:], areKnownTags):
		return true
	case !t.isEven || every(words, hasSlashTag):
		return false
	case t.countsRows(words) || t.likelyLabelColumn(t.likelyWordColumn()) >= 0 && (t.tabbed || t.hasSentences() || t.width == 2):
		return true
	}
	recur := distinct(last) < t.len()
	arePairs := t.width == 2 && (t.tabbed || recur || every(last, isASCII))
	return !most(last, isPunctuation) && (areTagsOf(last, words) || arePairs || recur && t.hasSentences())
}

// foreignForms are those that would otherwise pass for words or slash.
var foreignForms = []struct {
	row  func() *regexp.Regexp
	what string
}{
	{lazily(`^\s*[\[{]*\s*"[^"]*"\s*:.*["\[\]{}\d],?$`), "JSON, but starts with something else; remove what is above it"},
	{lazily(`^\s*\((\s*\()?[A-Z][^\s()]*(\s*\(|\s*$)`), "bracketed parse trees" + writeSlash},
	{lazily(`^\s*(\w+ = )?\[\s*([\[(]\s*["']|["'][^"']*["']\s*,)|^\s*\(["'].*["'], *\{`),
		"lists as Python writes them; save them as JSON with ranges, or as word/TAG"},
	{lazily(`<(\?xml|!DOCTYPE|[A-Za-z]\w*( [^<>]*)?>[^<>]*</[A-Za-z]\w*>)`),
		"XML or other markup, which is not read; " + spansShape},
	{lazily(`^\d+\|[ta]\|`), "PubTator's abstracts and ranges, which are not read; " + spansShape},
}

const writeSlash = "; write each sentence on a line as word/TAG"

// checkForeign goes by the first row or a twentieth of them, since markup is only where the entities are.
func (s sample) checkForeign() error {
	rows := s.rows[:min(len(s.rows), manyRows)]
	for _, form := range foreignForms {
		if form.row().MatchString(rows[0]) || 20*count(rows, form.row().MatchString) > len(rows) {
			return option.Errorf("the file holds %s (%v reads the tokens as they are)", form.what, option.Set("Format", Words))
		}
	}
	return nil
}

var gluedTag = lazily(`(\P{ASCII}[-(<\[{]?|[a-z][-(<\[{])[A-Z][-A-Z$]*[)>\]}]?$|\P{ASCII}[(<\[{][a-z]+[)>\]}]$`)

// checkWords refuses tokens that would be no words.
func checkWords(tokens []string) error {
	const longestWord, overrule = 8, " (%v reads the tokens as they are)"
	switch {
	case most(tokens, func(token string) bool { return utf8.RuneCountInString(token) > longestWord && isUnspaced(token) }):
		return option.Errorf("the text is not split into words; put spaces between them"+overrule, option.Set("Format", Words))
	case most(tokens, gluedTag().MatchString):
		return option.Errorf("the words end in their tags, as in %.60q"+writeSlash+overrule, tokens[0], option.Set("Format", Words))
	}
	return nil
}

// checkSlash refuses a token a line, lines in quotes, and tokens with several tags.
func (s sample) checkSlash(mark string) error {
	tokens, asItIs := s.tokens(), option.Set("Format", Slash)
	words, _ := splitTags(tokens, mark)
	isTaggedToken := func(row string) bool { return isOneField(row) && strings.Contains(row, mark) }
	switch {
	case len(s.rows) > 1 && most(s.rows, isTaggedToken) && (mark != "/" || s.hasSentences()):
		return option.Errorf("each line is one token with %q before its tag, as in %.60q; put a tab between the columns instead, "+
			"and a blank line between sentences (%v reads each line as a sentence)", mark, s.rows[1], asItIs)
	case most(s.rows, func(row string) bool { return isQuoted(row) && !isPunctuation(row[len(row)-2:]) }):
		return option.Errorf("the lines are in quotes; remove those (%v keeps them in the words and tags)", asItIs)
	case len(words) > 1 && tagMark(words, tagMarks) != "":
		return option.Errorf("the tokens have more than one tag, as in %.60q; write a token a line with tabs between its columns "+
			"(%v keeps all but the last tag in the word)", tokens[0], asItIs)
	}
	return nil
}
