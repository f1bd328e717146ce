package corpus

import (
	"slices"
	"strings"
)

// tableLayout is the shape of every row of a columns file.
type tableLayout struct {
	width  int
	tabbed bool // only tabs separate, so a token may hold a space
	quoted bool // cells are in quotes, as R and spreadsheets write them
}

func (l tableLayout) appendCells(cells []string, row string) []string {
	first := len(cells)
	if l.tabbed {
		cells = appendTabbedFields(cells, row)
	} else {
		cells = appendFields(cells, row)
	}
	for i := first; l.quoted && i < len(cells); i++ {
		cells[i] = unquote(cells[i])
	}
	return cells
}

func isQuoted(cell string) bool {
	return len(cell) > 2 && (cell[0] == '"' || cell[0] == '\'') && cell[len(cell)-1] == cell[0]
}

func unquote(cell string) string {
	if !isQuoted(cell) {
		return cell
	}
	quote := cell[:1]
	inner := strings.ReplaceAll(cell[1:len(cell)-1], `\`+quote, quote+quote)
	return strings.ReplaceAll(inner, quote+quote, quote)
}

// commonestLayout returns the layout that most rows have, so that an odd first
// row is blamed rather than all the others.
func commonestLayout(rows []string) (best tableLayout) {
	counts := map[tableLayout]int{}
	var cells []string
	for _, row := range rows {
		layout := tableLayout{tabbed: strings.Contains(trimBlanks(row), "\t")}
		cells = layout.appendCells(cells[:0], row)
		layout.width = len(cells)
		counts[layout]++
		if n := counts[layout]; n > counts[best] || n == counts[best] && best.width < 2 {
			best = layout
		}
	}
	if len(rows) == 0 {
		return best
	}

	// When every row has the same number of spaces, as after paste(1), they separate
	// too, as they always do in CRF++. One row alone may be "New York" and its label.
	cells = appendFields(cells[:0], rows[0])
	loose := tableLayout{width: len(cells)}
	if loose.width > best.width && every(rows, loose.fits) && (len(rows) > 1 || every(cells[1:], looksLikeTag)) {
		best = loose
	}
	hasQuotes := func(row string) bool { return slices.ContainsFunc(best.appendCells(nil, row), isQuoted) }
	best.quoted = len(rows) > 1 && hasQuotes(rows[0]) && every(rows, hasQuotes)
	return best
}

func (l tableLayout) fits(row string) bool { return len(l.appendCells(nil, row)) == l.width }

// A table is the rows of a sample that have its commonest layout, less comments,
// the starts of documents and headers.
type table struct {
	sample
	tableLayout
	header  []string   // the names in the first row, if it has them
	columns [][]string // by column, then by row
	firsts  []int      // the rows that start a sentence
	ragged  int        // how many rows of the sample do not fit
	isEven  bool       // those are few enough to be mistakes
}

func newTable(start string) *table {
	t := &table{sample: newSample(start)}
	// A row that starts with # may be a comment, so it has no say in the layout.
	voters := slices.DeleteFunc(slices.Clone(t.rows), func(row string) bool { return row[0] == '#' || isDocumentStart(row) })
	if len(voters) == 0 {
		voters = slices.DeleteFunc(slices.Clone(t.rows), isDocumentStart)
	}
	t.tableLayout = commonestLayout(voters)
	t.columns = make([][]string, t.width)
	var cells []string
	isFirst := false
	for i, row := range t.rows {
		isFirst = isFirst || t.starts[i]
		cells = t.appendCells(cells[:0], row)
		switch {
		case isDocumentStart(row) || isFirst && (t.isComment(row) || t.header != nil && underline().MatchString(row)):
		case len(cells) != t.width:
			t.ragged++
		case isFirst && slices.Equal(cells, t.header) || t.len() == 0 && t.isHeader(cells, t.rows[i+1:]):
			t.header = slices.Clone(cells)
		default:
			if isFirst {
				t.firsts = append(t.firsts, t.len())
			}
			for c, cell := range cells {
				t.columns[c] = append(t.columns[c], cell)
			}
			isFirst = false
		}
	}
	t.isEven = 2*t.ragged <= t.len()
	return t
}

func (t *table) len() int {
	if t.width == 0 {
		return 0
	}
	return len(t.columns[0])
}

func (t *table) last() []string { return t.columns[t.width-1] }

// isComment reports whether a row above a sentence's first token is a comment. Since
// # is a token too, and so is a #hashtag, it must be one that no token would make.
func (l tableLayout) isComment(row string) bool {
	if row[0] != '#' {
		return false
	}
	fields := appendFields(nil, row)
	isPhrase := l.tabbed && len(fields) > 1 && row[1] == ' ' && !isTagOrMark(fields[1])
	return isKeyedComment(row) || isPhrase || len(fields) > l.width+1 && !l.fits(row)
}

var keyedComment = lazily(`^#\s*((sent_id|newdoc|newpar|doc_id)\b|(begin|end)\s+document|(text|id)\s*=)|^# +[a-z_.]+\s*= `)

// isKeyedComment knows the comments of CoNLL-U, such as "# text = ...", in any layout.
func isKeyedComment(row string) bool {
	if row[0] != '#' || !keyedComment().MatchString(row) {
		return false
	}
	fields := appendFields(nil, row)
	return fields[0] == "#" || !isKnownTag(fields[len(fields)-1]) // or else it is a hashtag and its label
}

func namesWords(cell string) bool {
	return isOneOf(strings.ToLower(cell), "word words token tokens form text char character 词 词语 单词 字")
}

func namesLabels(cell string) bool {
	return isOneOf(strings.ToLower(cell), "tag tags label labels pos upos xpos pos_tag pos_tags ner ner_tag ner_tags"+
		" chunk entity class bio iob gold 词性 标签 标注")
}

// isHeader reports whether a first row names a column of words and one of labels, by a
// name that labels no other word. POS is a tag too, but of no such word.
func (t *table) isHeader(names, below []string) bool {
	c := slices.IndexFunc(names, namesLabels)
	if c < 0 || len(below) == 0 || !slices.ContainsFunc(names, namesWords) {
		return false
	}
	return names[c] == "POS" || !slices.ContainsFunc(below, func(row string) bool {
		cells := t.appendCells(nil, row)
		return len(cells) > c && cells[c] == names[c] && !slices.Equal(cells, names)
	})
}

// underline matches the row of dashes that a printed table has below its header.
var underline = lazily(`^\s*[-=]{2}[-=+\s]*$`)
