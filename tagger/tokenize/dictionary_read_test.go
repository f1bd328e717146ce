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
		{"1,000", "1,000|0|", ""},
		{"Smith,Jones", "Smith,Jones|0|", ""},
		{"Acme, Inc. ORG", "Acme, Inc.|0|ORG", ""},
		{"HTTP/2", "HTTP/2|0|", ""},
		{"知己知彼，百战不殆 3", "知己知彼，百战不殆|3|", ""},
		{"\"blue door\"\tORG", "blue door|0|ORG", ""},
		{`"the ""Acme"", Inc." ORG`, `the "Acme", Inc.|0|ORG`, ""},
		{`"Nova Pad 3"`, "Nova Pad 3|0|", ""},
		{"blue door org", "blue door|0|ORG", ""},
		{"青禾 3 nt", "青禾|3|nt", ""},
		{"韩版 O", "韩版|0|O", ""},
		{"啪 3 x", "啪|3|", `no tag "x"`},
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
	if got, _ := readEntries(t, strings.Repeat("very ", 200)+"long TITLE", DictionaryOptions{Gazetteer: true}); len(got) != 1 {
		t.Errorf("a long phrase: got %q", got)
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
	if len(warnings) != 11 || !strings.Contains(warnings[10], "91 more warnings") {
		t.Errorf("got %q, want ten and a count of the rest", warnings)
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
		{"CR", strings.ReplaceAll(plain, "\n", "\r"), ""},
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

// Each list is refused with its cause, and is read once a remedy has been followed.
func TestListsInOtherForms(t *testing.T) {
	var bareNames, zeros string
	for i := range 30 {
		bareNames += fmt.Sprintf("Anna%d Berg%d\n", i, i)
		zeros += fmt.Sprintf("第%d鹤 0\n", i)
	}
	const counted = "水母\t812\n梅花鹿\t0\n丹顶鹤\t0\n金丝猴\t0\n"
	for _, c := range []struct {
		list      string
		gazetteer bool
		cause     string
		from, to  string // the remedy
		last      string // entry, after it
	}{
		{"青禾云盘,ORG", false, "',' seems to part", ",", "\t", "青禾云盘|0|ORG"},
		{"青禾云盘,BRAND", false, "',' seems to part", ",", " ", "青禾云盘|0|BRAND"},
		{"星河智联, 10", false, "',' seems to part", ",", "", "星河智联|10|"},
		{"星河智联，10，NOUN", false, "'，' seems to part", "，", " ", "星河智联|10|NOUN"},
		{`"Anna Berg","ORG"`, false, "',' seems to part", ",", "\t", "Anna Berg|0|ORG"},
		{"Spain;3;ORG", false, "';' seems to part", ";", " ", "Spain|3|ORG"},
		{"青禾,,", false, "',' seems to part", ",", "\t", "青禾|0|"},
		{"元/kg\n", false, "'/' seems to part", "\n", "\t\n", "元/kg|0|"},
		{"Anna Berg,PER", true, "',' seems to part", ",", " ", "Anna Berg|0|PER"},
		{"青禾  qing1 he2   ", false, `"qing1" is no frequency or tag`, "qing1 he2", "", "青禾|0|"},
		{"青禾 qīng hé", false, "is no frequency or tag", "qīng hé", "", "青禾|0|"},
		{"青禾 n 30 v 2", false, "is no frequency or tag", "n 30 v ", "", "青禾|2|"},
		{"山田 太郎\n", false, "is no frequency or tag", "\n", "\t\n", "山田 太郎|0|"},
		{"长沙\t3\tNOUN\tcity", false, "remove any other fields", "\tcity", "", "长沙|3|NOUN"},
		{counted, false, "3 of 4 lines have a frequency of 0", "\t0", "\t1", "金丝猴|1|"},
		{counted, false, `write "remove" after it`, "\t0", "\t0 remove", "金丝猴|0|removed"},
		{zeros, false, "30 of 30 lines", " 0", " 0 remove", "第29鹤|0|removed"},
		{"LOC\tLondon", true, "starts with a type", "LOC\tLondon", "London\tLOC", "London|0|LOC"},
		{"LOC New York", true, "starts with a type", "LOC New York", "New York\tLOC", "New York|0|LOC"},
		{"ORG 青禾", false, "starts with a type", "ORG 青禾", "青禾\tORG", "青禾|0|ORG"},
		{"品牌\t青禾\n品牌\t星河\n品牌\t云杉\n", true, "as if the type came first", "品牌\t青禾\n品牌\t星河\n品牌\t云杉", "青禾\tBRAND\n星河\tBRAND\n云杉\tBRAND", "云杉|0|BRAND"},
		{bareNames, true, "30 lines end in 30 different types", "\n", " PER\n", "Anna29 Berg29|0|PER"},
		{"青禾\n", true, "has no type", "\n", " ORG\n", "青禾|0|ORG"},
	} {
		o := DictionaryOptions{Gazetteer: c.gazetteer, IsLabel: isTestLabel}
		if _, err := ReadEntries(strings.NewReader(c.list), "list", o); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.40q: got %v, want %q", c.list, err, c.cause)
		}
		if entries, _ := readEntries(t, strings.ReplaceAll(c.list, c.from, c.to), o); entries[len(entries)-1] != c.last {
			t.Errorf("%.40q, mended: got %q, want %q", c.list, entries[len(entries)-1], c.last)
		}
	}
}
