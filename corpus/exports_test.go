package corpus

import (
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus/scheme"
)

const (
	oslo      = `{"start": 6, "end": 10, "text": "Oslo", "labels": ["LOC"]}`
	goToOslo  = "Go to [Oslo LOC]"
	shortTask = `"annotator": 1, "annotation_id": 1, "created_at": "2024-05-01T10:00:00Z"`
)

// task writes one of Label Studio's, with a result for each value.
func task(data string, values ...string) string {
	for i, value := range values {
		values[i] = `{"to_name": "text", "value": ` + value + `}`
	}
	return `{"data": ` + data + `, "annotations": [{"result": [` + strings.Join(values, ",") + `]}]}`
}

func TestExportsGiveTheAnnotatorsRanges(t *testing.T) {
	for name, c := range map[string]struct{ file, want, report string }{
		"CRLF as one": {`{"text": "Hi,\r\n\r\ncall Anna Berg now", "label": [[10, 19, "PER"]]}`, "Hi,\r\n\r\ncall [Anna Berg PER] now", ""},
		"CRLF as two": {`{"text": "Hi,\r\n\r\ncall Anna Berg now", "label": [[12, 21, "PER"]]}`, "Hi,\r\n\r\ncall [Anna Berg PER] now", ""},
		"graphemes":   {`{"text": "❤️👍🏻 call Anna Berg now", "label": [[8, 17, "PER"]]}`, "❤️👍🏻 call [Anna Berg PER] now", ""},
		"bytes":       {`{"text": "Zoë saw Oslo today", "label": [[9, 13, "LOC"]]}`, "Zoë saw [Oslo LOC] today", ""},
		"not bytes":   {`{"text": "张三丰来了", "label": [[0, 3, "PER"]]}`, "[张三丰 PER]来了", ""},
		"Prodigy":     {`{"text": "😀去北京玩", "answer": "accept", "spans": [{"start": 2, "end": 4, "label": "LOC"}]}`, "😀去[北京 LOC]玩", ""},

		"not done": {`[{"text": "Go to Oslo", "id": 1, "label": [` + oslo + `], ` + shortTask + `},
			{"text": "Anna", "id": 2, "annotator": null, "annotation_id": null}, {"text": "Ida", "id": 3, "annotator": "", "annotation_id": ""},
			{"text": "Tom", "id": 4, "was_cancelled": true, ` + shortTask + `}, {"text": "Go home", "id": 5, "label": "pos", ` + shortTask + `}]`,
			goToOslo + " | Go home", "3 of 5 records are left out"},
		"skipped": {task(`{"text": "Go to Oslo"}`, oslo) + "\n" + `{"data": {"text": "Anna"}, "completions": [{"result": [], "skipped": true}]}`,
			goToOslo, "f:2: the task was skipped"},
		"two annotators": {`[{"text": "Go to Oslo", "id": 1, "label": [` + oslo + `], ` + shortTask + `}, {"text": "Go to Oslo", "id": 1, ` + shortTask + `}]`,
			goToOslo, "item 2: the task has several annotations"},
		"two sessions": {strings.Repeat(`{"text": "Go to Oslo", "_task_hash": 7, "answer": "accept", "spans": [{"start": 6, "end": 10, "label": "LOC"}]}`+"\n", 2),
			goToOslo, "f:2: the task has several annotations"},

		"taxonomy": {task(`{"text": "Go to Oslo"}`, `{"taxonomy": [["news"]]}`, `{"start": 6, "end": 10, "taxonomy": [["LOC", "City"]]}`),
			"Go to [Oslo LOC.City]", ""},
		"another name": {`{"text": "Go", "label": []}` + "\n" + `{"text": "Go to Oslo", "Label": [[6, 10, "LOC"]]}`, "Go | " + goToOslo, ""},
		"two sets of labels": {`[{"text": "Go to Oslo", "a": [` + oslo + `], "b": [{"start": 0, "end": 2, "labels": ["V"]}]}]`,
			"[Go V] to [Oslo LOC]", ""},

		"stale in Doccano":       {`{"id": 1, "text": "Go to Oslo", "labels": [[0, 2, "X"]], "label": [[6, 10, "LOC"]]}`, goToOslo, ""},
		"stale beside no ranges": {`{"id": 1, "text": "Go", "spans": [{"start": 0, "end": 2, "label": "X"}], "label": []}`, "Go", ""},
		"stale in Prodigy":       {`{"text": "Go", "label": [[0, 2, "X"]], "spans": [], "answer": "accept"}`, "Go", ""},
		"stale in Label Studio":  {`[{"text": "Go to Oslo", "label": [[0, 2, "X"]], "ner": [` + oslo + `], ` + shortTask + `}]`, goToOslo, ""},
		"only predicted": {`{"text": "Go to Oslo", "entities": [], "label": [[6, 10, "LOC"]]}` + "\n" +
			`{"text": "Go", "entities": [{"text": "Go", "type": "X", "start": 0, "end": 2}]}`, goToOslo, "f:2: the text has predictions but no annotation"},

		"spaCy":           {"[\n[\"Go to Oslo\",\n{\"entities\": [[6, 10, \"LOC\"]]}],\n[\"Go\", {\"entities\": []}]]", goToOslo + " | Go", ""},
		"spaCy by line":   {strings.Repeat(`["Go to Oslo", {"entities": [[6, 10, "LOC"]]}]`+"\n", 2), goToOslo + " | " + goToOslo, ""},
		"spaCy's Doc":     {`{"text": "Go to Oslo", "ents": [{"start": 6, "end": 10, "label": "LOC"}], "tokens": [{"id": 0, "start": 0, "end": 2}]}`, goToOslo, ""},
		"NER Annotator":   {`{"classes": ["LOC"], "annotations": [["Go to Oslo", {"entities": [[6, 10, "LOC"]]}], null]}`, goToOslo, ""},
		"CMeEE":           {`[{"text": "头痛了", "entities": [{"start_idx": 0, "end_idx": 1, "type": "sym", "entity": "头痛"}]}]`, "[头痛 sym]了", ""},
		"CMeEE version 2": {`[{"text": "头痛了", "entities": [{"start_idx": 0, "end_idx": 2, "type": "sym", "entity": "头痛"}]}]`, "[头痛 sym]了", ""},
		"two fields": {task(`{"review": "Go", "source": "web"}`) + "\n" + task(`{"review": "Go to Oslo", "source": "the daily news"}`, oslo),
			"Go | " + goToOslo, ""},
		"a text by another name": {`[{"sentence": "Go to Oslo", "label": [` + oslo + `], ` + shortTask + `}]`, goToOslo, ""},
		"a region with no label": {task(`{"text": "Go to Oslo"}`, oslo, `{"start": 0, "end": 2, "labels": []}`), goToOslo, "was given no label"},
		"a link that is the text": {task(`{"text": "http://Oslo.example"}`, `{"start": 7, "end": 11, "text": "Oslo", "labels": ["LOC"]}`),
			"http://[Oslo LOC].example", ""},
	} {
		var warnings []string
		sentences, err := parse(c.file, collect(&warnings))
		reports := strings.Join(warnings, "\n")
		if got := marked(sentences); got != c.want || !strings.Contains(reports, c.report) || c.report == "" && reports != "" {
			t.Errorf("%s: got %q, %v and %q", name, got, err, reports)
		}
	}
}

