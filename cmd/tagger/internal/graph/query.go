package graph

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
)

// newTable starts a CSV table. The writer remembers a failed write until Flush.
func newTable(out *command.Output, header ...string) *corpus.SeriesWriter {
	table := corpus.NewSeriesWriter(out, corpus.Dialect{})
	table.Write(header)
	return table
}

func posteriorCommand(con *command.Console) *cli.Command {
	return query(con, &cli.Command{
		Name:      "posterior",
		Usage:     "print the distribution of each variable, given the evidence",
		ArgsUsage: "[VAR...]",
		Description: command.Describe("The CSV has variable, state and probability. No VAR means every variable.",
			"tagger graph posterior -m lawn.bif --evidence grass=wet rain sprinkler"),
		Flags: []cli.Flag{evidenceFlag()},
	}, func(q question) error {
		marginals, err := q.model.Posterior(q.evidence, q.Args().Slice()...)
		if err != nil {
			return err
		}
		table := newTable(q.out, "variable", "state", "probability")
		for _, marginal := range marginals {
			for s, state := range marginal.States {
				table.Write([]string{marginal.Name, state}, marginal.Probabilities[s])
			}
		}
		return table.Flush()
	})
}

func mapCommand(con *command.Console) *cli.Command {
	return query(con, &cli.Command{
		Name:      "map",
		Usage:     "print the most probable joint state of some variables, given the evidence",
		ArgsUsage: "[VAR...]",
		Description: command.Describe("The CSV has variable and state. The other variables are summed out.\n"+
			"No VAR means every variable, which is the most probable explanation.",
			"tagger graph map -m lawn.bif --evidence grass=wet rain sprinkler"),
		Flags: []cli.Flag{evidenceFlag()},
	}, func(q question) error {
		names := q.Args().Slice()
		best, _, err := q.model.MAP(q.evidence, names...)
		if err != nil {
			return err
		}
		if len(names) == 0 {
			names = namesOf(q.model.Variables())
		}
		table := newTable(q.out, "variable", "state")
		for _, name := range names {
			table.Write([]string{name, best[name]})
		}
		return table.Flush()
	})
}

func scoreCommand(con *command.Console) *cli.Command {
	return query(con, &cli.Command{
		Name:  "score",
		Usage: "print ln P(evidence), or ln Z for a Markov field",
		Description: command.Describe("A field's Z is summed over the joint states that agree with the evidence.",
			"tagger graph score -m lawn.bif --evidence grass=wet",
			"tagger graph score -m ring.uai"),
		Flags: []cli.Flag{evidenceFlag()},
	}, func(q question) error {
		score, err := q.model.Score(q.evidence)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(q.out, "%.12g\n", score)
		return err
	})
}

func separatedCommand(con *command.Console) *cli.Command {
	return query(con, &cli.Command{
		Name:      "separated",
		Usage:     "say whether the graph makes two sets of variables independent, given a third",
		ArgsUsage: "VARS VARS",
		Description: command.Describe("It prints true or false. VARS is a variable, or several with commas between them.",
			"tagger graph separated -m lawn.bif --given sky rain sprinkler",
			"tagger graph separated -m lawn.bif --given rain,sprinkler sky grass"),
		Flags: []cli.Flag{&cli.StringSliceFlag{Name: "given", Usage: "take `VARS` as observed; may be repeated"}},
	}, func(q question) error {
		if q.NArg() != 2 {
			return command.Usagef("separated needs two sets of variables, as in: a,b c --given d")
		}
		variables := namesOf(q.model.Variables())
		a := splitNames(variables, q.Args().Get(0))
		b := splitNames(variables, q.Args().Get(1))
		separated, err := q.model.Separated(a, b, splitNames(variables, q.StringSlice("given")...))
		if err != nil {
			return err
		}
		_, err = fmt.Fprintln(q.out, separated)
		return err
	})
}

// splitNames cuts lists at their commas, except a list that is itself a variable's name.
func splitNames(variables []string, lists ...string) (names []string) {
	for _, list := range lists {
		if slices.Contains(variables, list) {
			names = append(names, list)
			continue
		}
		for name := range strings.SplitSeq(list, ",") {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}

func sampleCommand(con *command.Console) *cli.Command {
	return query(con, &cli.Command{
		Name:  "sample",
		Usage: "draw cases from a model, given the evidence",
		Description: command.Describe("The CSV has a column for each variable and a row for each case, as fit reads it.",
			"tagger graph sample -m lawn.bif --count 1000 --seed 7 -o cases.csv"),
		Flags: []cli.Flag{
			evidenceFlag(),
			&cli.IntFlag{Name: "count", Aliases: []string{"n"}, Usage: "draw `N` cases", Value: 1},
			&cli.Uint64Flag{Name: "seed", Usage: "the same `N` gives the same sample"},
		},
	}, func(q question) error {
		if q.Int("count") < 1 {
			return command.Usagef("--count must be 1 or more")
		}
		cases, err := q.model.Sample(rand.New(rand.NewPCG(q.Uint64("seed"), 0)), q.Int("count"), q.evidence)
		if err != nil {
			return err
		}
		table := newTable(q.out, namesOf(q.model.Variables())...)
		for states := range cases {
			if err := table.Write(states); err != nil {
				return err
			}
		}
		return table.Flush()
	})
}
