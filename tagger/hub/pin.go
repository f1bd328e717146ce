package hub

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/seqtag/seqtag/internal/hub"
	"github.com/seqtag/seqtag/models/encoder"
)

// A Pin names one version of a checkpoint for good.
type Pin struct {
	Name, Commit string
	// SHA256 is that of config.json, tokenizer_config.json, tokenizer.json and model.safetensors, end to end.
	SHA256 string
}

var pinnedFiles = []string{encoder.ConfigFile, "tokenizer_config.json", "tokenizer.json", encoder.WeightsFile}

// FetchPinned is like Fetch, for one version. It trusts neither the hub nor the cache,
// and opens no connection if the cache has the files.
func FetchPinned(ctx context.Context, p Pin, o Options) (folder string, err error) {
	s, err := hub.At(p.Name, p.Commit, o.Progress)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	for _, file := range pinnedFiles {
		if err := appendFile(ctx, sum, s, file); err != nil {
			return "", fmt.Errorf("%s cannot be fetched: %w", p.Name, err)
		}
	}
	if hex.EncodeToString(sum.Sum(nil)) != p.SHA256 {
		return "", fmt.Errorf("the files of %s are not the expected ones: delete %s, and check HF_ENDPOINT if it is set",
			p.Name, filepath.Join(s.Folder(), "..", ".."))
	}
	return s.Folder(), nil
}

func appendFile(ctx context.Context, dst io.Writer, s *hub.Snapshot, name string) error {
	switch found, err := s.Get(ctx, name); {
	case err != nil:
		return err
	case !found:
		return missing(s, name)
	}
	file, err := os.Open(filepath.Join(s.Folder(), name))
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(dst, file)
	return err
}
