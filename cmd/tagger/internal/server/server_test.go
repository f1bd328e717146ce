package server

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
)

// repeating is a service that answers a record with its text, once wait lets it.
func repeating(wait func(ctx context.Context, text string) error) Service {
	o := tagger.WriterOptions{Append: func(ctx context.Context, dst []byte, s *corpus.Sentence) ([]byte, error) {
		return fmt.Appendf(dst, "%q\n", s.Text), wait(ctx, s.Text)
	}}
	return func(string, url.Values) (tagger.Model, tagger.WriterOptions, error) {
		return tagger.NewBilingual(nil, nil), o, nil
	}
}

func atOnce(context.Context, string) error { return nil }

var usual = Options{MaxBytes: 1 << 20, Timeout: time.Minute, Workers: 2}

func post(s *Server, text string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, httptest.NewRequest("POST", "http://localhost/v1/tag", strings.NewReader(`{"text":"`+text+`"}`)))
	return w
}

// wantRefusal checks too that the contract lists the status.
func wantRefusal(t *testing.T, response *http.Response, status int, part string) {
	t.Helper()
	var contract struct {
		Paths map[string]struct {
			Post struct{ Responses map[string]any }
		}
	}
	if err := json.Unmarshal(openAPI, &contract); err != nil || contract.Paths["/v1/tag"].Post.Responses[strconv.Itoa(status)] == nil {
		t.Errorf("the contract lacks the status %d: %v", status, err)
	}
	var answer struct{ Error string }
	if err := json.NewDecoder(response.Body).Decode(&answer); response.StatusCode != status || !strings.Contains(answer.Error, part) {
		t.Errorf("got %d, %q, %v; want %d, %q", response.StatusCode, answer.Error, err, status, part)
	}
}

func TestWorkIsBoundedInNumberAndTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		started := make(chan bool, 10)
		service := repeating(func(ctx context.Context, _ string) error {
			started <- true
			select {
			case <-time.After(40 * time.Second):
			case <-ctx.Done():
			}
			return ctx.Err()
		})
		s := New(service, usual)
		answers := make(chan *http.Response)
		for range 3 {
			go func() { answers <- post(s, "a").Result() }()
		}
		if synctest.Wait(); len(started) != usual.Workers {
			t.Errorf("%d requests are worked on at once", len(started))
		}
		if first, second := <-answers, <-answers; first.StatusCode != 200 || second.StatusCode != 200 {
			t.Errorf("got %s and %s", first.Status, second.Status)
		}
		wantRefusal(t, <-answers, 503, "--timeout") // its wait counts

		longer := usual
		longer.Timeout *= 2
		if got := post(New(service, longer), "a"); got.Code != 200 {
			t.Errorf("got %d", got.Code)
		}
	})
}

func TestMemoryIsBoundedAndGivenBack(t *testing.T) {
	const memory = 100_000
	s := New(repeating(atOnce), usual)
	s.memory.Store(memory)
	for _, size := range []int{memory, memory / 2} { // the request is too much, and then its answer
		got := post(s, strings.Repeat("a", size)).Result()
		wantRefusal(t, got, 503, "busy")
		if got.Header.Get("Retry-After") == "" {
			t.Error("nothing says when to try again")
		}
	}
	if got := post(s, "a"); got.Body.String() != "\"a\"\n" || s.memory.Load() != memory {
		t.Errorf("got %q, with %d bytes left", got.Body, s.memory.Load())
	}
}

func TestWhoMayAsk(t *testing.T) {
	const loopback, network = "127.0.0.1", "192.0.2.1"
	for _, c := range []struct {
		arrivesAt, allowed, host, header string
		status                           int
	}{
		{loopback, "", "127.0.0.1:80", "", 200},
		{loopback, "", "[::1]:80", "", 200},
		{loopback, "", "LocalHost", "Origin: http://LocalHost", 200},
		{loopback, "", "listened.test:80", "", 200},
		{loopback, "", "rebound.test:80", "Sec-Fetch-Site: same-origin", 403},
		{loopback, "", "localhost.rebound.test", "", 403},
		{loopback, "", "127.0.0.1.rebound.test", "", 403},
		{loopback, "", "localhost", "Origin: http://other.test", 403},
		{loopback, "", "localhost", "Origin: null", 403},
		{loopback, "", "localhost", "Sec-Fetch-Site: same-site", 403},
		{loopback, "proxy.test", "proxy.test", "", 200},
		{network, "", "service.test", "", 200},
		{network, "", "service.test", "Sec-Fetch-Site: cross-site", 403},
		{network, "proxy.test", "rebound.test", "", 403},
	} {
		o := usual
		o.Hosts, o.ListenName = strings.Fields(c.allowed), "listened.test"
		ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.ParseIP(c.arrivesAt)})
		r := httptest.NewRequestWithContext(ctx, "POST", "http://"+c.host+"/v1/tag", strings.NewReader(`{"text":"a"}`))
		if name, value, found := strings.Cut(c.header, ": "); found {
			r.Header.Set(name, value)
		}
		w := httptest.NewRecorder()
		New(repeating(atOnce), o).ServeHTTP(w, r)
		if w.Code != c.status || w.Header().Get("Access-Control-Allow-Origin") != "" {
			t.Errorf("%+v: got %d, %v", c, w.Code, w.Header())
		}
	}
}

// A pipeListener accepts connections in memory, where a test's clock can be a fake one.
type pipeListener struct {
	connections chan net.Conn
	closing     sync.Once
}

func (l *pipeListener) Addr() net.Addr { return nil }

func (l *pipeListener) Close() error {
	l.closing.Do(func() { close(l.connections) })
	return nil
}

func (l *pipeListener) Accept() (net.Conn, error) {
	if c, isOpen := <-l.connections; isOpen {
		return c, nil
	}
	return nil, net.ErrClosed
}

func TestSlowClientsDelayNobodyAndAreDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := usual
		o.Workers = 1
		s := New(repeating(atOnce), o)
		memory := s.memory.Load()
		listener := &pipeListener{connections: make(chan net.Conn)}
		ctx, stop := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() { ended <- s.Serve(ctx, listener, t.Output()) }()
		send := func(request string) *bufio.Reader {
			client, served := net.Pipe()
			listener.connections <- served
			io.WriteString(client, request)
			return bufio.NewReader(client)
		}
		const start = "POST /v1/tag HTTP/1.1\r\nHost: localhost\r\n"
		const whole = start + "Content-Length: 12\r\n\r\n" + `{"text":"a"}`
		began := time.Now()
		inHeader := send(start)
		inBody := send(whole[:len(whole)-1])
		send(whole) // whose answer is never read
		synctest.Wait()

		if got, err := http.ReadResponse(send(whole), nil); err != nil || got.StatusCode != 200 || time.Since(began) > 0 {
			t.Errorf("after %v: got %v, %v", time.Since(began), got, err)
		}
		if io.ReadAll(inHeader); time.Since(began) > 10*time.Second {
			t.Errorf("half a header was kept for %v", time.Since(began))
		}
		late, err := http.ReadResponse(inBody, nil)
		if err != nil {
			t.Fatal(err)
		}
		wantRefusal(t, late, 408, "within 1m0s")
		stop()
		if err := <-ended; err != nil || time.Since(began) > o.Timeout+2*time.Second || s.memory.Load() != memory {
			t.Errorf("after %v: %v, with %d bytes held", time.Since(began), err, memory-s.memory.Load())
		}
	})
}
