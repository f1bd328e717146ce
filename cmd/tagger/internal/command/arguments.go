package command

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
)

// arrange splits a command line into the path of the command, from "tagger" on,
// and the rest with the flags first: urfave takes all that follows a file for a file.
func arrange(app *cli.App, args []string) (path, rest []string, err error) {
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	path = []string{app.Name}
	command := &cli.Command{Flags: app.Flags, Subcommands: app.Commands}
	for len(command.Subcommands) > 0 && len(args) > 0 && !isFlag(args[0]) {
		next := command.Command(args[0])
		if next == nil {
			return path, nil, Usagef("unknown command %q; choose from %s", args[0], commandNames(command))
		}
		command = next
		path = append(path, args[0])
		args = args[1:]
	}

	var flags, files []string
	var given []cli.Flag
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		switch {
		case arg == "--":
			files = append(files, args...)
			args = nil
			continue
		case !isFlag(arg):
			files = append(files, arg)
			continue
		case name == "help" || name == "h":
			return path, []string{"--help"}, nil
		}
		i := slices.IndexFunc(command.Flags, func(flag cli.Flag) bool { return slices.Contains(flag.Names(), name) })
		if i < 0 {
			return path, nil, unknownFlag(command, name)
		}
		flag := command.Flags[i]
		if slices.Contains(given, flag) && namesOneFile(flag) {
			return path, nil, Usagef("%s is given twice, but takes one file", dashed(name))
		}
		flags = append(flags, arg)
		given = append(given, flag)
		if takesValue(flag) && !hasValue {
			if len(args) > 0 {
				value, args = args[0], args[1:]
			}
			flags = append(flags, value)
		}
		if err := checkValue(flag, name, value); err != nil {
			return path, nil, err
		}
	}

	if len(command.Subcommands) > 0 && (len(flags) == 0 || len(files) > 0) {
		return path, nil, Usagef("a command must come first; choose from %s", commandNames(command))
	}
	// Left to urfave, a missing flag would print the help to standard output.
	for _, flag := range command.Flags {
		if f, ok := flag.(cli.RequiredFlag); ok && f.IsRequired() && !slices.Contains(given, flag) {
			return path, nil, Usagef("%s is required", dashed(flag.Names()[0]))
		}
	}
	return path, slices.Concat(flags, []string{"--"}, files), nil
}

// checkValue refuses what the flag package would take: NaN and Inf for numbers, and
// an unset shell variable, as in -m "$MODEL", for the default.
func checkValue(flag cli.Flag, name, value string) error {
	switch flag.(type) {
	case *cli.Float64Flag, *cli.Float64SliceFlag:
		if x, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil && (math.IsNaN(x) || math.IsInf(x, 0)) {
			return Usagef("%s needs a finite number, not %v", dashed(name), x)
		}
	}
	if takesValue(flag) && value == "" {
		return Usagef("%s needs a value", dashed(name))
	}
	return nil
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

func takesValue(flag cli.Flag) bool {
	f, ok := flag.(cli.DocGenerationFlag)
	return ok && f.TakesValue()
}

// namesOneFile goes by the help too, so that no flag escapes by leaving out TakesFile.
func namesOneFile(flag cli.Flag) bool {
	f, ok := flag.(*cli.StringFlag)
	return ok && (f.TakesFile || strings.Contains(f.Usage, "`FILE") || strings.Contains(f.Usage, "`MODEL"))
}

func unknownFlag(command *cli.Command, name string) error {
	if len(command.Subcommands) > 0 {
		return Usagef("unknown flag %s; flags go after the command", dashed(name))
	}
	// urfave always suggests something, however unlike.
	nearest := cli.SuggestFlag(command.Flags, name, true)
	if len(name) > 2 && strings.HasPrefix(nearest, "--"+name[:2]) {
		return Usagef("unknown flag %s; did you mean %s?", dashed(name), nearest)
	}
	return Usagef("unknown flag %s", dashed(name))
}

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

func commandNames(parent *cli.Command) string {
	var names []string
	for _, command := range parent.VisibleCommands() {
		names = append(names, command.Name)
	}
	return strings.Join(names, ", ")
}
