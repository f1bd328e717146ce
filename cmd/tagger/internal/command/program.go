// Package command holds what every command of tagger shares: the console, flags,
// input, output and interrupts.
package command

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v2"
)

// A Program is the tagger binary, or in a test some of its commands.
type Program struct {
	Description string
	Version     string // empty means that of the module
	Commands    func(*Console) []*cli.Command
}

// The exit statuses.
const (
	exitFailure     = 1
	exitUsage       = 2
	ExitInterrupted = 130
)

// usageError is a fault in the command line rather than in the files it names.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Usage marks err, unless it is nil, as a fault in the command line.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// Usagef reports a fault in the command line.
func Usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// Describe builds a command's Description from its text and example command lines.
func Describe(text string, examples ...string) string {
	return strings.TrimSpace(text + "\n\nExamples:\n  " + strings.Join(examples, "\n  "))
}

// Run carries out a command line and returns the exit status.
func (p Program) Run(ctx context.Context, con *Console, args []string) int {
	var help bytes.Buffer // urfave would drop a failure to write it
	app := p.newApp(con, &help)
	path, rest, err := arrange(app, args)
	if err == nil {
		err = app.RunContext(ctx, append(path, rest...))
	}
	if err == nil && help.Len() > 0 {
		_, err = help.WriteTo(con.Stdout)
	}

	switch {
	case err == nil || IsBrokenPipe(err):
		return 0
	case ctx.Err() != nil:
		if !errors.Is(err, context.Canceled) {
			con.Warn(err)
		}
		fmt.Fprintln(con.Stderr, "tagger: interrupted")
		return ExitInterrupted
	case errors.As(err, new(usageError)):
		fmt.Fprintf(con.Stderr, "tagger: %v\nRun '%s --help' for usage.\n", reword(err), strings.Join(path, " "))
		return exitUsage
	}
	con.Warn(err)
	return exitFailure
}

func (p Program) newApp(con *Console, help io.Writer) *cli.App {
	app := &cli.App{
		Name:        "tagger",
		Usage:       "segment and tag text, and train CRF and HMM sequence labellers",
		UsageText:   "tagger COMMAND [flags] [FILE...]",
		Description: p.Description,
		Commands:    append(p.Commands(con), completionCommand(con)),
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "version", Usage: "print the version", DisableDefaultText: true}},
		// Only --version gets this far without a command.
		Action: func(*cli.Context) error {
			_, err := fmt.Fprintln(con.Stdout, "tagger", p.version())
			return err
		},
		Writer:                    help,
		ErrWriter:                 con.Stderr,
		HideHelpCommand:           true,
		DisableSliceFlagSeparator: true, // templates hold commas
		OnUsageError:              onUsageError,
		ExitErrHandler:            func(*cli.Context, error) {}, // the default calls os.Exit
	}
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
		for _, flag := range command.Flags {
			if toggle, ok := flag.(*cli.BoolFlag); ok && !toggle.Value {
				toggle.DisableDefaultText = true // keeps "(default: false)" out of the help
			}
		}
		prepare(command.Subcommands)
	}
}

func onUsageError(_ *cli.Context, err error, _ bool) error {
	message := strings.Replace(err.Error(), ": parse error", ": it is not a number of the right kind", 1)
	return usageError{errors.New(message)}
}

func (p Program) version() string {
	if p.Version != "" {
		return p.Version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
