package command

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/textio"
)

// The flags that several commands share. Each checks its own value.

// parsedFlag stores in value what parse makes of the flag's text.
func parsedFlag[T any](name, usage string, value *T, parse func(string) (T, error)) *cli.StringFlag {
	return &cli.StringFlag{Name: name, Usage: usage, Action: func(_ *cli.Context, text string) (err error) {
		*value, err = parse(text)
		return FlagError("--"+name, err)
	}}
}

// FormatFlag is --format.
func FormatFlag(format *corpus.Format) cli.Flag {
	const usage = "read the input as `FORMAT`: text, words, slash, columns, conllu, crfsuite, jsonl, spans or brat"
	return parsedFlag("format", usage, format, corpus.ParseFormat)
}

// ToFlag is --to.
func ToFlag(format *corpus.Format) *cli.StringFlag {
	return parsedFlag("to", "write `FORMAT`: words, slash, columns, conllu, crfsuite, jsonl or spans", format, parseOutputFormat)
}

func parseOutputFormat(name string) (corpus.Format, error) {
	format, err := corpus.ParseFormat(name)
	if nearest := (map[corpus.Format]corpus.Format{corpus.Text: corpus.Words, corpus.Brat: corpus.Spans})[format]; nearest != "" {
		return "", fmt.Errorf("%s is for input only; %s is the nearest output format", format, nearest)
	}
	return format, err
}

// OffsetsFlag is --offsets.
func OffsetsFlag(unit *corpus.Unit) cli.Flag {
	const usage = "count offsets in `UNIT`: bytes (the default), chars (for Python) or utf16 (for JavaScript and Java)"
	return parsedFlag("offsets", usage, unit, corpus.ParseUnit)
}

// EncodingFlag is --encoding.
func EncodingFlag(encoding *string) cli.Flag {
	return &cli.StringFlag{
		Name:        "encoding",
		Usage:       "read the input as `NAME`: gbk, big5, latin1...",
		DefaultText: "UTF-8, or what a byte order mark says",
		Destination: encoding,
		Action: func(_ *cli.Context, name string) error {
			return FlagError("--encoding", textio.CheckEncoding(name))
		},
	}
}

// readerFlag sets a field of corpus.Options. They are checked together, since a column cannot hold both words and labels.
func readerFlag(name, usage, otherwise string, field *string) cli.Flag {
	check := func(c *cli.Context, _ string) error {
		o := corpus.Options{Label: c.String("label"), WordColumn: c.String("word-column"), InputOffsets: c.String("input-offsets")}
		return Usage(o.Check())
	}
	return &cli.StringFlag{Name: name, Usage: usage, DefaultText: otherwise, Destination: field, Action: check}
}

// LabelFlag is --label.
func LabelFlag(label *string) cli.Flag {
	return readerFlag("label", "the `COLUMN` of the labels: upos, xpos, feats, lemma, all of those, or a number counted from 0", "UPOS, or the last column", label)
}

// WordColumnFlag is --word-column.
func WordColumnFlag(column *string) cli.Flag {
	return readerFlag("word-column", "in columns, the words are in column `N`, counted from 0", "0", column)
}

// CorpusFlags returns --format, --encoding, --label, --word-column and --input-offsets.
func CorpusFlags(o *corpus.Options) []cli.Flag {
	const usage = "the corpus's ranges count `UNIT`: chars, utf16, bytes or graphemes; chars-lf and the like count CRLF as one"
	unit := readerFlag("input-offsets", usage, "what the file shows", &o.InputOffsets)
	return []cli.Flag{FormatFlag(&o.Format), EncodingFlag(&o.Encoding), LabelFlag(&o.Label), WordColumnFlag(&o.WordColumn), unit}
}

// OutputFlag is -o.
func OutputFlag(path *string) *cli.StringFlag {
	return &cli.StringFlag{
		Name:        "output",
		Aliases:     []string{"o"},
		Usage:       "write to `FILE`, which is replaced only if the command succeeds",
		TakesFile:   true,
		Destination: path,
		Action: func(_ *cli.Context, path string) error {
			if strings.EqualFold(filepath.Ext(path), ".gz") {
				return Usagef("-o does not compress, so %s could not be read back; drop the .gz, or pipe the output to gzip", path)
			}
			return nil
		},
	}
}

// FilesFlag is a flag that may be repeated, and whose files add up.
func FilesFlag(name, usage string, paths *[]string) *cli.StringSliceFlag {
	return &cli.StringSliceFlag{
		Name: name, Usage: usage, TakesFile: true, KeepSpace: true,
		Action: func(_ *cli.Context, given []string) error {
			*paths = given
			return nil
		},
	}
}

// ThreadsFlag is --threads.
func ThreadsFlag(threads *int) cli.Flag {
	const most = 4096
	return &cli.IntFlag{
		Name:        "threads",
		Usage:       "work on `N` threads",
		DefaultText: "all cores",
		Destination: threads,
		Action: func(_ *cli.Context, n int) error {
			if n < 0 || n > most {
				return Usagef("--threads needs a number from 1 to %d, or 0 for all cores", most)
			}
			return nil
		},
	}
}

// QuietFlag is -q.
func QuietFlag(quiet *bool) cli.Flag {
	return &cli.BoolFlag{Name: "quiet", Aliases: []string{"q"}, Usage: "print no progress", Destination: quiet}
}

// FlagError blames a flag for err, unless that is nil.
func FlagError(flag string, err error) error {
	if err == nil {
		return nil
	}
	return Usagef("%s: %w", flag, err)
}
