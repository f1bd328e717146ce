// Package template turns text into attributes by feature templates.
//
// The template language is that of CRF++ with further macros; docs/reference/templates.md
// describes it. An attribute is the text that a template line expands to.
//
// Each macro call is a field (field.go). An Engine has a record for each type of token,
// shared by all goroutines, with the summed weights of every template that looks at one
// token (types.go, record.go). An Expander finds the records of a sentence, looks up the
// conjunctions, which look at more, and adds both up (sum.go). In training an Extractor
// numbers the attributes instead.
package template

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
)

// Limits of a template file.
const (
	maxTemplates  = 1000
	maxLineBytes  = 1000
	maxReach      = 32 // rows from the current token
	maxColumn     = 999
	maxFields     = 1000
	maxExpression = 30000 // by expressionSize
	// maxSharing lets one name cover every row that a template can reach. Each
	// template gets its own copy of the weights that it shares by name.
	maxSharing = 2*maxReach + 1
)

// A Template is one line of a template file.
type Template struct {
	Text string
	Line int
	Edge bool // it makes transition features rather than state features
	// Head begins each of its attributes, and the rest of one is its body.
	Head string

	pattern pattern // of the body
	shift   int     // the row of the first macro, from which the pattern's rows count
	group   int     // of a state template
}

// Templates is a compiled template file. It is immutable and safe to share.
type Templates struct {
	Source string
	// List leaves out the first B line that has no macro, unless it is repeated:
	// Transitions stands for it.
	List        []Template
	Transitions string

	name   string
	groups []group
	fields []field
	bases  []int // the fields that are their own bases
	reach  int   // in rows; at least 1, so that a cache is never empty
}

// Parse compiles template text. Errors begin with name and the line.
func Parse(text, name string) (*Templates, error) {
	ts := &Templates{Source: text, name: name, reach: 1}
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		number++
		if err := ts.addLine(strings.TrimSpace(line), number); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	if len(ts.List) == 0 && ts.Transitions == "" {
		return nil, fmt.Errorf("%s: there is no template in it: write lines such as U00:%%x[0,0]", name)
	}
	// As in CRF++, a repeated line gives one attribute twice, and only the List can hold that.
	if i := slices.IndexFunc(ts.List, func(t Template) bool { return t.Text == ts.Transitions }); i >= 0 {
		repeat := ts.List[i]
		repeat.pattern.literals = slices.Clone(repeat.pattern.literals)
		ts.List = append(ts.List, repeat)
		ts.Transitions = ""
	}
	ts.splitHeads()
	if err := ts.checkSharing(); err != nil {
		return nil, err
	}
	ts.groupByPattern()
	return ts, nil
}

func (ts *Templates) checkSharing() error {
	sharing := map[string]int{}
	for _, t := range ts.List {
		sharing[t.Head]++
		if sharing[t.Head] > maxSharing {
			return fmt.Errorf("%s: more than %d templates share a name, which is the limit: "+
				"start every template with a name of its own and a colon, as in U01:%%x[0,0]", ts.name, maxSharing)
		}
	}
	return nil
}

func (ts *Templates) addLine(line string, number int) error {
	switch {
	case line == "" || line[0] == '#':
		return nil
	case len(line) > maxLineBytes || len(ts.List) == maxTemplates:
		return fmt.Errorf("the limit is %d templates of %d bytes each", maxTemplates, maxLineBytes)
	case line[0] != 'U' && line[0] != 'B':
		return fmt.Errorf("%q is not a template: start it with U (state), B (transition) or # (comment)", line)
	case line[0] == 'B' && !strings.Contains(line, "%") && ts.Transitions == "":
		ts.Transitions = line
		return nil
	}
	t := Template{Text: line, Line: number, Edge: line[0] == 'B'}
	for rest := line; ; {
		literal, macro, found := strings.Cut(rest, "%")
		t.pattern.literals = append(t.pattern.literals, literal)
		if !found {
			break
		}
		p, after, err := ts.parseMacro(macro)
		if err != nil {
			return err
		}
		rest = after
		if len(t.pattern.parts) == 0 {
			t.shift = p.row
		}
		ts.reach = max(ts.reach, p.row, -p.row)
		t.pattern.parts = append(t.pattern.parts, part{p.field, p.row - t.shift})
	}
	ts.List = append(ts.List, t)
	return nil
}

