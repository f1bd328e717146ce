package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/hub"
	"github.com/seqtag/seqtag/tagger/large"
)

func importCommand(con *command.Console) *cli.Command {
	var path string
	var quiet bool
	var options tagger.ImportOptions
	return &cli.Command{
		Name:      "import",
		Usage:     "make zh-large or en-large, or a model of a checkpoint that was fine-tuned in Python",
		ArgsUsage: "NAME|FOLDER",
		Description: command.Describe("zh-large and en-large are the built-in models with more accurate, slower entities.\n"+
			"Any other checkpoint is a BERT, RoBERTa, XLM-R or DistilBERT for token classification, in\n"+
			"a folder as transformers saves it, or by its name on the Hugging Face hub. The\nmodel holds all of it, and needs no network.",
			"tagger import zh-large -o zh-large.model",
			"tagger import dslim/bert-base-NER -o ner.model",
			"tagger import ./my-checkpoint -o my.model"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write the model to `MODEL`", TakesFile: true, Destination: &path},
			&cli.StringFlag{Name: "stage", Usage: "call the labels `NAME`", DefaultText: "entities, upos or labels", Destination: &options.Stage},
			command.ThreadsFlag(&options.Threads), command.QuietFlag(&quiet),
		},
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 || path == "" {
				return command.Usagef("import needs one checkpoint, and -o with the model to write")
			}
			build, isLarge := largeModels[c.Args().First()]
			if isLarge && options.Stage != "" {
				return command.Usagef("the stage of %s is called entities: leave out --stage", c.Args().First())
			}
			return con.WriteModel(path, isModel, nil, func(out *command.Output) error {
				shown := newProgress(con.Stderr, quiet)
				t, err := importModel(c.Context, c.Args().First(), build, options, shown)
				if err != nil {
					return err
				}
				size, err := t.WriteTo(out)
				if info := t.Info(); err == nil && isLarge {
					shown.log(fmt.Sprintf("%s: %d MB; the built-in words and tags, with the large model's entities", path, size/1e6))
				} else if err == nil {
					shown.log(fmt.Sprintf("%s: %d MB; stage %s, with the labels %s", path, size/1e6, info.Stage, strings.Join(info.Labels, " ")))
				}
				return err
			})
		},
	}
}

type largeBuilder func(context.Context, large.Options) (*tagger.Tagger, error)

var largeModels = map[string]largeBuilder{
	"zh-large": large.Chinese,
	"en-large": large.English,
}

// importModel takes a nil build for a checkpoint.
func importModel(ctx context.Context, name string, build largeBuilder, o tagger.ImportOptions, shown *progress) (*tagger.Tagger, error) {
	if build != nil {
		defer shown.clear()
		return build(ctx, large.Options{Hub: hub.Options{Progress: shown.download}, Threads: o.Threads})
	}
	folder, err := fetchCheckpoint(ctx, name, shown)
	if err != nil {
		return nil, err
	}
	return tagger.Import(folder, o)
}

// fetchCheckpoint returns the folder of a checkpoint that the user has named, which may be a folder.
func fetchCheckpoint(ctx context.Context, name string, shown *progress) (string, error) {
	defer shown.clear()
	return hub.Fetch(ctx, name, hub.Options{Progress: shown.download, Log: shown.log})
}
