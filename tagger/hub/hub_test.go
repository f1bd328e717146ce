package hub_test

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/seqtag/seqtag/models/encoder/encodertest"
	"github.com/seqtag/seqtag/tagger/hub"
)

const name, weights = "acme/tiny", "model.safetensors"

// A mock is a hub on loopback. Like the real one, it sends the weights from a store elsewhere.
type mock struct {
	hub, store *httptest.Server
	home       string

	sync.Mutex // between the test and its servers
	files      map[string][]byte
	commit     string
	intercept  func(w http.ResponseWriter, r *http.Request) bool
	requests   []string // as "hub GET file token"
}

func newMock(t *testing.T) *mock {
	m := &mock{home: t.TempDir(), files: encodertest.New(encodertest.Spec{}).Files(t), commit: strings.Repeat("a", 40)}
	m.files["vocab.txt"] = []byte("[UNK]\n[CLS]\n[SEP]\n")
	m.hub, m.store = httptest.NewServer(m.handler("hub")), httptest.NewServer(m.handler("store"))
	t.Cleanup(m.hub.Close)
	t.Cleanup(m.store.Close)
	for _, variable := range []string{"HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN", "HF_HUB_DOWNLOAD_TIMEOUT"} {
		t.Setenv(variable, "")
	}
	t.Setenv("HF_HOME", m.home)
	t.Setenv("HF_ENDPOINT", m.hub.URL+"/")
	return m
}

