package series

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/models/markov"
)

// sampling is the job of the sample commands.
type sampling struct {
	job
	length, count int
}

func (j *sampling) flags() []cli.Flag {
	j.length, j.count = 20, 1
	return j.job.flags(
		boundedFlag("length", "draw `N` steps for each sequence", &j.length, 1, 10_000_000),
		boundedFlag("count", "draw `N` sequences", &j.count, 1, 1_000_000_000),
		&cli.Uint64Flag{Name: "seed", Usage: "the same `N` gives the same sample"})
}

// run calls draw for each sequence, whose number counts from 1.
func (j *sampling) run(c *cli.Context, con *command.Console, draw func(random *rand.Rand, number int) error) error {
	random := rand.New(rand.NewPCG(c.Uint64("seed"), 0))
	return j.write(c, con, func() (err error) {
		for number := 1; number <= j.count && err == nil; number++ {
			err = cmp.Or(draw(random, number), c.Err())
		}
		return err
	})
}

func hmmSampleCommand(con *command.Console) *cli.Command {
	var j sampling
	to := corpus.Slash
	return &cli.Command{
		Name:  "sample",
		Usage: "draw states and observations from a model",
		Description: command.Describe("Symbols come as a line of symbol/STATE for each sequence, and numbers as CSV.",
			"tagger hmm sample -m boxes.json --length 10 --count 3 --seed 7",
			"tagger hmm sample -m boxes.json --to words",
			"tagger hmm sample -m river.json --length 500 -o simulated.csv"),
		Flags: append(j.flags(), symbolFormatFlag("to", "write symbols as `FORMAT`: slash, or words to hide the states", &to)),
		Action: func(c *cli.Context) error {
			model, err := command.Read(c.Context, con, j.modelPath, readHMM)
			if err != nil {
				return err
			}
			// The model's columns keep their names, so that it can read the sample back.
			p := model.Parameters()
			for p.Gaussian() && len(p.Columns) < len(p.Means[0]) {
				p.Columns = append(p.Columns, fmt.Sprint("x", len(p.Columns)+1))
			}
			header := append(withColumns(p.Columns, "", "sequence", "state")[len(p.Columns):], p.Columns...)
			return j.run(c, con, func(random *rand.Rand, number int) error {
				s := model.Sample(random, j.length)
				if !p.Gaussian() {
					return j.writeTokens(to, s.Symbols, s.States)
				}
				err := j.begin(nil, header...)
				for t := 0; t < s.Len() && err == nil; t++ {
					err = j.table.Write([]string{strconv.Itoa(number), s.States[t]}, s.Values[t]...)
				}
				return err
			})
		},
	}
}

func markovSampleCommand(con *command.Console) *cli.Command {
	var j sampling
	return &cli.Command{
		Name:  "sample",
		Usage: "draw sequences from a chain",
		Description: command.Describe("Each sequence is a line.",
			"tagger markov sample -m chain.json --length 10 --count 3 --seed 7"),
		Flags: j.flags(),
		Action: func(c *cli.Context) error {
			chain, err := command.Read(c.Context, con, j.modelPath, chainReader(markov.Parse))
			if err != nil {
				return err
			}
			return j.run(c, con, func(random *rand.Rand, _ int) error {
				return j.writeTokens(corpus.Words, chain.Sample(random, j.length), nil)
			})
		},
	}
}