func TestDoubtfulExportsAreRefusedWithTheirCause(t *testing.T) {
	for file, want := range map[string]string{
		`{"text": "你好\r\n我在北京工作", "label": [[5, 7, "LOC"]]}`:                                                                        "InputOffsets=chars-lf",
		`{"text": "张伟毕业于清华大学", "entities": [{"type": "PER", "start": 0, "end": 6}]}`:                                                "InputOffsets=bytes",
		`{"text": "Go", "labels": [[0, 1, "X"]], "spans": [[0, 2, "Y"]]}`:                                                           `both "labels" and "spans"`,
		`{"text": "a", "label": []}` + "\n" + `{"text": "Go", "ner": [{"from": 0, "to": 2}]}`:                                       `f:2: "ner" may hold the ranges`,
		`[{"text": "a", "label": []}, {"text": "Go", "gold": {"entities": [[0, 2, "X"]]}}]`:                                         `"gold" may hold the ranges`,
		`[{"text": "Go", "label": "pos", ` + shortTask + `}]`:                                                                       "no task of this export has a labelled range",
		task(`{"text": "/data/upload/2/a letter.txt"}`, `{"start": 6, "end": 9, "labels": ["X"]}`):                                  "the text is missing",
		task(`{"text": "s3://letters/1"}`, oslo):                                                                                    "the text is missing",
		task(`{"a": "Go to Oslo", "b": "Go to Oslo"}`, oslo):                                                                        `no "text"`,
		strings.Replace(task(`{"text": "Go to Oslo"}`, oslo, oslo), `"to_name": "text"`, `"to_name": "title"`, 1):                   "ranges in two texts",
		"7|t|Aspirin helps.\n7|a|It eases pain.\n7\t0\t7\tAspirin\tChemical\tD1\n":                                                  "PubTator",
		"It rained.\nWe stayed in.\nThen <PER>Anna</PER> left.\n":                                                                   "markup",
		"<ENAMEX TYPE=\"PERSON\">Anna</ENAMEX>\n":                                                                                   "markup",
		"TRAIN_DATA = [\n(\"Go\", {\"entities\": []}),\n]\n":                                                                        "as Python writes them",
		"Anna -X- _ B-Full Name\nBerg -X- _ I-Full Name\nleft -X- _ O\n":                                                            `"B-Full Name" holds a space`,
		`{"text": "Zoë", "label": [[0, 4, "PER"]]}` + strings.Repeat("\n"+`{"text": "Zoë saw Oslo", "label": [[8, 12, "LOC"]]}`, 4): "f:1: the PER at 0 to 4",
		"to O\nthe O\nOslo B-Big City\n":                                                                                            `"B-Big City" holds a space`,
	} {
		if _, err := parse(file, collect(new([]string))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", file, err, want)
		}
	}
}

