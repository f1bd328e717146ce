// Package series has the hmm and markov commands.
package series

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/models/hmm"
)

// HMMCommand is tagger hmm.
func HMMCommand(con *command.Console) *cli.Command {
	return &cli.Command{
		Name:  "hmm",
		Usage: "fit, score, decode and sample hidden Markov models of symbols or numbers",
		Description: command.Describe(
			"A model is JSON. Symbols come one sequence a line, as symbol/STATE where a state\n"+
				"is known. Numbers or categories come from CSV, with --column.",
			"tagger hmm fit --states 2 --column flow -o river.json river.csv",
			"tagger hmm decode -m river.json --plot river.svg river.csv",
			"echo red white red | tagger hmm score -m boxes.json"),
		Subcommands: []*cli.Command{
			hmmFitCommand(con), hmmScoreCommand(con), hmmDecodeCommand(con),
			hmmPosteriorCommand(con), hmmPredictCommand(con), hmmSampleCommand(con),
		},
	}
}

// An hmmJob applies an HMM to observations.
type hmmJob struct {
	job
	model *hmm.Model
	hmm.Parameters
}

func (j *hmmJob) flags(more ...cli.Flag) []cli.Flag {
	return append(j.job.flags(more...), j.hmmFlags()...)
}

// action loads the model, and calls reply for each batch of observations.
func (j *hmmJob) action(con *command.Console, reply func(context.Context, *observations) error) cli.ActionFunc {
	return func(c *cli.Context) (err error) {
		if j.model, err = command.Read(c.Context, con, j.modelPath, readHMM); err != nil {
			return err
		}
		j.Parameters = j.model.Parameters()
		if err := j.suit(j.Parameters, j.modelPath); err != nil {
			return err
		}
		return j.answer(c, con, func(o *observations) error { return reply(c.Context, o) })
	}
}
