package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
)

type segmentRun struct {
	filter
	search bool
}

func segmentCommand(con *command.Console) *cli.Command {
	var r segmentRun
	return &cli.Command{
		Name:      "segment",
		Usage:     "split raw text into words",
		ArgsUsage: "[FILE...]",
		Description: command.Describe("Each line of text gives one line of words, with spaces between them.",
			"echo '他在北京读书。' | tagger segment",
			"tagger segment --dict names.txt --to jsonl news.txt",
			"tagger segment --search -o index.txt news.txt"),
		Flags: append(r.flags(), command.ToFlag(&r.to),
			&cli.BoolFlag{Name: "search", Usage: "add overlapping lexicon words, for indexing", Destination: &r.search}),
		Action: func(c *cli.Context) (err error) {
			r.to = cmp.Or(r.to, corpus.Words)
			switch {
			case r.to == corpus.Slash || r.to == corpus.CRFsuite || r.to == corpus.Spans:
				return command.Usagef("--to %s needs labels; use 'tagger tag', or --to words", r.to)
			case r.search && !r.to.HasLines():
				return command.Usagef("the words of --search overlap, which --to %s cannot show; use words or jsonl", r.to)
			}
			r.models, err = openModels(con, r.modelFlags)
			if err != nil {
				return err
			}
			o := tagger.WriterOptions{Encoder: corpus.Encoder{Format: r.to}, Answer: tagger.Words}
			if r.search {
				o.Answer = tagger.SearchTerms
			}
			return r.run(con, c, func(corpus.Format) (tagger.WriterOptions, error) { return o, nil })
		},
	}
}