func TestPredictionsNeverReplaceTheAnnotation(t *testing.T) {
	for _, members := range []string{
		`"label": [[6, 10, "LOC"]]`,
		`"entities": [[6, 10, "LOC"]]`,
		`"id": 1, "entities": [{"label": "LOC", "start_offset": 6, "end_offset": 10}], "relations": []`,
	} {
		for _, format := range []Format{Spans, JSONL} {
			text := `{"text": "Go to Oslo", ` + members + `}`
			for range 2 {
				s := mustParse(t, text, Options{Format: JSONL, Input: true})[0]
				s.Words, s.Offsets = []string{"Go"}, []Offsets{{0, 2}}
				tagging := best("B-X")
				tagging.Entities = scheme.Spans([]string{"B-X"})
				written, err := Encoder{Format: format}.Append(nil, &s, tagging)
				text = string(written)
				if got := marked(mustParse(t, text, Options{})); got != goToOslo || err != nil {
					t.Errorf("%s: got %s, %v", text, got, err)
				}
			}
		}
	}
}

func TestTheListOfTagsThatIsAskedFor(t *testing.T) {
	const entities = `{"tokens": ["Oslo"], "ner_tags": ["B-LOC"]`
	if got := outline(mustParse(t, entities+`, "pos_tags": ["PROPN"]}`, Options{Label: "upos"})); got != "Oslo<PROPN>" {
		t.Errorf("got %s", got)
	}
	for _, file := range []string{entities + "}", `{"text": "Oslo", "label": [[0, 4, "LOC"]]}`} {
		if _, err := parse(file, Options{Label: "upos"}); err == nil || !strings.Contains(err.Error(), "Options.Label") {
			t.Errorf("%s: got %v", file, err)
		}
		mustParse(t, file, Options{})
	}
}

func TestBratNotesAndEmptyRanges(t *testing.T) {
	var warnings []string
	folder := folderOf(t, map[string]string{"a.txt": "Go to Oslo", "a.ann": "T1\tLOC 6 10\tOslo\tchecked\nT2\tGap 3 3\t\n"})
	if got, err := ReadFile(folder, collect(&warnings)); marked(got) != goToOslo {
		t.Errorf("got %s, %v", marked(got), err)
	}
	wantWarnings(t, warnings, "a.ann:2: the Gap at 3 to 3 covers no text")
}
