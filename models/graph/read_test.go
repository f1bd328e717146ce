package graph

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
)

func parse(text string) (*Model, error) { return Read(strings.NewReader(text), "f") }

const (
	declarations = "variable a { type discrete [ 2 ] { x, y }; }\n" +
		"variable b { type discrete [ 2 ] { u, v }; }\n" +
		"variable c { type discrete [ 3 ] { p, q, r }; }\n"
	roots = "probability ( a ) { table 0.25, 0.75; }\nprobability ( b ) { table 0.5, 0.5; }\n"
	rows  = "probability ( c | a, b ) {\n(x, u) .1, .2, .7;\n(y, u) 1, 0, 0;\n(x, v) .3, .3, .4;\n(y, v) 1, 0, 0;\n}\n"
)

func TestDialectsGiveOneNetwork(t *testing.T) {
	want := must(parse(declarations + roots + rows))
	if got := fmt.Sprintf("%.3g", want.factors[2].values); got != "[0.1 0.2 0.7 0.3 0.3 0.4 1 0 0 1 0 0]" {
		t.Fatalf("the table is %s", got)
	}
	for name, text := range map[string]string{
		"tables first": rows + roots + declarations,
		"default":      declarations + roots + "probability(c|a,b){default 1 0 0;(x,v)3e-1 3E-1 .4;(x u).1 .2 .7;}",
		"whole table":  declarations + roots + `probability ( "c" "a" "b" ) { table .1 .3 1 1  .2 .3 0 0  .7 .4 0 0 ; }`,
		"Windows":      "\ufeff" + strings.ReplaceAll(declarations+roots+rows, "\n", "\r\n"),
		"comments":     "// variable z\n/* probability\n*/" + strings.ReplaceAll(declarations+roots+rows, ";", "/* ; */; // }\n"),
		"properties": `Some words. network "n" { property url http://a.b/{c; property "x; y" ; } other { variable }` +
			strings.ReplaceAll(declarations+roots+rows, "; }", "; property position = (1, 2) ; }"),
		"UAI": "c a comment\nBAYES\n3\n2 2 3\n3\n3 0 1 2 # c\n1 0\n1 1\n\n12 .1 .2 .7 .3 .3 .4 1 0 0 1 0 0\n2 .25 .75\n2\t.5\n.5",
	} {
		if got, err := parse(text); err != nil || !reflect.DeepEqual(got.factors, want.factors) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestOddNamesSurviveWriting(t *testing.T) {
	m := must(parse(`variable "a b" { type discrete[8] { <5, >=7.5, Asy/Patch, 12+, very low, "x,(y)//", table, 晴 }; }
		variable property { type discrete[1] { default }; }
		probability ( "a b" ) { table 1 0 0 0 0 0 0 0; } probability ( property | "a b" ) { (very low) 1; default 1; }`))
	if got := strings.Join(m.variables[0].States, "|"); got != "<5|>=7.5|Asy/Patch|12+|very low|x,(y)//|table|晴" {
		t.Errorf("the states are %s", got)
	}
	checkRoundTrip(t, m)
	if m := must(Fit([]Variable{{"size", []string{`5"`}}}, nil, nil, 1)); m.WriteBIF(new(bytes.Buffer)) == nil {
		t.Error("a name with a quote was written")
	}
}

func TestIntervalsAreStates(t *testing.T) {
	for _, states := range [][2]string{
		{"(0, 30]", "(30, 90]"}, {"[0,30)", "[30,Inf)"}, {"(-inf, 2.5)", "(2.5, inf)"}, {"[0;1.5[", "[1.5;3]"},
		{"(0_30]", "old (30+)"}, {"grade(A)", "[b]c"},
	} {
		m, err := parse(fmt.Sprintf(`variable age { type discrete [ 2 ] { %s, %s }; }
			variable n { type discrete [ 1 ] { 0 }; } variable ill { type discrete [ 2 ] { 0, 1 }; }
			probability ( age ) { table 0.4, 0.6 ; } probability ( n | age ) { ( %[1]s ) 1; (%[2]s) 1; }
			probability ( ill | n, age ) { (0, %[2]s) 0.5, 0.5; ( 0, %[1]s ) 0.9, 0.1; }`, states[0], states[1]))
		if err != nil {
			t.Errorf("%q: %v", states, err)
			continue
		}
		near(t, states[0], must(m.Posterior(Assignment{"age": states[0]}, "ill"))[0].Probabilities[0], 0.9, 1e-15)
		checkRoundTrip(t, m)
	}
}

func TestUAIThatDepartsFromTheFormat(t *testing.T) {
	const field = "MARKOV\n3 # nbr Nodes\n2 3 2 \n2 # nbr Factors \n2 1 0 \n2 1 2 \n\n" +
		"6 # {0, 1}\n  0.358277 0.739538 \n  0.0818192 0.268862 \n  0.418808 0.113276 \n\n" +
		"6 # {1, 2}\n  0.704582 0.211199 0.815842 \n  0.100201 0.0734352 0.538723 \n"
	near(t, "pyAgrum's own answer", must(must(parse(field)).Posterior(nil, "0"))[0].Probabilities[0], 0.516, 5e-4)

	for text, want := range map[string]string{
		strings.Replace(field, "# {1, 2}", "", 1):                           "some are missing",
		"BAYES\n2\n2 2\n2\n1 0\n2 0 1\n\n2\n0.2 0.8\n4\n0.9 0.3 0.1 0.7":    "pgmpy writes it slowest: export such a network as BIF",
		"BAYES\n3\n2 2 3 \n3\n1 0   # a\n3 0 2 1   # c\n1 2   # b\n\n\n2\n": "as pyAgrum writes UAI",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "MARKOV") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	exported := must(parse(`network unknown { }
		variable a { type discrete [ 2 ] { 0, 1 }; } variable b { type discrete [ 2 ] { 0, 1 }; }
		probability ( a ) { table 0.2, 0.8 ; } probability ( b | a ) { ( 0 ) 0.9, 0.1; ( 1 ) 0.3, 0.7; }`))
	near(t, "the same network as BIF", must(exported.Posterior(nil, "b"))[0].Probabilities[0], 0.42, 1e-15)
}

func checkRoundTrip(t *testing.T, m *Model) {
	var written bytes.Buffer
	if m.WriteBIF(&written) != nil {
		return
	}
	again, err := parse(written.String())
	if err != nil || !reflect.DeepEqual(again.variables, m.variables) || !reflect.DeepEqual(again.Parents(), m.Parents()) {
		t.Fatalf("%v in:\n%s", err, &written)
	}
	for v, table := range m.factors {
		for i, want := range table.values {
			near(t, "a written value", again.factors[v].values[i], want, 1e-14)
		}
	}
}

func TestBadFiles(t *testing.T) {
	good := declarations + roots + rows
	edit := func(old, new string) string { return strings.Replace(good, old, new, 1) }
	huge, parents := "", ""
	for i := range 40 {
		huge += fmt.Sprintf("variable n%d { type discrete[2] {x y}; } ", i)
		parents += fmt.Sprint(" n", i)
	}
	for text, want := range map[string]string{
		edit(".3, .3, .4", ".3, .3, .39"):                        "f:9: P(c | a=x, b=v) sums to 0.99, not 1",
		edit(".3, .3, .4", ".6, .4"):                             "f:9: P(c | a=x, b=v) needs 3 probabilities, not 2",
		edit(".3, .3, .4", "-.3, .9, .4"):                        `f:9: found "-.3" where a number`,
		edit(".3, .3, .4", "NaN, .9, .1"):                        `f:9: found "NaN"`,
		edit("(x, v)", "(x, w)"):                                 `f:9: variable "b" has no state "w"`,
		edit("(x, v)", "(x)"):                                    "f:9: the row needs a state for each of",
		edit("(x, v)", "(x, u)"):                                 "f:9: P(c | a=x, b=u) is given twice",
		edit("(x, v) .3, .3, .4;", ""):                           "f:6: P(c | a=x, b=v) is missing",
		edit("c | a, b", "c | a, d"):                             `f:6: there is no variable "d"`,
		edit("c | a, b", "c | a, c"):                             `f:6: variable "c" is in one table twice`,
		edit("( a ) { table 0.25,", "( a | c ) { default 0.25,"): `f: the arcs among ["a", "c"] form a cycle`,
		edit("[ 3 ]", "[ 4 ]"):                                   `f:3: variable "c" is said to have 4 states`,
		edit("variable b", "variable a"):                         `f:2: variable "a" is declared twice`,
		edit("u, v", "u, u"):                                     `f:2: variable "b" has an empty or repeated state`,
		edit("discrete [ 3 ]", "continuous"):                     `f:3: found "continuous"`,
		edit("table 0.5, 0.5", "table 1"):                        "f:5: the table needs 2 probabilities, not 1",
		declarations + roots:                                     `f: variable "c" has no table`,
		good + roots:                                             `f: variable "a" has two tables`,
		good[:len(good)-3]:                                       "f:10: the file ends where } should be",
		good + "/* and":                                          "f:12: this /* is never closed",
		huge + "probability (" + parents + ") { default 1 0; }":  "is too large",
		"":                              "neither BIF",
		"a,b\nx,u\n":                    "neither BIF",
		"MARKOV 1 2 1 1 1 2 1 1":        `f:1: there is no variable "1"`,
		"MARKOV 1 2 1 1 0\n3 1 1 1":     "f:2: table 0 is said to have 3 values",
		"MARKOV 1 2 1 1 0\n2 1":         "f:2: the file ends where a number",
		"MARKOV 1 2 1 1 0\n2 1 1\n1":    `f:3: found "1" where the end of the file`,
		"MARKOV 1 0 0":                  "at least one state",
		"MARKOV 1 2000000000 0":         "limit",
		"MARKOV 2000000000 2":           "the file ends",
		"BAYES 1 2 1 1 0\n2 1 1":        "f:2: P(0) sums to 2, not 1",
		"BAYES 1 2 2 0 1 0 1 1 2 .5 .5": "needs a variable",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	rounded := must(parse(edit(".3, .3, .4", ".333, .333, .333")))
	near(t, "a rounded third", rounded.factors[2].values[3], 1.0/3, 1e-15)
}

func TestBadArguments(t *testing.T) {
	a := []Variable{{"a", binary}}
	for i, f := range []Factor{
		{[]string{"a"}, []float64{1}}, {[]string{"b"}, []float64{1, 1}}, {[]string{"a"}, []float64{1, math.NaN()}},
		{[]string{"a"}, []float64{1, -1}}, {[]string{"a"}, []float64{1, math.Inf(1)}},
	} {
		if _, err := NewField(a, []Factor{f}); err == nil {
			t.Errorf("factor %d was accepted", i)
		}
	}
	for _, smoothing := range []float64{-1, math.NaN(), math.MaxFloat64} {
		if _, err := Fit(a, nil, nil, smoothing); err == nil {
			t.Errorf("smoothing %v was accepted", smoothing)
		}
	}
	_, err := Fit(a, nil, [][]string{{"0"}, {"0", "1"}}, 1)
	if bad, ok := errors.AsType[*CaseError](err); !ok || bad.Case != 1 {
		t.Errorf("a long case gave %v", err)
	}
}

func fuzzReader(f *testing.F, sample string, seeds ...string) {
	f.Add(string(must(os.ReadFile("../../testdata/graph/" + sample))))
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := parse(text)
		if err != nil || m.sizes.entries(m.all()) > 1<<16 {
			return
		}
		checkRoundTrip(t, m)
		marginals, err := m.Posterior(nil)
		if err != nil && (m.IsNetwork() || !errors.Is(err, ErrImpossible)) {
			t.Fatal(err)
		}
		for _, marginal := range marginals {
			near(t, "a probability", marginal.Probabilities[0], 0.5, 0.5)
		}
	})
}

func FuzzBIF(f *testing.F) {
	fuzzReader(f, "lawn.bif", declarations+roots+`probability("c" a){/**/property "a";table 1 1 0 0 0 0;}//`)
}

func FuzzUAI(f *testing.F) {
	fuzzReader(f, "ring.uai", "BAYES 2 2 2 2 1 0 2 0 1 2 .5 .5 4 1 0 .2 .8 # c\n")
}
