package server

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/seqtag/seqtag/tagger"
)

// answer holds a worker only between the whole request and the whole answer, so that a slow client delays no other.
func (s *Server) answer(w http.ResponseWriter, r *http.Request, task string) error {
	given, err := parameters(task, r.URL.RawQuery)
	if err != nil {
		return err
	}
	e := exchanges.Get().(*exchange)
	e.memory = &s.memory
	defer e.release()
	if err = s.receive(e, w, r); err == nil {
		err = s.work(r.Context(), func(ctx context.Context) error {
			model, options, err := (*s.service.Load())(task, given)
			if err != nil {
				return refusal{http.StatusBadRequest, err}
			}
			return tagger.AnswerJSON(ctx, e, model, options, e.request.Bytes())
		})
	}
	// However long all that took, the client has its full time to read. Only a closed connection refuses.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(s.options.Timeout))
	if err == nil {
		send(w, http.StatusOK, jsonType, e.answer.Bytes())
	}
	return err
}

func (s *Server) receive(e *exchange, w http.ResponseWriter, r *http.Request) error {
	const connectionBytes = 32 << 10 // about what a request takes however short it is
	limit := s.options.MaxBytes
	err := e.take(connectionBytes)
	if err == nil && r.ContentLength <= limit {
		e.body = http.MaxBytesReader(w, r.Body, limit)
		_, err = e.request.ReadFrom(e)
	}
	_, isTooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case isTooLarge || r.ContentLength > limit:
		return refusef(http.StatusRequestEntityTooLarge, "the request is over %d bytes; send it in parts, or start the server with a larger --max-bytes", limit)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return refusef(http.StatusRequestTimeout, "the request did not arrive within %v", s.options.Timeout)
	case err != nil && err != errBusy:
		return refusef(http.StatusBadRequest, "the request is cut short: %w", err)
	}
	return err
}

// work waits for a worker, and has it do a job in what is left of the time.
func (s *Server) work(ctx context.Context, job func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	select {
	case s.workers <- struct{}{}:
		defer func() { <-s.workers }()
	case <-ctx.Done():
		return errBusy
	}
	err := job(ctx)
	if err != nil && ctx.Err() != nil {
		return refusef(http.StatusServiceUnavailable, "the work took over %v; send less at once, or start the server with a longer --timeout", s.options.Timeout)
	}
	return err
}

// An exchange holds a request and its answer. It draws on the server's memory as they
// grow, so a client that only promises a long request takes none.
type exchange struct {
	request, answer bytes.Buffer
	body            io.Reader
	memory          *atomic.Int64
	taken           int64
}

var exchanges = sync.Pool{New: func() any { return new(exchange) }}

func (e *exchange) take(size int) error {
	e.taken += int64(size)
	if e.memory.Add(-int64(size)) < 0 {
		return errBusy
	}
	return nil
}

// Read reads the request's body.
func (e *exchange) Read(p []byte) (int, error) {
	n, err := e.body.Read(p)
	if err := e.take(n); err != nil {
		return 0, err
	}
	return n, err
}

// Write adds to the answer.
func (e *exchange) Write(p []byte) (int, error) {
	if err := e.take(len(p)); err != nil {
		return 0, err
	}
	return e.answer.Write(p)
}

func (e *exchange) release() {
	const mostKept = 64 << 10
	e.memory.Add(e.taken)
	e.request.Reset()
	e.answer.Reset()
	e.body, e.taken = nil, 0
	if e.request.Cap()+e.answer.Cap() <= mostKept {
		exchanges.Put(e)
	}
}
