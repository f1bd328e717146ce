package series

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
)

// A job is what the commands that read a model share. It writes one table for all their inputs.
type job struct {
	input
	modelPath, outputPath string

	out    *command.Output
	table  *corpus.SeriesWriter // nil until begin
	header []string
}

func (j *job) flags(more ...cli.Flag) []cli.Flag {
	model := &cli.StringFlag{
		Name: "model", Aliases: []string{"m"}, Usage: "read the model from the JSON `FILE`",
		Required: true, TakesFile: true, Destination: &j.modelPath,
	}
	return append([]cli.Flag{model, command.OutputFlag(&j.outputPath)}, more...)
}

// write opens the output for work, which need not check its writes.
func (j *job) write(c *cli.Context, con *command.Console, work func() error) error {
	if c.Command.ArgsUsage == "" && c.Args().Present() {
		return command.Usagef("%s reads no file; give the model with -m", c.Command.Name)
	}
	return con.WriteOutput(j.outputPath, append(c.Args().Slice(), j.modelPath), func(out *command.Output) error {
		j.out = out
		return work()
	})
}

// answer calls reply for each batch of observations, and passes on what it wrote.
func (j *job) answer(c *cli.Context, con *command.Console, reply func(*observations) error) error {
	return j.write(c, con, func() error {
		return j.each(c.Context, con, c.Args().Slice(), func(o *observations) error {
			if err := reply(o); err != nil {
				return err
			}
			return j.out.Flush()
		})
	})
}

// begin writes the header the first time, in the dialect of the table that was
// read, if there is one. After that the header must be the same.
func (j *job) begin(read *corpus.Series, header ...string) error {
	if j.table != nil {
		if !slices.EqualFunc(header, j.header, strings.EqualFold) {
			return fmt.Errorf("%s: the columns differ from the first file's; give one file at a time", read.Where(0))
		}
		return nil
	}
	var dialect corpus.Dialect
	if read != nil {
		dialect = read.Dialect
	}
	// Given a bufio.Writer, the table keeps no buffer of its own.
	j.table, j.header = corpus.NewSeriesWriter(j.out.Writer, dialect), header
	return j.table.Write(header)
}

// withColumns adds a column for each name. One that is taken gets a number.
func withColumns(header []string, prefix string, names ...string) []string {
	header = slices.Clone(header)
	taken := map[string]bool{}
	for _, column := range header {
		taken[strings.ToLower(column)] = true
	}
	for _, name := range names {
		column := prefix + name
		for n := 2; taken[strings.ToLower(column)]; n++ {
			column = fmt.Sprintf("%s%s_%d", prefix, name, n)
		}
		header = append(header, column)
	}
	return header
}

// writeTokens writes a line of words, or of word/LABEL.
func (j *job) writeTokens(format corpus.Format, words, labels []string) error {
	line, err := corpus.Encoder{Format: format}.Append(j.out.AvailableBuffer(), &corpus.Sentence{Words: words, Labels: labels}, nil)
	if err == nil {
		_, err = j.out.Write(line)
	}
	return err
}

func formatLogProbability(x float64) string {
	if math.Abs(x) < 5e-9 {
		x = 0 // a certain sequence must not print as -0
	}
	return strconv.FormatFloat(x, 'f', 8, 64)
}

// writeScore answers a blank line with a blank line.
func (j *job) writeScore(score float64, steps int) {
	if steps > 0 {
		j.out.WriteString(formatLogProbability(score))
	}
	j.out.WriteByte('\n')
}
