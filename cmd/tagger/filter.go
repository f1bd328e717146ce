package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/parallel"
	"github.com/seqtag/seqtag/tagger"
)

// A filter is what tag, segment and entities share: models, an input and an output.
type filter struct {
	modelFlags
	input      corpus.Options
	paragraphs bool
	to         corpus.Format
	offsets    corpus.Unit
	output     string
	threads    int
	quiet      bool

	models     *models
	otherFiles []string // that the command reads
}

func (f *filter) flags() []cli.Flag {
	return append(f.modelFlags.flags(),
		command.FormatFlag(&f.input.Format), command.EncodingFlag(&f.input.Encoding),
		paragraphsFlag(&f.paragraphs),
		command.OffsetsFlag(&f.offsets), command.OutputFlag(&f.output), command.ThreadsFlag(&f.threads), command.QuietFlag(&f.quiet))
}

func paragraphsFlag(joins *bool) cli.Flag {
	return &cli.BoolFlag{Name: "paragraphs", Usage: "join wrapped lines: only a blank line ends a paragraph", Destination: joins}
}

// A starter says how to answer one input file.
type starter func(from corpus.Format) (tagger.WriterOptions, error)

// run streams every input through the model.
func (f *filter) run(con *command.Console, c *cli.Context, start starter) error {
	args := c.Args().Slice()
	file := 0
	f.input.Input = true
	var records tally
	err := con.WriteOutput(f.output, slices.Concat(args, f.files(), f.otherFiles), func(out *command.Output) error {
		err := con.EachReader(c.Context, args, f.input, func(r *corpus.Reader) error {
			if r.Format().HasOffsets() {
				paceCollector() // parsing one long record leaves garbage before its size is known
			}
			o, err := start(r.Format())
			if err == nil && (o.Answer != tagger.Labels || r.Format() == corpus.Text || r.Format() == corpus.Brat || r.Format().HasOffsets()) {
				err = f.models.readyForText(con, &f.modelFlags)
			}
			if err = cmp.Or(err, checkOffsets(f.offsets, o.Format)); err != nil {
				return err
			}
			in, err := f.source(con, r)
			if err != nil {
				return err
			}
			file++
			o.File, o.Paragraphs, o.Offsets = file, f.paragraphs, f.offsets
			batchSize := usualInput
			if f.models.info.Encoder != nil {
				batchSize = encoderInput
			}
			return stream(in, out, parallel.Workers(f.threads), batchSize, func(out io.Writer) converter {
				return records.converter(tagger.NewWriter(c.Context, out, f.models.Model, o))
			})
		})
		if err == nil && !records.answered.Load() {
			return records.err() // so that errors alone replace no file
		}
		return err
	})
	return cmp.Or(err, records.err())
}

func (f *filter) source(con *command.Console, r *corpus.Reader) (source, error) {
	switch format := r.Format(); {
	case format == corpus.Text && f.paragraphs:
		return &paragraphs{lines: r}, nil
	case format == corpus.Text && !f.quiet:
		return &wrapWatcher{source: r, warn: con.Warn}, nil
	case f.paragraphs && !format.HasOffsets() && format != corpus.Brat:
		return nil, command.Usagef("--paragraphs joins lines of raw text, and the input is read as %s", format)
	}
	return r, nil
}

// checkOffsets refuses an --offsets that would do nothing.
func checkOffsets(unit corpus.Unit, to corpus.Format) error {
	if unit != "" && !to.HasOffsets() {
		return command.Usagef("%s output has no offsets for --offsets to count; add --to jsonl", to)
	}
	return nil
}

func atLine(line *corpus.Sentence, err error) error {
	return fmt.Errorf("%s:%d: %w", line.File, line.Line, err)
}
