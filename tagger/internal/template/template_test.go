package template

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/wire"
)

func testLexicon(t testing.TB) *lexicon.Lexicon {
	t.Helper()
	l, err := lexicon.New([]lexicon.Entry{
		{Word: "研究", Frequency: 500, Label: "v"}, {Word: "研究生", Frequency: 20, Label: "n"}, {Word: "生命", Frequency: 400, Label: "n"},
		{Word: "命", Frequency: 5, Label: "g"}, {Word: "书", Frequency: 70, Label: "n"}, {Word: "一二三四五六七八", Frequency: 4, Label: "m"},
	}, map[rune]rune{'書': '书'})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func testResources(t testing.TB) (r Resources) {
	t.Helper()
	var errs [2]error
	r.Lexicon = testLexicon(t)
	r.Clusters, errs[0] = features.ReadClusters(strings.NewReader("0110\tParis\t9\n0101\tMay\t4\n11\tmay\t50\n100\tdogs\t3\n"), "paths", "")
	r.Gazetteer, errs[1] = NewGazetteer([]lexicon.Entry{
		{Word: "New York", Label: "ORG"}, {Word: "New York", Label: "LOC"}, {Word: "New York Times", Label: "ORG"},
		{Word: "新华书店", Label: "ORG"}, {Word: "St. Kilda"}, {Word: "York Minster", Label: "LOC"},
	}, nil, r.Lexicon)
	if err := errors.Join(errs[:]...); err != nil {
		t.Fatal(err)
	}
	var w wire.Writer
	r.Store(&w)
	return LoadResources(w.Reader())
}

func columnsOf(lists ...[]string) (columns []layer.Column) {
	var b layer.Builder
	for _, list := range lists {
		columns = append(columns, b.Column(list))
	}
	return columns
}

// bodies returns what the only template gives at each token.
func bodies(ts *Templates, r Resources, tags WordTags, columns ...[]string) string {
	s := ts.NewExpander(r, tags)
	s.Load(columnsOf(columns...))
	var out []string
	for t := range columns[0] {
		out = append(out, string(s.appendBody(nil, &ts.List[0], t)))
	}
	return strings.Join(out, " ")
}

// Stored models hold these values, so a change here needs a new macro name.
func TestMacros(t *testing.T) {
	for _, c := range []struct{ template, words, want string }{
		{"%x[0,0]", "Ab Ｃ", "Ab Ｃ"},
		{"%x[-2,0]/%x[2,0]", "a b c", "_B-2/c _B-1/_B+1 a/_B+2"},
		{"%lower[0,0]", "ÉcoLe ＡB 12", "école ａb 12"},
		{"%fold[0,0]", "ＡB １9 書 “", `ab 00 书 "`},
		{"%prefix[0,0,2]", "北京市 a été", "北京 a ét"},
		{"%fold.suffix[0,0,2]", "北京市 A RUNS", "京市 a ns"},
		{"%trigram[0,0,2]", "köşklerde evde de", "ler ev "},
		{"%shape[0,0]", "McDonald 3.14 三千年 A-1", "XxXx d.d nh X-d"},
		{"%class[0,0]", "北 三 ７ é ， $ a1", "han numeral digit letter punct symbol mixed"},
		{"%len[0,0]", "北京 a " + strings.Repeat("x", 40), "2 1 32"},
		{`%match[0,0,"^[a-c],?$"]`, "a, d", "1 0"},
		{"%lextag[0,0]", "研究 書 研", "v n ?"},
		{"%lexstart[0,0]%lexstarttag[0,0]", "研 究 生 命", "3n 0 2n 0"},
		{"%lexend[0,0]%lexendtag[0,0]", "研 究 生 命", "0 2v 3n 2n"},
		{"%lexinside[0,0]%lexinsidetag[0,0]", "研 究 生 命", "0 3n 0 0"},
		{"%lexsplit[0,0]%lexsplittag[0,0]", "研 究 生 命 書 x", "1of2v 2of2v 1of2n 2of2n 1of1n 1of1"},
		{"%lexsplit[0,0]", "一 二 三 四 五 六 七 八", "1of6 2of6 3of6 4of6 5of6 5of6 5of6 6of6"},
		{"%lexsplitrarity[0,0]", "命 書 x", "4 2 0"},
		{"%lexpair[0,0]", "研 究 命", "1 0 0"},
		{"%cluster[0,0]", "Paris PARIS May may June", "0110 ? 0101 11 ?"},
		{"%cluster.prefix[0,0,2]", "Paris Dogs", "01 10"},
		{"%gazetteer[0,0]", "the NEW York Times in New York", "O B-ORG I-ORG E-ORG O B-LOC|ORG E-LOC|ORG"},
		{"%gazetteer[0,0]", "新 华 書 店 华 新华书店 New", "B-ORG I-ORG I-ORG E-ORG O S-ORG O"},
		{"%gazetteer[0,0]", "St . Kilda York Minster", "B I E B-LOC E-LOC"},
	} {
		ts, err := Parse("U:"+c.template, "test")
		if err != nil {
			t.Fatal(err)
		}
		if got := bodies(ts, testResources(t), WordTags{}, strings.Fields(c.words)); got != c.want {
			t.Errorf("%s on %s gives %q, want %q", c.template, c.words, got, c.want)
		}
	}
}

func TestTagsLeaveAFoldOut(t *testing.T) {
	ts, err := Parse("U:%lower.tags[0,0]", "test")
	if err != nil {
		t.Fatal(err)
	}
	counter := ts.NewTagCounter(Resources{})
	counter.Add(columnsOf([]string{"Can", "once", "can"}), []string{"AUX", "ADV", ""}, 0)
	counter.Add(columnsOf([]string{"can", "the"}), []string{"NOUN", "X"}, 1)
	counter.Add(columnsOf(slices.Repeat([]string{"the"}, 10)), slices.Repeat([]string{"DET"}, 10), 2)
	for fold, want := range map[int]string{-1: "AUX|NOUN ADV DET ?", 0: "NOUN ? DET ?", 2: "AUX|NOUN ADV X ?"} {
		if got := bodies(ts, Resources{}, counter.Tables(fold, WordTags{}), []string{"can", "once", "the", "new"}); got != want {
			t.Errorf("without fold %d: %q, want %q", fold, got, want)
		}
	}
}

func TestGazetteerEqualsPlainSearch(t *testing.T) {
	ts, err := Parse("U:%gazetteer[0,0]", "test")
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 1))
		randomTokens := func(n int) (tokens []string) {
			for range n {
				tokens = append(tokens, []string{"a", "山", "ab", "b"}[r.IntN(1+r.IntN(4))])
			}
			return tokens
		}
		var entries []lexicon.Entry
		phrases := map[string]bool{}
		for range 1 + r.IntN(12) {
			tokens := randomTokens(1 + r.IntN(14))
			entries = append(entries, lexicon.Entry{Word: strings.Join(tokens, " ")})
			phrases[strings.Join(tokens, "")] = true
		}
		tokens := slices.Concat(randomTokens(r.IntN(9)), strings.Fields(entries[0].Word), randomTokens(r.IntN(9)))
		want, longest := slices.Repeat([]string{"O"}, len(tokens)), make([]int, len(tokens))
		for start := range tokens {
			size := len(tokens) - start
			for size > 0 && !phrases[strings.Join(tokens[start:start+size], "")] {
				size--
			}
			for i := range size {
				if size > longest[start+i] {
					want[start+i], longest[start+i] = string(placeLetter(i, size)), size
				}
			}
		}
		g, err := NewGazetteer(entries, nil, nil)
		if got := bodies(ts, Resources{Gazetteer: g}, WordTags{}, tokens); err != nil || got != strings.Join(want, " ") {
			t.Fatalf("seed %d: %v gives %s, want %v", seed, tokens, got, want)
		}
	}
}

