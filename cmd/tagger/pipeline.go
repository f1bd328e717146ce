package main

import (
	"cmp"
	"io"
	"sync"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
)

// A source gives sentences as a corpus.Reader does.
type source interface {
	Read() (corpus.Sentence, error)
	Ready() bool
}

// A converter writes the output for some sentences or lines of text. Each has a fault, which
// is nil unless its record could not be read. A converter serves one goroutine.
type converter func(sentences []corpus.Sentence, faults []*corpus.RecordError) error

// A readError came from reading the input, not from converting or writing it.
type readError struct{ error }

func (e readError) Unwrap() error { return e.error }

// The sizes of a batch, in bytes.
const (
	usualInput   = 32 << 10
	leastInput   = 4 << 10
	encoderInput = 2 << 10 // a tenth of a second's work, so that threads finish together
	largeInput   = 1 << 20 // no other batch is read until this one is written
	mostOutput   = 1 << 20 // the batch then waits for its turn to be written
)

// A batch is some sentences on their way from the source to the output.
type batch struct {
	sentences []corpus.Sentence
	faults    []*corpus.RecordError // for each sentence
	size      int
	waiting   bool  // no more input had arrived, so someone may be waiting for the answer
	err       error // the source's, io.EOF too, or the converter's

	output  []byte
	filled  chan bool // true when the output is complete
	emptied chan struct{}
}

func (b *batch) read(in source, enough int) {
	b.sentences, b.faults = b.sentences[:0], b.faults[:0]
	b.size, b.waiting = 0, false
	for b.size < enough && !b.waiting {
		s, err := in.Read()
		fault, _ := err.(*corpus.RecordError)
		if err != nil && fault == nil {
			b.err = readError{err}
			break
		}
		b.sentences = append(b.sentences, s)
		b.faults = append(b.faults, fault)
		b.size += 16 + len(s.Text) + 8*s.Len()
		b.waiting = !in.Ready()
	}
	if b.size >= enough {
		paceCollector()
	}
}

func (b *batch) convert(convert converter) {
	defer clear(b.sentences)
	b.err = cmp.Or(convert(b.sentences, b.faults), b.err)
}

// finish returns why no batch follows, if none does.
func (b *batch) finish(out *command.Output) error {
	if b.waiting {
		if err := out.Flush(); err != nil {
			return err
		}
	}
	return b.err
}

// stream converts every sentence on that many threads, in bounded memory and in order.
func stream(in source, out *command.Output, threads, batchSize int, newConverter func(io.Writer) converter) (err error) {
	if threads > 1 {
		err = streamInParallel(in, out, threads, batchSize, newConverter)
	} else {
		convert := newConverter(out)
		for b := new(batch); err == nil; err = b.finish(out) {
			b.read(in, batchSize)
			b.convert(convert)
		}
	}
	if err == (readError{io.EOF}) {
		return nil
	}
	return err
}

func streamInParallel(in source, out *command.Output, threads, batchSize int, newConverter func(io.Writer) converter) error {
	inFlight := threads + 6
	batchSize = min(batchSize, max(2*usualInput/threads, leastInput)) // many threads then take little more memory than two
	free := make(chan *batch, inFlight)
	todo := make(chan *batch, inFlight)
	ordered := make(chan *batch, inFlight)
	var unwritten sync.WaitGroup
	for range inFlight {
		free <- &batch{filled: make(chan bool, 1), emptied: make(chan struct{})}
	}
	defer close(free)
	go func() {
		defer close(todo)
		for b := range free {
			b.read(in, batchSize)
			isLast := b.err != nil
			unwritten.Add(1)
			ordered <- b
			todo <- b
			if isLast {
				return
			}
			if b.size > largeInput {
				unwritten.Wait()
			}
		}
	}()
	for range threads {
		go work(todo, newConverter)
	}
	for {
		b := <-ordered
		if err := b.drain(out); err != nil {
			return err
		}
		unwritten.Done()
		free <- b
	}
}

func work(todo <-chan *batch, newConverter func(io.Writer) converter) {
	var current struct{ *batch }
	convert := newConverter(&current)
	for b := range todo {
		current.batch = b
		b.convert(convert)
		b.filled <- true
	}
}

// Write gathers the batch's output for drain.
func (b *batch) Write(p []byte) (int, error) {
	b.output = append(b.output, p...)
	if len(b.output) > mostOutput {
		b.filled <- false
		<-b.emptied
	}
	return len(p), nil
}

func (b *batch) drain(out *command.Output) error {
	for {
		isComplete := <-b.filled
		if _, err := out.Write(b.output); err != nil {
			return err
		}
		b.output = b.output[:0]
		if isComplete {
			return b.finish(out)
		}
		b.emptied <- struct{}{}
	}
}
