package corpus

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func realFile(t *testing.T, name string) string {
	t.Helper()
	folder := os.Getenv("SEQTAG_DATA")
	if folder == "" {
		t.Skip("SEQTAG_DATA is not set")
	}
	return filepath.Join(folder, name)
}

func TestRealCorporaNeedNoFlags(t *testing.T) {
	for _, c := range []struct {
		name, encoding    string
		format            Format
		sentences, tokens int
	}{
		{"as-saved/brown_ca01.txt", "", Slash, 98, 2242},
		{"as-saved/conll2003_valid_head.txt", "", Columns, 94, 1300},
		{"as-saved/resume_dev.char.bmes", "", Columns, 463, 13890},
		{"conll2000/train.txt", "", Columns, 8936, 211727},
		{"conll2002/esp.testa", "", Columns, 1915, 52923},
		{"ewt/test.conllu", "", CoNLLU, 2077, 25094},
		{"gsdsimp/train.tsv", "", Columns, 3997, 98616},
		{"peoples-daily/199801.gbk.txt", "gbk", Slash, 19484, 1121447},
		{"peoples-daily/pku_test_gold.utf8", "", Words, 1944, 104372},
	} {
		path := realFile(t, "corpora/"+c.name)
		sentences, err := ReadFile(path, Options{Encoding: c.encoding})
		if err != nil {
			t.Fatal(err)
		}
		tokens := 0
		for _, s := range sentences {
			tokens += s.Len()
		}
		if sentences[0].Format != c.format || len(sentences) != c.sentences || tokens != c.tokens {
			t.Errorf("%s: %s with %d sentences and %d tokens", c.name, sentences[0].Format, len(sentences), tokens)
		}
		if c.format == Columns {
			if _, err := ReadFile(path, Options{Input: true}); err == nil {
				t.Errorf("%s was taken for prose", c.name)
			}
		}
	}
}

func TestRealTreebankPassesThrough(t *testing.T) {
	want, err := os.ReadFile(realFile(t, "corpora/ewt/test.conllu"))
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	w := NewWriter(&got, Encoder{Format: CoNLLU})
	for _, s := range mustParse(t, string(want), Options{}) {
		if err := w.Write(&s, best(s.Labels...)); err != nil {
			t.Fatal(err)
		}
	}
	if got.String() != string(want) {
		t.Error("the treebank changed")
	}
}

func TestMarginalsMatchRecordedCRFPP(t *testing.T) {
	recorded, err := os.ReadFile(realFile(t, "reference/crfpp/v2.out"))
	if err != nil {
		t.Fatal(err)
	}
	sentences, err := ReadFile(realFile(t, "reference/crfpp/test.txt"), Options{Format: Columns, Input: true})
	if err != nil {
		t.Fatal(err)
	}
	cut := func(cell, separator string) (string, float64) {
		name, number, _ := strings.Cut(cell, separator)
		p, _ := strconv.ParseFloat(number, 64)
		return name, p
	}
	blocks := strings.SplitAfter(string(recorded), "\n\n")
	for i, s := range sentences {
		rows := strings.Split(strings.TrimSpace(blocks[i]), "\n")
		tagging := Tagging{Readings: make([]Reading, 1), Marginals: make([][]float64, s.Len()), AllMarginals: true}
		reading := &tagging.Readings[0]
		_, reading.Probability = cut(rows[0], " ")
		for token, row := range rows[1:] {
			cells := strings.Split(row, "\t")[1+len(s.Extra):]
			chosen, _ := cut(cells[0], "/")
			reading.Labels, tagging.LabelSet = append(reading.Labels, chosen), nil
			for _, cell := range cells[1:] {
				label, p := cut(cell, "/")
				tagging.LabelSet, tagging.Marginals[token] = append(tagging.LabelSet, label), append(tagging.Marginals[token], p)
			}
		}
		wantOutput(t, Encoder{Format: Columns}, s, &tagging, blocks[i])
	}
}
