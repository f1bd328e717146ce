package series

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/models/hmm"
	"github.com/seqtag/seqtag/models/markov"
)

// MarkovCommand is tagger markov.
func MarkovCommand(con *command.Console) *cli.Command {
	return &cli.Command{
		Name:  "markov",
		Usage: "fit, score and sample visible Markov chains (n-gram models)",
		Description: command.Describe(
			"A chain is JSON. Sequences come one a line, with spaces between the states, or\nfrom CSV with --column.",
			"tagger markov fit --order 2 -o chain.json days.txt",
			"echo sun sun | tagger markov predict -m chain.json"),
		Subcommands: []*cli.Command{
			markovFitCommand(con), markovScoreCommand(con), markovPredictCommand(con),
			markovStationaryCommand(con), markovSampleCommand(con),
		},
	}
}

func markovFitCommand(con *command.Console) *cli.Command {
	var (
		order   = 1
		options markov.Options
		in      input
		path    string
	)
	return &cli.Command{
		Name:      "fit",
		Usage:     "count a chain from sequences",
		ArgsUsage: "[FILE...]",
		Description: command.Describe("The chain goes to standard output unless -o names a file.",
			"tagger markov fit --smoothing 0 days.txt",
			"tagger markov fit --column page --sequence-column user visits.csv",
			"tagger markov fit --order 2 -o trigrams.json words.txt"),
		Flags: append([]cli.Flag{
			command.OutputFlag(&path),
			boundedFlag("order", "each state depends on the `N` before it", &order, 0, 16),
			pseudoCountFlag(&options.Smoothing, "Witten-Bell interpolation"),
		}, in.chainFlags()...),
		Action: func(c *cli.Context) error {
			collectOften()
			return con.WriteModel(path, isModel, c.Args().Slice(), func(out *command.Output) error {
				var sequences [][]string
				longest := 0
				err := in.each(c.Context, con, c.Args().Slice(), func(o *observations) error {
					for _, s := range o.sequences {
						sequences = append(sequences, s.Symbols)
						longest = max(longest, s.Len())
					}
					return nil
				})
				if err != nil {
					return err
				}
				if longest == 1 && order > 0 && !in.tablesOnly {
					fmt.Fprintln(con.Stderr, noTransitions)
				}
				chain, err := markov.Fit(c.Context, sequences, order, options)
				if err != nil {
					return err
				}
				return chain.WriteJSON(out)
			})
		},
	}
}

// collectOften keeps the heap near the size of a large chain. That costs little, since a chain holds few pointers.
func collectOften() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(20)
	}
}

// markovJob is what the commands that apply a chain to sequences share.
type markovJob struct {
	input
	modelPath, outputPath string

	chain *markov.Chain
}

func (j *markovJob) flags() []cli.Flag {
	return append([]cli.Flag{modelFlag(&j.modelPath), command.OutputFlag(&j.outputPath)}, j.chainFlags()...)
}

// run loads the chain, and calls answer for sequence i of each batch.
func (j *markovJob) run(c *cli.Context, con *command.Console, answer func(*command.Output, *observations, int) error) (err error) {
	if j.chain, err = readChain(c.Context, con, j.modelPath, markov.Parse); err != nil {
		return err
	}
	j.modelFormat, j.linesOnly, j.symbols = corpus.Words, true, j.chain.States()
	return con.WriteOutput(j.outputPath, append(c.Args().Slice(), j.modelPath), func(out *command.Output) error {
		return j.each(c.Context, con, c.Args().Slice(), func(o *observations) error {
			if err := o.eachSequence(c.Context, func(i int, _ hmm.Sequence) error { return answer(out, o, i) }); err != nil {
				return err
			}
			return out.Flush()
		})
	})
}

func markovScoreCommand(con *command.Console) *cli.Command {
	var job markovJob
	return &cli.Command{
		Name:        "score",
		Usage:       "print the natural-log probability of each sequence",
		ArgsUsage:   "[FILE...]",
		Description: command.Describe("A blank line stays blank.", "echo sun sun rain | tagger markov score -m chain.json"),
		Flags:       job.flags(),
		Action: func(c *cli.Context) error {
			return job.run(c, con, func(out *command.Output, o *observations, i int) error {
				score, err := job.chain.LogLikelihood(o.sequences[i].Symbols)
				if err != nil {
					return err
				}
				return writeScore(out, score, o.sequences[i].Len())
			})
		},
	}
}

