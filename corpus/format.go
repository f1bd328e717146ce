package corpus

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/seqtag/seqtag/internal/option"
)

// Format names a file format. The empty Format asks a reader to recognise it.
type Format string

// The formats, which docs/reference/formats.md describes.
const (
	Text     Format = "text"     // raw text, a line at a time; input only
	Words    Format = "words"    // a sentence a line, words between spaces
	Slash    Format = "slash"    // a sentence a line, word/TAG
	Columns  Format = "columns"  // a token a line, a blank line between sentences
	CoNLLU   Format = "conllu"   // Universal Dependencies
	CRFsuite Format = "crfsuite" // an item a line: the label, then attributes
	JSONL    Format = "jsonl"    // a JSON object a line
	Spans    Format = "spans"    // JSON texts with labelled ranges of characters
	Brat     Format = "brat"     // a .txt file with its ranges in a .ann file; input only
)

// ParseFormat returns the format with the given name.
func ParseFormat(name string) (Format, error) {
	if f := Format(strings.ToLower(name)); parsers[f] != nil {
		return f, nil
	}
	return "", fmt.Errorf("unknown format %q; choose text, words, slash, columns, conllu, crfsuite, jsonl, spans or brat", name)
}

// The CoNLL-U columns that this package looks at.
const (
	idColumn    = 0
	formColumn  = 1
	lemmaColumn = 2
	uposColumn  = 3
	xposColumn  = 4
	featsColumn = 5
	miscColumn  = 9
	conlluWidth = 10
)

// namedColumns are those that a label may name. A sentence has one column for its Labels,
// so under "all" that is UPOS, and WithColumn gives the others.
var namedColumns = map[string]int{"upos": uposColumn, "xpos": xposColumn, "feats": featsColumn, "lemma": lemmaColumn, "all": uposColumn}

// labelColumn returns the column that label names, or usual when label is empty.
func labelColumn(label string, usual int) (int, error) {
	if label == "" {
		return usual, nil
	}
	if column, isNamed := namedColumns[strings.ToLower(label)]; isNamed {
		return column, nil
	}
	column, err := strconv.Atoi(label)
	if err != nil || column < 0 {
		return 0, option.Errorf("%v names no label column; give upos, xpos, feats, lemma or a number (the first column is 0)", option.Set("Label", label))
	}
	return column, nil
}
