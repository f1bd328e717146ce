package graph

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/models/graph"
)

func fitCommand(con *command.Console) *cli.Command {
	var (
		modelPath, outputPath, encoding string
		smoothing                       float64
	)
	return &cli.Command{
		Name:      "fit",
		Usage:     "count a network's tables from a CSV of complete cases",
		ArgsUsage: "[FILE...]",
		Description: command.Describe("The CSV has a column for each variable; other columns are ignored. The graph comes\n"+
			"from -m or from --parents. The network goes to standard output as BIF, unless -o names a file.",
			"tagger graph fit -m lawn.bif -o fitted.bif cases.csv",
			"tagger graph fit --parents rain=sky --parents grass=rain,sprinkler cases.csv"),
		Flags: []cli.Flag{
			modelFlag(&modelPath, "take the variables, states and arcs from the network in `FILE`"),
			&cli.StringSliceFlag{Name: "parents", Usage: "give a variable its parents, as `VAR=PARENT,...`; repeat it for each"},
			&cli.Float64Flag{Name: "smoothing", Usage: "add `X` to every count; 0 is none", Value: 1, Destination: &smoothing},
			command.OutputFlag(&outputPath),
			command.EncodingFlag(&encoding),
		},
		Action: func(c *cli.Context) error {
			if smoothing < 0 {
				return command.Usagef("--smoothing cannot be negative")
			}
			if strings.HasSuffix(strings.ToLower(outputPath), ".uai") {
				return command.Usagef("fit writes BIF, not UAI; end the output's name in .bif")
			}
			variables, parents, err := readStructure(c, con, modelPath)
			if err != nil {
				return err
			}
			inputs := c.Args().Slice()
			if modelPath != "" {
				inputs = append(slices.Clone(inputs), modelPath)
			}
			return con.WriteModel(outputPath, isModel, inputs, func(out *command.Output) error {
				var tables []*corpus.Series
				options := corpus.SeriesOptions{Columns: namesOf(variables), Encoding: encoding, CellsOnly: true, Unordered: true}
				err := con.EachInput(c.Context, c.Args().Slice(), func(r io.Reader, name string) error {
					table, err := corpus.ReadSeries(r, name, options)
					tables = append(tables, table)
					return err
				})
				if err != nil {
					return err
				}
				cases, err := casesOf(tables, variables, con.Warn)
				if err != nil {
					return err
				}
				model, err := graph.Fit(variables, parents, cases, smoothing)
				if bad, ok := errors.AsType[*graph.CaseError](err); ok {
					return fmt.Errorf("%s: %w", where(tables, bad.Case), bad.Err)
				}
				if err != nil {
					return err
				}
				return model.WriteBIF(out)
			})
		},
	}
}

func isModel(r io.Reader) bool {
	_, err := graph.Read(io.LimitReader(r, 1<<30), "")
	return err == nil
}

// readStructure returns the graph to fit. Variables from --parents have no states yet.
func readStructure(c *cli.Context, con *command.Console, modelPath string) ([]graph.Variable, map[string][]string, error) {
	families := c.StringSlice("parents")
	if (modelPath == "") == (len(families) == 0) {
		return nil, nil, command.Usagef("fit needs a graph: give either -m NETWORK or --parents VAR=PARENT,...")
	}
	if modelPath == "" {
		return parseFamilies(families)
	}
	model, err := command.Read(c.Context, con, modelPath, graph.Read)
	if err != nil {
		return nil, nil, err
	}
	if !model.IsNetwork() {
		return nil, nil, fmt.Errorf("%s is a Markov field; only a Bayesian network can be fitted by counting", modelPath)
	}
	return model.Variables(), model.Parents(), nil
}

func parseFamilies(families []string) (variables []graph.Variable, parents map[string][]string, err error) {
	parents = map[string][]string{}
	declared := map[string]bool{}
	for _, family := range families {
		child, list, _ := strings.Cut(family, "=")
		child = strings.TrimSpace(child)
		if list != "" {
			parents[child] = append(parents[child], splitNames(nil, list)...)
		}
		for _, name := range append(slices.Clone(parents[child]), child) {
			if name == "" {
				return nil, nil, command.Usagef("--parents needs VAR=PARENT,... with no empty name, not %q", family)
			}
			if !declared[name] {
				declared[name] = true
				variables = append(variables, graph.Variable{Name: name})
			}
		}
	}
	return variables, parents, nil
}
