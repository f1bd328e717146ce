// Package hub fetches a pretrained checkpoint by its name on the Hugging Face hub, as a
// folder to import or to train with. It is apart from package tagger so that a program
// which only tags links no network code.
//
// It shares the Python client's cache, and honours HF_HOME, HF_HUB_CACHE, HF_HUB_OFFLINE,
// HF_HUB_DOWNLOAD_TIMEOUT, HF_ENDPOINT and HF_TOKEN. The token goes to the endpoint alone.
package hub

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/seqtag/seqtag/internal/hub"
	"github.com/seqtag/seqtag/models/encoder"
)

// Options steer Fetch. Either may be nil.
type Options struct {
	// Progress is told how many bytes of a file have come. Size is -1 if it is not known.
	Progress func(file string, done, size int64)
	// Log is told when the cache stands in for a hub that cannot be reached.
	Log func(line string)
}

// Fetch returns the folder of the latest version of a checkpoint, such as
// "dslim/bert-base-NER". It fetches only what the cache lacks, and checks each file's
// hash. The name of a folder that exists is returned as it is.
func Fetch(ctx context.Context, name string, o Options) (folder string, err error) {
	switch info, err := os.Stat(name); {
	case err == nil && info.IsDir():
		return name, nil
	case err == nil:
		return "", fmt.Errorf("%s is a file: name the checkpoint's folder, which has %s", name, encoder.ConfigFile)
	case !hub.IsName(name):
		return "", fmt.Errorf("there is no folder %q, and it is not a name on the hub, such as dslim/bert-base-NER", name)
	}
	s, err := hub.Open(ctx, name, encoder.ConfigFile, o.Progress)
	if err != nil {
		return "", fmt.Errorf("%s is no folder, and cannot be fetched: %w", name, err)
	}
	if err := complete(ctx, s); err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	if s.Offline != nil && s.Offline != hub.ErrOffline && o.Log != nil {
		o.Log(fmt.Sprintf("%s: using the cache, as %v", name, s.Offline))
	}
	return s.Folder(), nil
}

// complete fetches the weights last, so that a checkpoint of no use is refused before them.
func complete(ctx context.Context, s *hub.Snapshot) error {
	config, err := os.ReadFile(filepath.Join(s.Folder(), encoder.ConfigFile))
	if err == nil {
		err = encoder.CheckConfig(config)
	}
	if err == nil {
		err = getTokenizer(ctx, s)
	}
	if err != nil {
		return err
	}
	switch found, err := s.Get(ctx, encoder.WeightsFile); {
	case err != nil:
		return err
	case !found:
		return encoder.MissingWeights(func(file string) bool { return s.Has(ctx, file) }, missing(s, encoder.WeightsFile))
	}
	return s.Keep()
}

func getTokenizer(ctx context.Context, s *hub.Snapshot) error {
	if _, err := s.Get(ctx, "tokenizer_config.json"); err != nil {
		return err
	}
	found, err := s.Get(ctx, "tokenizer.json")
	if found || err != nil {
		return err
	}
	switch found, err = s.Get(ctx, "vocab.txt"); {
	case found:
		_, err = s.Get(ctx, "added_tokens.json")
	case err == nil && s.Offline == nil:
		err = errors.New("it has no tokenizer.json and no vocab.txt: load it in transformers, and write it to a folder with its tokenizer's save_pretrained")
	case err == nil:
		err = missing(s, "tokenizer")
	}
	return err
}

func missing(s *hub.Snapshot, what string) error {
	if s.Offline != nil {
		return fmt.Errorf("the cache lacks its %s, and %w", what, s.Offline)
	}
	return fmt.Errorf("it has no %s", what)
}
