// Package graph is the command for Bayesian networks and Markov fields.
package graph

import (
	"errors"
	"fmt"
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

// A question is a model with the evidence given for it, and the place for the answer.
type question struct {
	*cli.Context
	model    *graph.Model
	evidence graph.Assignment
	out      *command.Output
}

// query completes a command that asks something of a model. One without ArgsUsage takes no argument.
func query(con *command.Console, cmd *cli.Command, answer func(question) error) *cli.Command {
	var modelPath, outputPath string
	model := modelFlag(&modelPath, "read the network or field from the BIF or UAI `FILE`")
	model.Required = true
	cmd.Flags = append([]cli.Flag{model, command.OutputFlag(&outputPath)}, cmd.Flags...)
	cmd.Action = func(c *cli.Context) (err error) {
		if cmd.ArgsUsage == "" && c.Args().Present() {
			return command.Usagef("%s takes no argument such as %q; give the model with -m, and observations with --evidence",
				cmd.Name, c.Args().First())
		}
		q := question{Context: c}
		if q.model, err = command.Read(c.Context, con, modelPath, graph.Read); err != nil {
			return err
		}
		if q.evidence, err = parseEvidence(c.StringSlice("evidence"), namesOf(q.model.Variables())); err != nil {
			return err
		}
		err = con.WriteOutput(outputPath, []string{modelPath}, func(out *command.Output) error {
			q.out = out
			return answer(q)
		})
		if errors.Is(err, graph.ErrImpossible) && len(q.evidence) == 0 {
			return fmt.Errorf("%s: the potentials give every joint state a weight of 0", modelPath)
		}
		return err
	}
	return cmd
}

func modelFlag(path *string, usage string) *cli.StringFlag {
	return &cli.StringFlag{Name: "model", Aliases: []string{"m"}, Usage: usage, TakesFile: true, Destination: path}
}

func evidenceFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "evidence", Aliases: []string{"e"}, Usage: "observe `VAR=STATE`; repeat it for more variables"}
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
