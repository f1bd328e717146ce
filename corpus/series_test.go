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
		"title like a header": "River, flow\nyear,flow\n1,1200.5\n2,\n3,-3\n",
		"blanks":              "\n year , flow ,\n\n1, 1200.5 ,\n,,\n2, ,\n  \n3,\"-3\" \n\n",
		"spaces":              "The flow by year and so on\nyear   flow\n1   1200.5\n2   NaN \n3   -3\n",
		"wrapped name":        "\"water\nyear\",flow\n1,1200.5\n2,\n3,-3\n",
		"pandas":              ",flow\n0,1.2005e3\n1,\n2,-3.0\n",
		"old Mac":             "year,flow\r1,1200.5\r2,\r3,-3\r",
		"details":             "Station,4711\nExported,2024-03-01\n2024-03-01\nyear,flow\n1,1200.5\n2,\n3,-3\n",
		"two headers":         "When,How much\nyear,flow\n1,1200.5\n2,\n3,-3\n",
		"padded title":        "Flow,\n,\nyear,flow\n1,1200.5\n2,\n3,-3\n,\n",
		"the name as a cell":  "kind,flow\nflow,1200.5\nflow,\nlevel,-3\n",
		"months":              "month,flow\nJan,1200.5\nFeb,\nMar,-3\n",
		"merged cells":        "year,flow,month\n2024,1200.5,Jan\n,,Feb\n,-3,Mar\n",
		"notes":               "year,note,flow\n1,5,1200.5\n2,trace,\n3,,-3\n",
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
		"year;flow\n1;963\n2;1.120\n":    "in.csv:3: \"1.120\" in column \"flow\" could be 1.12 or 1120; pass Options.Decimal",
		"year,flow\n1,\"1,120\"\n":       "could be 1120 or 1.12",
		"year,flow\n1,2\n2,3\nTotal,5\n": `in.csv:4: the row "Total" looks like a summary`,
		"year,flow\n1,\n2,NA\n":          `every value of "flow" is missing`,
		"flow\n1\n\n2\n":                 "in.csv:3: a blank line in a file of one column",
		"year,flow\n1,2\n\xc4\xea,3\n":   "in.csv:3: the line is not valid UTF-8",
		"year,flow\n1,2\nyear,flow\n3,4": "in.csv:3: the header comes again",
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

