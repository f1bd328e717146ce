package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
)

// marked shows each text with its ranges as "[Oslo LOC]".
func marked(sentences []Sentence) string {
	var all []string
	for _, s := range sentences {
		text, end := "", 0
		for _, r := range s.Ranges {
			text += fmt.Sprintf("%s[%s %s]", s.Text[end:r.Start], s.Text[r.Start:r.End], r.Type)
			end = r.End
		}
		all = append(all, text+s.Text[end:])
	}
	return strings.Join(all, " | ")
}

func collect(warnings *[]string) Options {
	return Options{Warn: func(err error) { *warnings = append(*warnings, err.Error()) }}
}

func wantWarnings(t *testing.T, got []string, want ...string) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	for i := range want {
		if !strings.Contains(got[i], want[i]) {
			t.Errorf("got %q, want %q", got[i], want[i])
		}
	}
}

func TestEveryToolGivesTheSameRanges(t *testing.T) {
	const text = `"😀 Zoë saw Oslo"` // Oslo is at 10 in characters, 11 in UTF-16 and 14 in bytes
	const region = `{"start": 10, "end": 14, "text": "Oslo", "labels": ["LOC"]}`
	for tool, file := range map[string]string{
		"Doccano":             `{"id": 1, "text": TEXT, "label": [[11, 15, "LOC"]], "Comments": []}`,
		"old Doccano":         `{"id": 1, "data": TEXT, "label": [[11, 15, "LOC"]]}`,
		"Doccano's relations": `{"text": TEXT, "entities": [{"id": 4, "label": "LOC", "start_offset": 11, "end_offset": 15}]}`,
		"Doccano from Python": `{"text": TEXT, "labels": [[10.0, 14.0, "LOC "]]}`,
		"Prodigy": `{"text": TEXT, "tokens": [{"text": "😀", "start": 0, "end": 1, "id": 0}], "answer": "accept",` +
			` "spans": [{"start": 10, "end": 14, "token_start": 3, "token_end": 3, "label": "LOC"}]}`,
		"Label Studio": `[{"data": {"body": TEXT}, "predictions": [{"result": []}], "annotations": [{"was_cancelled": true, "result": []},` +
			` {"result": [{"type": "choices", "value": {"choices": ["a"]}}, {"type": "relation"}, {"value": ` + region + `}]}]}]`,
		"indented Label Studio": "[\n {\n  \"data\": {\"text\": TEXT, \"url\": \"u\"},\n" +
			"  \"completions\": [{\"result\": [{\"value\": " + region + "}]}]\n }\n]\n",
		"short Label Studio":   `[{"text": TEXT, "id": 1, "ner": [` + region + `]}]`,
		"CLUENER":              `{"text": TEXT, "label": {"LOC": {"Oslo": [[10, 13]]}}}`,
		"ours in bytes":        `{"text": TEXT, "entities": [{"text": "Oslo", "type": "LOC", "start": 14, "end": 18, "probability": 0.9}]}`,
		"ours in characters":   `{"text": TEXT, "entities": [{"text": "Oslo", "type": "LOC", "start": 10, "end": 14}]}`,
		"ours in UTF-16":       `{"text": TEXT, "entities": [{"text": "Oslo", "type": "LOC", "start": 11, "end": 15}]}`,
		"a range with a space": `{"text": TEXT, "entities": [{"text": "Oslo", "type": "LOC", "start": 9, "end": 14}]}`,
	} {
		var warnings []string
		sentences := mustParse(t, strings.ReplaceAll(file, "TEXT", text), collect(&warnings))
		got := marked(sentences)
		if got != "😀 Zoë saw [Oslo LOC]" || sentences[0].Format != Spans || sentences[0].Words != nil || warnings != nil {
			t.Errorf("%s: got %s and %q", tool, got, warnings)
		}
	}
}

func TestUnitsThatNothingShows(t *testing.T) {
	const doubtful = `{"text": "😀去北京玩", "label": [[3, 5, "LOC"]]}` + "\n"
	_, err := parse(doubtful, Options{})
	if err == nil || !strings.Contains(err.Error(), `"北京": pass Options.InputOffsets=utf16`) {
		t.Errorf("got %v", err)
	}
	if got := marked(mustParse(t, doubtful, Options{InputOffsets: "utf16"})); got != "😀去[北京 LOC]玩" {
		t.Errorf("got %s", got)
	}
	if got := marked(mustParse(t, doubtful+`{"text": "😀在上海。", "label": [[3, 5, "LOC"]]}`, Options{})); got != "😀去[北京 LOC]玩 | 😀在[上海 LOC]。" {
		t.Errorf("before a line that shows the unit: got %s", got)
	}

	const inCharacters = `{"text": "😀北京", "label": [[1, 3, "LOC"]]}` + "\n" + `{"text": "😀去北京玩", "label": [[2, 4, "LOC"]]}`
	if got := marked(mustParse(t, inCharacters, Options{})); got != "😀[北京 LOC] | 😀去[北京 LOC]玩" {
		t.Errorf("after a line that shows the unit: got %s", got)
	}
}

