package series

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/textio"
	"github.com/seqtag/seqtag/models/hmm"
)

// unknownState stands for a state that is not pinned.
const unknownState = "_"

// input says how to read observations.
type input struct {
	series                      corpus.SeriesOptions
	sequenceColumn, stateColumn string
	format                      corpus.Format // of lines of symbols, if the user has said

	visible     bool          // the symbols are the states of a chain
	tablesOnly  bool          // every file is CSV, whatever its name
	linesOnly   bool          // none is, unless a flag says so
	kindKnown   bool          // series.Categories is settled
	modelFormat corpus.Format // the one that suits the model, if there is a model

	symbols, states []string // the model's
	categories      *corpus.Categories
}

// observations are a CSV file, or the lines of symbols that have arrived.
type observations struct {
	sequences []hmm.Sequence
	names     []string // of each sequence: its line number or its cell in the sequence column

	lines []corpus.Sentence
	table *corpus.Series
	rows  [][]int // in table, by sequence and step
}

func (in *input) tableFlags(column string) []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "column", Usage: column, Action: func(_ *cli.Context, names []string) error {
			in.tablesOnly, in.series.Columns = true, names
			return nil
		}},
		&cli.StringFlag{
			Name: "sequence-column", Usage: "rows with the same value in column `NAME` form a sequence",
			DefaultText: "one sequence a file", Destination: &in.sequenceColumn,
		},
		command.EncodingFlag(&in.series.Encoding),
	}
}

func (in *input) hmmFlags() []cli.Flag {
	marks := map[string]byte{"point": '.', ".": '.', "comma": ',', ",": ','}
	return append(in.tableFlags("read the CSV column `NAME`; repeat it for more dimensions, or leave it out for the model's"),
		&cli.StringFlag{
			Name: "state-column", Usage: "column `NAME` has the known states, and is empty or _ elsewhere",
			Destination: &in.stateColumn,
		},
		&cli.BoolFlag{
			Name: "categories", Usage: "the column holds categories, even if they look like numbers",
			Destination: &in.series.Categories,
		},
		choiceFlag("decimal", "the `MARK` in the CSV's numbers: point or comma", "point or comma", &in.series.Decimal, marks),
		symbolFormatFlag("format", "read lines of symbols as `FORMAT`: words, or slash for symbol/STATE", &in.format),
	)
}

// chainFlags also makes the input that of a chain.
func (in *input) chainFlags() []cli.Flag {
	in.visible, in.series.Categories = true, true
	words := map[string]corpus.Format{"words": corpus.Words}
	return append(in.tableFlags("read the states from the CSV column `NAME`"),
		choiceFlag("format", "`words` reads a sequence a line, even from what looks like CSV",
			"words here; for CSV, give --column", &in.format, words))
}

// suit fills in what a model implies, and refuses flags that contradict it.
func (in *input) suit(p hmm.Parameters, path string) error {
	in.kindKnown, in.symbols, in.states = true, p.Symbols, p.States
	if in.series.Columns == nil {
		in.series.Columns = p.Columns
	}
	if !p.Gaussian() {
		in.series.Categories, in.linesOnly = true, p.Columns == nil
		// The slash reader takes plain words too.
		in.modelFormat = corpus.Slash
		if slices.ContainsFunc(p.Symbols, func(symbol string) bool { return strings.Contains(symbol, "/") }) {
			in.modelFormat = corpus.Words
		}
		return nil
	}
	in.tablesOnly = true
	if in.series.Categories {
		return command.Usagef("%s is a model of numbers; leave out --categories", path)
	}
	if dimensions := len(p.Means[0]); max(len(in.series.Columns), 1) != dimensions {
		return command.Usagef("%s needs a --column for each dimension: %d, not %d", path, dimensions, len(in.series.Columns))
	}
	known := map[string]bool{}
	for _, column := range p.Columns {
		known[strings.ToLower(column)] = true
	}
	for d, column := range in.series.Columns {
		if known[strings.ToLower(column)] && !strings.EqualFold(column, p.Columns[d]) {
			return command.Usagef("%s has its columns in the order %q; give --column in that order, or leave it out", path, p.Columns)
		}
	}
	return nil
}

