package corpus

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/internal/textio"
)

// Options says how to read a file. The zero value reads a UTF-8 corpus in any format.
type Options struct {
	// Format is recognised from the name and the first sentences when it is empty.
	Format Format
	// Encoding is a name such as "gbk". Empty means UTF-8. A byte order mark overrides it.
	Encoding string
	// Label is the column that holds the labels: "upos", "xpos" or a number
	// counted from 0. Empty means UPOS in CoNLL-U, and the last one in columns.
	Label string
	// WordColumn is the column of a columns file that holds the words, as a number
	// counted from 0. Label may then be 0. Empty means column 0, and a file whose
	// words are plainly elsewhere is refused.
	WordColumn string
	// InputOffsets is what the ranges of spans and brat count, for a file that does not
	// show it: "chars", "utf16", "bytes" or "graphemes". With "-lf" after one of the
	// first three, CRLF counts as one.
	InputOffsets string
	// LabelIn, unless empty, is the only format that Label applies to.
	LabelIn Format
	// Input says that the file is to be tagged, not learnt from. Labels are then
	// optional, every column of a columns file stays in Words and Extra, and
	// blank lines of text, words, slash and jsonl are empty sentences. With no
	// Format the file is text, unless its name ends in .conllu or .jsonl; one
	// that is plainly a corpus is refused. Spans and brat give their text alone.
	Input bool
	// Pinned says that Input holds some labels. Its format is then recognised as a
	// corpus's is, and a columns file has a label column.
	Pinned bool
	// MaxTokens, unless 0, refuses a line of more tokens in words or slash, and a
	// sentence of more rows in a format that has rows, before they fill the memory.
	MaxTokens int
	// Warn hears of each annotation that is left out, such as a range inside another,
	// and of Input that may be in another format. If it is nil, an annotation that
	// cannot be kept is an error.
	Warn func(error)
}

// Check returns an error if the options would suit no file.
func (o Options) Check() error {
	_, badFormat := ParseFormat(string(cmp.Or(o.Format, Text)))
	_, badUnit := countingsNamed(o.InputOffsets)
	return cmp.Or(badFormat, o.checkColumns(), badUnit, textio.CheckEncoding(o.Encoding))
}

func (o Options) checkColumns() error {
	words, err := strconv.Atoi(cmp.Or(o.WordColumn, "0"))
	if err != nil || words < 0 {
		return option.Errorf("%v names no column; give a number from 0", option.Set("WordColumn", o.WordColumn))
	}
	label, err := labelColumn(o.Label, noLabels)
	if err == nil && label == words && isDigits(o.Label) {
		return option.Errorf("%v names no label column, as the words are there; give another, or say where the words are with %v",
			option.Set("Label", o.Label), option.Named("WordColumn"))
	}
	return err
}

// Reader reads sentences one at a time, and never waits for input beyond the end
// of the sentence that it returns, except that it reads a corpus of spans whole.
type Reader struct {
	lines   *textio.Lines
	name    string
	options Options
	parse   func(*Reader, *Sentence) error
	current Sentence // kept here so that parsing it allocates nothing
	started bool
	err     error

	label     int      // the label column
	cells     []string // scratch, reused for each sentence
	lastWhole int      // the latest answer of lastWholeSentence

	// For columns.
	layout      tableLayout
	header      []string
	belowHeader int // the number of the line after the latest header
	wordColumn  int

	tagMark string // what stands before a tag in slash

	// For jsonl and spans.
	record   location     // of the latest
	document *document    // nil if the file has a record a line
	texts    []markedText // those yet to be returned
}

