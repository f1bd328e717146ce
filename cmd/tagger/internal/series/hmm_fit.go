package series

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/models/hmm"
)

type hmmFitter struct {
	input                input
	options              hmm.Options
	picture              hmmPicture
	initPath, outputPath string
	mostStates           int // 0 unless --states is a range
	quiet, trace         bool

	batches   []*observations
	sequences []hmm.Sequence // of all the batches
}

func hmmFitCommand(con *command.Console) *cli.Command {
	var f hmmFitter
	return &cli.Command{
		Name:      "fit",
		Usage:     "learn a model from sequences whose states are known, unknown or both",
		ArgsUsage: "[FILE...]",
		Description: command.Describe(
			"Symbols or a CSV column of categories give a discrete model, and columns of\n"+
				"numbers a Gaussian one. The model goes to standard output unless -o names a file.",
			"tagger hmm fit -o weather.json labelled.txt",
			"tagger hmm fit --states 2 --column flow -o river.json --plot river.svg river.csv",
			"tagger hmm fit --states 2-6 --column rain --column flow -o basin.json basin.csv",
			"tagger hmm fit --states 2 --column page --sequence-column user visits.csv",
			"tagger hmm fit --init boxes.json --freeze emissions -o better.json draws.txt"),
		Flags: slices.Concat(f.flags(), f.picture.flags(), f.input.hmmFlags()),
		Action: func(c *cli.Context) error {
			inputs := c.Args().Slice()
			if f.initPath != "" {
				inputs = append(inputs, f.initPath)
			} else if f.options.Freeze != 0 {
				return command.Usagef("--freeze keeps parts of a given model; name it with --init")
			}
			return con.WithPlot(f.picture.path, append(inputs, f.outputPath), f.picture.draw, func() error {
				return con.WriteModel(f.outputPath, isModel, inputs, func(out *command.Output) error {
					if err := f.read(c.Context, con, c.Args().Slice()); err != nil {
						return err
					}
					return f.fit(c.Context, con, out)
				})
			})
		},
	}
}

func (f *hmmFitter) flags() []cli.Flag {
	o := &f.options
	count := func(name, usage, otherwise string, n *int, most int) cli.Flag {
		flag := boundedFlag(name, usage, n, 1, most)
		flag.DefaultText = otherwise
		return flag
	}
	covariance := choiceFlag("covariance", "the `KIND`: diagonal, or full for columns that vary together", "diagonal or full",
		&o.Covariance, map[string]hmm.Covariance{"diagonal": hmm.Diagonal, "full": hmm.Full})
	covariance.DefaultText = "diagonal; a range of --states tries both"
	update := choiceFlag("update", "the `RULE`: baum-welch or max-product", "baum-welch or max-product",
		&o.Update, map[string]hmm.Update{"baum-welch": hmm.BaumWelch, "max-product": hmm.MaxProduct})
	update.DefaultText = "baum-welch"
	return []cli.Flag{
		command.OutputFlag(&f.outputPath),
		&cli.StringFlag{
			Name: "states", Usage: "fit `N` hidden states, or each of a range such as 2-6 and keep the best by BIC",
			DefaultText: "those that the data or --init names", Action: f.setStates,
		},
		covariance,
		count("restarts", "keep the best of `N` seeded starts", "10", &o.Restarts, 10_000),
		count("iterations", "stop after `N` updates", "500", &o.Iterations, 1_000_000_000),
		&cli.Float64Flag{
			Name: "tolerance", Usage: "stop when an update changes the objective by less than `X` for each step; negative is never",
			DefaultText: "1e-8", Destination: &o.Tolerance,
		},
		&cli.Uint64Flag{Name: "seed", Usage: "the same `N` gives the same model", Destination: &o.Seed},
		update,
		&cli.StringFlag{Name: "init", Usage: "start from `MODEL`, whose zeros stay zero", TakesFile: true, Destination: &f.initPath},
		&cli.StringSliceFlag{
			Name: "freeze", Usage: "keep `PART` of --init: start, transitions, emissions, means or variances", Action: f.freeze,
		},
		pseudoCountFlag(&o.Smoothing, "0.01 if every state is known, or else 1e-6"),
		&cli.Float64Flag{
			Name: "variance-floor", Usage: "keep each variance above `SHARE` of its column's",
			DefaultText: "1e-4, or the column's rounding", Destination: &o.VarianceFloor,
		},
		&cli.BoolFlag{Name: "trace", Usage: "print the log-likelihood of every iteration", Destination: &f.trace},
		command.ThreadsFlag(&o.Threads), command.QuietFlag(&f.quiet),
	}
}