func (in *input) each(ctx context.Context, con *command.Console, args []string, visit func(*observations) error) error {
	tablesOnly := in.tablesOnly || in.sequenceColumn != "" || in.stateColumn != ""
	return con.EachInput(ctx, args, func(r io.Reader, name string) error {
		namedAsTable := in.format == "" && !in.linesOnly && tableName.MatchString(name)
		if !tablesOnly && !namedAsTable {
			return in.readSymbols(r, name, visit)
		}
		batch, err := in.readTable(con, r, name)
		if err != nil {
			return err
		}
		return visit(batch)
	})
}

func pinnedState(label string) string {
	if label == unknownState {
		return ""
	}
	return label
}

func (in *input) readSymbols(r io.Reader, name string, visit func(*observations) error) error {
	options := corpus.Options{Format: cmp.Or(in.format, in.modelFormat), Encoding: in.series.Encoding, Input: true}
	if options.Format == "" {
		text, err := textio.ReadAll(r, name, options.Encoding)
		if err != nil {
			return err
		}
		if looksLikeTable(text) {
			return command.Usagef("%s looks like CSV; choose a column with --column or, if each line is a sequence with "+
				"spaces between its steps, pass --format words", name)
		}
		r = strings.NewReader(text)
		options.Encoding, options.Format = "", corpus.Words
		if !in.visible {
			options.Format = symbolFormat(text)
		}
	}
	reader, err := corpus.NewReader(r, name, options)
	if err != nil {
		return err
	}
	for o := new(observations); ; {
		line, err := reader.Read()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		s := hmm.Sequence{Symbols: line.Words}
		for _, label := range line.Labels {
			s.States = append(s.States, pinnedState(label))
		}
		o.sequences = append(o.sequences, s)
		o.names = append(o.names, fmt.Sprint(line.Line))
		o.lines = append(o.lines, line)
		if !reader.Ready() {
			if err := visit(o); err != nil {
				return err
			}
			o = new(observations)
		}
	}
}

// symbolFormat tells states from the odd symbol such as km/h: states come on
// lines where every token has one.
func symbolFormat(text string) corpus.Format {
	balance := 0
	for line := range strings.Lines(text) {
		tokens, slashed := 0, 0
		for token := range strings.FieldsFuncSeq(line, func(r rune) bool { return r <= ' ' || r == '\u3000' }) {
			tokens++
			if strings.LastIndexByte(token, '/') > 0 {
				slashed++
			}
		}
		if slashed < tokens {
			slashed = -slashed
		}
		balance += slashed
	}
	if balance > 0 {
		return corpus.Slash
	}
	return corpus.Words
}

// locate says where in the input sequence i went wrong.
func (o *observations) locate(i int, err error) error {
	bad, ok := errors.AsType[*hmm.PositionError](err)
	switch {
	case o.table == nil && ok && looksLikeTable(strings.Join(o.lines[i].Words, " ")):
		return fmt.Errorf("%s: %w. If this is CSV, choose a column with --column", o.lines[i].Where(0), err)
	case o.table == nil:
		return fmt.Errorf("%s: %w", o.lines[i].Where(0), err)
	case ok:
		return fmt.Errorf("%s: %s", o.table.Where(o.rows[i][bad.Position]), bad.Problem)
	}
	return fmt.Errorf("%s: %w", o.table.Where(o.rows[i][0]), err)
}

// eachSequence calls visit for each sequence, and locates its errors.
func (o *observations) eachSequence(ctx context.Context, visit func(i int, s hmm.Sequence) error) error {
	for i, s := range o.sequences {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := visit(i, s); err != nil {
			return o.locate(i, err)
		}
	}
	return nil
}
