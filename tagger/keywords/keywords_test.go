package keywords_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/internal/textio"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/en"
	"github.com/seqtag/seqtag/tagger/keywords"
	"github.com/seqtag/seqtag/tagger/zh"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newExtractor(o keywords.Options) *keywords.Extractor {
	return must(keywords.New(tagger.NewBilingual(zh.Load, en.Load), o))
}

func phrasesOf(e *keywords.Extractor, text string) (phrases []string) {
	for _, k := range must(e.Extract(context.Background(), text)) {
		phrases = append(phrases, k.Text)
	}
	return phrases
}

func TestTheBestKeyword(t *testing.T) {
	e := newExtractor(keywords.Options{Top: 1})
	for text, want := range map[string]string{
		"本文研究神经网络的训练。神经网络需要大量数据，而卷积是神经网络的基础。":                                           "神经网络",
		"這款手機支援衛星通話，而卫星通话很貴。":                                                           "衛星通話",
		"We run a message queue. When the Message Queue stalls, the shop loses orders.": "message queue",
		"They wrote to the Bank of England about it.":                                   "Bank of England",
	} {
		if got := phrasesOf(e, text); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %q, want %s", text, got, want)
		}
	}
}

func TestWhatMakesAPhrase(t *testing.T) {
	e := newExtractor(keywords.Options{Top: 100})
	for _, c := range []struct{ kind, text, want, unwanted string }{
		{"a measure word", "他们发表了一份联合声明。", "联合声明", "份联合声明"},
		{"a date", "2016年的奥运会", "奥运会", "2016年"},
		{"a space in Chinese", "研究目的 临床疗效", "临床疗效", "目的 临床"},
		{"both scripts", "我们部署了 Redis 集群。", "Redis 集群", "了 Redis"},
		{"one character", "我的猫在吃鱼和猫粮。", "猫粮", "猫"},
		{"a hyphen", "It is an open-source compiler.", "open-source compiler", "source compiler"},
		{"a name", "She met Jan Tinbergen there.", "Jan Tinbergen", "Jan"},
		{"a version", "I bought an iPhone 15 there.", "iPhone 15", "iPhone"},
		{"a quantifier", "We need many volunteers on Monday.", "volunteers", "many volunteers"},
		{"an English verb", "Poachers sell ivory.", "ivory", "sell ivory"},
		{"an address", "The manual is at https://example.com/manual now.", "manual", "https://example.com/manual"},
		{"a line break", "Annual report\nsales figures", "Annual report", "report\nsales"},
	} {
		if got := phrasesOf(e, c.text); !slices.Contains(got, c.want) || slices.Contains(got, c.unwanted) {
			t.Errorf("%s: got %q, want %q and not %q", c.kind, got, c.want, c.unwanted)
		}
	}
}

func TestInflectionsCountAsOne(t *testing.T) {
	for _, text := range []string{"The servers are old, and one server is new.", "我们的 servers 都很旧，只有一台 server 是新的。"} {
		if got := phrasesOf(newExtractor(keywords.Options{}), text); got[0] != "servers" || slices.Contains(got, "server") {
			t.Errorf("got %q", got)
		}
	}
	byForm := keywords.IDF{"servers": 0.1, "other": 9}
	if got := phrasesOf(newExtractor(keywords.Options{IDF: byForm}), "The servers are in the attic."); got[0] != "attic" {
		t.Errorf("with a table of forms, got %q", got)
	}
}

func TestFewerKeywordsAreTheFirstOfMore(t *testing.T) {
	text := strings.Repeat("水运工程项目的质量管理和成本管理很重要。Cost control needs good data. ", 2000) // in several pieces
	all := must(newExtractor(keywords.Options{Top: 100}).Extract(t.Context(), text))
	few := must(newExtractor(keywords.Options{Top: 3}).Extract(t.Context(), text))
	if len(all) <= 3 || !slices.Equal(few, all[:3]) {
		t.Errorf("got %v of %v", few, all)
	}
	for i, k := range all {
		if !strings.Contains(text, k.Text) || k.Score <= 0 || k.Score > 1 || i > 0 && k.Score > all[i-1].Score {
			t.Errorf("keyword %d is %v", i, k)
		}
	}
}

