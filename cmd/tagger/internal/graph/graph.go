// Package graph is the command for Bayesian networks and Markov fields.
package graph

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/models/graph"
)

// Command returns `tagger graph`.
func Command(con *command.Console) *cli.Command {
	return &cli.Command{
		Name:  "graph",
		Usage: "query, sample and fit Bayesian networks and Markov fields",
		Description: command.Describe("A model is a BIF or UAI file, which may be gzipped. All answers are exact.",
			"tagger graph posterior -m lawn.bif --evidence grass=wet rain",
			"tagger graph map -m lawn.bif --evidence grass=wet"),
		Subcommands: []*cli.Command{
			posteriorCommand(con), mapCommand(con), scoreCommand(con), separatedCommand(con), sampleCommand(con), fitCommand(con),
		},
	}
}

// A job is what the commands that ask something of a model share.
type job struct{ modelPath, outputPath string }

func (j *job) flags(more ...cli.Flag) []cli.Flag {
	model := modelFlag(&j.modelPath, "read the network or field from the BIF or UAI `FILE`")
	model.Required = true
	return append([]cli.Flag{model, command.OutputFlag(&j.outputPath)}, more...)
}

func modelFlag(path *string, usage string) *cli.StringFlag {
	return &cli.StringFlag{Name: "model", Aliases: []string{"m"}, Usage: usage, TakesFile: true, Destination: path}
}

func evidenceFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "evidence", Aliases: []string{"e"}, Usage: "observe `VAR=STATE`; repeat it for more variables"}
}

func (j *job) run(c *cli.Context, con *command.Console, answer func(*command.Output, *graph.Model, graph.Assignment) error) error {
	model, err := readModel(c, con, j.modelPath)
	if err != nil {
		return err
	}
	evidence, err := parseEvidence(c.StringSlice("evidence"), namesOf(model.Variables()))
	if err != nil {
		return err
	}
	err = con.WriteOutput(j.outputPath, []string{j.modelPath}, func(out *command.Output) error {
		return answer(out, model, evidence)
	})
	if errors.Is(err, graph.ErrImpossible) && len(evidence) == 0 {
		return fmt.Errorf("%s: the potentials give every joint state a weight of 0", j.modelPath)
	}
	return err
}

func readModel(c *cli.Context, con *command.Console, path string) (model *graph.Model, err error) {
	err = con.ReadInput(c.Context, path, func(r io.Reader, name string) error {
		model, err = graph.Read(r, name)
		return err
	})
	return model, err
}

func namesOf(variables []graph.Variable) (names []string) {
	for _, v := range variables {
		names = append(names, v.Name)
	}
	return names
}

func parseEvidence(pairs, variables []string) (graph.Assignment, error) {
	evidence := graph.Assignment{}
	for _, pair := range pairs {
		name, state, found := strings.Cut(pair, "=")
		if !found {
			return nil, command.Usagef("--evidence needs VAR=STATE, not %q", pair)
		}
		// Either side may hold an =, as the state does in CO2Report=>=7.5.
		for i, r := range pair {
			if r == '=' && slices.Contains(variables, pair[:i]) {
				name, state = pair[:i], pair[i+1:]
				break
			}
		}
		if earlier, repeated := evidence[name]; repeated && earlier != state {
			return nil, command.Usagef("--evidence gives %q two states, %q and %q", name, earlier, state)
		}
		evidence[name] = state
	}
	return evidence, nil
}

func noArguments(c *cli.Context) error {
	if c.Args().Present() {
		return command.Usagef("%s takes no argument such as %q; give the model with -m, and observations with --evidence",
			c.Command.Name, c.Args().First())
	}
	return nil
}
