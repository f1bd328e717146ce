package main

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

func TestEveryHelpHasExamples(t *testing.T) {
	root := &cli.Command{Subcommands: commands(&console{})}
	for _, m := range appendMenus(nil, nil, root) {
		var stdout, stderr strings.Builder
		status := run(t.Context(), &console{stdout: &stdout, stderr: &stderr}, append(m.path, "--help"))
		_, examples, _ := strings.Cut(stdout.String(), "Example")
		if status != 0 || stderr.Len() > 0 || !strings.Contains(examples, strings.Join(append([]string{"tagger"}, m.path...), " ")) {
			t.Errorf("%v: status %d\n%s%s", m.path, status, &stdout, &stderr)
		}
	}
}

func TestNestedCommandArguments(t *testing.T) {
	for line, want := range map[string]string{
		"a b f --rate -1 g":           "f g",
		"a b f --list %x[-1,0] -":     "f - %x[-1,0]",
		"a b --list -- f -- --rate h": "f --rate h --",
		"a b help":                    "help",
		"a b --rate NaN":              "usage",
		"a b --rate=x":                "usage",
		"a b f --rate":                "usage",
		"a b --rat 1":                 "usage",
		"a c":                         "usage",
		"a":                           "usage",
	} {
		var got []string
		app := newApp(&console{}, io.Discard)
		app.Commands = []*cli.Command{{Name: "a", Subcommands: []*cli.Command{{
			Name:  "b",
			Flags: []cli.Flag{&cli.Float64Flag{Name: "rate"}, &cli.StringSliceFlag{Name: "list"}},
			Action: func(c *cli.Context) error {
				got = slices.Concat(c.Args().Slice(), c.StringSlice("list"))
				return nil
			},
		}}}}
		prepare(app.Commands)
		path, rest, err := arrange(app, strings.Fields(line))
		if err == nil {
			err = app.Run(append(path, rest...))
		}
		if errors.As(err, new(usageError)) {
			got = []string{"usage"}
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %q, %v; want %s", line, got, err, want)
		}
	}
}

func TestInterruptedRunLeavesNoOutput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stdin, typed := io.Pipe()
	defer typed.Close()
	go func() {
		io.WriteString(typed, "a/X\n")
		cancel()
	}()
	folder := t.TempDir()
	status := run(ctx, &console{stdin: stdin, stderr: io.Discard}, []string{"convert", "--format=slash", "--to=words", "-o", folder + "/out"})
	if left, _ := os.ReadDir(folder); status != exitInterrupted || len(left) > 0 {
		t.Errorf("status %d, leaving %v", status, left)
	}
}