// parseMacro reads names[row,col] or names[row,col,argument] from the start of text.
func (ts *Templates) parseMacro(text string) (p part, rest string, err error) {
	names, inside, opened := strings.Cut(text, "[")
	closing := "]"
	if quote := strings.Index(inside, `"`); quote >= 0 && quote < strings.Index(inside, "]") {
		closing = `"]`
	}
	inside, rest, closed := strings.Cut(inside, closing)
	fields := strings.SplitN(inside, ",", 3)
	if !opened || !closed || len(fields) < 2 {
		return p, "", fmt.Errorf("%q is not a macro: write it like %%x[row,col]", "%"+text)
	}
	row, rowErr := strconv.Atoi(strings.TrimSpace(fields[0]))
	column, columnErr := strconv.Atoi(strings.TrimSpace(fields[1]))
	if rowErr != nil || columnErr != nil || row < -maxReach || row > maxReach || column < 0 || column > maxColumn {
		return p, "", fmt.Errorf("in %%%s[%s] the row must be from -%d to %[3]d, and the column from 0 to %d",
			names, inside, maxReach, maxColumn)
	}
	arguments := fields[2:]
	current := ts.addField(field{column: column, parent: -1})
	for name := range strings.SplitSeq(names, ".") {
		if name == "x" {
			continue
		}
		i := slices.IndexFunc(macros[:], func(m macro) bool { return m.name == name })
		if i < 0 {
			return p, "", fmt.Errorf("there is no macro %%%s: the macros are %s", name, macroNames())
		}
		f := field{column: column, parent: current, macro: &macros[i]}
		for _, hidden := range f.macro.reads {
			f.parent = ts.addField(field{column: column, parent: f.parent, macro: hidden})
		}
		if kind := f.macro.argument; kind != noArgument {
			if len(arguments) == 0 {
				return p, "", fmt.Errorf("%%%s needs %s after the row and column", name, kind)
			}
			if err := f.setArgument(kind, strings.TrimSpace(arguments[0])); err != nil {
				return p, "", fmt.Errorf("%%%s needs %s: %w", name, kind, err)
			}
			arguments = nil
		}
		current = ts.addField(f)
	}
	if len(arguments) > 0 {
		return p, "", fmt.Errorf("%%%s takes only a row and a column", names)
	}
	if len(ts.fields) > maxFields {
		return p, "", fmt.Errorf("the limit is %d different macros", maxFields)
	}
	return part{current, row}, rest, nil
}

func (f *field) setArgument(kind argumentKind, text string) (err error) {
	f.argument = text
	if kind == lengthArgument {
		f.length, err = strconv.Atoi(text)
		if err != nil || f.length < 1 {
			return fmt.Errorf("%q is not one", text)
		}
		return nil
	}
	expression, quoted := strings.CutPrefix(text, `"`)
	if !quoted {
		return errors.New("the quotes are missing")
	}
	if expressionSize(expression) > maxExpression {
		return errors.New("this one is too large once its repeats are written out")
	}
	f.expression, err = regexp.Compile(expression)
	return err
}

// expressionSize is in proportion to the memory of a compiled expression, which
// counted repeats can make thousands of times that of its text. It is 0 for a bad one.
func expressionSize(expression string) (size int) {
	if parsed, err := syntax.Parse(expression, syntax.Perl); err == nil {
		program, _ := syntax.Compile(parsed.Simplify())
		for _, step := range program.Inst {
			size += 10 + len(step.Rune)
		}
	}
	return size
}

func (ts *Templates) addField(f field) int {
	i := slices.IndexFunc(ts.fields, func(g field) bool {
		return g.column == f.column && g.parent == f.parent && g.macro == f.macro && g.argument == f.argument
	})
	if i >= 0 {
		return i
	}
	f.base = len(ts.fields)
	f.tags = len(ts.tagFields())
	if f.macro != nil && f.macro.scan == nil {
		f.base = ts.fields[f.parent].base
	}
	if f.base == len(ts.fields) {
		ts.bases = append(ts.bases, f.base)
	}
	ts.fields = append(ts.fields, f)
	return len(ts.fields) - 1
}
