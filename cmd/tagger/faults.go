package main

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
)

// A tally counts the records of a run, so that a bad one need not end it.
type tally struct {
	answered atomic.Bool
	refused  atomic.Int64
	first    atomic.Pointer[corpus.RecordError]
}

// converter answers sentences with w, and counts them.
func (t *tally) converter(w *tagger.Writer) converter {
	return func(sentences []corpus.Sentence, faults []*corpus.RecordError) error {
		err := w.WriteRecords(sentences, faults)
		for _, fault := range faults {
			switch {
			case fault != nil:
				t.refused.Add(1)
				t.first.CompareAndSwap(nil, fault)
			case !t.answered.Load():
				t.answered.Store(true)
			}
		}
		return err
	}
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
