// Package hub fetches files from the Hugging Face hub into the cache that its Python
// client keeps. It is the only code that opens a connection outward.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A Snapshot is one commit of a repository, with those of its files that are in the cache.
type Snapshot struct {
	// Offline, unless nil, says why only the cache can be used.
	Offline error

	settings
	name, commit string
	progress     Progress
}

// Progress is told how many bytes of a file have come. Size is -1 if it is not known.
type Progress func(file string, done, size int64)

// IsName reports whether a text could name a repository.
func IsName(text string) bool {
	matches, _ := regexp.MatchString(`^(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}$`, text)
	return matches && !strings.Contains(text, "..") && !strings.Contains(text, "--")
}

// ErrOffline is a Snapshot's Offline when the user has asked for that.
var ErrOffline = errors.New("HF_HUB_OFFLINE is set")

// Open finds the latest commit of a repository, by asking for a file that it must have.
// Where the hub cannot be reached, it is the last one cached. Progress may be nil.
func Open(ctx context.Context, name, file string, progress Progress) (*Snapshot, error) {
	s, err := newSnapshot(name, progress)
	if err != nil {
		return nil, err
	}
	if err = ErrOffline; !s.offline {
		err = s.download(ctx, "main", file)
	}
	if err == nil {
		return s, nil
	}
	if _, isDown := errors.AsType[unreachableError](err); !isDown && !s.offline {
		return nil, err
	}
	commit, _ := os.ReadFile(s.path("refs", "main"))
	s.commit, s.Offline = strings.TrimSpace(string(commit)), err
	if !isHex(s.commit, commitDigits) || !s.holds(file) {
		return nil, fmt.Errorf("it is not in the cache, %s, and %w", s.cache, err)
	}
	return s, nil
}

// At returns a given commit of a repository, without asking the hub.
func At(name, commit string, progress Progress) (*Snapshot, error) {
	if !isHex(commit, commitDigits) {
		return nil, fmt.Errorf("%q is not the hash of a commit", commit)
	}
	s, err := newSnapshot(name, progress)
	if err != nil {
		return nil, err
	}
	s.commit = commit
	if s.offline {
		s.Offline = ErrOffline
	}
	return s, nil
}

func newSnapshot(name string, progress Progress) (*Snapshot, error) {
	if !IsName(name) {
		return nil, fmt.Errorf("%q is not a name on the hub", name)
	}
	settings, err := readSettings()
	return &Snapshot{settings: settings, name: name, progress: progress}, err
}

// path returns a place in the repository's part of the cache.
func (s *Snapshot) path(parts ...string) string {
	return filepath.Join(s.cache, "models--"+strings.ReplaceAll(s.name, "/", "--"), filepath.Join(parts...))
}

// Folder returns where the files lie.
func (s *Snapshot) Folder() string { return s.path("snapshots", s.commit) }

func (s *Snapshot) holds(file string) bool {
	_, err := os.Stat(filepath.Join(s.Folder(), file))
	return err == nil
}

// Get puts a file in the Folder, and reports whether there is such a file.
func (s *Snapshot) Get(ctx context.Context, file string) (bool, error) {
	if s.holds(file) || s.Offline != nil {
		return s.holds(file), nil
	}
	err := s.download(ctx, s.commit, file)
	if errors.Is(err, errNotFound) {
		return false, nil
	}
	return err == nil, err
}

// Has reports whether a file is known to exist, without fetching it.
func (s *Snapshot) Has(ctx context.Context, file string) bool {
	if s.holds(file) || s.Offline != nil {
		return s.holds(file)
	}
	_, _, err := s.describe(ctx, s.commit, file)
	return err == nil
}

// Keep makes this the commit that is used offline. Call it once all the files have come.
func (s *Snapshot) Keep() error {
	if kept, _ := os.ReadFile(s.path("refs", "main")); strings.TrimSpace(string(kept)) == s.commit {
		return nil
	}
	return writeFile(s.path("refs", "main"), strings.NewReader(s.commit))
}

// download makes the commit of a revision the snapshot's, and puts one of its files in the Folder.
func (s *Snapshot) download(ctx context.Context, revision, file string) error {
	commit, hash, err := s.describe(ctx, revision, file)
	if err != nil {
		return err
	}
	s.commit = cmp.Or(s.commit, commit)
	if s.holds(file) {
		return nil
	}
	// A file that an earlier commit had too is not fetched again.
	if _, err := os.Stat(s.path("blobs", hash)); err != nil {
		if err := s.fetchBlob(ctx, hash, file); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return s.link(hash, file)
}

func (s *Snapshot) fetchBlob(ctx context.Context, hash, file string) error {
	answer, err := s.request(ctx, http.MethodGet, s.commit, file)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	return writeFile(s.path("blobs", hash), checked(answer.Body, answer.ContentLength, hash, func(done int64) {
		if s.progress != nil {
			s.progress(file, done, answer.ContentLength)
		}
	}))
}

func (s *Snapshot) link(hash, file string) error {
	if err := os.MkdirAll(s.Folder(), 0o777); err != nil {
		return err
	}
	path := filepath.Join(s.Folder(), file)
	err := os.Symlink(filepath.Join("..", "..", "blobs", hash), path)
	if err == nil || errors.Is(err, fs.ErrExist) && s.holds(file) {
		return nil
	}
	return os.Rename(s.path("blobs", hash), path) // Windows lets few users make links
}