func (f *hmmFitter) setStates(_ *cli.Context, value string) error {
	const limit = 2048
	low, high, isRange := strings.Cut(strings.ReplaceAll(value, "–", "-"), "-")
	f.options.States, _ = strconv.Atoi(strings.TrimSpace(low))
	f.mostStates, _ = strconv.Atoi(strings.TrimSpace(high))
	if f.options.States < 1 || max(f.options.States, f.mostStates) > limit || isRange && f.mostStates < f.options.States {
		return command.Usagef("--states needs a number from 1 to %d, or a range such as 2-6", limit)
	}
	return nil
}

func (f *hmmFitter) freeze(_ *cli.Context, names []string) error {
	parts := map[string]hmm.Parts{
		"start": hmm.Start, "transitions": hmm.Transitions, "emissions": hmm.Emissions,
		"means": hmm.Means, "variances": hmm.Variances, "covariances": hmm.Variances,
	}
	for name := range strings.SplitSeq(strings.Join(names, ","), ",") {
		if parts[name] == 0 {
			return command.Usagef("cannot freeze %q; choose from start, transitions, emissions, means, variances", name)
		}
		f.options.Freeze |= parts[name]
	}
	return nil
}

func (f *hmmFitter) read(ctx context.Context, con *command.Console, args []string) (err error) {
	if f.initPath != "" {
		if f.options.Init, err = command.Read(ctx, con, f.initPath, readHMM); err != nil {
			return err
		}
		if err := f.input.suit(f.options.Init.Parameters(), f.initPath); err != nil {
			return err
		}
	}
	err = f.input.each(ctx, con, args, func(o *observations) error {
		if o.table != nil {
			f.options.Columns = o.table.Columns
			// A misspelt name must not wait until the fit is over.
			if _, err := o.table.Find(f.picture.timeColumn); err != nil && f.picture.timeColumn != "" {
				return err
			}
		}
		f.batches = append(f.batches, o)
		f.sequences = append(f.sequences, o.sequences...)
		return nil
	})
	if err == nil && !slices.ContainsFunc(f.sequences, func(s hmm.Sequence) bool { return s.Len() > 0 }) {
		return fmt.Errorf("%s: there is no observation to fit", cmp.Or(strings.Join(args, ", "), command.StdinName))
	}
	return err
}

func (f *hmmFitter) fit(ctx context.Context, con *command.Console, out *command.Output) error {
	pins := func(s hmm.Sequence) bool { return strings.Join(s.States, "") != "" }
	if f.options.States == 0 && f.options.Init == nil && !slices.ContainsFunc(f.sequences, pins) {
		return command.Usagef("the data names no state; say how many to fit with --states")
	}
	if !f.quiet {
		f.describeData(con.Stderr)
		f.options.Progress = hmmProgress(con.Stderr)
	}
	model, report, err := f.fitBest(ctx, con)
	if err != nil {
		return f.locate(err)
	}
	if f.trace {
		for iteration, logLikelihood := range report.LogLikelihoods {
			fmt.Fprintf(con.Stderr, "iteration %d: log-likelihood %.6f\n", iteration, logLikelihood)
		}
	}
	if !f.quiet {
		printHMMReport(con.Stderr, report)
	}
	if err := f.fillPicture(ctx, model, report); err != nil {
		return err
	}
	return model.WriteJSON(out)
}

func (f *hmmFitter) fitBest(ctx context.Context, con *command.Console) (*hmm.Model, *hmm.Report, error) {
	if f.mostStates == 0 {
		return hmm.Fit(ctx, f.sequences, f.options)
	}
	fits, best, err := hmm.Compare(ctx, f.sequences, f.mostStates, f.options)
	if err != nil {
		return nil, nil, err
	}
	if !f.quiet {
		printComparison(con.Stderr, fits, best)
	}
	return fits[best].Model, fits[best].Report, nil
}

func (f *hmmFitter) locate(err error) error {
	if bad, ok := errors.AsType[*hmm.PositionError](err); ok {
		i := bad.Sequence
		for _, o := range f.batches {
			if i < len(o.sequences) {
				return o.locate(i, err)
			}
			i -= len(o.sequences)
		}
	}
	return err
}

func (f *hmmFitter) fillPicture(ctx context.Context, model *hmm.Model, report *hmm.Report) error {
	if f.picture.path == "" {
		return nil
	}
	for _, o := range f.batches {
		err := o.eachSequence(ctx, func(i int, s hmm.Sequence) error {
			path, err := model.Decode(s)
			if err != nil {
				return err
			}
			return f.picture.add(model, o, i, path.States)
		})
		if err != nil {
			return err
		}
	}
	f.picture.decoding.LogLikelihoods = report.LogLikelihoods
	return nil
}
