package series

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/models/hmm"
)

var (
	tableName = regexp.MustCompile(`(?i)\.[ct]sv(\.gz)?$`)
	// likeNumber also matches 12%, $5, 40 mm and USD 5.2, which must not pass for categories.
	likeNumber = regexp.MustCompile(`^\PL*\pN|\d[.,]\d`)
)

// readTable reads a CSV file, and parts its rows into sequences.
func (in *input) readTable(con *command.Console, r io.Reader, name string) (*observations, error) {
	table, err := in.readSeries(con, r, name)
	if err != nil {
		return nil, err
	}
	var ids, states []string
	if in.sequenceColumn != "" {
		if ids, err = corpus.NewCategories(nil, con.Warn).Read(table, in.sequenceColumn); err != nil {
			return nil, err
		}
	}
	if in.stateColumn != "" {
		if states, err = corpus.NewCategories(in.states, con.Warn).Read(table, in.stateColumn); err != nil {
			return nil, err
		}
	}
	idColumn, _ := table.Find(in.sequenceColumn)
	o, index := &observations{table: table}, map[string]int{}
	for row := range table.Rows {
		id := name
		if ids != nil {
			id = cmp.Or(ids[row], table.Rows[row][idColumn]) // a sequence may be called NA
		}
		if id == "" {
			return nil, fmt.Errorf("%s: column %q is empty; name the sequence on every row", table.Where(row), in.sequenceColumn)
		}
		i, seen := index[id]
		if !seen {
			i = len(index)
			index[id] = i
			o.sequences = append(o.sequences, hmm.Sequence{})
			o.names = append(o.names, id)
			o.rows = append(o.rows, nil)
		}
		o.rows[i] = append(o.rows[i], row)
		s := &o.sequences[i]
		switch {
		case table.Values != nil:
			s.Values = append(s.Values, table.Values[row])
		case table.Symbols[row] == "" && in.visible:
			return nil, fmt.Errorf("%s: the state is missing, and a chain needs every one; give it a name, or delete the row",
				table.Where(row))
		default:
			s.Symbols = append(s.Symbols, table.Symbols[row])
		}
		if states != nil {
			s.States = append(s.States, pinnedState(states[row]))
		}
	}
	return o, nil
}

// readSeries reads one column as categories if nothing has said what it holds and no cell is like a number.
func (in *input) readSeries(con *command.Console, r io.Reader, name string) (*corpus.Series, error) {
	o := &in.series
	o.CellsOnly = true
	s, err := corpus.ReadSeries(r, name, *o)
	if err != nil {
		return nil, err
	}
	undecided := !in.kindKnown && !o.Categories && len(s.Columns) == 1
	in.kindKnown = true // the first file speaks for the rest
	if undecided {
		c, _ := s.Find(s.Columns[0])
		o.Categories = !slices.ContainsFunc(s.Rows, func(row []string) bool { return likeNumber.MatchString(row[c]) })
	}
	switch {
	case !o.Categories:
		err = s.ReadNumbers(o.Decimal)
		if undecided && err != nil && strings.Contains(err.Error(), "is not a number") {
			err = fmt.Errorf("%w. If the column holds categories, pass --categories", err)
		}
		return s, err
	case o.Columns == nil: // the header looks like one of them
		return nil, command.Usagef("%s: name the column with --column; if %q is not its name, add a header above that",
			s.Where(0), s.Columns[0])
	case in.categories == nil:
		in.categories = corpus.NewCategories(in.symbols, con.Warn)
	}
	s.Symbols, err = in.categories.Read(s, s.Columns[0])
	return s, err
}

// looksLikeTable reports whether text that came as lines of symbols is more likely CSV.
func looksLikeTable(text string) bool {
	var top []string
	whole := 0 // lines that would be one symbol, separators and all
	for line := range strings.Lines(text) {
		if words := len(strings.Fields(line)); words > 0 {
			top = append(top, line)
			if words == 1 && strings.ContainsAny(strings.Trim(line, ",;|\n"), ",;|") {
				whole++
			}
		}
		if len(top) == 200 {
			break
		}
	}
	text = strings.Join(top, "")
	return 2*whole > len(top) || slices.ContainsFunc([]rune(",;|\t"), func(r rune) bool { return isTable(text, r) })
}

// isTable requires rows of one width. Tabs and lone marks also come between symbols, so
// they need a header too: a first row whose cells never come again.
func isTable(text string, separator rune) bool {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.LazyQuotes = separator, true
	rows, err := reader.ReadAll()
	if err != nil || len(rows) < 3 || len(rows[0]) < 2 {
		return false
	}
	if separator != '\t' && !strings.Contains(text, " "+string(separator)) {
		return true
	}
	below := map[string]bool{}
	for _, cell := range slices.Concat(rows[1:]...) {
		below[strings.TrimSpace(cell)] = true
	}
	return !slices.ContainsFunc(rows[0], func(cell string) bool { return below[strings.TrimSpace(cell)] })
}
