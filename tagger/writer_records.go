package tagger

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"sync"

	"github.com/seqtag/seqtag/corpus"
)

// WriteRecords answers some sentences in order. Each has a fault, which is nil unless its
// record could not be read. In JSON that error is written in the answer's place, and in
// other formats it is returned. For a mask, it first changes each fault so that none quotes its record.
func (w *Writer) WriteRecords(sentences []corpus.Sentence, faults []*corpus.RecordError) (err error) {
	w.Expect(sentences)
	for i := 0; i < len(sentences) && err == nil; i++ {
		if faults[i] != nil && w.options.Answer == Masked {
			faults[i] = withoutQuotes(faults[i])
		}
		switch fault := faults[i]; {
		case fault == nil:
			err = w.Write(&sentences[i])
		case w.options.Format.HasOffsets():
			_, err = w.out.Write(fault.AppendJSON(nil))
		default:
			err = fault
		}
	}
	return err
}

// withoutQuotes keeps only the place of a fault, since its message may quote the record.
func withoutQuotes(fault *corpus.RecordError) *corpus.RecordError {
	place := placeOfFault().FindString(fault.Error())
	return &corpus.RecordError{Err: errors.New(place + "the record cannot be read; run without the mask to see why")}
}

var placeOfFault = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^.*?:\d+: `) })

// writeAppended writes the answer of options.Append.
func (w *Writer) writeAppended(s *corpus.Sentence) (err error) {
	if w.line, err = w.options.Append(w.stream.Context, w.line[:0], s); err == nil {
		_, err = w.out.Write(w.line)
	}
	return err
}

// AnswerJSON answers a [corpus.Request] with one line of JSON, as the server does: what a Writer
// gives for the record, or an array of those. The format is jsonl unless o says spans.
//
// If the request cannot be read, or none of its records can, the error is a *corpus.RecordError.
// After any error, what has been written is to be thrown away.
func AnswerJSON(ctx context.Context, out io.Writer, m Model, o WriterOptions, request []byte) error {
	records, err := corpus.ParseRequest(request)
	if err != nil {
		return &corpus.RecordError{Err: err}
	}
	if !o.Format.HasOffsets() {
		o.Format = corpus.JSONL
	}
	if !records.IsArray {
		return NewWriter(ctx, out, m, o).writeRequest(records)
	}
	if _, err := io.WriteString(out, "["); err != nil {
		return err
	}
	if err := NewWriter(ctx, &elementWriter{out, records.Len()}, m, o).writeRequest(records); err != nil {
		return err
	}
	_, err = io.WriteString(out, "]\n")
	return err
}

func (w *Writer) writeRequest(records corpus.Request) error {
	const batchSize = 32 // enough for an encoder to be fast
	sentences := make([]corpus.Sentence, min(records.Len(), batchSize))
	faults := make([]*corpus.RecordError, len(sentences))
	var firstFault *corpus.RecordError
	isAnswered := records.Len() == 0
	for start := 0; start < records.Len(); start += batchSize {
		n := min(batchSize, records.Len()-start)
		for i := range n {
			sentences[i], faults[i] = records.Record(start + i)
			isAnswered = isAnswered || faults[i] == nil
		}
		if err := w.stream.Context.Err(); err != nil {
			return err
		}
		if err := w.WriteRecords(sentences[:n], faults[:n]); err != nil {
			return err
		}
		firstFault = cmp.Or(firstFault, faults[0])
	}
	if !isAnswered {
		return firstFault
	}
	return nil
}

// An elementWriter turns so many lines of JSON into the inside of an array. A line's end is the end of a write.
type elementWriter struct {
	out  io.Writer
	left int
}

func (w *elementWriter) Write(p []byte) (int, error) {
	element, isEnd := bytes.CutSuffix(p, []byte("\n"))
	if isEnd {
		w.left--
	}
	_, err := w.out.Write(element)
	if err == nil && isEnd && w.left > 0 {
		_, err = io.WriteString(w.out, ",")
	}
	return len(p), err
}
