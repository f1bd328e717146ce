package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A record is a JSON object of a jsonl or spans file.
type record map[string]jsonValue

// A jsonValue is json.RawMessage without its copy, which matters on a long line. It is
// for json.Unmarshal of bytes that never change; a json.Decoder reuses its own.
type jsonValue []byte

// UnmarshalJSON implements json.Unmarshaler.
func (v *jsonValue) UnmarshalJSON(data []byte) error {
	*v = data
	return nil
}

// kind returns the first byte of a member, such as '[' or '"', or 0 if it is absent or null.
func (rec record) kind(name string) byte {
	if value := rec[name]; len(value) > 0 && value[0] != 'n' {
		return value[0]
	}
	return 0
}

// text returns a member that is a string, and otherwise "".
func (rec record) text(name string) string {
	value := rec[name]
	switch {
	case rec.kind(name) != '"':
		return ""
	case bytes.IndexByte(value, '\\') < 0:
		return string(value[1 : len(value)-1])
	}
	var s string
	_ = json.Unmarshal(value, &s) // it has been parsed once
	return s
}

// object returns a member that is an object, and otherwise nil.
func (rec record) object(name string) (inner record) {
	_ = json.Unmarshal(rec[name], &inner) // any other value leaves it nil
	return inner
}

func (rec record) isTrue(name string) bool { return string(rec[name]) == "true" }

func parseRecord(data []byte) (record, error) {
	if text := loneText(data); text != nil {
		return record{"text": text}, nil
	}
	return decodeRecord(data)
}

// loneText is a fast path for the usual record, which has only a text without escapes. It is nil for any other.
func loneText(data []byte) jsonValue {
	value, starts := bytes.CutPrefix(data, []byte(`{"text":`))
	value, ends := bytes.CutSuffix(bytes.TrimPrefix(value, []byte(" ")), []byte("}"))
	if !starts || !ends || len(value) < 2 || value[0] != '"' || value[len(value)-1] != '"' {
		return nil
	}
	for _, c := range value[1 : len(value)-1] {
		if c < ' ' || c == '"' || c == '\\' {
			return nil
		}
	}
	return value
}

func decodeRecord(data []byte) (record, error) {
	var rec record
	err := json.Unmarshal(data, &rec)
	switch {
	case err != nil && bytes.Contains(data, []byte("}\r{")):
		return nil, errors.New(strayReturn)
	case errors.As(err, new(*json.SyntaxError)):
		return nil, fmt.Errorf("the line is not JSON (%v)", err)
	case rec == nil:
		return nil, errors.New("the line is not a JSON object")
	case hasHalfSurrogate(data):
		return nil, errors.New(`a \u escape is half of a surrogate pair; write the whole character`)
	}
	return rec, nil
}

// hasHalfSurrogate finds what encoding/json would replace without saying so. The data is valid JSON.
func hasHalfSurrogate(data []byte) bool {
	isHalf := func(escape []byte, digits string) bool {
		return len(escape) > 3 && escape[0] == '\\' && escape[1] == 'u' && escape[2]|0x20 == 'd' &&
			strings.IndexByte(digits, escape[3]) >= 0
	}
	const high, low, length = "89abAB", "cdefCDEF", len(`\ud83d`)
	for {
		i := bytes.IndexByte(data, '\\')
		if i < 0 {
			return false
		}
		data = data[i:]
		switch {
		case isHalf(data, high) && isHalf(data[length:], low):
			data = data[2*length:]
		case isHalf(data, high) || isHalf(data, low):
			return true
		default:
			data = data[2:]
		}
	}
}

// nextRecord returns the next object, or nil for a blank line of Input. A file has an
// object a line, unless it starts an array or an indented object.
func (r *Reader) nextRecord(s *Sentence) (rec record, err error) {
	if r.document == nil {
		line, err := r.nextLine(s)
		if err != nil || isBlank(line) {
			return nil, err
		}
		isFirst := r.record.line == 0
		r.record = location{file: r.name, line: s.Line}
		if line = trimBlanks(line); !isFirst || line != "{" && line[0] != '[' && !annotatorStart().MatchString(line) {
			rec, err = parseRecord([]byte(line))
			return rec, r.atRecord(err)
		}
		lines := []string{line}
		for r.lines.Scan() {
			lines = append(lines, r.lines.Text())
		}
		if err := r.lines.Err(); err != nil {
			return nil, err
		}
		r.document = newDocument(strings.Join(lines, "\n"), r.record)
	}
	rec, err = r.document.next()
	r.record, s.Line = r.document.location, r.document.line
	return rec, r.atRecord(err)
}

