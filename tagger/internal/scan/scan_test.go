package scan_test

import (
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/seqtag/seqtag/tagger/internal/scan"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

const family = "👨\u200D👩\u200D👧"

// randomText strings together pieces that the rules treat specially.
func randomText(r *rand.Rand) string {
	pieces := []string{
		"山", "水", "茶", "茶叶", "𠮷", "。", "，", "“", "”", "…", "—", "》", "あ", "한", "\u1100", "\u1161", "ก", "क्", "ष",
		"a", "I", "s", "t", "n't", "'s ", "non", "Mr", "its", "cannot", "é", "Ａ", "１", "．", "1", "300", "pm", "www", "com", "doc",
		"he is ", " to me", "山水画", "三", "点", "五", "万", "分之", "捌", "²", "⁻", "e", "^", "T", "2024-03-18", "10:30", "：", "－", "−", "0", "x", "Mar",
		"http://", "mailto:", "@", ".", ".", ",", "'", "’", "\"", "-", "_", "/", ":", "(", ")", "!", "?", "+", "#", "&", "=", "<", "$", "*",
		" ", " ", "\t", "\n", "\r\n", "\u00A0", "\u3000", "\u200B", "\uFEFF", "\u00AD", "\x00",
		"\u0301", "\u200D", "\uFE0F", "\u20E3", "\u0600", "\u0D4E", "\u302A", "🚉", family, "🏽", "🇨", "🇳", "©",
		"\xff", "\xe4", "\xe4\xb8", "\x80", "\xf0\x9f", "\uFFFD",
	}
	var b strings.Builder
	for range r.IntN(12) {
		b.WriteString(pieces[r.IntN(len(pieces))])
	}
	return b.String()
}

// referenceGraphemes applies UAX #29 between white space and invalid bytes.
func referenceGraphemes(text string) []tokenize.Token {
	var tokens []tokenize.Token
	start := 0
	flush := func(end int) {
		for g := graphemes.FromString(text[start:end]); g.Next(); {
			tokens = append(tokens, tokenAt(text, start+g.Start(), start+g.End()))
		}
	}
	for i := range text {
		r, size := utf8.DecodeRuneInString(text[i:])
		if invalid := r == utf8.RuneError && size == 1; invalid || unicode.IsSpace(r) {
			flush(i)
			if invalid {
				tokens = append(tokens, tokenize.Token{Text: text[i : i+1], Start: i, End: i + 1})
			}
			start = i + size
		}
	}
	flush(len(text))
	return tokens
}

func joined(tokens []tokenize.Token) string {
	var texts []string
	for _, t := range tokens {
		if t.Label != "" {
			t.Text += "/" + t.Label
		}
		texts = append(texts, t.Text)
	}
	return strings.Join(texts, "|")
}

func dictionaryOf(t testing.TB, words ...string) *tokenize.Dictionary {
	t.Helper()
	var entries []tokenize.Entry
	for _, w := range words {
		entries = append(entries, tokenize.Entry{Word: w})
	}
	d, err := tokenize.NewDictionary(entries...)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func allTokenizers(t testing.TB) map[string]tokenize.Tokenizer {
	d := dictionaryOf(t, "茶", "山水", "水 a", "a", "1", ". ,", "👨", "🇳", "\u0301", "'s", "@")
	return map[string]tokenize.Tokenizer{
		"English": tokenize.English{}, "Characters": tokenize.Characters{}, "Fields": tokenize.Fields{},
		"dictionary over English":    d.Over(tokenize.English{}),
		"dictionary over Fields":     d.Over(tokenize.Fields{}),
		"dictionary over dictionary": dictionaryOf(t, "水", "茶山").Over(d.Over(tokenize.Characters{})),
	}
}

// checkTiling requires tokens in order, with only white space between them.
func checkTiling(t *testing.T, name, text string, tokens []tokenize.Token) {
	t.Helper()
	done := 0
	for _, token := range tokens {
		if token.Start < done || token.End <= token.Start || token.Text != text[token.Start:token.End] ||
			strings.TrimSpace(text[done:token.Start]) != "" || strings.TrimSpace(token.Text) != token.Text {
			t.Fatalf("%s on %+.80q: bad token %+.80q at %d", name, text, token.Text, token.Start)
		}
		done = token.End
	}
	if strings.TrimSpace(text[done:]) != "" {
		t.Fatalf("%s on %+.80q: lost the text from %d", name, text, done)
	}
}

func checkSentences(t *testing.T, text string, tokens []tokenize.Token) {
	t.Helper()
	var spans []scan.Span
	for _, token := range tokens {
		spans = append(spans, scan.Span{Start: token.Start, End: token.End})
	}
	for len(tokens) > 0 {
		n := tokenize.SentenceLen(text, tokens)
		if n != scan.SentenceLen(text, spans[len(spans)-len(tokens):]) || n < 1 || n > min(len(tokens), 4096) {
			t.Fatalf("SentenceLen on %+.80q = %d of %d tokens", text, n, len(tokens))
		}
		tokens = tokens[n:]
	}
}

func checkInvariants(t *testing.T, tokenizers map[string]tokenize.Tokenizer, text string) {
	t.Helper()
	clusters := referenceGraphemes(text)
	if got := (tokenize.Characters{}).AppendTokens(nil, text); !slices.Equal(got, clusters) {
		t.Fatalf("Characters on %+q = %+q, want %+q", text, joined(got), joined(clusters))
	}
	checkClauses(t, text, clusters)
	units := scan.AppendUnits(nil, text)
	if !slices.EqualFunc(units, clusters, func(u scan.Unit, c tokenize.Token) bool { return u.Start == c.Start && u.End == c.End }) {
		t.Fatalf("units of %+q = %v, want %+q", text, units, joined(clusters))
	}
	if want := scan.UnitsByGeneralPath(text); !slices.Equal(units, want) {
		t.Fatalf("units of %+q = %v, but by the general path %v", text, units, want)
	}
	var plain []scan.Span
	for i := 0; i < len(text); {
		plain, i = scan.AppendEnglishToken(plain, text, i)
	}
	if got := (tokenize.English{}).AppendSpans(nil, text); !slices.Equal(got, plain) {
		t.Fatalf("English on %+q = %v, but by the general path %v", text, got, plain)
	}
	if scan.IsChinese(text) != scan.WeighsChinese(text) {
		t.Fatalf("IsChinese(%+q) differs from the general path", text)
	}
	isEnd := make([]bool, len(text)+1)
	for _, c := range clusters {
		isEnd[c.End] = true
	}
	for name, tokenizer := range tokenizers {
		tokens := tokenizer.AppendTokens(nil, text)
		checkTiling(t, name, text, tokens)
		for _, token := range tokens {
			if !isEnd[token.End] {
				t.Fatalf("%s on %+q: %+q ends inside a grapheme", name, text, token.Text)
			}
		}
		checkSentences(t, text, tokens)
	}
	if scan.IsChinese(text) && !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		t.Fatalf("IsChinese(%q) for ASCII", text)
	}
}

func TestTokensAndGapsRebuildAnyText(t *testing.T) {
	r, tokenizers := rand.New(rand.NewPCG(1, 2)), allTokenizers(t)
	for range 20_000 {
		checkInvariants(t, tokenizers, randomText(r))
	}
}

func FuzzTokenizers(f *testing.F) {
	for _, seed := range []string{
		"", "到站了🚉 我们下车", family + "𠮷", "通知\n\n\n明早   八点开会", "详见https://example.org/a_b?id=7，谢谢",
		"They don't knock at Mr. Lee's door :-) 4,300.5kg 1/2/99", "\xe4 \xff\u0301 \u0301",
	} {
		f.Add(seed)
	}
	tokenizers := allTokenizers(f)
	f.Fuzz(func(t *testing.T, text string) { checkInvariants(t, tokenizers, text) })
}

// A rule that rescans the rest of the text makes this run for minutes.
func TestLongUnbrokenTextLosesNothing(t *testing.T) {
	tokenizer := allTokenizers(t)["dictionary over English"]
	var tokens []tokenize.Token
	var units []scan.Unit
	for _, piece := range []string{
		"山水", "a", "@", ".", "\u0301", "http://", "a.", "a@", "a+", "a-", "1:", "1,", "1-", "1.", "1\u0301", "一", "一点", "伍", "三分之", "-1", "1，", "²",
		"a.B", "(a. ", "its ", "1/", "'", "\"", "。\"", ")", "🇨", "\xff", "Mr. ",
	} {
		text := strings.Repeat(piece, 200_000/len(piece)) + "1z"
		tokens = tokenizer.AppendTokens(tokens[:0], text)
		checkTiling(t, "English", text, tokens)
		checkSentences(t, text, tokens)
		units = scan.AppendUnits(units[:0], text)
		if units[len(units)-1].End != len(text) {
			t.Errorf("the units of repeated %q stop early", piece)
		}
	}
}

func TestReusedBuffersAllocateNothing(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector empties pools at random")
	}
	const text = "Mr. Lee doesn't drink 茶 at 10:30, see https://example.org/é. 到站了" + family + "e\u0301"
	tokens, units := make([]tokenize.Token, 0, 200), make([]scan.Unit, 0, 200)
	allocations := testing.AllocsPerRun(10, func() {
		tokenize.SentenceLen(text, tokenize.English{}.AppendTokens(tokens, text))
		tokenize.Characters{}.AppendTokens(tokens, text)
		tokenize.Fields{}.AppendTokens(tokens, text)
		scan.AppendUnits(units, text)
		scan.IsChinese(text)
	})
	if allocations != 0 {
		t.Errorf("%v allocations, want none", allocations)
	}
}

