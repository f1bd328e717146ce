package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/textio"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/keywords"
)

type keywordsRun struct {
	filter
	keywordFlags
}

func keywordsCommand(con *command.Console) *cli.Command {
	var r keywordsRun
	isOffsets := func(f cli.Flag) bool { return f.Names()[0] == "offsets" }
	return &cli.Command{
		Name:      "keywords",
		Usage:     "find the phrases that say what a text is about",
		ArgsUsage: "[FILE...]",
		Description: command.Describe("Each line of text gives one line of JSON, with its keywords, best first.",
			"tagger keywords --top 5 abstracts.txt",
			"tagger keywords --make-idf -o idf.txt archive.txt",
			"tagger keywords --idf idf.txt --format jsonl articles.jsonl"),
		Flags: slices.Concat(r.keywordFlags.flags(), slices.DeleteFunc(r.filter.flags(), isOffsets), []cli.Flag{
			&cli.BoolFlag{Name: "make-idf", Usage: "write a table for --idf, with each line of the input as a document"}}),
		Action: func(c *cli.Context) (err error) {
			if c.Bool("make-idf") && (c.IsSet("top") || c.IsSet("idf")) {
				return command.Usagef("--make-idf writes a table, to -o or standard output, and takes no --top or --idf")
			}
			if r.models, err = openModels(con, r.modelFlags); err != nil {
				return err
			}
			if err := r.models.readyForText(con, &r.modelFlags); err != nil {
				return err
			}
			extractor, err := r.extractor(r.models.Model, r.paragraphs)
			if err != nil {
				return err
			}
			if c.Bool("make-idf") {
				return r.makeIDF(con, c, extractor.NewCounter())
			}
			r.otherFiles = []string{r.idf}
			return r.run(con, c, func(corpus.Format) (tagger.WriterOptions, error) {
				return tagger.WriterOptions{Encoder: corpus.Encoder{Format: corpus.JSONL}, Append: extractor.AppendJSON}, nil
			})
		},
	}
}

// keywordFlags say how keywords are chosen.
type keywordFlags struct {
	top              int
	idf, idfEncoding string
}

func (f *keywordFlags) flags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "top", Usage: "give at most `N` keywords", Value: keywords.DefaultTop, Destination: &f.top},
		&cli.StringFlag{Name: "idf", Usage: "take how rare each word is from `FILE`: word IDF",
			DefaultText: "a built-in table", TakesFile: true, Destination: &f.idf},
		otherEncodingFlag("idf-encoding", "--idf", &f.idfEncoding),
	}
}

func (f *keywordFlags) extractor(m tagger.Model, paragraphs bool) (*keywords.Extractor, error) {
	if f.top < 1 {
		return nil, command.Usagef("--top must be at least 1")
	}
	table, err := f.readIDF()
	if err != nil {
		return nil, textio.WithEncodingFlag(err, "--idf-encoding")
	}
	e, err := keywords.New(m, keywords.Options{Top: f.top, IDF: table, Paragraphs: paragraphs})
	if errors.Is(err, keywords.ErrNoTags) {
		return nil, fmt.Errorf("%w; to use its words with the built-in tags, name it with --tokenizer in place of -m", err)
	}
	return e, err
}

func (f *keywordFlags) readIDF() (keywords.IDF, error) {
	if f.idf == "" {
		return nil, nil
	}
	file, err := textio.Open(f.idf)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return keywords.ReadIDF(file, f.idf, f.idfEncoding)
}

func (r *keywordsRun) makeIDF(con *command.Console, c *cli.Context, counter *keywords.Counter) error {
	args := c.Args().Slice()
	r.input.Input = true
	return con.WriteOutput(r.output, slices.Concat(args, r.files()), func(out *command.Output) error {
		err := con.EachReader(c.Context, args, r.input, func(reader *corpus.Reader) error {
			in, err := r.source(con, reader)
			for err == nil {
				var s corpus.Sentence
				if s, err = in.Read(); err == nil {
					err = counter.AddSentence(c.Context, &s)
				}
			}
			if err == io.EOF {
				return nil
			}
			return err
		})
		if err != nil {
			return err
		}
		table := counter.IDF(1)
		if len(table) == 0 {
			return errors.New("the input has no word to count")
		}
		return table.Write(out)
	})
}