func TestTokensMayShareValues(t *testing.T) {
	ts, err := Parse("U:%lower[0,0]/%x[1,0]", "test")
	if err != nil {
		t.Fatal(err)
	}
	columns := columnsOf([]string{"A", "unused", "B"})
	columns[0].Numbers = []int{2, 2, 0, 2}
	e := ts.NewExpander(Resources{}, WordTags{})
	e.Load(columns)
	for at, want := range []string{"U:b/B", "U:b/A", "U:a/B", "U:b/_B+1"} {
		if got := e.Attribute(&ts.List[0], at); got != want {
			t.Errorf("token %d has %q, want %q", at, got, want)
		}
	}
}

func TestReadClusters(t *testing.T) {
	ts, err := Parse("U:%cluster[0,0]", "test")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"01\tox\t5\r\n\r\n10\t10\t2\r\n": "01 10",
		"01 ox\n10 10\n":                 "01 10",
		"\ufeff10 c7\nox c3\n":           "c3 c7",
		"ox\t12\nyak\t3 4\n":             "12 ?",
		"01 ox 5\nyak 3\n":               "my:2: ",
		"ox 1\nyak\n":                    "my:2: ",
		"\n":                             "my: there is no word",
	} {
		var got string
		if c, err := features.ReadClusters(strings.NewReader(text), "my", ""); err != nil {
			got = err.Error()
		} else {
			got = bodies(ts, Resources{Clusters: c}, WordTags{}, []string{"ox", "10"})
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for line, want := range map[string]string{
		"X:%x[0,0]":                              "start it with U",
		"U:%x[0]":                                "is not a macro",
		"U:100%":                                 "is not a macro",
		"U:%x[33,0]":                             "row must be",
		"U:%x[0,-1]":                             "column from 0",
		"U:%upper[0,0]":                          "no macro %upper",
		"U:%prefix[0,0]":                         "number of characters",
		"U:%prefix[0,0,0]":                       "is not one",
		"U:%lower[0,0,1]":                        "only a row and a column",
		`U:%match[0,0,"("]`:                      "missing closing )",
		"U:" + strings.Repeat("x", maxLineBytes): "the limit",
	} {
		if _, err := Parse("# comment\r\n"+line, "my.template"); err == nil || !strings.HasPrefix(err.Error(), "my.template:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: %v, want %q", line, err, want)
		}
	}
}

