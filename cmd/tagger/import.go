package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/hub"
)

func importCommand(con *command.Console) *cli.Command {
	var path string
	var quiet bool
	var options tagger.ImportOptions
	return &cli.Command{
		Name:      "import",
		Usage:     "make a model of a checkpoint that was fine-tuned in Python",
		ArgsUsage: "NAME|FOLDER",
		Description: command.Describe("The checkpoint is a BERT, RoBERTa, XLM-R or DistilBERT for token classification, in\n"+
			"a folder as transformers saves it, or by its name on the Hugging Face hub. The\nmodel holds all of it, and needs no network.",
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
			return con.WriteModel(path, isModel, nil, func(out *command.Output) error {
				shown := newProgress(con.Stderr, quiet)
				folder, err := fetchCheckpoint(c.Context, c.Args().First(), shown)
				if err != nil {
					return err
				}
				t, err := tagger.Import(folder, options)
				if err != nil {
					return err
				}
				size, err := t.WriteTo(out)
				if info := t.Info(); err == nil {
					shown.log(fmt.Sprintf("%s: %d MB; stage %s, with the labels %s", path, size/1e6, info.Stage, strings.Join(info.Labels, " ")))
				}
				return err
			})
		},
	}
}

// fetchCheckpoint returns the folder of a checkpoint that the user has named, which may be a folder.
func fetchCheckpoint(ctx context.Context, name string, shown *progress) (string, error) {
	defer shown.clear()
	return hub.Fetch(ctx, name, hub.Options{Progress: shown.download, Log: shown.log})
}
