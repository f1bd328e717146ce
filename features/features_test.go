package features

import (
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/keys"
)

func testLexicon(t testing.TB) *lexicon.Lexicon {
	t.Helper()
	l, err := lexicon.New([]lexicon.Entry{
		{Word: "研究", Frequency: 500, Tag: "v"}, {Word: "研究生", Frequency: 20, Tag: "n"}, {Word: "生命", Frequency: 400, Tag: "n"},
		{Word: "命", Frequency: 5, Tag: "g"}, {Word: "书", Frequency: 70, Tag: "n"}, {Word: "一二三四五六七八", Frequency: 4, Tag: "m"},
	}, map[rune]rune{'書': '书'})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// bodies returns what the only template gives at each token.
func bodies(ts *Templates, k Knowledge, columns ...[]string) string {
	s := ts.NewSheet(k)
	s.Load(columns)
	var out []string
	for t := range columns[0] {
		out = append(out, string(s.AppendBody(nil, &ts.List[0], t)))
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
	} {
		ts, err := Parse("U:"+c.template, "test")
		if err != nil {
			t.Fatal(err)
		}
		if got := bodies(ts, Knowledge{Lexicon: testLexicon(t)}, strings.Fields(c.words)); got != c.want {
			t.Errorf("%s on %s gives %q, want %q", c.template, c.words, got, c.want)
		}
	}
}

func TestTagsLeaveAFoldOut(t *testing.T) {
	ts, err := Parse("U:%lower.tags[0,0]", "test")
	if err != nil {
		t.Fatal(err)
	}
	counter := ts.NewTagCounter(Knowledge{})
	counter.Add([][]string{{"Can", "once", "can"}}, []string{"AUX", "ADV", ""}, 0)
	counter.Add([][]string{{"can", "the"}}, []string{"NOUN", "X"}, 1)
	counter.Add([][]string{slices.Repeat([]string{"the"}, 10)}, slices.Repeat([]string{"DET"}, 10), 2)
	for fold, want := range map[int]string{-1: "AUX|NOUN ADV DET ?", 0: "NOUN ? DET ?", 2: "AUX|NOUN ADV X ?"} {
		if got := bodies(ts, Knowledge{WordTags: counter.Tables(fold, nil)}, []string{"can", "once", "the", "new"}); got != want {
			t.Errorf("without fold %d: %q, want %q", fold, got, want)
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
	f.Add("U%x[0,0]\nU%x[1,0]%tags[0,0]\nU:%match[0,0,\"a]\"]%lexinside[0,0]", ": a: a")
	words := testLexicon(f)
	f.Fuzz(func(t *testing.T, text, sentence string) {
		ts, err := Parse(text, "fuzz")
		tokens := strings.Fields(sentence)
		if err != nil || len(tokens) == 0 {
			return
		}
		s := ts.NewSheet(Knowledge{Lexicon: words, WordTags: slices.Repeat([]*WordTags{{}}, len(ts.tagViews()))})
		s.Load(slices.Repeat([][]string{tokens}, max(ts.Columns(), 1)))
		var states, edges Registry
		e := ts.NewExtractor(&states, &edges)
		ids := e.StateIDs(s)
		var order []uint32
		names := states.Names(func(id uint32) bool { order = append(order, id); return true })
		for at := range tokens {
			var got, want []string
			for _, id := range ids[at*e.PerToken():][:e.PerToken()] {
				got = append(got, names.Name(uint32(slices.Index(order, id))))
			}
			for i := range ts.List {
				template := &ts.List[i]
				name := string(s.AppendBody([]byte(template.Head), template, at))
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