// FuzzParse also holds the three ways to find an attribute equal: by its text,
// by its key, and by the extractor's cached look-up of a whole group.
func FuzzParse(f *testing.F) {
	f.Add("U0:%x[-1,0]\nU1:%x[1,0]\nU1:%fold.suffix[0,1,2]/%lexsplit[2,0]\nUbias\nB\nB1:%shape[-1,0]", "研 究 生 Ab b")
	f.Add("U%x[0,0]\nU%x[1,0]%tags[0,0]\nU:%match[0,0,\"a]\"]%lexinside[0,0]%gazetteer[1,0]%cluster[0,0]", ": a: a")
	resources := testResources(f)
	f.Fuzz(func(t *testing.T, text, sentence string) {
		ts, err := Parse(text, "fuzz")
		tokens := strings.Fields(sentence)
		if err != nil || len(tokens) == 0 {
			return
		}
		s := ts.NewExpander(resources, WordTags{})
		s.Load(slices.Repeat(columnsOf(tokens), max(ts.Columns(), 1)))
		var states, edges Alphabet
		e := ts.NewExtractor(&states, &edges)
		ids := e.StateIDs(s)
		names := map[uint32]string{}
		states.Each(func(id uint32, body []byte) { names[id] = states.Head(id) + string(body) })
		for at := range tokens {
			var got, want []string
			for _, id := range ids[at*e.PerToken():][:e.PerToken()] {
				got = append(got, names[id])
			}
			for i := range ts.List {
				template := &ts.List[i]
				name := s.Attribute(template, at)
				if s.Key(template, at) != keys.Of(name).Key {
					t.Fatalf("the key of %q is not that of its text", name)
				}
				if !template.Edge {
					want = append(want, name)
				}
			}
			slices.Sort(got)
			if slices.Sort(want); !slices.Equal(got, want) {
				t.Fatalf("token %d has the attributes %q, want %q", at, got, want)
			}
		}
	})
}

func TestAccentsMatchInEitherForm(t *testing.T) {
	ts, err := Parse("U:%gazetteer[0,0]/%cluster[0,0]", "test")
	if err != nil {
		t.Fatal(err)
	}
	for _, listed := range []string{"zoë", "zoe\u0308"} {
		g, err := NewGazetteer([]lexicon.Entry{{Word: listed, Label: "PER"}}, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		c, err := features.ReadClusters(strings.NewReader(listed+" name"), "classes", "")
		if err != nil {
			t.Fatal(err)
		}
		got := bodies(ts, Resources{Gazetteer: g, Clusters: c}, WordTags{}, []string{"Zoë", "Zoe\u0308", "Zoe"})
		if want := "S-PER/name S-PER/name O/?"; got != want {
			t.Errorf("%+q: got %s, want %s", listed, got, want)
		}
	}
}
