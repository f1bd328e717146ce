package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const owner, stranger = 4001, 4002

// ownedFile makes a file of owner's that anyone may write, in a folder of the given mode.
func ownedFile(t *testing.T, folderMode fs.FileMode) string {
	folder := t.TempDir()
	path := filepath.Join(folder, "model")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	must(t, os.Chmod(path, 0o666))
	must(t, os.Chmod(folder, folderMode))
	must(t, os.Chmod(filepath.Dir(folder), 0o755))
	if err := os.Chown(path, owner, owner); err != nil {
		t.Skip("only root can make another user's file")
	}
	return path
}

func TestTheOwnerStays(t *testing.T) {
	path := ownedFile(t, 0o755)
	must(t, start(t, path, "new").Commit())
	wantContent(t, path, "new")
	var info syscall.Stat_t
	must(t, syscall.Stat(path, &info))
	if info.Uid != owner || info.Gid != owner {
		t.Errorf("the file now belongs to %d:%d", info.Uid, info.Gid)
	}
}

func TestAnotherUsersFileFailsAtOnce(t *testing.T) {
	for name, mode := range map[string]fs.FileMode{"sticky": 0o777 | fs.ModeSticky, "shared": 0o777} {
		t.Run(name, func(t *testing.T) {
			path := ownedFile(t, mode)
			must(t, syscall.Seteuid(stranger))
			defer syscall.Seteuid(0)
			if _, err := os.Stat(path); err != nil {
				t.Skip("the temporary folder is private")
			}
			if _, err := Create(path); err == nil || !strings.Contains(err.Error(), "another user") {
				t.Errorf("got %v", err)
			}
			wantContent(t, path, "old")
			if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
				t.Errorf("the folder holds %v", entries)
			}
			must(t, start(t, path+"2", "new").Commit())
			must(t, start(t, path+"2", "newer").Commit())
		})
	}
}
