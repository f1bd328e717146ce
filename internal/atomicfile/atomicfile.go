// Package atomicfile replaces a file all at once or not at all.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// drafts has the name of every file that is still being written.
var drafts = struct {
	sync.Mutex
	names map[string]bool
}{names: map[string]bool{}}

// Abandon removes every draft, for a process that is about to exit. After it, no
// File can be begun or put in place: such calls block.
func Abandon() {
	drafts.Lock()
	for name := range drafts.names {
		os.Remove(name)
	}
}

// File gathers bytes beside its path and takes the path's place on Commit. It
// does no buffering.
type File struct {
	path   string      // as the caller named it
	target string      // with links followed; empty when writing straight through
	old    fs.FileInfo // what is being replaced, or nil
	file   *os.File    // opened by the first Write, so that a killed wait leaves no litter
	err    error       // the first failure, or fs.ErrClosed
}

// Create prepares to write path, and fails now if that will not be possible. An
// existing file keeps its owner and permissions, and a symbolic link is followed.
// A device or a pipe cannot be replaced, so it is written directly.
func Create(path string) (*File, error) {
	f := &File{path: path}
	if err := f.prepare(); err != nil {
		return nil, f.check(err)
	}
	return f, nil
}

func (f *File) prepare() (err error) {
	f.old, err = os.Stat(f.path)
	switch {
	case f.path == "":
		return errors.New("the name is empty")
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case f.old.IsDir():
		return errors.New("it is a folder; name a file")
	case !f.old.Mode().IsRegular() || isDescriptor(f.path):
		f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
		return err
	default:
		// Renaming would get round a file's write protection.
		probe, err := os.OpenFile(f.path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		probe.Close()
	}
	if f.target, err = followLinks(f.path); err != nil {
		return err
	}
	err = f.open()
	f.removeDraft()
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the folder %s does not exist; create it first", filepath.Dir(f.target))
	}
	return err
}

// isDescriptor reports whether path names a file that the shell has opened, which
// may be a regular one.
func isDescriptor(path string) bool {
	folder := filepath.Dir(path)
	return path == "/dev/stdout" || path == "/dev/stderr" || folder == "/dev/fd" || folder == "/proc/self/fd"
}

// followLinks differs from filepath.EvalSymlinks in that the end need not exist.
func followLinks(path string) (string, error) {
	const maxLinks = 255
	for range maxLinks {
		next, err := os.Readlink(path)
		if err != nil {
			return path, nil
		}
		if !filepath.IsAbs(next) {
			folder, _ := filepath.Split(path)
			next = folder + next // not Join: ".." after a linked folder must stay
		}
		path = next
	}
	return "", errors.New("too many links")
}

func (f *File) open() (err error) {
	if f.file != nil {
		return nil
	}
	mode := fs.FileMode(0o666)
	if f.old != nil {
		mode = f.old.Mode().Perm()
	}
	folder, _ := filepath.Split(f.target)
	drafts.Lock()
	defer drafts.Unlock()
	f.file, err = os.OpenFile(folder+".tmp-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	drafts.names[f.file.Name()] = true
	if f.old == nil {
		return nil
	}
	_ = f.file.Chmod(mode) // undoes the umask, where the file system has modes at all
	return keepOwner(f.file, f.old)
}

// Write implements io.Writer. After a failure, Commit fails too.
func (f *File) Write(p []byte) (int, error) {
	if f.err != nil || f.check(f.open()) != nil {
		return 0, f.err
	}
	n, err := f.file.Write(p)
	return n, f.check(err)
}

// Commit puts what was written in the path's place. If it fails, the old file is whole.
func (f *File) Commit() error {
	defer f.Discard()
	if f.err != nil || f.check(f.open()) != nil {
		return f.err
	}
	if f.target == "" {
		return f.check(f.file.Close())
	}
	if err := cmp.Or(f.file.Sync(), f.file.Close()); err != nil {
		return f.check(err)
	}
	drafts.Lock()
	defer drafts.Unlock()
	return f.check(os.Rename(f.file.Name(), f.target))
}

// Discard drops what was written. It does nothing after Commit, so it can be deferred.
func (f *File) Discard() {
	f.removeDraft()
	f.err = cmp.Or(f.err, fs.ErrClosed)
}

func (f *File) removeDraft() {
	if f.file == nil {
		return
	}
	f.file.Close()
	if f.target != "" {
		os.Remove(f.file.Name())
		drafts.Lock()
		delete(drafts.names, f.file.Name())
		drafts.Unlock()
	}
	f.file = nil
}

// check records any err, under the caller's path instead of the draft's.
func (f *File) check(err error) error {
	if err != nil {
		f.err = fmt.Errorf("cannot write %s: %w", f.path, cmp.Or(errors.Unwrap(err), err))
	}
	return f.err
}
