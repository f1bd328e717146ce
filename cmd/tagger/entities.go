package main

import (
	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
)

func entitiesCommand(con *command.Console) *cli.Command {
	r := tagRun{filter: filter{to: corpus.Spans}}
	return &cli.Command{
		Name:      "entities",
		Usage:     "find names and other spans in text",
		ArgsUsage: "[FILE...]",
		Description: command.Describe("Each line of text gives one line of JSON, with the text, type and offsets of each\nentity.",
			"echo '张伟毕业于清华大学。' | tagger entities",
			"tagger entities -m ner.model --offsets chars notes.txt",
			"tagger entities --marginals --format jsonl records.jsonl"),
		Flags: append(r.flags(), stageFlag(&r.stage),
			&cli.BoolFlag{Name: "marginals", Usage: "give the probability of each entity", Destination: &r.options.Marginals}),
		Action: func(c *cli.Context) error { return r.tag(con, c) },
	}
}
