package main

import (
	"context"
	"io"
)

// unlessInterrupted waits for work that cannot be stopped, and abandons it if ctx
// ends first. After an error, the caller must leave alone what work may still use.
func unlessInterrupted(ctx context.Context, work func()) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	done := make(chan struct{})
	go func() {
		work()
		close(done)
	}()
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// interruptible lets a context end a read that is blocked on a terminal or a pipe.
type interruptible struct {
	ctx    context.Context
	source io.Reader
	buffer []byte // an abandoned read may still write here, so it cannot be the caller's
}

func (r *interruptible) Read(p []byte) (int, error) {
	if len(r.buffer) < len(p) {
		r.buffer = make([]byte, len(p))
	}
	var n int
	var err error
	buffer := r.buffer[:len(p)]
	if err := unlessInterrupted(r.ctx, func() { n, err = r.source.Read(buffer) }); err != nil {
		return 0, err
	}
	return copy(p, buffer[:n]), err
}

// interruptibleWriter lets a context end a write to a pipe that nobody empties, such as a pager's.
type interruptibleWriter struct {
	ctx    context.Context
	target io.Writer
}

func (w interruptibleWriter) Write(p []byte) (int, error) {
	var n int
	var err error
	if err := unlessInterrupted(w.ctx, func() { n, err = w.target.Write(p) }); err != nil {
		return 0, err
	}
	return n, err
}
