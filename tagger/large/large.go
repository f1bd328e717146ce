// Package large makes zh-large and en-large: the built-in models, with entities from a
// transformer. They miss far fewer names, and are some thousand times slower.
//
// The package holds only adapters, which are under CC BY-SA 4.0. Each call fetches the
// pretrained encoder, unless the cache has it, and takes some seconds to merge the two.
// So save the model, which holds all that it needs.
package large

import (
	"context"
	_ "embed"

	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/en"
	"github.com/seqtag/seqtag/tagger/hub"
	"github.com/seqtag/seqtag/tagger/zh"
)

var (
	//go:embed zh.safetensors
	chineseAdapter string
	//go:embed en.safetensors
	englishAdapter string
)

// The pretrained encoders that the adapters change.
var (
	ChineseBase = hub.Pin{
		Name:   "google-bert/bert-base-chinese",
		Commit: "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
		SHA256: "22c486dbb188ddc6165903e19de4d78bc2c9f3b150ea65a5fe890e2c85821167",
	}
	EnglishBase = hub.Pin{
		Name:   "FacebookAI/roberta-base",
		Commit: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
		SHA256: "8e90a471a2179383cb7b40adfba120d8d828a5c27f0ab398418d9393647b017a",
	}
)

// Options steer the making of a model.
type Options struct {
	Hub hub.Options
	// Threads is 0 for every core.
	Threads int
}

// Chinese makes zh-large.
func Chinese(ctx context.Context, o Options) (*tagger.Tagger, error) {
	return merge(ctx, o, zh.Load, chineseAdapter, ChineseBase)
}

// English makes en-large.
func English(ctx context.Context, o Options) (*tagger.Tagger, error) {
	return merge(ctx, o, en.Load, englishAdapter, EnglishBase)
}

func merge(ctx context.Context, o Options, load func() (*tagger.Tagger, error), adapter string, base hub.Pin) (*tagger.Tagger, error) {
	small, err := load()
	if err != nil {
		return nil, err
	}
	folder, err := hub.FetchPinned(ctx, base, o.Hub)
	if err != nil {
		return nil, err
	}
	return tagger.Import(folder, tagger.ImportOptions{Init: small, Adapter: adapter, Threads: o.Threads})
}