func TestFieldsSplitAtUnicodeWhiteSpaceOnly(t *testing.T) {
	got := joined(tokenize.Fields{}.AppendTokens(nil, " a\u00A0b\u3000丅\tc\u200Bd\n"))
	if want := "a|b|丅|c\u200Bd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMatchesCutNoAtom(t *testing.T) {
	var entries []tokenize.Entry
	for _, word := range []string{"a", "s", "1", "300", ".", ",", "'", "com", "山", "山 a", "/"} {
		entries = append(entries, tokenize.Entry{Word: word, Label: "match"})
	}
	d, err := tokenize.NewDictionary(entries...)
	if err != nil {
		t.Fatal(err)
	}
	tokenizer := d.Over(tokenize.Characters{})
	r := rand.New(rand.NewPCG(3, 4))
	for range 10_000 {
		text := randomText(r)
		isEdge := map[int]bool{len(text): true}
		for i := 0; i < len(text); i = scan.NextAtom(text, i) {
			isEdge[i] = true
		}
		for _, m := range tokenizer.AppendTokens(nil, text) {
			if m.Label != "" && (!isEdge[m.Start] || !isEdge[m.End]) {
				t.Fatalf("%+q: the match %q cuts an atom", text, m.Text)
			}
		}
	}
}

func tokenAt(text string, start, end int) tokenize.Token {
	return tokenize.Token{Text: text[start:end], Start: start, End: end}
}
