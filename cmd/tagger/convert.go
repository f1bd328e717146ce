package main

import (
	"context"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/tagger"
)

func convertCommand(con *command.Console) *cli.Command {
	var (
		options corpus.Options
		encoder corpus.Encoder
		path    string
	)
	to := command.ToFlag(&encoder.Format)
	to.Required = true
	return &cli.Command{
		Name:      "convert",
		Usage:     "write a corpus in another format, as UTF-8",
		ArgsUsage: "[CORPUS...]",
		Description: command.Describe("The input's format is recognised unless --format names it. A token that the new\n"+
			"format cannot hold is an error.",
			"tagger convert --to slash train.conllu",
			"tagger convert --to columns --label xpos -o train.tsv train.conllu",
			"tagger convert --to spans --offsets chars brat-folder",
			"tagger convert --to conllu --encoding gbk 199801.txt"),
		Flags: append([]cli.Flag{to, command.OffsetsFlag(&encoder.Offsets), command.OutputFlag(&path)},
			command.CorpusFlags(&options)...),
		Action: func(c *cli.Context) error {
			if options.Format == corpus.Text {
				return command.Usagef("raw text has no tokens to convert; split it with 'tagger segment', or pass --format words")
			}
			if err := checkOffsets(encoder.Offsets, encoder.Format); err != nil {
				return err
			}
			// A number names a column of the input, not of the CoNLL-U to be written.
			if strings.EqualFold(options.Label, tagger.AllColumns) {
				return command.Usagef("convert carries one column of labels: name it in place of all")
			}
			if !isNumber(options.Label) {
				encoder.Label = options.Label
			}
			return con.WriteOutput(path, c.Args().Slice(), func(out *command.Output) error {
				w := &copier{Writer: corpus.NewWriter(out, encoder), out: out, toSpans: encoder.Format == corpus.Spans}
				if err := con.EachReader(c.Context, c.Args().Slice(), options, w.copy); err != nil {
					return err
				}
				return w.writeHeld()
			})
		},
	}
}

// A copier writes sentences as they come, unless they go from ranges to tokens or
// back. It takes the whole corpus to choose a tokenizer, or to know a label scheme.
type copier struct {
	*corpus.Writer
	out     *command.Output
	toSpans bool
	held    []corpus.Sentence
}

func (w *copier) copy(r *corpus.Reader) error {
	for {
		s, err := r.Read()
		switch {
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		case w.held != nil || w.toSpans != (s.Ranges != nil):
			w.held = append(w.held, s)
			continue
		}
		err = w.Write(&s, nil)
		if err == nil && !r.Ready() {
			err = w.out.Flush() // whoever feeds the pipe may be waiting for the answer
		}
		if err != nil {
			return err
		}
	}
}

func (w *copier) writeHeld() (err error) {
	sentences := w.held
	var detected scheme.Decision
	if w.toSpans {
		labels := make([][]string, len(sentences))
		for i := range sentences {
			labels[i] = sentences[i].Labels
		}
		detected = scheme.Detect(labels, "")
	} else {
		sentences, err = tagger.TokenizeRanges(sentences, nil)
	}
	for i := 0; i < len(sentences) && err == nil; i++ {
		s := &sentences[i]
		var t *corpus.Tagging // without one, the writer refuses a label that would be lost
		if s.Labels != nil && detected.Scheme != scheme.None && len(detected.Strays) == 0 {
			t = &corpus.Tagging{Entities: append([]scheme.Span{}, detected.Scheme.Spans(s.Labels)...)}
		}
		err = w.Write(s, t)
	}
	return err
}

// readTokens reads a corpus, and splits into tokens the texts that have labelled ranges.
func readTokens(ctx context.Context, con *command.Console, args []string, o corpus.Options) ([]corpus.Sentence, error) {
	sentences, err := con.ReadCorpus(ctx, args, o)
	if err != nil {
		return nil, err
	}
	return tagger.TokenizeRanges(sentences, nil)
}
