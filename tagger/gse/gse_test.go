package gse

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/seqtag/seqtag/tagger/tokenize"
)

func newTokenizer(t testing.TB) *Tokenizer {
	t.Helper()
	tokenizer, err := New(maps.All(map[string]int{
		"我们": 900, "下车": 50, "茶": 80, "茶叶": 60, "茶和点心": 3, "牛奶": 40, "青禾": 1, "门口": 0, "T恤": 9, "两成 专家": 5, "\x00茶": 5,
	}))
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

func split(t tokenize.Tokenizer, text string) string {
	var texts []string
	for _, token := range t.AppendTokens(nil, text) {
		texts = append(texts, token.Text)
	}
	return strings.Join(texts, "|")
}

func TestCuts(t *testing.T) {
	tokenizer := newTokenizer(t)
	for text, want := range map[string]string{
		"":                      "",
		"茶和牛奶":                  "茶|和|牛奶",
		"青禾门口":                  "青禾|门口",
		"买T恤和iPhone":            "买|T恤|和|iPhone",
		"两成 专家\u3000我们":         "两|成|专|家|我们",
		"🚉 我们下车👨\u200D👩":        "🚉|我们|下车|👨\u200D👩",
		"cafe\u0301茶叶\x00茶\xff": "cafe\u0301|茶叶|\x00|茶|\xff",
		"17.5%":                 "17|.|5|%",
	} {
		if got := split(tokenizer, text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestNewRefusesBadWordLists(t *testing.T) {
	for want, words := range map[string]map[string]int{"no words": {" ": 3}, "not UTF-8": {"\xff": 3}} {
		if _, err := New(maps.All(words)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDictionaryYieldsToLongerWord(t *testing.T) {
	d, err := tokenize.NewDictionary(tokenize.Entry{Word: "茶"}, tokenize.Entry{Word: "叶门"}, tokenize.Entry{Word: "门口等"})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := split(d.Over(newTokenizer(t)), "茶叶门口等茶"), "茶叶|门口等|茶"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLoadingAndCuttingAtOnce(t *testing.T) {
	shared := newTokenizer(t)
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			if got := split(shared, "我们下车"); got != "我们|下车" {
				t.Errorf("got %s", got)
			}
		})
		newTokenizer(t)
	}
	wg.Wait()
}

// checkWholeGraphemes requires tokens that use up the graphemes of text in order.
func checkWholeGraphemes(t *testing.T, tokenizer *Tokenizer, text string) {
	t.Helper()
	rest := tokenize.Characters{}.AppendTokens(nil, text)
	for _, token := range tokenizer.AppendTokens(nil, text) {
		at := token.Start
		for len(rest) > 0 && rest[0].Start == at && at < token.End {
			at, rest = rest[0].End, rest[1:]
		}
		if at != token.End || token.Text == "" || token.Text != text[token.Start:token.End] {
			t.Fatalf("%+.80q: bad token %+q at %d", text, token.Text, token.Start)
		}
	}
	if len(rest) > 0 {
		t.Fatalf("%+.80q: lost the text from %d", text, rest[0].Start)
	}
}

func TestTokensAndGapsRebuildAnyText(t *testing.T) {
	tokenizer, r := newTokenizer(t), rand.New(rand.NewPCG(1, 2))
	pieces := []string{"我们", "茶", "叶", "T", "恤", "İ", "1", ".", "http://", " ", "\n", "\x00", "\xe8\x8c", "\u0301", "\u0600", "\u200D", "🚉"}
	for range 5000 {
		text := ""
		for range r.IntN(10) {
			text += pieces[r.IntN(len(pieces))]
		}
		checkWholeGraphemes(t, tokenizer, text)
	}
	checkWholeGraphemes(t, tokenizer, strings.Repeat("山水", 50_000))
}

func FuzzTokenizer(f *testing.F) {
	f.Add("到站了🚉 我们下车，茶叶\x00T恤\xff")
	tokenizer := newTokenizer(f)
	f.Fuzz(func(t *testing.T, text string) { checkWholeGraphemes(t, tokenizer, text) })
}

func ExampleNew() {
	tokenizer, err := New(maps.All(map[string]int{"北京": 300, "读书": 80}))
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, token := range tokenizer.AppendTokens(nil, "在北京读书") {
		fmt.Println(token.Text, token.Start, token.End)
	}
	// Output:
	// 在 0 3
	// 北京 3 9
	// 读书 9 15
}
