// Package server answers over HTTP what the command answers on a pipe. openapi.json is its contract.
package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
)

// A Service says how to answer one of the Tasks, given a request's parameters, or why those are wrong.
type Service func(task string, parameters url.Values) (tagger.Model, tagger.WriterOptions, error)

// Tasks has the parameters that each path under /v1/ takes.
var Tasks = map[string][]string{
	"segment":  {"offsets", "search"},
	"tag":      {"offsets", "stage", "marginals"},
	"entities": {"offsets", "stage", "marginals", "types", "mask"},
	"keywords": {"top"},
}

// Options bound what clients can ask of a Server.
type Options struct {
	MaxBytes int64         // of a request's body
	Timeout  time.Duration // for a request to arrive, again for its work, and again for its answer to be read
	Workers  int           // the requests that are worked on at once; the others wait
	// Hosts and ListenName, that in its address, are names that the server goes by besides localhost.
	Hosts      []string
	ListenName string
}

// A Server is an http.Handler.
type Server struct {
	options Options
	service atomic.Pointer[Service]
	workers chan struct{}
	memory  atomic.Int64 // what requests in flight may still take, in bytes
	origins http.CrossOriginProtection
}

// New returns a server of a service.
func New(service Service, o Options) *Server {
	// With its probabilities, an answer can be a hundred times the size of its text.
	const leastMemory, memoryPerByte = 256 << 20, 256
	s := &Server{options: o, workers: make(chan struct{}, o.Workers)}
	s.memory.Store(max(leastMemory, memoryPerByte*o.MaxBytes))
	s.Replace(service)
	return s
}

// Replace has another service answer. Requests that have begun finish with the old one.
func (s *Server) Replace(service Service) { s.service.Store(&service) }

// Serve answers until ctx ends, and then finishes the requests that have begun.
func (s *Server) Serve(ctx context.Context, listener net.Listener, errorLog io.Writer) error {
	const headerTimeout, idleTimeout, maxHeaderBytes = 10 * time.Second, 2 * time.Minute, 32 << 10
	server := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: min(headerTimeout, s.options.Timeout),
		ReadTimeout:       s.options.Timeout,
		WriteTimeout:      s.options.Timeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          log.New(errorLog, "tagger: ", 0),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.Background()) // the timeouts end every request
	}
}

// A refusal is an error with its HTTP status.
type refusal struct {
	status int
	error
}

func refusef(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

var errBusy = refusef(http.StatusServiceUnavailable, "the server is busy; try again shortly")

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header()["X-Content-Type-Options"] = noSniffing
	w.Header()["Cross-Origin-Resource-Policy"] = sameOrigin
	err := s.checkSender(r)
	if err == nil {
		err = s.route(w, r)
	}
	if err != nil {
		refuse(w, r, err)
	}
}

func refuse(w http.ResponseWriter, r *http.Request, err error) {
	status := http.StatusUnprocessableEntity // the model cannot do what is asked
	if known, ok := errors.AsType[refusal](err); ok {
		status = known.status
	} else if _, ok := errors.AsType[*corpus.RecordError](err); ok {
		status = http.StatusBadRequest
	}
	if err == errBusy {
		w.Header().Set("Retry-After", "1")
	}
	body, _ := json.Marshal(map[string]string{"error": err.Error()}) // a string cannot fail
	// Many clients read no answer until they have sent all, and would see only a broken connection.
	const longBody, mostDiscarded = 64 << 10, 256 << 20
	mayBeSending := r.ContentLength < 0 || r.ContentLength > longBody
	if mayBeSending {
		w.Header().Set("Connection", "close")
	}
	send(w, status, jsonType, append(body, '\n'))
	if mayBeSending && http.NewResponseController(w).Flush() == nil {
		_, _ = io.CopyN(io.Discard, r.Body, mostDiscarded) // however it ends, the client has its answer
	}
}

// The values of headers, made once.
var (
	noSniffing = []string{"nosniff"}
	sameOrigin = []string{"same-origin"}
	jsonType   = []string{"application/json; charset=utf-8"}
	htmlType   = []string{"text/html; charset=utf-8"}
)

func send(w http.ResponseWriter, status int, contentType []string, body []byte) {
	w.Header()["Content-Type"] = contentType
	w.Header()["Content-Length"] = []string{strconv.Itoa(len(body))}
	w.WriteHeader(status)
	_, _ = w.Write(body) // the client has gone, so nobody can be told
}