func TestATableOfOnesOwnDocuments(t *testing.T) {
	counter := newExtractor(keywords.Options{}).NewCounter()
	for _, document := range []string{"雲盤和相册，云盘", "云盘的密码 42", " ", "云盘很慢"} {
		must(0, counter.Add(t.Context(), document))
	}
	var file strings.Builder
	must(0, counter.IDF(1).Write(&file))
	table := must(keywords.ReadIDF(strings.NewReader(file.String()), "idf.txt", ""))
	if _, hasNumber := table["42"]; hasNumber || math.Abs(table["云盘"]-math.Log(4./3)) > 1e-4 || math.Abs(table["相册"]-math.Log(4)) > 1e-4 {
		t.Errorf("got %v", table)
	}
	if common := counter.IDF(2); len(common) != 1 {
		t.Errorf("got %v in two documents or more", common)
	}
	for want, table := range map[string]keywords.IDF{"云盘": nil, "密码": table, "密码 ": {"雲盤": 0.1, "别的": 9}} {
		if got := phrasesOf(newExtractor(keywords.Options{IDF: table}), "云盘的密码"); got[0] != strings.TrimSpace(want) {
			t.Errorf("with %v, got %q", table, got)
		}
	}
}

func TestReadIDF(t *testing.T) {
	got := must(keywords.ReadIDF(strings.NewReader("\ufeff云盘 9.5\r\n\r\n nova pad\t 1e1 \n\"C#\"\t\"3\"\n"), "idf.txt", ""))
	if want := (keywords.IDF{"云盘": 9.5, "nova pad": 10, "C#": 3}); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	for file, want := range map[string]string{
		"a 1\n云盘\n": "idf.txt:2: a line needs", "云盘 3 n": "a line needs", "9.5": "a line needs", "\n": "no word",
		"a 1\rb 2\r": "CR alone", "云盘 3000": "is no IDF", "云盘 -1": "is no IDF", "云盘 NaN": "is no IDF",
	} {
		if _, err := keywords.ReadIDF(strings.NewReader(file), "idf.txt", ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	chinese := must(zh.Load())
	for _, o := range []keywords.Options{{Top: -1}, {IDF: keywords.IDF{"云盘": math.Inf(1)}}} {
		if _, err := keywords.New(chinese, o); err == nil {
			t.Errorf("%v is accepted", o)
		}
	}
	if _, err := keywords.New(must(chinese.WithStage("split")), keywords.Options{}); !errors.Is(err, keywords.ErrNoTags) {
		t.Errorf("a segmenter alone gives %v", err)
	}
	if _, err := keywords.New(must(chinese.WithStage("entities")), keywords.Options{}); err != nil {
		t.Errorf("the model's tags are not found behind another main stage: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := newExtractor(keywords.Options{}).Extract(ctx, "云盘"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

type abstract struct {
	Text     string
	Keywords []string
}

func readAbstracts(t testing.TB) (all []abstract) {
	data := os.Getenv("SEQTAG_DATA")
	if data == "" {
		t.Skip("SEQTAG_DATA is not set")
	}
	file := must(textio.Open(filepath.Join(data, "corpora/keywords/csl-dev.jsonl.gz")))
	defer file.Close()
	for line := range strings.Lines(string(must(io.ReadAll(file)))) {
		var a abstract
		must(0, json.Unmarshal([]byte(line), &a))
		all = append(all, a)
	}
	return all
}

func TestAuthorsKeywords(t *testing.T) {
	e := newExtractor(keywords.Options{Top: 5})
	var right, foundAndWanted int
	for _, a := range readAbstracts(t) {
		found := phrasesOf(e, a.Text)
		foundAndWanted += len(found) + len(a.Keywords)
		right += len(slices.DeleteFunc(found, func(phrase string) bool { return !slices.Contains(a.Keywords, phrase) }))
	}
	f1 := 200 * float64(right) / float64(foundAndWanted)
	t.Logf("F1 of the top 5: %.2f", f1)
	if f1 < 24 {
		t.Error("want at least 24")
	}
}

func BenchmarkExtract(b *testing.B) {
	e, abstracts := newExtractor(keywords.Options{Top: 5}), readAbstracts(b)
	for b.Loop() {
		for _, a := range abstracts {
			must(e.Extract(b.Context(), a.Text))
		}
	}
}
