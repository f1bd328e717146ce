package graph

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

type bifParser struct {
	bifScanner
	model *Model
}

// readBIF reads the variable blocks and then the probability blocks, so that they may
// come in any order. The format allows other blocks, and any text between blocks.
func readBIF(start parser) (*Model, error) {
	p := &bifParser{bifScanner{parser: start}, &Model{}}
	var bodies []bifScanner // where each probability block starts
	var tables []factor
	for t := p.next(); !t.is(""); t = p.next() {
		switch {
		case t.text == "variable":
			p.variable()
		case t.text == "probability":
			bodies = append(bodies, p.bifScanner)
			p.expect("(")
		case t.is("{"):
			p.block(func(bifToken) {})
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	if len(p.model.variables) == 0 {
		return nil, fmt.Errorf("%s: this is neither BIF, which has variable blocks, nor UAI, which starts with BAYES or MARKOV", p.name)
	}

	for i := 0; i < len(bodies) && p.err == nil; i++ {
		p.bifScanner = bodies[i]
		tables = append(tables, factor{scope: p.family()})
		bodies[i] = p.bifScanner
	}
	if p.err == nil {
		p.check(p.model.allocate(tables))
	}
	for i := 0; i < len(bodies) && p.err == nil; i++ {
		p.bifScanner = bodies[i]
		p.probabilities(tables[i])
	}
	return p.finish(p.model, true)
}

// block follows an opening brace. It skips properties, and passes on the first token of every other entry.
func (p *bifParser) block(entry func(first bifToken)) {
	for t := p.next(); !t.is("}") && p.err == nil; t = p.next() {
		switch {
		case t.is(""):
			p.unexpected("", "}")
		case t.text == "property":
			p.skipProperty()
		case !t.is(";"):
			entry(t)
		}
	}
}

// variable reads: rain { type discrete [ 2 ] { yes, no }; }
func (p *bifParser) variable() {
	start := p.line
	v := Variable{Name: strings.Join(texts(p.until("{")), " ")}
	p.block(func(first bifToken) {
		if first.text != "type" || v.States != nil {
			p.unexpected(first.text, "a property, the one type or }")
		}
		kind := strings.Join(texts(p.until("{")), "")
		var size int
		if _, err := fmt.Sscanf(kind, "discrete[%d]", &size); err != nil {
			p.unexpected(kind, "discrete [ N ]")
		}
		v.States = p.states("}", size)
		if len(v.States) != size {
			p.failf("variable %q is said to have %d states, but has %s", v.Name, size, list(v.States))
		}
	})
	end := p.line
	p.line = start
	p.check(p.model.addVariable(v))
	p.line = end
}

// family reads ( wet | rain, sprinkler ) and returns a scope, in which the child is last.
func (p *bifParser) family() []int {
	p.expect("(")
	tokens := p.until(")")
	if len(tokens) == 0 {
		p.unexpected(")", "a variable")
		return nil
	}
	names := texts(tokens)
	scope, err := p.model.findScope(append(names[1:], names[0]))
	p.check(err)
	return scope
}

// probabilities reads the entries of a block into a table, and adds that to the model.
func (p *bifParser) probabilities(table factor) {
	m, start := p.model, p.line
	width := m.sizes[table.child()]
	filled := make([]bool, len(table.values)/width)
	fill := func(r int, row []float64) {
		if filled[r] {
			p.failf("%s is given twice", m.describeRow(table, r))
		} else if len(row) != width {
			p.failf("%s needs %d probabilities, not %d", m.describeRow(table, r), width, len(row))
		} else if err := checkRow(row); err != nil {
			p.failf("%s %w", m.describeRow(table, r), err)
		}
		copy(table.row(r, width), row)
		filled[r] = true
	}

	var fallback []float64
	p.expect("{")
	p.block(func(first bifToken) {
		switch {
		case first.is("("):
			r := p.rowNumber(table.parents())
			fill(r, p.values())
		case first.text == "table":
			for r, row := range p.wholeTable(len(filled), width) {
				fill(r, row)
			}
		case first.text == "default" && fallback == nil:
			fallback = p.values()
		default:
			p.unexpected(first.text, "the parents' states in ( ), a table, the one default or }")
		}
	})
	p.line = start
	for r := 0; r < len(filled) && p.err == nil; r++ {
		if !filled[r] && fallback == nil {
			p.failf("%s is missing", m.describeRow(table, r))
		} else if !filled[r] {
			fill(r, fallback)
		}
	}
	p.check(m.addFactor(table, true))
}

// rowNumber reads the states of the parents, after their opening parenthesis.
func (p *bifParser) rowNumber(parents []int) (r int) {
	names := p.states(")", len(parents))
	if len(names) != len(parents) {
		p.failf("the row needs a state for each of %s, but has %s", list(p.model.names(parents)), list(names))
		return 0
	}
	for i, parent := range parents {
		state, err := p.model.findState(parent, names[i])
		p.check(err)
		r = r*p.model.sizes[parent] + state
	}
	return r
}

// wholeTable reads a table entry as rows. BIF counts in the order of the heading, so the child changes slowest.
func (p *bifParser) wholeTable(height, width int) [][]float64 {
	values := p.values()
	if len(values) != height*width {
		p.failf("the table needs %d probabilities, not %d", height*width, len(values))
		return nil
	}
	rows := make([][]float64, height)
	for i, value := range values {
		rows[i%height] = append(rows[i%height], value)
	}
	return rows
}

func (p *bifParser) values() (values []float64) {
	for _, t := range p.until(";") {
		values = append(values, p.parseValue(t.text))
	}
	return values
}

// WriteBIF writes a network as BIF, with every digit. The format has no way to write
// a Markov field, or a name with a double quote or a line break in it.
func (m *Model) WriteBIF(w io.Writer) error {
	if !m.IsNetwork() {
		return errors.New("BIF cannot hold a Markov field")
	}
	for _, v := range m.variables {
		for _, name := range append(slices.Clone(v.States), v.Name) {
			if strings.ContainsAny(name, "\"\r\n") {
				return fmt.Errorf("BIF cannot hold the name %q; take out its double quotes and line breaks", name)
			}
		}
	}
	out := bufio.NewWriter(w)
	fmt.Fprint(out, "network unknown {\n}\n")
	for _, v := range m.variables {
		fmt.Fprintf(out, "variable %s {\n  type discrete [ %d ] { %s };\n}\n", bifNames(v.Name), len(v.States), bifNames(v.States...))
	}
	for v, table := range m.factors {
		heading := bifNames(m.variables[v].Name)
		if len(table.parents()) > 0 {
			heading += " | " + bifNames(m.names(table.parents())...)
		}
		fmt.Fprintf(out, "probability ( %s ) {\n", heading)
		for r := range len(table.values) / m.sizes[v] {
			label := "table"
			if len(table.parents()) > 0 {
				label = "(" + bifNames(m.rowStates(table, r)...) + ")"
			}
			var numbers []string
			for _, value := range table.row(r, m.sizes[v]) {
				numbers = append(numbers, strconv.FormatFloat(value, 'g', -1, 64))
			}
			fmt.Fprintf(out, "  %s %s;\n", label, strings.Join(numbers, ", "))
		}
		fmt.Fprint(out, "}\n")
	}
	return out.Flush()
}

// bifNames joins names with commas. It quotes only where it must, since not every program reads quotes.
func bifNames(names ...string) string {
	written := slices.Clone(names)
	for i, name := range names {
		if bifWordLength(name, false) < len(name) || strings.Contains(name, "[") {
			written[i] = `"` + name + `"`
		}
	}
	return strings.Join(written, ", ")
}