func TestSeriesAsksAboutThousands(t *testing.T) {
	for _, separator := range []string{"\t", ";", ",", "|", " "} {
		for mark, thousands := range map[byte]string{',': "1.120", '.': `"1,120"`} {
			text := strings.ReplaceAll("year_flow\n1871_"+thousands+"\n1872_963\n", "_", separator)
			if _, err := readFlow(text); err == nil || !strings.Contains(err.Error(), "Options.Decimal") {
				t.Errorf("%q: got %v", text, err)
			}
			s, err := ReadSeries(strings.NewReader(text), "in.csv", SeriesOptions{Columns: []string{"flow"}, Decimal: mark})
			if err != nil || fmt.Sprint(s.Values) != "[[1120] [963]]" {
				t.Errorf("%q with %c: got %v, %v", text, mark, s, err)
			}
		}
	}
	for text, want := range map[string]string{
		"flow\n1.120\n963\n":                "",
		"year\tflow\n1\t1.120\n2\t1.210\n":  "",
		"year\tflow\n1\t1.120\n2\t0.963\n":  "[[1.12] [0.963]]",
		"year;flow\n1;1.120\n2;1.000.000\n": "[[1120] [1e+06]]",
		"year,flow\n1,1.120\n2,\n3,9.500\n": "[[1.12] [NaN] [9.5]]",
	} {
		got := ""
		if s, err := readFlow(text); err == nil {
			got = fmt.Sprint(s.Values)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSeriesSkipsNoRowOfData(t *testing.T) {
	const twoTables = "date,flow\n2024-01-01,1.5\n2024-01-02,2\ndate,flow,note\n2024-01-03,3,7\n"
	for _, c := range []struct{ text, column, want string }{
		{twoTables, "flow", "in.csv:2: this is like a row of data, but the header is on line 4"},
		{twoTables, "note", "in.csv:2: this is like a row of data"},
		{"month,flow\nJan,1\n\nmonth,flow,note\nFeb,2,dry\n", "flow", "in.csv:2: this is like a row of data"},
		{"Jan,1\nmonth,flow\nFeb,2\n", "flow", "in.csv:1: this is like a row of data"},
		{"flow\n1\n2\nday,flow\n3,4\n", "flow", "in.csv:2: this is like a row of data"},
		{"day;flow\n1;2.5\nday,flow,note\n3,4,\n", "flow", "in.csv:2: this is like a row of data"},
		{"1,10.5\n2,11.5\n3,30.1\n", "2", "there is no header"},
		{"1,10.5\n2,11.5\n3,30.1\n", "1", "there is no header"},
		{"Jan,2\nFeb,5\nMar,7\n", "2", "there is no header"},
		{"month,2019,2020\nJan,1,2\nFeb,3,4\n", "2020", "[[2] [4]]"},
		{",0,1\n0,1.5,2\n1,3,4\n", "1", "[[2] [4]]"},
	} {
		s, err := ReadSeries(strings.NewReader(c.text), "in.csv", SeriesOptions{Columns: []string{c.column}})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(s.Values)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q, column %s: got %s, want %s", c.text, c.column, got, c.want)
		}
	}
}

func TestSeriesKnowsASummaryByItsShape(t *testing.T) {
	for text, line := range map[string]int{
		"date,flow\n1,1.5\n2,2.5\n3,9.1\nMean,4.4\n":             5,
		"date,flow\n1,1.5\n2,2.5\nMin,1.5\nMax,2.5\nMédiane,2\n": 4,
		"date,flow\n2024-01-01,1\n小计,1\n2024-01-02,2\n小计,2\n":    3,
		"date,flow\nSumme,3\n1,1\n2,2\n":                         2,
		"date,flow\n1,1.5\n2,2.5\n,4\n":                          4,
		"date,flow\n2023,1\n2024,2\nAverage 2023-24,1.5\n":       4,
		"flow,date\n1,1\n2,2\n3,Total\n":                         4,
		",date,flow\n0,1,1\n1,2,2\n2,Mean,1.5\n":                 4,
		"site,flow,date\na,1,1\na,2,2\na,2,Max\n":                4,
		"quarter,flow\nQ1,1\nQ2,2\nYear,3\n":                     4,
		"month,flow\nJan,1.5\nFeb,2.5\nMar,9.1\nGesamt,13.1\n":   5,
		"month,flow\nJan,1.5\nFeb,2.5\nMar,9.1\nMoyenne,4.4\n":   5,
		"month,flow\nJan,1.5\nFeb,2.5\nMar,9.1\nApr,4.5\n":       0,
		"site,flow\n1,1\n1,2\nTotal,3\nTotal,4\n":                0,
	} {
		_, err := readFlow(text)
		if line == 0 {
			if err != nil {
				t.Errorf("%q: %v", text, err)
			}
			continue
		}
		if err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("in.csv:%d: the row", line)) {
			t.Errorf("%q: got %v, want a summary on line %d", text, err, line)
		}
		header, rows, _ := strings.Cut(text, "\n")
		numbered := "row," + header + "\n"
		for row := range strings.Lines(rows) {
			numbered += fmt.Sprint(strings.Count(numbered, "\n"), ",", row)
		}
		if _, err := readFlow(numbered); err != nil {
			t.Errorf("%q: the remedy fails: %v", numbered, err)
		}
	}
}

func TestSeriesOfCategories(t *testing.T) {
	text := "Weather\n\nuser;day;Weather\nann;1;light rain\nann;2;NA\nbob;1;3\n"
	s, err := ReadSeries(strings.NewReader(text), "in.csv", SeriesOptions{Columns: []string{"weather"}, Categories: true})
	if err != nil || s.Values != nil || !slices.Equal(s.Symbols, []string{"light rain", "", "3"}) {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestCategoriesHaveOneNameEach(t *testing.T) {
	for _, c := range []struct{ declared, cells, want, warning string }{
		{"", "1 1.0 1,00 -2.0 -2 1.000 Na na", "1 1 1 -2 -2 1.000 Na ", `"1" and "1.000"`},
		{"", "2.5 2.50 10 100 #1 #tag", "2.5 2.50 10 100 #1 #tag", `"2.5" and "2.50"`},
		{"", "e\u0301 é AA Aa", "é é AA Aa", `"AA" and "Aa"`},
		{"true NA 1.0 AA Aa", "TRUE NA 1 Aa aa NULL", "true NA 1.0 Aa aa ", ""},
		{"", "a #DIV/0!", "error", ""}, {"", "a #NAME?", "error", ""}, {"", "a #¡VALOR!", "error", ""},
		{"", "a Err:502", "error", ""}, {"", "a #####", "error", ""},
	} {
		text := "row;kind\n1;" + strings.ReplaceAll(c.cells, " ", "\n1;")
		table, err := ReadSeries(strings.NewReader(text), "in.csv", SeriesOptions{CellsOnly: true, Columns: []string{"kind"}})
		if err != nil {
			t.Fatal(err)
		}
		var warning string
		names, err := NewCategories(slices.Collect(strings.FieldsSeq(c.declared)), func(err error) { warning = err.Error() }).Read(table, "kind")
		got := strings.Join(names, " ")
		if err != nil && strings.Contains(err.Error(), "in.csv:3") {
			got = "error"
		}
		if got != c.want || !strings.Contains(warning, c.warning) || c.warning == "" && warning != "" {
			t.Errorf("%s: got %q, with the warning %q", c.cells, got, warning)
		}
	}
}

func TestASummaryOfCases(t *testing.T) {
	for text, isSummary := range map[string]bool{
		"sky,rain\ndull,yes\nclear,no\ndull,no\nCount,3\n":               true,
		"who;sky;rain\nann;dull;0,5\nbob;clear;1\ncy;dull;2\nAll;;3,5\n": true,
		"who,sky,rain\nann,dull,1\nbob,clear,3\ncy,dull,2\ndi,dull,2\n":  false,
		"sky,rain\ndull,1\nclear,0\ndull,0\nfog,1\n":                     false,
	} {
		_, err := ReadSeries(strings.NewReader(text), "in.csv", SeriesOptions{CellsOnly: true, Columns: []string{"sky", "rain"}, Unordered: true})
		if isSummary != (err != nil) || isSummary && !strings.Contains(err.Error(), "summary") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

// The time for a cell must not grow with the number of columns.
func BenchmarkReadWideSeries(b *testing.B) {
	for _, width := range []int{200, 2000, 20_000} {
		b.Run(fmt.Sprint(width), func(b *testing.B) {
			columns := make([]string, width)
			for i := range columns {
				columns[i] = fmt.Sprint("x", i)
			}
			text := strings.Join(columns, ",") + "\n" + strings.Repeat(strings.Repeat("0.25,", width)+"\n", 40)
			for b.Loop() {
				if _, err := ReadSeries(strings.NewReader(text), "in.csv", SeriesOptions{Columns: columns}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*40*width), "ns/cell")
		})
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