func markovPredictCommand(con *command.Console) *cli.Command {
	var (
		job   markovJob
		top   = 10
		table csvOutput
	)
	return &cli.Command{
		Name:      "predict",
		Usage:     "print the likeliest states to follow each sequence, as CSV",
		ArgsUsage: "[FILE...]",
		Description: command.Describe("A line is the start of a sequence, so a blank one asks for the first state.",
			"echo sun sun | tagger markov predict -m chain.json --top 3"),
		Flags: append(job.flags(), boundedFlag("top", "print `N` states for each sequence, or 0 for all", &top, 0, 1<<24)),
		Action: func(c *cli.Context) error {
			return job.run(c, con, func(out *command.Output, o *observations, i int) error {
				next, err := job.chain.Predict(o.sequences[i].Symbols)
				if err != nil {
					return err
				}
				if err := table.begin(out, o.table, "sequence", "next", "probability"); err != nil {
					return err
				}
				for _, state := range likeliest(next, cmp.Or(top, len(next))) {
					table.Write([]string{o.names[i], job.symbols[state]}, next[state])
				}
				return table.Flush()
			})
		},
	}
}

// likeliest returns the n likeliest states in order. It never sorts more than twice as many.
func likeliest(probabilities []float64, n int) (states []int) {
	least := -1.0
	for state, p := range probabilities {
		if p > least {
			states = append(states, state)
		}
		if len(states) == 2*n || state == len(probabilities)-1 {
			slices.SortStableFunc(states, func(a, b int) int { return cmp.Compare(probabilities[b], probabilities[a]) })
			states = states[:min(n, len(states))]
			least = probabilities[states[len(states)-1]]
		}
	}
	return states
}

func markovStationaryCommand(con *command.Console) *cli.Command {
	var modelPath, outputPath string
	return &cli.Command{
		Name:  "stationary",
		Usage: "print each state's share of the time in the long run, as CSV",
		Description: command.Describe(
			"The model is a chain or an HMM. If the long run depends on the first state, its\nown start is used.",
			"tagger markov stationary -m chain.json", "tagger markov stationary -m river.json"),
		Flags: []cli.Flag{modelFlag(&modelPath), command.OutputFlag(&outputPath)},
		Action: func(c *cli.Context) error {
			if c.Args().Present() {
				return command.Usagef("stationary reads no file; give the chain with -m")
			}
			chain, err := readChain(c.Context, con, modelPath, parseAnyChain)
			if err != nil {
				return err
			}
			return con.WriteOutput(outputPath, []string{modelPath}, func(out *command.Output) error {
				shares, err := chain.Stationary(c.Context)
				if err != nil {
					return fmt.Errorf("%s: %w", modelPath, err)
				}
				table, states := corpus.NewSeriesWriter(out.Writer, corpus.Dialect{}), chain.States()
				table.Write([]string{"state", "probability"})
				for _, state := range likeliest(shares, len(shares)) {
					table.Write([]string{states[state]}, shares[state])
				}
				return table.Flush()
			})
		},
	}
}

func markovSampleCommand(con *command.Console) *cli.Command {
	var sample sampling
	return &cli.Command{
		Name:  "sample",
		Usage: "draw sequences from a chain",
		Description: command.Describe("Each sequence is a line.",
			"tagger markov sample -m chain.json --length 10 --count 3 --seed 7"),
		Flags: sample.flags(),
		Action: func(c *cli.Context) error {
			chain, err := readChain(c.Context, con, sample.modelPath, markov.Parse)
			if err != nil {
				return err
			}
			return sample.run(c, con, func(out *command.Output, random *rand.Rand, _ int) error {
				return writeTokens(out, corpus.Words, chain.Sample(random, sample.length), nil)
			})
		},
	}
}
