package series

import (
	"context"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/models/hmm"
)

func hmmScoreCommand(con *command.Console) *cli.Command {
	var j hmmJob
	return &cli.Command{
		Name:      "score",
		Usage:     "print the natural-log likelihood of each sequence",
		ArgsUsage: "[FILE...]",
		Description: command.Describe(
			"Where states are pinned, it is the likelihood of the observations and those\nstates together. A blank line stays blank.",
			"echo red white red | tagger hmm score -m boxes.json",
			"tagger hmm score -m river.json --column flow river.csv"),
		Flags: j.flags(),
		Action: j.action(con, func(ctx context.Context, o *observations) error {
			return o.eachSequence(ctx, func(_ int, s hmm.Sequence) error {
				score, err := j.model.LogLikelihood(s)
				if err == nil {
					j.writeScore(score, s.Len())
				}
				return err
			})
		}),
	}
}

func hmmPosteriorCommand(con *command.Console) *cli.Command {
	var j hmmJob
	var counts bool
	return &cli.Command{
		Name:      "posterior",
		Usage:     "print the probability of each state at each step, as CSV",
		ArgsUsage: "[FILE...]",
		Description: command.Describe("Each state has a column p_STATE, given the whole sequence.",
			"echo red white red | tagger hmm posterior -m boxes.json",
			"tagger hmm posterior -m river.json --counts river.csv"),
		Flags: j.flags(&cli.BoolFlag{
			Name: "counts", Usage: "print each state's expected visits and transitions instead", Destination: &counts,
		}),
		Action: j.action(con, func(ctx context.Context, o *observations) error { return j.posterior(ctx, o, counts) }),
	}
}

func (j *hmmJob) posterior(ctx context.Context, o *observations, counts bool) error {
	header := withColumns([]string{"sequence", "position", "symbol"}, "p_", j.States...)
	var byRow [][]float64
	if counts {
		header = withColumns([]string{"sequence", "state", "visits"}, "to_", j.States...)
	} else if o.table != nil {
		header = withColumns(o.table.Header, "p_", j.States...)
		byRow = make([][]float64, len(o.table.Rows))
	}
	if err := j.begin(o.table, header...); err != nil {
		return err
	}
	err := o.eachSequence(ctx, func(i int, s hmm.Sequence) error {
		posterior, err := j.model.Posterior(s)
		if err != nil || s.Len() == 0 {
			return err
		}
		if counts {
			visits := posterior.Visits()
			for state, moves := range posterior.Transitions() {
				j.table.Write([]string{o.names[i], j.States[state]}, slices.Insert(moves, 0, visits[state])...)
			}
			return nil
		}
		for t, row := range posterior.Gamma() {
			if byRow != nil {
				byRow[o.rows[i][t]] = row
			} else {
				j.table.Write([]string{o.names[i], strconv.Itoa(t + 1), s.Symbols[t]}, row...)
			}
		}
		return nil
	})
	for row := 0; row < len(byRow) && err == nil; row++ {
		j.table.Write(o.table.Rows[row], byRow[row]...)
	}
	return err
}

func hmmPredictCommand(con *command.Console) *cli.Command {
	var j hmmJob
	steps := 1
	return &cli.Command{
		Name:      "predict",
		Usage:     "print the distribution of the next observation, as CSV",
		ArgsUsage: "[FILE...]",
		Description: command.Describe(
			"Each symbol has a column p_SYMBOL, and each dimension mean_NAME and\n"+
				"variance_NAME; a full model adds covariance_NAME_NAME. Then each state's\nprobability follows, as state_NAME.",
			"echo red white red | tagger hmm predict -m boxes.json",
			"tagger hmm predict -m river.json --steps 5 river.csv"),
		Flags:  j.flags(boundedFlag("steps", "predict each of the next `N` steps", &steps, 1, 1_000_000)),
		Action: j.action(con, func(ctx context.Context, o *observations) error { return j.predict(ctx, o, steps) }),
	}
}

func (j *hmmJob) predict(ctx context.Context, o *observations, steps int) error {
	header := withColumns([]string{"sequence", "ahead"}, "p_", j.Symbols...)
	if j.Gaussian() {
		header = withColumns(withColumns(header, "mean_", o.table.Columns...), "variance_", o.table.Columns...)
	}
	for d := 0; j.Covariances != nil && d < len(o.table.Columns); d++ {
		header = withColumns(header, "covariance_"+o.table.Columns[d]+"_", o.table.Columns[d+1:]...)
	}
	if err := j.begin(o.table, withColumns(header, "state_", j.States...)...); err != nil {
		return err
	}
	return o.eachSequence(ctx, func(i int, s hmm.Sequence) error {
		if s.Len() == 0 {
			return nil
		}
		predictions, err := j.model.Predict(s, steps)
		for ahead, p := range predictions {
			numbers := slices.Concat(p.Symbols, p.Means, p.Variances)
			for d, row := range p.Covariances {
				numbers = append(numbers, row[d+1:]...)
			}
			j.table.Write([]string{o.names[i], strconv.Itoa(ahead + 1)}, append(numbers, p.States...)...)
		}
		return err
	})
}
