package tokenize

import (
	"slices"
	"strings"
	"sync"
	"testing"
)

// matches returns the tokens that the words become in text, over its graphemes.
func matches(t *testing.T, text string, words ...string) []Token {
	t.Helper()
	var entries []Entry
	for _, word := range words {
		entries = append(entries, Entry{Word: word, Label: "X"})
	}
	d, err := NewDictionary(entries...)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(d.Over(Characters{}).AppendTokens(nil, text), func(t Token) bool { return t.Label == "" })
}

func TestMatches(t *testing.T) {
	for _, c := range []struct{ kind, words, text, want string }{
		{"spaces and symbols", "Nova Pad 3|*ST青禾|安娜·贝尔", "安娜·贝尔用Nova Pad 3查*ST青禾", "安娜·贝尔|Nova Pad 3|*ST青禾"},
		{"a longer word fails", "茶|茶和点心", "他买了茶和牛奶", "茶"},
		{"longest", "茶|茶和点心", "茶和点心和茶", "茶和点心|茶"},
		{"leftmost", "南京市|市长江大桥", "南京市长江大桥", "南京市"},
		{"white space parts words", "两成专家", "两成 专家 两成\t专家 两成\u3000专家", ""},
		{"Latin words", "cat|can|Nova Pad 3|Nova", "concat cats can't Cat Nova Pad 30", "Nova"},
		{"possessives", "New York", "New York's", "New York"},
		{"numbers", "17|5|300", "17.5和4,300", ""},
		{"addresses", "example|org|li", "https://example.org/li li@example.org", ""},
		{"either form of an accent", "Cafe\u0301 Noir|Zoë|한국", "Café Noir Zoe\u0308 Zoë \u1112\u1161\u11ab\u1100\u116e\u11a8", "Café Noir|Zoe\u0308|Zoë|\u1112\u1161\u11ab\u1100\u116e\u11a8"},
		{"graphemes", "👨|👧|e|葛", "👨\u200D👩\u200D👧" + " e\u0301 葛\U000E0100", ""},
	} {
		if got := strings.ReplaceAll(joined(matches(t, c.text, strings.Split(c.words, "|")...)), "/X", ""); got != c.want {
			t.Errorf("%s: got %q, want %q", c.kind, got, c.want)
		}
	}
}

func TestOver(t *testing.T) {
	d, err := NewDictionary(
		Entry{Word: "Nova Pad 3", Label: "NOUN"}, Entry{Word: "Nova Pad 3", Label: "PROPN"}, Entry{Word: " Nova Pad 3 "},
		Entry{Word: "well-known"}, Entry{Word: "门口等"})
	if err != nil {
		t.Fatal(err)
	}
	const text = "Mr. Nova Pad 3's well-known 在门口等人"
	var wg sync.WaitGroup
	for tokenizer, want := range map[Tokenizer]string{
		d.Over(English{}):                     "Mr.|Nova Pad 3/PROPN|'s|well-known|在|门口等|人",
		d.Over(Fields{}):                      "Mr.|Nova Pad 3/PROPN|'s|well-known|在|门口等|人",
		dictionaryOf(t, "等人").Over(English{}): "Mr.|Nova|Pad|3|'s|well|-|known|在门口|等人",
		(*Dictionary)(nil).Over(English{}):    "Mr.|Nova|Pad|3|'s|well|-|known|在门口等人",
	} {
		for range 4 {
			wg.Go(func() {
				if got := joined(tokenizer.AppendTokens([]Token{{Text: "kept"}}, text)); got != "kept|"+want {
					t.Errorf("got %s, want kept|%s", got, want)
				}
			})
		}
	}
	wg.Wait()
}

type englishWithLexicon struct{ English }

func (englishWithLexicon) IsWord(word string) bool {
	return strings.Contains(" 今天 天气 今天天 今天天气 ", " "+word+" ")
}

func TestRemovedWordIsNeverOneToken(t *testing.T) {
	const file = "今天天气\n今天天气 0\n今天天 0\ne-mail 0\nwell-made 0\nwell-made\ncat 0\n"
	d, err := ReadDictionary(strings.NewReader(file), "words.txt", DictionaryOptions{})
	if err != nil {
		t.Fatal(err)
	}
	const text = "a 今天天气 e-mail well-made cat"
	for tokenizer, want := range map[Tokenizer]string{
		d.Over(English{}):            "a|今|天|天|气|e|-|mail|well-made|cat",
		d.Over(englishWithLexicon{}): "a|今天|天气|e|-|mail|well-made|cat",
	} {
		tokens := tokenizer.AppendTokens([]Token{{Text: "e-mail"}}, text)
		for _, token := range tokens[1:] {
			if token.Text != text[token.Start:token.End] {
				t.Errorf("%q is not at its offsets", token.Text)
			}
		}
		if got := joined(tokens); got != "e-mail|"+want {
			t.Errorf("got %s, want e-mail|%s", got, want)
		}
	}
	if d.Keeps("今天天气") || !d.Keeps("well-made") || (*Dictionary)(nil).Keeps("今天天气") {
		t.Error("Keeps disagrees with the last entry for a word")
	}
}

func TestNewDictionaryRefusesBadWords(t *testing.T) {
	for want, e := range map[string]Entry{
		"dictionary entry 1: the word is empty": {Word: " "},
		"not UTF-8":                             {Word: "\xff"},
		"words.txt:7: the word is 513 bytes":    {Word: strings.Repeat("a", 513), File: "words.txt", Line: 7},
	} {
		if _, err := NewDictionary(e); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func joined(tokens []Token) string {
	var texts []string
	for _, t := range tokens {
		if t.Label != "" {
			t.Text += "/" + t.Label
		}
		texts = append(texts, t.Text)
	}
	return strings.Join(texts, "|")
}

func dictionaryOf(t testing.TB, words ...string) *Dictionary {
	t.Helper()
	var entries []Entry
	for _, w := range words {
		entries = append(entries, Entry{Word: w})
	}
	d, err := NewDictionary(entries...)
	if err != nil {
		t.Fatal(err)
	}
	return d
}