func TestShiftedRangesAreDoubted(t *testing.T) {
	var warnings []string
	mustParse(t, strings.Repeat(`{"text": "in  Oslo", "label": [[3, 7, "LOC"]]}`+"\n", 2), collect(&warnings))
	wantWarnings(t, warnings, `f:1: the LOC at 3 to 7, "Osl", cuts a word`)
}

func TestWhatIsLeftOutIsReported(t *testing.T) {
	const file = `{"text": "Bank of Oslo", "label": [[8, 12, "LOC"], [0, 12, "ORG"], [0, 12, "ORG"]]}
{"text": "New York City", "label": [[0, 8, "A"], [4, 13, "B"], [3, 4, "C"]]}
{"text": "No", "spans": [{"start": 0, "end": 2, "label": "X"}], "answer": "reject"}
{"text": "Nothing here", "answer": "accept"}
`
	var warnings []string
	if got := marked(mustParse(t, file, collect(&warnings))); got != "[Bank of Oslo ORG] | New [York City B] | Nothing here" {
		t.Errorf("got %s", got)
	}
	wantWarnings(t, warnings, `f:3: the answer is "reject"`, "f: 1 of 4 records are left out", `f:1: the LOC at 8 to 12, "Oslo", is nested in the ORG`,
		`f:2: the A at 0 to 8, "New York", overlaps the B`, "f:2: the C at 3 to 4 is only white space")
	if _, err := parse(file, Options{}); err == nil || !strings.HasPrefix(err.Error(), "f:1: the LOC") {
		t.Errorf("with nobody to warn: got %v", err)
	}

	const tasks = "[{\"data\": {\"text\": \"a\"}, \"annotations\": []},\n" +
		`{"data": {"text": "b"}, "annotations": [{"result": []}, {"result": []}]}]`
	warnings = nil
	if got := marked(mustParse(t, tasks, collect(&warnings))); got != "b" {
		t.Errorf("got %s", got)
	}
	wantWarnings(t, warnings, "f:1: item 1: the task was skipped", "f:2: item 2: the task has 2 annotations", "f: 1 of 2 records")
}

