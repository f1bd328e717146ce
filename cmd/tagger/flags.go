package main

import (
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/textio"
)

// The flags that several commands share. Each checks its own value.

func formatFlag(format *corpus.Format) cli.Flag {
	return &cli.StringFlag{
		Name:  "format",
		Usage: "read the input as `FORMAT`: text, words, slash, columns, conllu, crfsuite or jsonl",
		Action: func(_ *cli.Context, name string) (err error) {
			*format, err = corpus.ParseFormat(name)
			return flagError("--format", err)
		},
	}
}

func toFlag(format *corpus.Format) *cli.StringFlag {
	return &cli.StringFlag{
		Name:  "to",
		Usage: "write `FORMAT`: words, slash, columns, conllu, crfsuite or jsonl",
		Action: func(_ *cli.Context, name string) (err error) {
			if *format, err = corpus.ParseFormat(name); *format == corpus.Text {
				return usagef("--to: text is for input only; words is the nearest output format")
			}
			return flagError("--to", err)
		},
	}
}

func encodingFlag(encoding *string) cli.Flag {
	return &cli.StringFlag{
		Name:        "encoding",
		Usage:       "read the input as `NAME`: gbk, big5, latin1...",
		DefaultText: "UTF-8, or what a byte order mark says",
		Destination: encoding,
		Action: func(_ *cli.Context, name string) error {
			return flagError("--encoding", textio.CheckEncoding(name))
		},
	}
}

func labelFlag(label *string) cli.Flag {
	return &cli.StringFlag{
		Name:        "label",
		Usage:       "the `COLUMN` of the labels: upos, xpos or a number counted from 0",
		DefaultText: "UPOS, or the last column",
		Destination: label,
		Action: func(_ *cli.Context, label string) error {
			if err := (corpus.Options{Label: label}).Check(); err != nil {
				return usageError{err}
			}
			return nil
		},
	}
}

// corpusFlags returns --format, --encoding and --label.
func corpusFlags(o *corpus.Options) []cli.Flag {
	return []cli.Flag{formatFlag(&o.Format), encodingFlag(&o.Encoding), labelFlag(&o.Label)}
}

func outputFlag(path *string) *cli.StringFlag {
	return &cli.StringFlag{
		Name:        "output",
		Aliases:     []string{"o"},
		Usage:       "write to `FILE`, which is replaced only if the command succeeds",
		TakesFile:   true,
		Destination: path,
		Action: func(_ *cli.Context, path string) error {
			if strings.EqualFold(filepath.Ext(path), ".gz") {
				return usagef("-o does not compress, so %s could not be read back; drop the .gz, or pipe the output to gzip", path)
			}
			return nil
		},
	}
}

func threadsFlag(threads *int) cli.Flag {
	const most = 4096
	return &cli.IntFlag{
		Name:        "threads",
		Usage:       "work on `N` threads",
		DefaultText: "all cores",
		Destination: threads,
		Action: func(_ *cli.Context, n int) error {
			if n < 0 || n > most {
				return usagef("--threads needs a number from 1 to %d, or 0 for all cores", most)
			}
			return nil
		},
	}
}

func quietFlag(quiet *bool) cli.Flag {
	return &cli.BoolFlag{Name: "quiet", Aliases: []string{"q"}, Usage: "print no progress", Destination: quiet}
}

func flagError(flag string, err error) error {
	if err == nil {
		return nil
	}
	return usagef("%s: %w", flag, err)
}
