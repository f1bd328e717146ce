package corpus

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func readFlow(text string) (*Series, error) {
	return ReadSeries(strings.NewReader(text), "in.csv", SeriesOptions{Columns: []string{"flow"}})
}

func TestSeriesAsPeopleSaveThem(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split("year\tflow\r\n1\t1200.5\r\n2\t\r\n3\t-3\r\n", ""), "\x00") + "\x00"
	for name, text := range map[string]string{
		"plain":               "year,flow\n1,1200.5\n2,\n3,-3\n",
		"Windows":             "\ufeffyear,flow\r\n1,1200.5\r\n2,\r\n3,-3",
		"UTF-16":              utf16,
		"semicolons":          "sep=;\nyear;flow\n1;1200,5\n2;\n3;-3\n",
		"semicolons, point":   "year;flow\n1;1200.5\n2;\n3;-3\n",
		"thousands":           "year,flow\n1,\"1,200.5\"\n2,NA\n3,−3\n",
		"German thousands":    "year;flow\n1;1.200,5\n2;#N/A\n3;-3\n",
		"French thousands":    "year;flow\n1;1\u202f200,5\n2;\n3;-3\n",
		"title":               "Flow\nRiver \"A\", by year, in m³,,\n\nYear,FLOW\n1,1200.5\n2,\n3,-3\n",
		"title with the name": "River, flow, 1961 to 1963, made up\nyear,flow\n1,1200.5\n2,\n3,-3\n",
		"blanks":              "\n year , flow ,\n\n1, 1200.5 ,\n,,\n2, ,\n  \n3,\"-3\" \n\n",
		"spaces":              "The flow by year and so on\nyear   flow\n1   1200.5\n2   NaN \n3   -3\n",
		"wrapped name":        "\"water\nyear\",flow\n1,1200.5\n2,\n3,-3\n",
		"pandas":              ",flow\n0,1.2005e3\n1,\n2,-3.0\n",
		"one column":          "flow\n1200,5\n\"\"\n-3\n\n",
	} {
		s, err := readFlow(text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := fmt.Sprint(s.Values); got != "[[1200.5] [NaN] [-3]]" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestSeriesFaultsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                               "in.csv:1: there is no header",
		"1,2\n3,4\n":                     "there is no header",
		"Title\nyear,level\n1,2\n":       `in.csv:2: there is no column "flow"; choose from "year", "level"`,
		"flow,flow\n1,2\n":               "more than one column",
		"year,flow\n":                    "no rows",
		"T\nyear,flow\n1,2\n\n3\n":       "in.csv:5: the header has 2 cells and this row has 1",
		"year,flow\n1,2,5\n":             "in.csv:2: the header has 2 cells and this row has 3",
		"year,flow\n1,2\n2,\"3\n":        "in.csv:3: extraneous or missing",
		"year,flow\n1,12%\n":             `in.csv:2: "12%" in column "flow" is not a number`,
		"year,flow\n1,Inf\n":             "not a number",
		"year;flow\n1;2,5\n2;2.5\n":      `in.csv:3: "2.5"`,
		"year;flow\n1;963\n2;1.120\n":    "in.csv:3: \"1.120\" in column \"flow\" could be 1.12 or 1120; pass --decimal",
		"year,flow\n1,\"1,120\"\n":       "could be 1120 or 1.12",
		"year,flow\n1,2\n2,3\nTotal,5\n": `in.csv:4: the last row, "Total", looks like a summary`,
		"year,flow\r1,2\r":               "in.csv:1: a carriage return",
		"year,flow\n1,\n2,NA\n":          `every value of "flow" is missing`,
		"flow\n1\n\n2\n":                 "in.csv:3: a blank line in a file of one column",
		"year,flow\n1,2\n\xc4\xea,3\n":   "in.csv:3: the line is not valid UTF-8",
		"year,flow\n1,2\nyear,flow\n3,4": `in.csv:3: "flow"`,
	} {
		if _, err := readFlow(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestSeriesDecimalOption(t *testing.T) {
	for mark, want := range map[byte]float64{'.': 1.12, ',': 1120} {
		s, err := ReadSeries(strings.NewReader("year;flow\n1;1.120\n"), "in.csv", SeriesOptions{Columns: []string{"flow"}, Decimal: mark})
		if err != nil || s.Values[0][0] != want {
			t.Errorf("with %c: got %v, %v", mark, s, err)
		}
	}
}

func TestSeriesTextStaysText(t *testing.T) {
	cells := []string{"=1+1", "@SUM(A1)", "-2+3", "+cmd", "'=x", "-1", "+1", "-", "'tis", `a,"b";`, "枯\n水"}
	var out strings.Builder
	w := NewSeriesWriter(&out, Dialect{Separator: ';', DecimalComma: true})
	w.Write(append(slices.Clone(cells), "flow"))
	w.Write(cells, -0.25)
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	if want := `'=1+1;'@SUM(A1);'-2+3;'+cmd;''=x;-1;+1;-;'tis;"a,""b"";";"枯` + "\n水\";-0,25\n"; !strings.HasSuffix(out.String(), want) {
		t.Errorf("wrote %s", &out)
	}
	s, err := readFlow(out.String())
	if err != nil || !slices.Equal(s.Rows[0][:len(cells)], cells) || s.Values[0][0] != -0.25 {
		t.Errorf("read back %+v, %v", s, err)
	}
}

func FuzzReadSeries(f *testing.F) {
	f.Add("year,flow\n1,2.5\n2,\n")
	f.Add("Title\n\"a\nb\";Flow\n=1;1.200,5\n'+x;NA\n")
	f.Add("t flow\n1 −3\n")
	f.Add("flow\n1,5\n\"\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := readFlow(text)
		if err != nil {
			return
		}
		var out strings.Builder
		w := NewSeriesWriter(&out, s.Dialect)
		w.Write(append(s.Header, "added"))
		for _, row := range s.Rows {
			w.Write(row, 1)
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		mark := map[bool]byte{false: '.', true: ','}[s.Dialect.DecimalComma]
		again, err := ReadSeries(strings.NewReader(out.String()), "out.csv", SeriesOptions{Columns: []string{"flow"}, Decimal: mark})
		if err == nil && len(again.Header) == len(s.Header)+1 && fmt.Sprint(again.Values) != fmt.Sprint(s.Values) {
			t.Fatalf("%q reads back as %v, not %v", &out, again.Values, s.Values)
		}
	})
}
