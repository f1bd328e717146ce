package corpus

import (
	"os"
	"path/filepath"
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
