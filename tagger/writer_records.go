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
	w, _ := requestWriters.Get().(*requestWriter)
	if w == nil || w.model != m.inner() || w.options.Encoder != o.Encoder || o.Paragraphs != w.options.Paragraphs {
		w = new(requestWriter)
		w.Writer = NewWriter(ctx, &w.lines, m, o)
	}
	o.Marginals = o.Marginals || o.AllMarginals
	w.options, w.stream.Context = o, ctx
	w.lines = elementWriter{out: out}
	if records.IsArray {
		err = w.writeArray(records)
	} else {
		err = w.writeRequest(records)
	}
	if err == nil && len(request) <= usualPiece { // it is then sound, and its buffers are small
		w.lines.out = nil
		requestWriters.Put(w)
	}
	return err
}

// A requestWriter is kept for the next request of its kind, since a new Writer costs as much as a sentence.
type requestWriter struct {
	*Writer
	lines     elementWriter
	sentences [requestBatch]corpus.Sentence
	faults    [requestBatch]*corpus.RecordError
}

const requestBatch = 32 // enough records for an encoder to be fast

var requestWriters sync.Pool

func (w *requestWriter) writeArray(records corpus.Request) error {
	if _, err := io.WriteString(w.lines.out, "["); err != nil {
		return err
	}
	w.lines.left = records.Len()
	if err := w.writeRequest(records); err != nil {
		return err
	}
	_, err := io.WriteString(w.lines.out, "]\n")
	return err
}

func (w *requestWriter) writeRequest(records corpus.Request) error {
	sentences, faults := &w.sentences, &w.faults
	var firstFault *corpus.RecordError
	isAnswered := records.Len() == 0
	for start := 0; start < records.Len(); start += requestBatch {
		n := min(requestBatch, records.Len()-start)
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

// An elementWriter turns so many lines of JSON into the inside of an array, and passes on any others. A line's end is the end of a write.
type elementWriter struct {
	out  io.Writer
	left int
}

func (w *elementWriter) Write(p []byte) (int, error) {
	if w.left == 0 {
		return w.out.Write(p)
	}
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