func TestBadRangesNameTheirLine(t *testing.T) {
	const good = `{"text": "a", "label": []}` + "\n"
	for line, want := range map[string]string{
		`{"text": "Oslo", "label": [[0, 5, "LOC"]]}`:                                        "outside the text",
		`{"text": "Oslo", "label": [[0, 4, 7]]}`:                                            "the number 7 for a label",
		`{"text": "Oslo", "label": [[0, 4]]}`:                                               "has no label",
		`{"text": "Oslo", "label": [[0.5, 4, "LOC"]]}`:                                      "is not a range",
		`{"text": "Oslo", "label": ["news"]}`:                                               "of the whole text",
		`{"text": "to Oslo.", "label": {"LOC": {"Oslo": [[3, 7]]}}}`:                        `the text there is "Oslo."`,
		`{"text": "Oslo", "spans": [{"start": 0, "end": 4, "label": "L", "text": "Rome"}]}`: `should be "Rome"`,
		`{"label": []}`: `no "text"`,
	} {
		_, err := parse(good+line, Options{})
		if err == nil || !strings.HasPrefix(err.Error(), "f:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
	if _, err := parse("[\n"+good+",\n{\"text\": ", Options{}); err == nil || !strings.HasPrefix(err.Error(), "f:4: item 2: ") {
		t.Errorf("an export that is cut short: got %v", err)
	}
}

func TestHuggingFaceRows(t *testing.T) {
	const row = `{"id": "0", "tokens": ["to", "Oslo"], "pos_tags": [3, 4], "ner_tags": ["O", "B-LOC"]}`
	for _, file := range []string{row, "[" + row + "]"} {
		if got := outline(mustParse(t, file, Options{})); got != "to<O> Oslo<B-LOC>" {
			t.Errorf("got %s", got)
		}
	}
	for bad, want := range map[string]string{
		`{"tokens": ["to", "Oslo"], "ner_tags": [0, 5]}`: `f:2: "ner_tags" holds numbers`,
		`{"tokens": ["to", "Oslo"], "ner_tags": ["O"]}`:  "f:2: there are 2 tokens but 1",
	} {
		if _, err := parse(row+"\n"+bad, Options{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v", bad, err)
		}
	}
}

func TestIndentedMembersPassThroughOnOneLine(t *testing.T) {
	s := mustParse(t, "[{\"tokens\": [\"a\"], \"tags\": [\n\"X\"\n]}]", Options{})[0]
	if line, err := (Encoder{Format: JSONL}).Append(nil, &s, nil); err != nil || strings.Count(string(line), "\n") != 1 {
		t.Errorf("got %q, %v", line, err)
	}
}

func TestTokenOffsetsInAnyUnit(t *testing.T) {
	for _, ends := range [][2]int{{4, 7}, {1, 2}, {2, 3}} {
		line := fmt.Sprintf(`{"text": "😀北", "tokens": [{"text": "😀", "start": 0, "end": %d}, {"text": "北", "start": %[1]d, "end": %d}]}`,
			ends[0], ends[1])
		if s := mustParse(t, line, Options{})[0]; !reflect.DeepEqual(s.Offsets, []Offsets{{0, 4}, {4, 7}}) {
			t.Errorf("%s: got %v", line, s.Offsets)
		}
	}
}

func folderOf(t testing.TB, files map[string]string) string {
	t.Helper()
	folder, tree := t.TempDir(), fstest.MapFS{}
	for name, data := range files {
		tree[name] = &fstest.MapFile{Data: []byte(data)}
	}
	if err := os.CopyFS(folder, tree); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestJSONInputIsNotProse(t *testing.T) {
	const line = `{"id": 1, "text": "Go home", "label": [[0, 2, "X"]]}` + "\n"
	got, err := ReadFile(folderOf(t, map[string]string{"a.jsonl": line}), Options{Input: true})
	if err != nil || got[0].Format != JSONL || got[0].Text != "Go home" {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := parse(line, Options{Input: true}); err == nil || !strings.Contains(err.Error(), "Format=jsonl") {
		t.Errorf("under another name: got %v", err)
	}
}

func TestBratFolder(t *testing.T) {
	folder := folderOf(t, map[string]string{
		"annotation.conf": "[entities]\nLOC\n",
		"a.txt":           "Zoë\r\nsaw New\r\nYork", // offsets count the CRs
		"a.ann":           "T2\tLOC 9 12;14 18\tNew York\r\nT1\tPER 0 3\tZoë\r\nR1\tSaw Arg1:T1 Arg2:T2\r\n#1\tAnnotatorNotes T1\tok\r\n",
		"b.txt":           "Go\r\nto Oslo", // and here they do not
		"b.ann":           "T1\tLOC 6 10\tOslo\n",
		"c.txt":           "\ufeffEast and West End",
		"c.ann":           "\nT1\tLOC 1 5;15 18\tEast End\n",
		"d.txt":           "Nothing",
		"d.ann":           "",
	})
	var warnings []string
	sentences, err := ReadFile(folder, collect(&warnings))
	const want = "[Zoë PER]\r\nsaw [New\r\nYork LOC] | Go\r\nto [Oslo LOC] | [East LOC] and West [End LOC] | Nothing"
	if got := marked(sentences); got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	wantWarnings(t, warnings, "c.ann:2: the LOC is discontinuous")

	if got, err := ReadFile(filepath.Join(folder, "b.txt"), Options{}); err != nil || len(got[0].Ranges) != 1 {
		t.Errorf("by its text: got %+v, %v", got, err)
	}
	if got, _ := Files([]string{folder}, Options{Input: true}); len(got) != 4 || filepath.Ext(got[0]) != ".txt" {
		t.Errorf("as input: got %q", got)
	}
}

func TestBadBratFiles(t *testing.T) {
	for want, files := range map[string]map[string]string{
		`a.ann:1: the LOC at 0 to 4 should be "Oslo"`: {"a.txt": "Rome", "a.ann": "T1\tLOC 0 4\tOslo"},
		"is not a brat annotation":                    {"a.txt": "Rome", "a.ann": "T1 LOC 0 4 Rome"},
		"must be beside them":                         {"a.ann": "T1\tLOC 0 4\tRome"},
		"b.txt has no labels":                         {"a.txt": "Rome", "a.ann": "", "b.txt": "not yet done"},
	} {
		if _, err := ReadFile(folderOf(t, files), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func checkRanges(t *testing.T, sentences []Sentence) {
	for _, s := range sentences {
		free := 0
		for _, r := range s.Ranges {
			if r.Start < free || r.End <= r.Start || r.End > len(s.Text) || r.Type == "" {
				t.Fatalf("%q has the ranges %v", s.Text, s.Ranges)
			}
			free = r.End
		}
	}
}

func FuzzSpans(f *testing.F) {
	f.Add(`{"text":"😀 a b","label":[[3,4,"X"],[3,6,"Y"]]}` + "\n" + `{"text":"ab","label":{"X":{"a":[[0,0]]}}}`)
	f.Add(`[{"data":{"t":"a\r\nb"},"annotations":[{"result":[{"value":{"start":2,"end":3,"text":"b","labels":["X"]}}]}]}]`)
	f.Add(`{"tokens":["a\ud83d\ude00"],"ner_tags":["O"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []Format{"", Spans} {
			sentences, _ := parse(text, Options{Format: format, Warn: func(error) {}})
			checkRanges(t, sentences)
		}
	})
}

func FuzzBrat(f *testing.F) {
	f.Add("é b\r\nc", "T1\tX 0 1;2 3\té b\nT2\tY 2 3;5 6\tb c\nA1\tNeg T1\n")
	stem := filepath.Join(f.TempDir(), "a")
	f.Fuzz(func(t *testing.T, text, annotations string) {
		if err := os.WriteFile(stem+".txt", []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		r, err := NewReader(strings.NewReader(annotations), stem+".ann", Options{Warn: func(error) {}})
		if err != nil {
			t.Fatal(err)
		}
		sentences, _ := r.ReadAll()
		checkRanges(t, sentences)
	})
}
