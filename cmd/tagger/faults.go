package main

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync/atomic"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
)

// An answerer writes the answer to each sentence, as a tagger.Writer does.
type answerer interface {
	Expect([]corpus.Sentence)
	Write(*corpus.Sentence) error
}

// A tally counts the records of a run, so that a bad one need not end it.
type tally struct {
	answered atomic.Bool
	refused  atomic.Int64
	first    atomic.Pointer[corpus.RecordError]
}

// converter answers sentences. In JSON, a record that cannot be read gets an error in its place.
func (t *tally) converter(w answerer, out io.Writer, o tagger.WriterOptions) converter {
	convert := func(s *corpus.Sentence, fault *corpus.RecordError) error {
		if fault != nil && o.Answer == tagger.Masked {
			fault = withoutQuotes(fault)
		}
		switch {
		case fault != nil && !o.Format.HasOffsets():
			return fault
		case fault != nil:
			t.refused.Add(1)
			t.first.CompareAndSwap(nil, fault)
			_, err := out.Write(fault.AppendJSON(nil))
			return err
		case !t.answered.Load():
			t.answered.Store(true)
		}
		return w.Write(s)
	}
	return func(sentences []corpus.Sentence, faults []*corpus.RecordError) (err error) {
		w.Expect(sentences)
		for i := 0; i < len(sentences) && err == nil; i++ {
			err = convert(&sentences[i], faults[i])
		}
		return err
	}
}

// withoutQuotes keeps only the place of a fault, since its message may quote the record.
func withoutQuotes(fault *corpus.RecordError) *corpus.RecordError {
	place := regexp.MustCompile(`^.*?:\d+: `).FindString(fault.Error())
	return &corpus.RecordError{Err: errors.New(place + "the record cannot be read; run without --mask to see why")}
}

// err reports the bad records, if there were any.
func (t *tally) err() error {
	switch n := t.refused.Load(); n {
	case 0:
		return nil
	case 1:
		return t.first.Load()
	default:
		return errors.Join(t.first.Load(), fmt.Errorf("%d records in all have an error in place of their answer", n))
	}
}
