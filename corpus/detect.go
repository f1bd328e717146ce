package corpus

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/textio"
)

// Formats are told by what most rows look like, never by whether all of them
// parse: one bad row must be an error, not a reason to try the next format.

const (
	sampleBytes = 32 << 10
	sampleRows  = 1000
)

func detect(lines *textio.Lines, name string, o Options) (Format, error) {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	switch {
	case extension == ".conllu":
		return CoNLLU, nil
	case o.Input && !o.Pinned:
		if format := newSample(lines.Peek(1)).plainCorpus(); format != Text {
			return "", fmt.Errorf("%s looks like a corpus in %s format, not prose; pass --format %[2]s, or --format text to read it as prose", name, format)
		}
		return Text, nil
	case extension == ".jsonl":
		return JSONL, nil
	case extension == ".crfsuite":
		return CRFsuite, nil
	case o.Input:
		return newSample(lines.Peek(1)).pinnedFormat(), nil
	}
	return newSample(lines.Peek(sampleBytes)).corpusFormat(), nil
}

// sample is the start of a file.
type sample struct {
	rows   []string // the lines that are not blank
	blocks int      // runs of rows between blank lines
}

func newSample(text string) sample {
	var s sample
	size, afterBlank := 0, true
	for line := range strings.Lines(text) {
		if isBlank(line) {
			afterBlank = true
			continue
		}
		if afterBlank {
			s.blocks++
		}
		afterBlank = false
		s.rows = append(s.rows, strings.TrimRight(line[:min(len(line), sampleBytes)], "\r\n"))
		if size += len(line); size >= sampleBytes || len(s.rows) == sampleRows {
			break
		}
	}
	return s
}

func (s sample) corpusFormat() Format {
	tagged := s.taggedShare()
	switch {
	case len(s.rows) == 0:
		return Words
	case s.isJSONL():
		return JSONL
	case s.isCoNLLU(appendFields):
		return CoNLLU
	case s.isCRFsuite():
		return CRFsuite
	case tagged > 0.5:
		return Slash
	case s.isColumns():
		return Columns
	case tagged > 0.3:
		return Slash
	}
	return Words
}

// pinnedFormat allows for slash in which few words have a tag.
func (s sample) pinnedFormat() Format {
	format := s.corpusFormat()
	oneLine := format == Columns && len(s.rows) == 1 && !strings.Contains(s.rows[0], "\t")
	if len(s.rows) == 0 || (format == Words || oneLine) && s.taggedShare() > 0 {
		return Slash
	}
	return format
}

func (s sample) isJSONL() bool {
	rest, ok := strings.CutPrefix(trimBlanks(s.rows[0]), "{")
	return ok && strings.HasPrefix(trimBlanks(rest), `"`) && strings.Contains(rest, `":`)
}

func (s sample) isCoNLLU(split func([]string, string) []string) bool {
	rows := slices.DeleteFunc(slices.Clone(s.rows), func(row string) bool { return row[0] == '#' })
	var cells []string
	return share(rows, func(row string) bool {
		cells = split(cells[:0], row)
		// Numbered lines of prose have neither the tabs nor the blanks of a treebank.
		return len(cells) >= conlluWidth && isID(cells[0]) &&
			(slices.Contains(cells, unannotated) || strings.Count(row, "\t") == conlluWidth-1)
	}) >= 0.5
}

func (s sample) isCRFsuite() bool {
	if share(s.rows, isItemRow) < 1 {
		return true
	}
	var labels, attributes []string
	for _, row := range s.rows {
		if cells := appendTabbedFields(nil, row); len(cells) > 1 {
			labels, attributes = append(labels, cells[0]), append(attributes, cells[1:]...)
		}
	}
	if 2*len(labels) <= len(s.rows) {
		return false
	}
	if share(attributes, looksLikeAttribute) > 0.5 {
		// Unless it is a word and a label such as Case=Nom.
		return len(attributes) > len(labels) || distinct(labels) <= distinct(attributes)
	}
	_, fitting := commonestLayout(s.rows)
	return 3*fitting < 2*len(s.rows) && s.hasSentenceBreaks() && 4*distinct(labels) <= len(labels)
}

func looksLikeAttribute(cell string) bool {
	return strings.IndexAny(cell, "=:") > 0 || cell == "__BOS__" || cell == "__EOS__"
}

// taggedShare returns the share of tokens of the form word/TAG.
func (s sample) taggedShare() float64 {
	var tokens []string
	for _, row := range s.rows {
		tokens = appendTokens(tokens, row)
	}
	return share(tokens, func(token string) bool {
		_, _, ok := splitTag(token)
		return ok
	})
}