// NewReader returns a reader of r, which is called name in errors. Unless
// o.Format is set, it reads the start of r to recognise the format.
func NewReader(r io.Reader, name string, o Options) (*Reader, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	lines, err := textio.NewLines(r, name, o.Encoding)
	if err != nil {
		return nil, err
	}
	o.Format = Format(strings.ToLower(string(o.Format)))
	reader := &Reader{lines: lines, name: name, options: o}
	if o.Format == "" {
		reader.options.Format, err = reader.detect()
		if err != nil {
			return nil, err
		}
	}
	if o.LabelIn != "" && o.LabelIn != reader.Format() {
		reader.options.Label = ""
	}
	reader.parse = parsers[reader.Format()]
	if reader.Format() == CoNLLU {
		if reader.label, err = conlluLabelColumn(reader.options.Label); err != nil {
			return nil, reader.named(err)
		}
	}
	return reader, nil
}

var parsers = map[Format]func(*Reader, *Sentence) error{
	Text: (*Reader).readText, Words: (*Reader).readWords, Slash: (*Reader).readSlash,
	Columns: (*Reader).readColumns, CoNLLU: (*Reader).readCoNLLU, CRFsuite: (*Reader).readCRFsuite,
	JSONL: (*Reader).readJSONL, Spans: (*Reader).readSpans, Brat: (*Reader).readBrat,
}

// warn tells the caller of something that loses no annotation.
func (r *Reader) warn(err error) {
	if r.options.Warn != nil {
		r.options.Warn(err)
	}
}

// settle tells the caller of an annotation that cannot be kept as it is, and of
// what is done instead. With nobody to tell, that is an error with a remedy.
func (r *Reader) settle(fault error, outcome, remedy string) error {
	if r.options.Warn == nil {
		return option.Errorf("%w; %s, or set %v to go on", fault, remedy, option.Named("Warn"))
	}
	r.warn(fmt.Errorf("%w; %s", fault, outcome))
	return nil
}

func (r *Reader) leaveOut(fault error) error { return r.settle(fault, "it is left out", "remove it") }

// Format returns the format being read.
func (r *Reader) Format() Format { return r.options.Format }

// Read returns the next sentence, or io.EOF after the last. A corpus with no
// sentences is an error, unless it is Input. Once Read has returned an error it
// returns the same one again, unless that is a *RecordError.
func (r *Reader) Read() (Sentence, error) {
	if r.err != nil {
		return Sentence{}, r.err
	}
	r.current = Sentence{Format: r.options.Format, File: r.name}
	r.err = r.parse(r, &r.current)
	if r.err == io.EOF && !r.started && !r.options.Input {
		r.err = fmt.Errorf("%s: the file holds no sentences", r.name)
	}
	if err := r.err; err != nil && err != r.end() && r.options.Input && r.options.Format.HasOffsets() && r.document == nil {
		r.err = nil
		return Sentence{}, &RecordError{err}
	}
	if r.err != nil {
		return Sentence{}, r.err
	}
	r.started = true
	return r.current, nil
}

// A RecordError is a fault in one line of JSON Input, after which reading can go on.
type RecordError struct{ Err error }

func (e *RecordError) Error() string { return e.Err.Error() }
func (e *RecordError) Unwrap() error { return e.Err }

// AppendJSON appends the line that stands in place of the record's answer.
func (e *RecordError) AppendJSON(dst []byte) []byte {
	return append(appendJSONString(append(dst, `{"error":`...), strings.ToValidUTF8(e.Error(), "?")), "}\n"...)
}

// Ready reports whether a whole sentence has arrived, so that Read will not wait.
// A filter that answers in batches should answer when Ready is false.
func (r *Reader) Ready() bool {
	arrived := r.lines.Peek(0)
	switch r.options.Format {
	case Columns, CoNLLU, CRFsuite:
		if r.lines.Number() >= r.lastWhole {
			r.lastWhole = r.lastWholeSentence(arrived)
		}
		return r.lines.Number() < r.lastWhole
	}
	return r.document != nil || len(r.texts) > 0 || arrived != "" && (r.options.Input || !isBlank(arrived))
}

