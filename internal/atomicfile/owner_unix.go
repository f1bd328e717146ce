//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives a draft the owner and group of the file that it replaces. Whoever
// can do that may also rename over the file in a sticky folder.
func keepOwner(draft *os.File, old fs.FileInfo) error {
	want := old.Sys().(*syscall.Stat_t)
	if draft.Chown(int(want.Uid), int(want.Gid)) == nil {
		return nil
	}
	// Some file systems have one owner for all, and an owner may have left the group.
	info, err := draft.Stat()
	if err == nil && info.Sys().(*syscall.Stat_t).Uid != want.Uid {
		return errors.New("it belongs to another user; name another file")
	}
	return err
}