// atRecord puts the latest record's place before an error.
func (r *Reader) atRecord(err error) error {
	if err == nil || err == io.EOF {
		return err
	}
	return r.record.errorf("%w", err)
}

// A document is JSON objects one after another, or in arrays, on any lines.
type document struct {
	location // of the latest object
	text     string
	decoder  *json.Decoder
	depth    int // in arrays
	counted  int // the offset of the latest object
}

// annotatorStart matches the object that spaCy's NER Annotator puts around its array.
var annotatorStart = lazily(`^\{\s*"classes"\s*:\s*\[[^\]]*\]\s*,\s*"annotations"\s*:`)

func newDocument(text string, at location) *document {
	if start := annotatorStart().FindString(text); start != "" {
		at.line += strings.Count(start, "\n")
		text = strings.TrimSuffix(strings.TrimSpace(text[len(start):]), "}")
	}
	return &document{location: at, text: text, decoder: json.NewDecoder(strings.NewReader(text))}
}

// next returns the next object. Of spaCy's pairs, ["text", {...}], it makes one.
func (d *document) next() (record, error) {
	value, err := d.nextValue()
	if d.depth > 0 {
		d.item++
	}
	var text jsonValue
	if err == nil && value[0] == '"' {
		text, value = jsonValue(value), nil
		err = d.decoder.Decode(&value)
	}
	switch {
	case err == io.EOF && text == nil:
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("the file is not JSON from here on (%w)", err)
	}
	rec, err := parseRecord(value)
	if err != nil || text == nil {
		return rec, err
	}
	inner, err := parseRecord(slices.Concat([]byte(`{"text":`), text, []byte("}")))
	rec["text"] = inner["text"]
	return rec, err
}

// nextValue returns the next value that is neither an array nor null.
func (d *document) nextValue() (value json.RawMessage, err error) {
	for err == nil {
		rest := strings.TrimLeft(d.text[d.decoder.InputOffset():], " \t\r\n,")
		start := len(d.text) - len(rest)
		d.line += strings.Count(d.text[d.counted:start], "\n")
		d.counted = start
		switch {
		case rest == "" && d.depth > 0:
			return nil, io.ErrUnexpectedEOF
		case rest == "":
			return nil, io.EOF
		case rest[0] == '[':
			d.depth++
		case rest[0] == ']':
			d.depth--
		case rest[0] != 'n':
			err = d.decoder.Decode(&value)
			return value, err
		}
		_, err = d.decoder.Token()
	}
	return nil, err
}

// jsonFormat tells jsonl, which lists tokens, from spans by the first record that shows.
// An annotator's ranges count for more than labelled tokens, which may be our predictions.
func jsonFormat(start string, input bool) Format {
	if input && strings.HasPrefix(start, `{"text"`) { // a long record is worth not parsing twice
		return JSONL
	}
	d := newDocument(start, location{})
	for d.counted < sampleBytes {
		rec, err := d.next()
		if err != nil {
			break
		}
		lists := rec.rangeLists()
		if rec["tokens"] != nil { // ours may pass an empty list through
			lists = slices.DeleteFunc(lists, func(name string) bool { return firstElement(rec[name]) == ']' })
		}
		isOurs := len(lists) == 0 || len(lists) == 1 && lists[0] == "entities" && rec.hasPredictions()
		switch {
		case input && (rec.kind("text") != 0 || rec.kind("tokens") != 0), rec.hasTagList(), isOurs && rec.hasLabelledTokens():
			return JSONL
		case len(lists) > 0 || rec.isTask() || rec.isShortTask() || rec.isDeclined() || rec.text("answer") == "accept":
			return Spans
		}
	}
	// The first item of an export may be longer than the sample.
	if d.depth > 0 && !strings.Contains(start, `"tokens"`) {
		return Spans
	}
	return JSONL
}