func (s sample) hasSentenceBreaks() bool { return s.blocks > 1 && 2*len(s.rows) >= 3*s.blocks }

// table is the rows of a sample that have its commonest layout.
type table struct {
	tableLayout
	words, labels []string // the first and the last column
	coverage      float64  // the share of the sample's rows
}

func (s sample) table() table {
	var t table
	t.tableLayout, _ = commonestLayout(s.rows)
	var cells []string
	for _, row := range s.rows {
		if cells = t.appendCells(cells[:0], row); len(cells) == t.width && t.width > 1 {
			t.words, t.labels = append(t.words, cells[0]), append(t.labels, cells[t.width-1])
		}
	}
	t.coverage = float64(len(t.words)) / float64(max(1, len(s.rows)))
	return t
}

// isColumns tells columns from words, whose lines can be of one length by chance.
func (s sample) isColumns() bool {
	const manyRows = 100
	t := s.table()
	rows, labels := len(t.labels), distinct(t.labels)
	switch {
	case slices.ContainsFunc(s.rows, isDocumentStart):
		return true
	case t.coverage < 0.5 || rows >= manyRows && 2*labels > rows:
		return false
	case share(t.labels, looksLikeTag) >= 0.5:
		return true
	case t.coverage < 0.66 || share(t.labels, isPunctuation) > 0.5 || share(t.words, hasSlash) == 1:
		return false
	case share(t.labels, isASCII) == 1 && (t.width == 2 || share(t.words, isASCII) < 0.5):
		return true
	}
	return (s.hasSentenceBreaks() || t.width == 2) && labels < rows || t.tabbed && t.width == 2
}

// plainCorpus returns Text unless the sample leaves no doubt, since short lines of
// prose must not be refused.
func (s sample) plainCorpus() Format {
	const fewRows, enoughRows = 3, 12
	t := s.table()
	rows, labels := len(t.labels), distinct(t.labels)
	switch {
	case s.isCoNLLU(appendTabbedFields) && slices.ContainsFunc(s.rows, func(row string) bool { return strings.Contains(row, "\t_\t") }):
		return CoNLLU
	case len(s.rows) > 0 && isDocumentStart(s.rows[0]):
		return Columns
	case t.coverage < 0.9 || rows < fewRows:
		return Text
	case share(t.labels, isWellKnownTag) > 0.6:
		return Columns
	case rows < enoughRows || !s.hasSentenceBreaks() || labels < 2 || 2*labels > rows:
		return Text
	case share(t.labels, looksLikeTag) > 0.6 && share(t.labels, isDigits) < 0.5 && share(t.words, looksLikeTag) < 0.5,
		share(t.labels, isASCIIWord) > 0.9 && share(t.words, isASCII) < 0.5:
		return Columns
	}
	return Text
}

// looksLikeTag accepts the likes of NOUN, PRP$, B-per and 3.
func looksLikeTag(s string) bool {
	head, _, _ := strings.Cut(s, "-")
	return isASCII(head) && head == strings.ToUpper(head) && !isPunctuation(head)
}

// isWellKnownTag accepts span labels, and the commonest tags of UD and Penn.
func isWellKnownTag(s string) bool {
	const tags = " O ADJ ADP ADV AUX CCONJ DET NOUN NUM PART PRON PROPN PUNCT SCONJ VERB" +
		" CC CD DT IN JJ MD NN NNP NNS PRP RB TO VB VBD VBG VBN VBP VBZ "
	return len(s) > 2 && s[1] == '-' && strings.Contains("BIMES", s[:1]) && looksLikeTag(s[2:]) ||
		!strings.Contains(s, " ") && strings.Contains(tags, " "+s+" ")
}

func hasSlash(s string) bool { return strings.Contains(s, "/") }

func isASCIIWord(s string) bool { return isASCII(s) && strings.ContainsFunc(s, unicode.IsLetter) }

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(c rune) bool { return c >= utf8.RuneSelf })
}

func isPunctuation(s string) bool {
	return !strings.ContainsFunc(s, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) })
}

// share returns the fraction of items that pass, which is 0 for no items.
func share(items []string, pass func(string) bool) float64 {
	passed := 0
	for _, item := range items {
		if pass(item) {
			passed++
		}
	}
	return float64(passed) / float64(max(1, len(items)))
}

func distinct(items []string) int { return len(slices.Compact(slices.Sorted(slices.Values(items)))) }
