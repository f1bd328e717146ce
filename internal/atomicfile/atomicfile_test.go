package atomicfile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, path, content string) *File {
	t.Helper()
	f, err := Create(path)
	must(t, err)
	_, err = f.Write([]byte(content))
	must(t, err)
	return f
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestOnlyCommitReplaces(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "out")
	must(t, os.WriteFile(path, []byte("old"), 0o600))

	f := start(t, path, "dropped")
	f.Discard()
	if f.Commit() == nil {
		t.Error("Commit succeeded after Discard")
	}
	f = start(t, path, "new")
	wantContent(t, path, "old")
	must(t, f.Commit())
	f.Discard()
	wantContent(t, path, "new")

	if entries, _ := os.ReadDir(folder); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the mode became %v", info.Mode())
	}
}

func TestBadPathsFailAtOnce(t *testing.T) {
	folder := t.TempDir()
	for _, path := range []string{folder, filepath.Join(folder, "missing", "out")} {
		if _, err := Create(path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestLinksAreFollowed(t *testing.T) {
	folder := t.TempDir()
	link := filepath.Join(folder, "link")
	if err := os.Symlink("real", link); err != nil {
		t.Skip(err)
	}
	for _, content := range []string{"dangling", "existing"} {
		must(t, start(t, link, content).Commit())
		wantContent(t, filepath.Join(folder, "real"), content)
	}
}

func TestFullDevice(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/full")
	}
	f, err := Create("/dev/full")
	must(t, err)
	if _, err := f.Write([]byte("x")); err == nil || f.Commit() == nil {
		t.Error("writing to a full device succeeded")
	}
}