func (m *mock) handler(server string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		m.Lock()
		defer m.Unlock()
		file := path.Base(r.URL.Path)
		m.requests = append(m.requests, fmt.Sprint(server, " ", r.Method, " ", file, " ", r.Header.Get("Authorization")))
		data, exists := m.files[file]
		switch {
		case m.intercept != nil && m.intercept(w, r):
		case server == "store":
			w.Header().Set("Content-Length", strconv.Itoa(len(data)))
			w.Write(data)
		case strings.HasPrefix(r.URL.Path, "/renamed/"):
			http.Redirect(w, r, strings.Replace(r.URL.Path, "renamed", name, 1), http.StatusTemporaryRedirect)
		case !exists || !strings.HasPrefix(r.URL.Path, "/"+name+"/resolve/"):
			http.NotFound(w, r)
		case file == weights:
			w.Header().Set("X-Repo-Commit", m.commit)
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
			http.Redirect(w, r, m.store.URL+"/"+file+"?signature=secret", http.StatusFound)
		default:
			w.Header().Set("X-Repo-Commit", m.commit)
			w.Header().Set("Etag", fmt.Sprintf(`W/"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data))))
			w.Write(data)
		}
	}
}

// change runs between fetches, and forgets the requests so far.
func (m *mock) change(edit func()) {
	m.Lock()
	defer m.Unlock()
	m.requests = nil
	edit()
}

func (m *mock) saw(parts ...string) bool {
	m.Lock()
	defer m.Unlock()
	return slices.ContainsFunc(m.requests, func(request string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(request, part) })
	})
}

func (m *mock) mustFetch(t *testing.T, name string, o hub.Options) {
	t.Helper()
	folder, err := hub.Fetch(t.Context(), name, o)
	if err != nil {
		t.Fatal(err)
	}
	for file, want := range m.files {
		if got, err := os.ReadFile(filepath.Join(folder, file)); !slices.Equal(got, want) {
			t.Errorf("%s differs: %v", file, err)
		}
	}
}

func mustFail(t *testing.T, name, want string) {
	t.Helper()
	if _, err := hub.Fetch(t.Context(), name, hub.Options{}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v, want %q and no secret", err, want)
	}
}

func TestOnlyWhatIsNewIsFetched(t *testing.T) {
	m := newMock(t)
	var last string
	m.mustFetch(t, name, hub.Options{Progress: func(file string, done, size int64) { last = fmt.Sprint(file, done, size) }})
	if size := len(m.files[weights]); last != fmt.Sprint(weights, size, size) {
		t.Errorf("the last progress was %s", last)
	}
	m.change(func() {
		m.commit = strings.Repeat("b", 40)
		m.files["vocab.txt"] = append(m.files["vocab.txt"], "new\n"...)
	})
	m.mustFetch(t, name, hub.Options{})
	if m.saw("GET", weights) {
		t.Error("the same weights were fetched twice")
	}
	m.hub.Close()
	m.mustFetch(t, name, hub.Options{Log: func(line string) { last = line }})
	if !strings.Contains(last, "using the cache") {
		t.Errorf("the log has %q", last)
	}
	mustFail(t, "acme/other", "cannot be reached")
}

func TestOfflineFindsWhatPythonCached(t *testing.T) {
	m := newMock(t)
	t.Setenv("HF_HUB_OFFLINE", "true")
	mustFail(t, name, "HF_HUB_OFFLINE")
	repository := filepath.Join(m.home, "hub", "models--acme--tiny")
	write := func(file string, data []byte) {
		file = filepath.Join(repository, file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, data, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	write("refs/main", []byte(m.commit))
	for _, file := range []string{"config.json", "vocab.txt", weights} {
		mustFail(t, name, "cache")
		write("snapshots/"+m.commit+"/"+file, m.files[file])
	}
	m.mustFetch(t, name, hub.Options{})
	if m.saw() {
		t.Errorf("it asked for %v", m.requests)
	}
}

func TestTheTokenGoesToTheEndpointAlone(t *testing.T) {
	m := newMock(t)
	m.change(func() {
		m.intercept = func(w http.ResponseWriter, r *http.Request) bool {
			isRefused := "http://"+r.Host == m.hub.URL && r.Header.Get("Authorization") != "Bearer secret"
			if isRefused {
				w.WriteHeader(http.StatusUnauthorized)
			}
			return isRefused
		}
	})
	mustFail(t, name, "set HF_TOKEN")
	t.Setenv("HF_TOKEN", "other secret")
	mustFail(t, name, "that HF_TOKEN may read")
	t.Setenv("HF_TOKEN", "secret\n")
	m.mustFetch(t, "renamed", hub.Options{})
	if !m.saw("store GET") || m.saw("store", "secret") {
		t.Errorf("the requests were %q", m.requests)
	}
}

func TestAFailedDownloadLeavesNothing(t *testing.T) {
	for want, send := range map[string]func(w http.ResponseWriter, r *http.Request){
		"does not match the hub's hash": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "broken") },
		"broke off": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "1000")
			fmt.Fprint(w, "broken")
		},
		"nothing came for": func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, "broken")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		},
		"over the limit":      func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99999999999") },
		"503":                 func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"redirects more than": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.String(), http.StatusFound) },
		"cannot be reached":   func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		t.Run(want, func(t *testing.T) {
			m := newMock(t)
			m.change(func() {
				m.intercept = func(w http.ResponseWriter, r *http.Request) bool {
					if r.URL.RawQuery != "" {
						send(w, r)
					}
					return r.URL.RawQuery != ""
				}
			})
			if want == "nothing came for" {
				t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.5")
			}
			mustFail(t, name, want)
			filepath.WalkDir(m.home, func(file string, entry fs.DirEntry, _ error) error {
				data, _ := os.ReadFile(file)
				if !entry.IsDir() && string(data) != string(m.files["config.json"]) && string(data) != string(m.files["vocab.txt"]) {
					t.Errorf("it left %s", file)
				}
				return nil
			})
			t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "")
			m.change(func() { m.intercept = nil })
			m.mustFetch(t, name, hub.Options{})
		})
	}
}

func TestACheckpointOfNoUseIsRefusedBeforeItsWeights(t *testing.T) {
	for want, spoil := range map[string]func(m *mock){
		"gpt2":                 func(m *mock) { m.files["config.json"] = []byte(`{"model_type": "gpt2"}`) },
		"no vocab.txt":         func(m *mock) { delete(m.files, "vocab.txt") },
		"it has no " + weights: func(m *mock) { delete(m.files, weights) },
		"no commit and hash":   func(m *mock) { m.commit = "../../elsewhere" },
		"pickled": func(m *mock) {
			m.files["pytorch_model.bin"] = nil
			delete(m.files, weights)
		},
	} {
		m := newMock(t)
		m.change(func() { spoil(m) })
		mustFail(t, name, want)
		if m.saw("GET", "model") {
			t.Errorf("%s: the weights were fetched", want)
		}
	}
}

func TestOnlyANameIsSent(t *testing.T) {
	m := newMock(t)
	if folder, err := hub.Fetch(t.Context(), m.home, hub.Options{}); folder != m.home {
		t.Errorf("a folder gave %q, %v", folder, err)
	}
	mustFail(t, "hub_test.go", "is a file")
	for _, name := range []string{"", "./tiny", "../tiny", "/tiny", "a/b/c", "a/b?c", "a--b", "a b"} {
		mustFail(t, name, "no folder")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := hub.Fetch(ctx, name, hub.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if m.saw() {
		t.Errorf("it asked for %v", m.requests)
	}
	mustFail(t, "acme/other", "check the name")
}

func TestAPinTrustsNeitherTheHubNorTheCache(t *testing.T) {
	m := newMock(t)
	m.files["tokenizer.json"], m.files["tokenizer_config.json"] = []byte("{ }"), []byte("{}")
	sum := sha256.Sum256(slices.Concat(m.files["config.json"], m.files["tokenizer_config.json"], m.files["tokenizer.json"], m.files[weights]))
	pin := hub.Pin{Name: name, Commit: m.commit, SHA256: fmt.Sprintf("%x", sum)}
	refused := func(p hub.Pin, want string) {
		t.Helper()
		if _, err := hub.FetchPinned(t.Context(), p, hub.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	t.Setenv("HF_HUB_OFFLINE", "1")
	refused(pin, "the cache lacks")
	t.Setenv("HF_HUB_OFFLINE", "")
	m.intercept = func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.URL.Path, "/main/") {
			t.Errorf("%s is not the pinned commit", r.URL.Path)
		}
		return false
	}
	refused(hub.Pin{Name: name, Commit: m.commit, SHA256: strings.Repeat("0", 64)}, "not the expected ones")

	m.change(func() {})
	folder, err := hub.FetchPinned(t.Context(), pin, hub.Options{})
	if err != nil || m.saw() {
		t.Fatalf("from the cache: %v, after %v", err, m.requests)
	}
	if err := os.WriteFile(filepath.Join(folder, "tokenizer.json"), []byte("[ ]"), 0o666); err != nil {
		t.Fatal(err)
	}
	stored := filepath.Dir(filepath.Dir(folder))
	refused(pin, "delete "+stored)
	if err := os.RemoveAll(stored); err != nil {
		t.Fatal(err)
	}
	if _, err := hub.FetchPinned(t.Context(), pin, hub.Options{}); err != nil {
		t.Errorf("after the remedy: %v", err)
	}
}
