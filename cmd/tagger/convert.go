package main

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/corpus"
)

func convertCommand(con *console) *cli.Command {
	var (
		options corpus.Options
		encoder corpus.Encoder
		path    string
	)
	to := toFlag(&encoder.Format)
	to.Required = true
	return &cli.Command{
		Name:      "convert",
		Usage:     "write a corpus in another format, as UTF-8",
		ArgsUsage: "[CORPUS...]",
		Description: describe("The input's format is recognised unless --format names it. A token that the new\nformat cannot hold is an error.",
			"tagger convert --to slash train.conllu",
			"tagger convert --to columns --label xpos -o train.tsv train.conllu",
			"tagger convert --to conllu --encoding gbk 199801.txt"),
		Flags: append([]cli.Flag{to, outputFlag(&path)}, corpusFlags(&options)...),
		Action: func(c *cli.Context) error {
			if options.Format == corpus.Text {
				return usagef("raw text has no tokens to convert; split it with 'tagger segment', or pass --format words")
			}
			// A number names a column of the input, not of the CoNLL-U to be written.
			if !isNumber(options.Label) {
				encoder.Label = options.Label
			}
			return con.writeOutput(path, c.Args().Slice(), func(out *output) error {
				w := corpus.NewWriter(out, encoder)
				return con.eachReader(c.Context, c.Args().Slice(), options, func(r *corpus.Reader) error {
					return copySentences(w, r, out)
				})
			})
		},
	}
}

func copySentences(w *corpus.Writer, r *corpus.Reader, out *output) error {
	for {
		s, err := r.Read()
		if err == io.EOF {
			return nil
		}
		if err == nil {
			err = w.Write(&s, nil)
		}
		if err == nil && !r.Ready() {
			err = out.Flush() // whoever feeds the pipe may be waiting for the answer
		}
		if err != nil {
			return err
		}
	}
}
