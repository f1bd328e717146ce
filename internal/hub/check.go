package hub

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/seqtag/seqtag/internal/atomicfile"
)

// The hub names a large file by its SHA-256, and a small one as git does.
const (
	commitDigits = 40
	sha1Digits   = 40
	sha256Digits = 64

	maxSmallFile = 64 << 20
	maxLargeFile = 8 << 30
)

func isHex(text string, digits int) bool {
	return len(text) == digits && strings.Trim(text, "0123456789abcdef") == ""
}

var errHash = errors.New("what came does not match the hub's hash, and was thrown away")

// checked returns what r does, and ends in an error unless that has the hash.
func checked(r io.Reader, size int64, hash string, progress func(done int64)) io.Reader {
	large, small := sha256.New(), new(bytes.Buffer)
	body, limit := io.TeeReader(r, large), int64(maxLargeFile)
	sum := func() []byte { return large.Sum(nil) }
	if len(hash) == sha1Digits {
		body, limit = io.TeeReader(r, small), maxSmallFile
		sum = func() []byte { return gitHash(small.Bytes()) }
	}
	var done int64
	return readerFunc(func(p []byte) (int, error) {
		if max(done, size) > limit {
			return 0, fmt.Errorf("it is over the limit of %d MB", limit>>20)
		}
		n, err := body.Read(p)
		if done += int64(n); n > 0 {
			progress(done)
		}
		if err == io.EOF && hex.EncodeToString(sum()) != hash {
			err = errHash
		}
		return n, err
	})
}

func gitHash(contents []byte) []byte {
	sum := sha1.New()
	fmt.Fprintf(sum, "blob %d\x00%s", len(contents), contents)
	return sum.Sum(nil)
}

// writeFile leaves nothing behind if it fails.
func writeFile(path string, contents io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := atomicfile.Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if _, err := io.Copy(f, contents); err != nil {
		return err
	}
	return f.Commit()
}

type readerFunc func(p []byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
