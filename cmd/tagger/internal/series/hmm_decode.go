package series

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/models/hmm"
)

type hmmDecoder struct {
	hmmJob
	nbest     int // 0 asks for the best path without its probability
	pointwise bool
	to        corpus.Format
	picture   hmmPicture
}

func hmmDecodeCommand(con *command.Console) *cli.Command {
	d := hmmDecoder{to: corpus.Words}
	nbest := boundedFlag("nbest", "print the `N` best paths, with their joint log-probabilities", &d.nbest, 1, 100_000)
	nbest.DefaultText = "one path alone"
	return &cli.Command{
		Name:      "decode",
		Usage:     "print the most probable path of states",
		ArgsUsage: "[FILE...]",
		Description: command.Describe(
			"Symbols get a line of states for each line. CSV gets a column called state.\nPinned states are kept.",
			"echo red white red | tagger hmm decode -m boxes.json --nbest 3",
			"echo red/_ white/1 red/_ | tagger hmm decode -m boxes.json",
			"tagger hmm decode -m river.json --plot river.svg river.csv"),
		Flags: d.flags(append([]cli.Flag{
			nbest,
			&cli.BoolFlag{
				Name: "pointwise", Usage: "give each step its most probable state, even if that makes no possible path",
				Destination: &d.pointwise,
			},
			symbolFormatFlag("to", "write `FORMAT`: words for the states alone, or slash for symbol/STATE", &d.to),
		}, d.picture.flags()...)...),
		Action: func(c *cli.Context) error {
			if d.pointwise && d.nbest > 0 {
				return command.Usagef("--pointwise has one answer; leave out --nbest")
			}
			others := append(c.Args().Slice(), d.modelPath, d.outputPath)
			return con.WithPlot(d.picture.path, others, d.picture.draw, func() error { return d.action(con, d.reply)(c) })
		},
	}
}

func (d *hmmDecoder) reply(ctx context.Context, o *observations) error {
	var states []string // by row of the table
	if o.table != nil {
		states = make([]string, len(o.table.Rows))
	}
	err := o.eachSequence(ctx, func(i int, s hmm.Sequence) error {
		paths, err := d.decode(s)
		if err != nil {
			return err
		}
		rank := 0
		for path := range paths {
			rank++
			if rank == 1 {
				if err := d.picture.add(d.model, o, i, path.States); err != nil {
					return err
				}
			}
			switch {
			case o.table == nil:
				err = d.writeLine(s, rank, path)
			case d.nbest > 0:
				err = d.writeRanked(o, i, rank, path)
			default:
				for t, state := range path.States {
					states[o.rows[i][t]] = state
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil || o.table == nil || d.nbest > 0 {
		return err
	}
	return d.writeStates(o, states)
}

func (d *hmmDecoder) decode(s hmm.Sequence) (iter.Seq[hmm.Path], error) {
	if !d.pointwise {
		return d.model.Paths(s, max(d.nbest, 1))
	}
	posterior, err := d.model.Posterior(s)
	if err != nil {
		return nil, err
	}
	return slices.Values([]hmm.Path{{States: posterior.MostProbable()}}), nil
}

func (d *hmmDecoder) writeLine(s hmm.Sequence, rank int, path hmm.Path) error {
	if d.nbest > 0 && s.Len() > 0 {
		fmt.Fprintf(d.out, "%d\t%s\t", rank, formatLogProbability(path.LogProbability))
	}
	words := path.States
	if d.to == corpus.Slash {
		words = s.Symbols
	}
	return d.writeTokens(d.to, words, path.States)
}

// writeStates copies the table with its states. If the known states are in a
// column of that very name, the others fill its gaps.
func (d *hmmDecoder) writeStates(o *observations, states []string) error {
	header, column := withColumns(o.table.Header, "", "state"), len(o.table.Header)
	if c, err := o.table.Find(d.stateColumn); err == nil && o.table.Header[c] == "state" {
		header, column = o.table.Header, c
	}
	if err := d.begin(o.table, header...); err != nil {
		return err
	}
	cells := make([]string, len(header))
	for r, row := range o.table.Rows {
		copy(cells, row)
		cells[column] = states[r]
		d.table.Write(cells)
	}
	return nil
}

// writeRanked repeats the rows of sequence i for one of its paths.
func (d *hmmDecoder) writeRanked(o *observations, i, rank int, path hmm.Path) error {
	if i == 0 && rank == 1 {
		if err := d.begin(o.table, withColumns(o.table.Header, "", "state", "rank", "log_probability")...); err != nil {
			return err
		}
	}
	for t, state := range path.States {
		d.table.Write(append(slices.Clip(o.table.Rows[o.rows[i][t]]), state), float64(rank), path.LogProbability)
	}
	return d.table.Flush() // a closed pipe must stop the search
}
