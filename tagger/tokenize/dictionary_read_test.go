package tokenize

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

// readEntries returns each entry as word|frequency|label, and the warnings.
func readEntries(t *testing.T, file string, o DictionaryOptions) (entries, warnings []string) {
	t.Helper()
	o.Warn = func(message string) { warnings = append(warnings, message) }
	read, err := ReadEntries(strings.NewReader(file), "words.txt", o)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range read {
		if e.Removed {
			e.Label += "removed"
		}
		entries = append(entries, fmt.Sprintf("%s|%d|%s", e.Word, e.Frequency, e.Label))
	}
	return entries, warnings
}

func isTestLabel(tag string) bool {
	return tag == "NOUN" || tag == "BRAND" || tag == "ORG" || tag == "X"
}

func TestEntryForms(t *testing.T) {
	for _, c := range []struct{ line, want, warning string }{
		{"*ST青禾", "*ST青禾|0|", ""},
		{"# 话题", "# 话题|0|", ""},
		{"2008", "2008|0|", ""},
		{"长沙 1", "长沙|1|", ""},
		{"长沙\u30003  NOUN", "长沙|3|NOUN", ""},
		{"青禾 BRAND", "青禾|0|BRAND", ""},
		{"New York", "New York|0|", ""},
		{"vitamin c", "vitamin c|0|", ""},
		{"Nova Pad 3\t", "Nova Pad 3|0|", ""},
		{"Nova Pad 3\tBRAND", "Nova Pad 3|0|BRAND", ""},
		{"Nova Pad 3\t5\tBRAND", "Nova Pad 3|5|BRAND", ""},
		{"Nova Pad 3", "Nova Pad|3|", `words.txt:1: read the word as "Nova Pad" and "3"`},
		{"Nova Pad BRAND", "Nova Pad|0|BRAND", "put a tab after the word"},
		{"云计算 5 nz", "云计算|5|", `words.txt:1: the model has no tag "nz"`},
		{"今天天气 0", "今天天气|0|removed", ""},
		{"今天天气\t0.0", "今天天气|0|removed", ""},
		{"茶 0", "茶|0|removed", "cannot be split"},
		{"青禾云盘 brand", "青禾云盘|0|BRAND", ""},
		{"青禾云盘 maker", "青禾云盘|0|", `no tag "maker"`},
		{"小米 air\t", "小米 air|0|", ""},
		{"小米 Pro", "小米 Pro|0|", ""},
		{"小米 MIX", "小米 MIX|0|", "no known tag"},
		{"door THING", "door THING|0|", `"THING" is no known tag`},
		{"red door BODY_PART", "red door BODY_PART|0|", "no known tag"},
		{"NEW YORK", "NEW YORK|0|", ""},
		{"星河智联 3.5", "星河智联|4|", ""},
		{"星河智联 0.2 NOUN", "星河智联|1|NOUN", ""},
		{"星河智联 1e3", "星河智联|1000|", ""},
		{"Python 3.12", "Python 3.12|0|", ""},
		{"Model X", "Model X|0|", ""},
		{"星河湾 NOUN 800", "星河湾|800|NOUN", ""},
		{"星河湾 ns 800", "星河湾|800|", `no tag "ns"`},
		{"星河湾\tNOUN\t800", "星河湾|800|NOUN", ""},
		{"星河湾,800,ns", "星河湾,800,ns|0|", "not a comma"},
		{"星河湾;800", "星河湾;800|0|", "or a semicolon"},
		{"New York Times ORG", "New York Times|0|ORG", ""},
		{"字节跳动 ORG", "字节跳动|0|ORG", ""},
		{"Ana Ruiz PER", "Ana Ruiz|0|", `no tag "PER"`},
		{"Channel 4 ORG", "Channel|4|ORG", "put a tab after the word"},
		{"Channel 4\tORG", "Channel 4|0|ORG", ""},
		{"云计算 n", "云计算|0|", `no tag "n"`},
		{"云计算 PROPN", "云计算|0|", `no tag "PROPN"`},
	} {
		entries, warnings := readEntries(t, c.line, DictionaryOptions{IsLabel: isTestLabel})
		if !slices.Equal(entries, []string{c.want}) {
			t.Errorf("%q: got %q, want %q", c.line, entries, c.want)
		}
		if got := strings.Join(warnings, "\n"); !strings.Contains(got, c.warning) || c.warning == "" && got != "" {
			t.Errorf("%q: warned %q, want %q", c.line, got, c.warning)
		}
	}
}

