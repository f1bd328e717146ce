package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"
)

// A Request is JSON that asks about some texts: what a line of jsonl holds, or an array of those.
type Request struct {
	IsArray bool
	records []jsonValue
}

// maxRequestTokens bounds a sentence that is already split, since its work cannot be cancelled half way.
const maxRequestTokens = 10_000

// ParseRequest finds the records in data, which must not change afterwards.
func ParseRequest(data []byte) (r Request, err error) {
	const shape = `send {"text": "..."}, or an array of such objects`
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	switch {
	case !utf8.Valid(data):
		return r, errors.New("the request is not UTF-8; send it in that encoding")
	case bytes.HasPrefix(data, []byte("[")):
		r.IsArray = true
		err = json.Unmarshal(data, &r.records)
	case loneText(data) != nil:
		r.records = []jsonValue{data}
	default:
		r.records = make([]jsonValue, 1)
		err = json.Unmarshal(data, &r.records[0])
	}
	if err != nil {
		return Request{}, fmt.Errorf("the request is not JSON (%v); %s", err, shape)
	}
	return r, nil
}

// Len returns the number of records.
func (r Request) Len() int { return len(r.records) }

// Record reads record i, as a Reader of Input would. Messages count records from 1.
func (r Request) Record(i int) (Sentence, *RecordError) {
	at := location{file: "record", line: i + 1}
	s := Sentence{Format: JSONL, File: at.file, Line: at.line}
	if quoted := loneText(r.records[i]); quoted != nil {
		s.Text = string(quoted[1 : len(quoted)-1])
		s.validText = s.Text
		return s, nil
	}
	reader := Reader{options: Options{Input: true}, record: at}
	rec, err := decodeRecord(r.records[i])
	if err = reader.atRecord(err); err == nil {
		err = reader.takeRecord(&s, rec)
	}
	if err == nil && s.Len() > maxRequestTokens {
		err = reader.record.errorf("there are over %d tokens; give each sentence a record, or send the text", maxRequestTokens)
	}
	if err != nil {
		return Sentence{}, &RecordError{err}
	}
	return s, nil
}
