package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v2"
)

// commands lists the commands in the order that help shows them.
func commands(con *console) []*cli.Command {
	return []*cli.Command{
		tagCommand(con),
		segmentCommand(con),
		trainCommand(con),
		evalCommand(con),
		inspectCommand(con),
		convertCommand(con),
		exportCommand(con),
		markovCommand(con),
		hmmCommand(con),
		completionCommand(con),
	}
}

// console is all that a command knows of the process around it.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
}

const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// version is set for a release, with -ldflags "-X main.version=v1.2.3".
var version string

// usageError is a fault in the command line rather than in the files it names.
type usageError struct{ error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// describe builds a command's Description from its text and example command lines.
func describe(text string, examples ...string) string {
	return strings.TrimSpace(text + "\n\nExamples:\n  " + strings.Join(examples, "\n  "))
}

// run carries out a command line and returns the exit status.
func run(ctx context.Context, con *console, args []string) int {
	var help bytes.Buffer // urfave would drop a failure to write it
	app := newApp(con, &help)
	path, rest, err := arrange(app, args)
	if err == nil {
		err = app.RunContext(ctx, append(path, rest...))
	}
	if err == nil && help.Len() > 0 {
		_, err = help.WriteTo(con.stdout)
	}

	switch {
	case err == nil || isBrokenPipe(err):
		return 0
	case ctx.Err() != nil:
		if !errors.Is(err, context.Canceled) {
			fmt.Fprintln(con.stderr, "tagger:", err)
		}
		fmt.Fprintln(con.stderr, "tagger: interrupted")
		return exitInterrupted
	case errors.As(err, new(usageError)):
		fmt.Fprintf(con.stderr, "tagger: %v\nRun '%s --help' for usage.\n", err, strings.Join(path, " "))
		return exitUsage
	}
	fmt.Fprintln(con.stderr, "tagger:", err)
	return exitFailure
}

func newApp(con *console, help io.Writer) *cli.App {
	app := &cli.App{
		Name:      "tagger",
		Usage:     "segment and tag text, and train CRF and HMM sequence labellers",
		UsageText: "tagger COMMAND [flags] [FILE...]",
		Description: describe("No file, or -, means standard input. Flags may come before or after files.",
			"echo '他在北京读书。' | tagger tag",
			"tagger train -o pos.model train.conllu",
			"tagger eval -m pos.model test.conllu",
			"tagger train --help"),
		Commands: commands(con),
		Flags:    []cli.Flag{&cli.BoolFlag{Name: "version", Usage: "print the version"}},
		// Only --version gets this far without a command.
		Action: func(*cli.Context) error {
			_, err := fmt.Fprintln(con.stdout, "tagger", buildVersion())
			return err
		},
		Writer:                    help,
		ErrWriter:                 con.stderr,
		HideHelpCommand:           true,
		DisableSliceFlagSeparator: true, // templates hold commas
		OnUsageError:              onUsageError,
		ExitErrHandler:            func(*cli.Context, error) {}, // the default calls os.Exit
	}
	tidyFlags(app.Flags)
	prepare(app.Commands)
	return app
}

// prepare gives every command, at any depth, the settings that they all need.
func prepare(commands []*cli.Command) {
	for _, command := range commands {
		command.HideHelpCommand = true // or a file named "help" would print help
		command.OnUsageError = onUsageError
		if len(command.Subcommands) == 0 {
			command.CustomHelpTemplate = cli.CommandHelpTemplate
		}
		if action := command.Action; action != nil {
			command.Action = func(c *cli.Context) error {
				if err := checkFinite(c); err != nil {
					return err
				}
				return action(c)
			}
		}
		tidyFlags(command.Flags)
		prepare(command.Subcommands)
	}
}

// tidyFlags keeps "(default: false)" out of the help.
func tidyFlags(flags []cli.Flag) {
	for _, flag := range flags {
		if toggle, ok := flag.(*cli.BoolFlag); ok && !toggle.Value {
			toggle.DisableDefaultText = true
		}
	}
}

func onUsageError(_ *cli.Context, err error, _ bool) error {
	message := strings.Replace(err.Error(), ": parse error", ": it is not a number of the right kind", 1)
	return usageError{errors.New(message)}
}

// checkFinite refuses NaN and Inf, which the flag package takes for numbers.
func checkFinite(c *cli.Context) error {
	for _, flag := range c.Command.Flags {
		name := flag.Names()[0]
		var values []float64
		switch flag.(type) {
		case *cli.Float64Flag:
			values = []float64{c.Float64(name)}
		case *cli.Float64SliceFlag:
			values = c.Float64Slice(name)
		}
		for _, value := range values {
			if c.IsSet(name) && (math.IsNaN(value) || math.IsInf(value, 0)) {
				return usagef("%s needs a finite number, not %v", dashed(name), value)
			}
		}
	}
	return nil
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
