package zh

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func withDictionary(lines string) *tagger.Tagger {
	return must(Load()).WithDict(must(tokenize.ReadDictionary(strings.NewReader(lines), "words", tokenize.DictionaryOptions{})))
}

// split returns the words of text, and checks that tagging finds the same ones
// and that they rebuild the text with the white space between them.
func split(t *testing.T, m *tagger.Tagger, text string) (words []string) {
	t.Helper()
	tokens, end := must(m.Segment(text)), 0
	if !slices.EqualFunc(tokens, must(m.Tag(text)), func(a, b tagger.Token) bool { return a.Start == b.Start && a.End == b.End && b.Label != "" }) {
		t.Errorf("%.40q: segmenting and tagging disagree", text)
	}
	for _, token := range tokens {
		if token.Start < end || text[token.Start:token.End] != token.Text || strings.TrimSpace(text[end:token.Start]) != "" {
			t.Fatalf("%.40q: %+v does not follow byte %d", text, token, end)
		}
		words, end = append(words, token.Text), token.End
	}
	if strings.TrimSpace(text[end:]) != "" {
		t.Errorf("%.40q: all after byte %d is lost", text, end)
	}
	return words
}

func wantWords(t *testing.T, got []string, want ...string) {
	t.Helper()
	for _, word := range want {
		if !slices.Contains(got, word) {
			t.Errorf("%q is not among %q", word, got)
		}
	}
}

func TestDictionaryWordsStayWhole(t *testing.T) {
	wantWords(t, split(t, withDictionary("Nova Pad 3\t\n*ST青禾\n安娜·贝尔\n"), "安娜·贝尔用Nova Pad 3查*ST青禾"), "安娜·贝尔", "Nova Pad 3", "*ST青禾")
	wantWords(t, split(t, withDictionary("茶\n茶和点心\n"), "他买了茶和牛奶"), "茶")
	wantWords(t, split(t, withDictionary("茶\n"), "他买了茶叶"), "茶叶")
	wantWords(t, split(t, withDictionary("长沙 1\n"), "我住在长沙"), "长沙")
}

func TestADictionaryStaysWithItsTagger(t *testing.T) {
	const text = "我在门口等你"
	before := split(t, must(Load()), text)
	wantWords(t, split(t, withDictionary("门口等\n"), text), "门口等")
	if after := split(t, must(Load()), text); !slices.Equal(after, before) || slices.Contains(after, "门口等") {
		t.Errorf("got %q, and then %q", before, after)
	}
}

func TestWhiteSpaceEndsAToken(t *testing.T) {
	for _, text := range []string{"油价上调两成 专家称影响有限", "油价上调两成\t专家称影响有限", "油价上调两成\u3000专家称影响有限", "北 京", "通知\n\n\n明早   八点开会"} {
		if words := split(t, must(Load()), text); strings.ContainsFunc(strings.Join(words, ""), unicode.IsSpace) {
			t.Errorf("got %q", words)
		}
	}
}

func TestNoCutInsideAGraphemeOrNumber(t *testing.T) {
	const family = "👨\u200d👩\u200d👧"
	for text, wholes := range map[string][]string{
		"到站了🚉 我们下车":          {"🚉"},
		"我们" + family + "姓𠮷": {family, "𠮷"},
		"销量增长17.5%，共4,300台":  {"17.5", "4,300"},
	} {
		words := split(t, must(Load()), text)
		for _, whole := range wholes {
			if !strings.Contains(strings.Join(words, " "), whole) {
				t.Errorf("%q is cut in %q", whole, words)
			}
		}
	}
}

func TestAURLIsOneToken(t *testing.T) {
	wantWords(t, split(t, must(Load()), "详见https://example.org/a_b?id=7，谢谢"), "https://example.org/a_b?id=7")
}

func TestABlankLineHasNoTokens(t *testing.T) {
	if analyses := must(must(Load()).Analyze("你好\n\n再见", tagger.Query{})); len(analyses) != 2 || len(split(t, must(Load()), "")) > 0 {
		t.Errorf("got %+v", analyses)
	}
}

func TestLongUnbrokenTextTakesLinearMemory(t *testing.T) {
	allocated := func(characters int) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		split(t, must(Load()), strings.Repeat("山水", characters/2))
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	allocated(2)
	if small, large := allocated(100_000), allocated(1_000_000); large > 15*small {
		t.Errorf("ten times the text took %d bytes rather than %d", large, small)
	}
}

func TestSearchFindsLongerAndShorterWords(t *testing.T) {
	var words []string
	for _, token := range must(must(Load()).Search("他在图书馆")) {
		words = append(words, token.Text)
	}
	wantWords(t, words, "图书", "图书馆")
}

func TestAdaptingBothParts(t *testing.T) {
	domain := []corpus.Sentence{{Words: strings.Fields("他 在 门口等 下单"), Labels: strings.Fields("PRON ADP SHOP VERB"), Weight: 30}}
	adapted := must(tagger.Train(t.Context(), domain, tagger.Options{Init: must(Load()), Iterations: 20}))
	if got := must(adapted.Tag("他在门口等下单")); !slices.Contains(got, tagger.Token{Text: "门口等", Label: "SHOP", Start: 6, End: 15}) {
		t.Errorf("got %v", got)
	}
	gold := must(corpus.ReadFile("../../testdata/zh.txt", corpus.Options{}))
	before, after := must(must(Load()).EvaluateRaw(t.Context(), gold)), must(adapted.EvaluateRaw(t.Context(), gold))
	if after.Tagged.F1 < before.Tagged.F1-0.05 {
		t.Errorf("the F1 elsewhere fell from %.3f to %.3f", before.Tagged.F1, after.Tagged.F1)
	}
}