// lastWholeSentence returns the line of the last token that has a blank line below it,
// or 0. Looking from the end, once, serves all the sentences above.
func (r *Reader) lastWholeSentence(arrived string) int {
	ended := false
	for arrived != "" {
		start := strings.LastIndexByte(arrived[:len(arrived)-1], '\n') + 1
		row := strings.TrimRight(arrived[start:], "\r\n")
		arrived = arrived[:start]
		switch {
		case isBlank(row) && !r.isWideSpaceToken(row):
			ended = true
		case ended && !isDocumentStart(row) && !isKeyedComment(row):
			return r.lines.Number() + strings.Count(arrived, "\n") + 1
		}
	}
	return 0
}

// end returns why the lines ran out.
func (r *Reader) end() error { return cmp.Or(r.lines.Err(), io.EOF) }

// nextLine returns the next line of a format that has a sentence a line.
func (r *Reader) nextLine(s *Sentence) (string, error) {
	for r.lines.Scan() {
		if line := r.lines.Text(); r.options.Input || !isBlank(line) {
			s.Line = r.lines.Number()
			return line, nil
		}
	}
	return "", r.end()
}

// eachRow calls visit for the lines up to the next blank one, after skipping any
// blank lines. It returns io.EOF when there were none.
func (r *Reader) eachRow(s *Sentence, visit func(row string) error) error {
	s.Line = 0
	for r.lines.Scan() {
		row := r.lines.Text()
		if isBlank(row) && !r.isWideSpaceToken(row) {
			if s.Line > 0 {
				return nil
			}
			continue
		}
		if s.Line == 0 {
			s.Line = r.lines.Number()
		}
		if strings.IndexByte(row, '\r') >= 0 {
			return r.lines.Errorf(strayReturn)
		}
		if limit := r.options.MaxTokens; limit > 0 && r.lines.Number()-s.Line >= limit {
			return r.lines.Errorf("the sentence has over %d rows, which is the limit; put a blank line after each sentence", limit)
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	if err := r.end(); err != io.EOF || s.Line == 0 {
		return err
	}
	return nil
}

const strayReturn = "a carriage return is inside the line; save the file with LF or CRLF line endings"

// ReadAll returns the remaining sentences.
func (r *Reader) ReadAll() ([]Sentence, error) {
	var sentences []Sentence
	for {
		s, err := r.Read()
		if err == io.EOF {
			return sentences, nil
		}
		if err != nil {
			return nil, err
		}
		sentences = append(sentences, s)
	}
}

// ReadFile reads a whole corpus from a file, which may be gzipped, or from the
// files in a folder. A file with no sentences is an error, as in Read.
func ReadFile(path string, o Options) ([]Sentence, error) {
	paths, err := Files([]string{path}, o)
	if err != nil {
		return nil, err
	}
	var all []Sentence
	for _, path := range paths {
		sentences, err := readOneFile(path, o)
		if err != nil {
			return nil, err
		}
		if all, err = Join(all, sentences); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func readOneFile(path string, o Options) ([]Sentence, error) {
	file, err := textio.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, err := NewReader(file, path, o)
	if err != nil {
		return nil, err
	}
	return r.ReadAll()
}

// Join appends one file's sentences to a corpus. It refuses to mix labelled and
// unlabelled files, which is how a stray file in a folder shows itself.
func Join(corpus, more []Sentence) ([]Sentence, error) {
	if len(corpus) == 0 {
		return more, nil
	}
	if len(more) > 0 && corpus[0].isLabelled() != more[0].isLabelled() {
		with, without := &corpus[0], &more[0]
		if !with.isLabelled() {
			with, without = without, with
		}
		return nil, option.Errorf("%s has no labels (read as %s), but %s has; name only the files of the corpus, or pass %v",
			without.File, without.Format, with.File, option.Named("Format"))
	}
	return append(corpus, more...), nil
}

// named puts the file's name before an error about the whole of it.
func (r *Reader) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", r.name, err)
}
