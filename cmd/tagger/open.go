package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unsafe"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/internal/textio"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/en"
	"github.com/seqtag/seqtag/tagger/zh"
)

func builtIn(name string) func() (*tagger.Tagger, error) {
	return map[string]func() (*tagger.Tagger, error){"zh": zh.Load, "en": en.Load}[name]
}

// openModel opens a model file, or the built-in zh or en when no file has that name.
// The encoding is that of a CRF++ text model, and encodingFlag is what sets it.
func openModel(name, encoding, encodingFlag string) (*tagger.Tagger, error) {
	return new(modelFlags).openModel(name, encoding, encodingFlag)
}

func (f *modelFlags) openModel(name, encoding, encodingFlag string) (t *tagger.Tagger, err error) {
	switch info := command.StatPath(name); {
	case builtIn(name) != nil && (info == nil || info.IsDir()):
		return builtIn(name)()
	case encoding == "" && !f.unmapped:
		t, err = tagger.Open(name)
	default:
		t, err = readModel(name, encoding)
	}
	return t, textio.WithEncodingFlag(err, encodingFlag)
}

// readModel keeps nothing of the file open or mapped.
func readModel(path, encoding string) (t *tagger.Tagger, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text := unsafe.String(unsafe.SliceData(data), len(data))
	if strings.HasPrefix(text, magic) {
		t, err = tagger.Parse(text)
	} else {
		if encoding != "" {
			if text, err = textio.ReadAll(strings.NewReader(text), path, encoding); err != nil {
				return nil, err
			}
		}
		t, err = tagger.Read(strings.NewReader(text))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// openModelArgument is openModel for a command whose input is a model, which may be "-".
func openModelArgument(con *command.Console, c *cli.Context, encoding string) (*tagger.Tagger, error) {
	switch name := c.Args().First(); {
	case c.NArg() != 1:
		return nil, command.Usagef("%s needs one model", c.Command.Name)
	case name != "-":
		return openModel(name, encoding, "--model-encoding")
	case encoding != "":
		return nil, command.Usagef("--model-encoding needs the model in a file")
	}
	t, err := tagger.Read(con.Stdin)
	return t, textio.WithEncodingFlag(err, "")
}

func modelEncodingFlag(encoding *string) cli.Flag {
	return otherEncodingFlag("model-encoding", "a CRF++ text model", encoding)
}

// otherEncodingFlag names the encoding of a file that is not the input. Such a
// file is often UTF-8 beside a GBK corpus, so --encoding does not reach it.
func otherEncodingFlag(name, file string, encoding *string) cli.Flag {
	return &cli.StringFlag{
		Name: name, Usage: "read " + file + " as `NAME`", DefaultText: "UTF-8", Destination: encoding,
		Action: func(_ *cli.Context, value string) error {
			return command.FlagError("--"+name, textio.CheckEncoding(value))
		},
	}
}

const magic = "\x89SEQTAG\n"

// isModel recognises a model file of any version, or a CRF++ text model, by how it starts.
func isModel(file io.Reader) bool {
	head, _ := io.ReadAll(io.LimitReader(file, 64))
	return bytes.HasPrefix(head, []byte(magic)) || bytes.HasPrefix(head, []byte("version: 100"))
}
