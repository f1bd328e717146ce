//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/cmd/tagger/internal/server"
	"github.com/seqtag/seqtag/models/encoder/encodertest"
)

func (s *served) reload(t *testing.T, wantLog string) {
	t.Helper()
	s.Process.Signal(syscall.SIGHUP)
	if line := s.nextLog(); !strings.Contains(line, wantLog) {
		t.Errorf("the server says %q", line)
	}
}

func (s *served) wantTags(t *testing.T, part string) {
	t.Helper()
	if _, got := s.ask(t, "POST /v1/tag", `{"text":"a b"}`); !strings.Contains(got, part) {
		t.Errorf("got %s, want %s", got, part)
	}
}

// overwrite writes in place, as cp does.
func overwrite(t *testing.T, path string, data []byte) {
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestReloadsDropNoRequest(t *testing.T) {
	t.Parallel()
	model, dictionary := trained(t, "a/OLD b/OLD c/X ./P"), filepath.Join(t.TempDir(), "words.txt")
	next, _ := os.ReadFile(trained(t, "a/NEW b/NEW c/X ./P"))
	overwrite(t, dictionary, []byte("c\n"))
	s := serve(t, "-m", model, "--dict", dictionary)
	var clients sync.WaitGroup
	var isOver atomic.Bool
	for range 4 {
		clients.Go(func() {
			for !isOver.Load() && !t.Failed() {
				s.wantTags(t, `"label"`)
			}
		})
	}
	defer clients.Wait()
	defer isOver.Store(true)

	overwrite(t, model, next[:len(next)/2])
	s.reload(t, "the old model still answers")
	s.wantTags(t, "OLD")
	overwrite(t, model, next)
	s.reload(t, "reloaded")
	s.wantTags(t, "NEW")
	os.Remove(dictionary)
	s.reload(t, "words.txt")
	overwrite(t, dictionary, []byte("b 5 X\n"))
	s.reload(t, "reloaded")
	s.wantTags(t, `{"text":"b","label":"X"`)
}

func TestServerOutlivesTheFileOfAMappedModel(t *testing.T) {
	t.Parallel()
	model := filepath.Join(t.TempDir(), "imported.model")
	output(t, "", "import", "-o", model, encodertest.Lookup(t, []string{"O", "B-X"}, "a/B-X", "b"))
	s := serve(t, "-m", model)
	overwrite(t, model, nil)
	s.wantTags(t, "B-X")
}

// It measures the heap, so no other test runs beside it.
func TestReloadFreesTheOldModel(t *testing.T) {
	var corpus strings.Builder
	for word := range 30_000 {
		fmt.Fprintf(&corpus, "w%d/L%d\n", word, word%5)
	}
	r := &serveRun{Console: &command.Console{Stderr: io.Discard}}
	r.path, r.top = trained(t, corpus.String(), "--method", "hmm"), 1
	s := server.New(nil, server.Options{MaxBytes: 100, Timeout: time.Minute, Workers: 1})
	heapAfterReload := func() int64 {
		r.reload(s)
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		w := httptest.NewRecorder()
		if s.ServeHTTP(w, httptest.NewRequest("POST", "http://localhost/v1/tag", strings.NewReader(`{"text":"w1"}`))); w.Code != 200 {
			t.Fatal(w.Body)
		}
		return int64(memory.HeapAlloc)
	}
	first := heapAfterReload()
	for range 3 {
		if growth := heapAfterReload() - first; growth > command.StatPath(r.path).Size()/2 {
			t.Errorf("the heap has grown by %d bytes", growth)
		}
	}
}

func TestSIGTERMFinishesWhatHasBegun(t *testing.T) {
	t.Parallel()
	s := serve(t, "-m", trained(t, "a/X b/Y"))
	address := strings.TrimPrefix(s.url, "http://")
	client, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	io.WriteString(client, "POST /v1/tag HTTP/1.1\r\nHost: localhost\r\nContent-Length: 12\r\nExpect: 100-continue\r\n\r\n")
	answers := bufio.NewReader(client)
	if _, err := http.ReadResponse(answers, nil); err != nil { // the request has now begun
		t.Fatal(err)
	}
	s.Process.Signal(syscall.SIGTERM)
	time.Sleep(time.Second) // other commands are ended by then
	io.WriteString(client, `{"text":"a"}`)
	if response, err := http.ReadResponse(answers, nil); err != nil || response.StatusCode != http.StatusOK || !response.Close {
		t.Errorf("got %v, %v", response, err)
	}
	if err := s.Wait(); err != nil {
		t.Error(err)
	}
}
