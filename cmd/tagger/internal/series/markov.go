package series

import (
	"cmp"
	"fmt"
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

// chainAction loads the chain, and calls reply for sequence i of each batch.
func (j *job) chainAction(con *command.Console, reply func(*markov.Chain, *observations, int) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		chain, err := command.Read(c.Context, con, j.modelPath, chainReader(markov.Parse))
		if err != nil {
			return err
		}
		j.modelFormat, j.linesOnly, j.symbols = corpus.Words, true, chain.States()
		return j.answer(c, con, func(o *observations) error {
			return o.eachSequence(c.Context, func(i int, _ hmm.Sequence) error { return reply(chain, o, i) })
		})
	}
}

func markovScoreCommand(con *command.Console) *cli.Command {
	var j job
	return &cli.Command{
		Name:        "score",
		Usage:       "print the natural-log probability of each sequence",
		ArgsUsage:   "[FILE...]",
		Description: command.Describe("A blank line stays blank.", "echo sun sun rain | tagger markov score -m chain.json"),
		Flags:       j.flags(j.chainFlags()...),
		Action: j.chainAction(con, func(chain *markov.Chain, o *observations, i int) error {
			score, err := chain.LogLikelihood(o.sequences[i].Symbols)
			if err == nil {
				j.writeScore(score, o.sequences[i].Len())
			}
			return err
		}),
	}
}

func markovPredictCommand(con *command.Console) *cli.Command {
	var j job
	top := 10
	return &cli.Command{
		Name:      "predict",
		Usage:     "print the likeliest states to follow each sequence, as CSV",
		ArgsUsage: "[FILE...]",
		Description: command.Describe("A line is the start of a sequence, so a blank one asks for the first state.",
			"echo sun sun | tagger markov predict -m chain.json --top 3"),
		Flags: append(j.flags(j.chainFlags()...), boundedFlag("top", "print `N` states for each sequence, or 0 for all", &top, 0, 1<<24)),
		Action: j.chainAction(con, func(chain *markov.Chain, o *observations, i int) error {
			next, err := chain.Predict(o.sequences[i].Symbols)
			if err != nil {
				return err
			}
			if err := j.begin(o.table, "sequence", "next", "probability"); err != nil {
				return err
			}
			for _, state := range likeliest(next, cmp.Or(top, len(next))) {
				j.table.Write([]string{o.names[i], j.symbols[state]}, next[state])
			}
			return nil
		}),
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
	var j job
	return &cli.Command{
		Name:  "stationary",
		Usage: "print each state's share of the time in the long run, as CSV",
		Description: command.Describe(
			"The model is a chain or an HMM. If the long run depends on the first state, its\nown start is used.",
			"tagger markov stationary -m chain.json", "tagger markov stationary -m river.json"),
		Flags: j.flags(),
		Action: func(c *cli.Context) error {
			return j.write(c, con, func() error {
				chain, err := command.Read(c.Context, con, j.modelPath, chainReader(parseAnyChain))
				if err != nil {
					return err
				}
				shares, err := chain.Stationary(c.Context)
				if err != nil {
					return fmt.Errorf("%s: %w", j.modelPath, err)
				}
				states := chain.States()
				j.begin(nil, "state", "probability")
				for _, state := range likeliest(shares, len(shares)) {
					j.table.Write([]string{states[state]}, shares[state])
				}
				return nil
			})
		},
	}
}
