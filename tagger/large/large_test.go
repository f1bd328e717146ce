package large

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/tokenize"
	"github.com/seqtag/seqtag/tagger/zh"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// saved makes a model, and opens it again from a file.
func saved(t *testing.T, build func(context.Context, Options) (*tagger.Tagger, error)) *tagger.Tagger {
	cache := os.Getenv("SEQTAG_CHECKPOINTS")
	if cache == "" {
		t.Skip("SEQTAG_CHECKPOINTS is not set")
	}
	t.Setenv("HF_HUB_CACHE", cache)
	path := filepath.Join(t.TempDir(), "large.model")
	if err := must(build(t.Context(), Options{})).Save(path); err != nil {
		t.Fatal(err)
	}
	return must(tagger.Open(path))
}

func wantEntities(t *testing.T, m *tagger.Tagger, text, want string) {
	t.Helper()
	var got []string
	for _, e := range must(m.Entities(text)) {
		got = append(got, e.Text+"/"+e.Label)
	}
	if strings.Join(got, " ") != want {
		t.Errorf("%s: got %v, want %s", text, got, want)
	}
}

func wantScore(t *testing.T, m *tagger.Tagger, name string, floor float64) {
	t.Helper()
	if os.Getenv("SEQTAG_DATA") == "" {
		return
	}
	gold := must(corpus.ReadFile(filepath.Join(os.Getenv("SEQTAG_DATA"), "corpora", name), corpus.Options{WordColumn: "1", Label: "2"}))
	score := 100 * must(must(m.WithStage("entities")).EvaluateEntities(t.Context(), gold)).Spans.F1
	if score < floor {
		t.Errorf("%s: F1 %.2f is below %.1f", name, score, floor)
	}
}

func TestTheAdaptersAreSmall(t *testing.T) {
	for _, adapter := range []string{chineseAdapter, englishAdapter} {
		if len(adapter) < 1e6 || len(adapter) > 5e6 {
			t.Errorf("an adapter has %d bytes", len(adapter))
		}
	}
}

func TestRealEnglish(t *testing.T) {
	m := saved(t, English)
	wantEntities(t, m, "Quillon hired Anna Berg from Siemens in Munich.", "Quillon/ORG Anna Berg/PER Siemens/ORG Munich/LOC")
	wantEntities(t, m, "The Tenant shall notify the Landlord.", "")
	wantScore(t, m, "entities/en-test.iob2", 82)
}

func TestRealChinese(t *testing.T) {
	m := saved(t, Chinese)
	const text = "张伟离开Google后，加入了青禾（杭州）网络科技有限公司。"
	const names = "张伟/PER Google/ORG 青禾（杭州）网络科技有限公司/ORG"
	wantEntities(t, m, text, names)
	wantEntities(t, m, "張偉畢業於清華大學，用iPhone15拍照。", "張偉/PER 清華大學/ORG")
	if got, want := must(m.Tag(text)), must(must(zh.Load()).Tag(text)); !slices.Equal(got, want) {
		t.Errorf("the tags are %v, and the built-in ones %v", got, want)
	}
	entities := must(m.WithStage("entities"))
	if got := must(entities.TagWords([]string{"张伟", "在", "清华", "大学", "读书"})); strings.Join(got, " ") != "B-PER O B-ORG I-ORG O" {
		t.Errorf("words have the labels %v", got)
	}
	listed := m.WithDict(must(tokenize.ReadDictionary(strings.NewReader("和服 ORG\n"), "names", tokenize.DictionaryOptions{})))
	wantEntities(t, listed, "产品和服务都好，和服也好。", "和服/ORG")
	wantScore(t, m, "entities/zh-test.iob2", 87.5)

	for _, correction := range []string{
		"我 O\n喝 O\n了 O\n生 B-DRINK\n椰 I-DRINK\n拿 I-DRINK\n铁 I-DRINK\n。 O\n",
		"我 O\n喝 O\n了 O\n生椰 B-DRINK\n拿铁 I-DRINK\n。 O\n",
	} {
		path := filepath.Join(t.TempDir(), "correction.tsv")
		if err := os.WriteFile(path, []byte(correction), 0o666); err != nil {
			t.Fatal(err)
		}
		adapted := must(tagger.Train(t.Context(), must(corpus.ReadFile(path, corpus.Options{})), tagger.Options{Init: m}))
		wantEntities(t, adapted, "我喝了生椰拿铁。", "生椰拿铁/DRINK")
		wantEntities(t, adapted, text, names)
	}
}
