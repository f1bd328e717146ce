package graph

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// maxUAIStates bounds the states of all variables together, since a few digits declare any number.
const maxUAIStates = 1 << 22

type uaiParser struct{ parser }

// word returns "" at the end of the file. A comment starts at #, or is a line that starts with c.
func (p *uaiParser) word() string {
	for startsLine := p.line == 1; ; {
		gap := p.take(len(p.rest) - len(strings.TrimLeftFunc(p.rest, unicode.IsSpace)))
		startsLine = startsLine || strings.Contains(gap, "\n")
		if p.rest == "" || p.rest[0] != '#' && !(startsLine && p.rest[0] == 'c') {
			// The text ends with a line break.
			return p.take(max(strings.IndexFunc(p.rest, func(r rune) bool { return r == '#' || unicode.IsSpace(r) }), 0))
		}
		p.take(strings.IndexByte(p.rest, '\n'))
	}
}

// read follows the kind of model. It reads the variables' sizes, the factors' scopes and then
// their values. Variables and states are named by their numbers, from 0.
func (p *uaiParser) read(text string, isNetwork bool) (*Model, error) {
	m := &Model{}
	p.variables(m)
	factors := p.scopes(m)
	p.allowForAgrum(m, factors, text)
	if p.err != nil || !p.check(m.allocate(factors)) {
		return nil, p.err
	}
	for i, f := range factors {
		if n := p.count("the size of a table"); n != len(f.values) {
			p.failf("table %d is said to have %d values, but its variables have %d joint states", i, n, len(f.values))
		}
		for j := 0; j < len(f.values) && p.err == nil; j++ {
			f.values[j] = p.parseValue(p.word())
		}
		if p.err != nil {
			break
		}
		if err := m.addFactor(f, isNetwork); err != nil {
			p.failf("%w; in UAI the child changes fastest, but pgmpy writes it slowest: export such a network as BIF", err)
		}
	}
	if word := p.word(); word != "" {
		p.unexpected(word, "the end of the file")
	}
	return p.finish(m, isNetwork)
}

func (p *uaiParser) variables(m *Model) {
	var numerals []string
	total := 0
	for v := range p.count("the number of variables") {
		size := p.count("a variable's number of states")
		if size > maxUAIStates-total {
			p.failf("the variables have more than %d states in all, which is the limit", maxUAIStates)
			return
		}
		total += size
		for len(numerals) < size {
			numerals = append(numerals, strconv.Itoa(len(numerals)))
		}
		if !p.check(m.addVariable(Variable{strconv.Itoa(v), numerals[:size]})) {
			return
		}
	}
}

func (p *uaiParser) scopes(m *Model) (factors []factor) {
	for n := p.count("the number of tables"); len(factors) < n && p.err == nil; {
		var names []string
		for size := p.count("the size of a scope"); len(names) < size && p.err == nil; {
			names = append(names, strconv.Itoa(p.count("a variable's number")))
		}
		scope, err := m.findScope(names)
		p.check(err)
		factors = append(factors, factor{scope: scope})
	}
	return factors
}

// pyAgrum's files are known by their comments and spacing.
var (
	agrumNetwork = regexp.MustCompile(`^BAYES\n\d+\n(\d+ )+\n\d+\n(\d+ )+  # `)
	agrumField   = regexp.MustCompile(`^MARKOV\n\d+ # nbr Nodes`)
	agrumTable   = regexp.MustCompile(`(?m)^\d+ # \{([\d, ]+)\}`)
)

// allowForAgrum deals with tables in which the first variable changes fastest, against the
// format. In a field, a comment on each table has the true order. A network's has none.
func (p *uaiParser) allowForAgrum(m *Model, factors []factor, text string) {
	if agrumNetwork.MatchString(text) && slices.ContainsFunc(factors, func(f factor) bool { return len(f.scope) > 2 }) {
		p.failf("this is laid out as pyAgrum writes UAI, with the parents in the wrong order; export the network as BIF")
	}
	if !agrumField.MatchString(text) {
		return
	}
	comments := agrumTable.FindAllStringSubmatch(text, -1)
	if len(comments) != len(factors) {
		p.failf("pyAgrum gives the order of each table in a comment such as # {0, 1}, and some are missing; export the field again")
		return
	}
	for i, comment := range comments {
		scope, err := m.findScope(strings.Split(comment[1], ", "))
		p.check(err)
		slices.Reverse(scope)
		factors[i].scope = scope
	}
}

func (p *uaiParser) count(what string) int {
	word := p.word()
	n, err := strconv.Atoi(word)
	if err != nil || n < 0 {
		p.unexpected(word, what)
		return 0
	}
	return n
}