func TestGazetteer(t *testing.T) {
	const file = "New York Times ORG\n字节跳动 ORG\nBoeing 747 product\n青禾 30 brand\nChannel 4\tORG\n"
	got, warnings := readEntries(t, file, DictionaryOptions{Gazetteer: true})
	want := []string{"New York Times|0|ORG", "字节跳动|0|ORG", "Boeing 747|0|product", "青禾|30|brand", "Channel 4|0|ORG"}
	if !slices.Equal(got, want) || warnings != nil {
		t.Errorf("got %q with warnings %q", got, warnings)
	}
	for _, line := range []string{"字节跳动", "Boeing 747", "New York\t"} {
		_, err := ReadEntries(strings.NewReader(line), "names.txt", DictionaryOptions{Gazetteer: true})
		if err == nil || !strings.Contains(err.Error(), "has no type") {
			t.Errorf("%q: got %v", line, err)
		}
	}
}

func TestWarningsDoNotFlood(t *testing.T) {
	_, warnings := readEntries(t, strings.Repeat("Nova Pad 3 nz\n", 100), DictionaryOptions{IsLabel: isTestLabel})
	if len(warnings) != 12 || !strings.Contains(warnings[11], "90 more lines") {
		t.Errorf("got %q, want one for the tag, ten for lines and a count of the rest", warnings)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const plain = "长沙 3 ns\nNova Pad 3\t\n茶\n"
	encode := func(e encoding.Encoding) string {
		s, err := e.NewEncoder().String(plain)
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	want := []string{"长沙|3|ns", "Nova Pad 3|0|", "茶|0|"}
	for _, c := range []struct{ kind, file, encoding string }{
		{"plain", plain, ""},
		{"byte order mark", "\uFEFF" + plain, ""},
		{"CRLF", strings.ReplaceAll(plain, "\n", "\r\n"), ""},
		{"blanks", "\n 长沙  3  ns \n \t\n\n\tNova Pad 3 \t \n茶\u3000", ""},
		{"spreadsheet", "长沙\t3\tns\nNova Pad 3\t\t\n茶\t\t\n", ""},
		{"quoted", "\"长沙\"\t\"3\"\t\"ns\"\n\"Nova Pad 3\"\t\"\"\n茶\n", ""},
		{"UTF-16", encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), ""},
		{"GBK", encode(simplifiedchinese.GBK), "gbk"},
	} {
		if got, warnings := readEntries(t, c.file, DictionaryOptions{Encoding: c.encoding}); !slices.Equal(got, want) || warnings != nil {
			t.Errorf("%s: got %q with warnings %q", c.kind, got, warnings)
		}
	}
}

func TestBadLinesAreErrors(t *testing.T) {
	for line, want := range map[string]string{
		"\xb3\xa4\xc9\xb3":       "encoding",
		"长沙\t3\t4":               "a frequency and a tag",
		"长沙\t3\tns\tcity":        "remove any other fields",
		"长沙 3\r茶 5":              "carriage return",
		strings.Repeat("山", 171): "the limit is 512",
	} {
		_, err := ReadDictionary(strings.NewReader("茶\n"+line), "words.txt", DictionaryOptions{})
		if err == nil || !strings.HasPrefix(err.Error(), "words.txt:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want words.txt:2 and %q", line, err, want)
		}
	}
}

func FuzzReadEntries(f *testing.F) {
	f.Add("\uFEFF长沙 1\r\nNova Pad 3\t\n云计算 5 nz\n\n*ST青禾\t2\tNOUN\n1 2 3")
	f.Fuzz(func(t *testing.T, file string) {
		entries, err := ReadEntries(strings.NewReader(file), "words.txt", DictionaryOptions{IsLabel: isTestLabel})
		if err != nil {
			if !strings.Contains(err.Error(), "words.txt") {
				t.Fatalf("%v does not name the file", err)
			}
			return
		}
		d, err := NewDictionary(entries...)
		if err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(entries, func(e Entry) bool { return e.Removed }) {
			return
		}
		for _, e := range entries {
			if got := d.Over(Characters{}).AppendTokens(nil, e.Word); len(got) != 1 || got[0].Text != e.Word {
				t.Fatalf("%+q does not match itself: %v", e.Word, got)
			}
		}
	})
}

func TestLinesThatAreLikelyMisread(t *testing.T) {
	var bareNames string
	for i := range 30 {
		bareNames += fmt.Sprintf("Anna Berg%d\n", i)
	}
	for _, c := range []struct {
		text      string
		gazetteer bool
		want      string // in a warning or the error
	}{
		{"Anna Berg,PER", false, "not a comma"},
		{"Spain;3;LOC", false, "not a comma"},
		{"Smith,Jones\n1,000\nAcme, Inc. ORG", false, ""},
		{"Anna Berg,PER", true, "has no type"},
		{bareNames, true, "30 types in 30 lines"},
		{strings.Repeat("very ", 200) + "long TITLE", true, ""},
	} {
		var said string
		o := DictionaryOptions{Gazetteer: c.gazetteer, Warn: func(message string) { said += message }}
		if _, err := ReadEntries(strings.NewReader(c.text), "list", o); err != nil {
			said += err.Error()
		}
		if !strings.Contains(said, c.want) || c.want == "" && said != "" {
			t.Errorf("%.40q: got %q, want %q", c.text, said, c.want)
		}
	}
}
