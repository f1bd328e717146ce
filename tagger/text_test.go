package tagger

import (
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/seqtag/seqtag/tagger/tokenize"
)

func checkRebuilds(t *testing.T, text string, tokens []Token) {
	t.Helper()
	isBlank := func(gap string) bool {
		return strings.TrimSpace(strings.NewReplacer("\u200d", "", "\ufeff", "", "\ufe0f", "").Replace(gap)) == ""
	}
	end := 0
	for _, token := range tokens {
		if token.Start < end || token.Text == "" || text[token.Start:token.End] != token.Text || !isBlank(text[end:token.Start]) {
			t.Fatalf("%.200q: the token %+v does not follow byte %d", text, token, end)
		}
		end = token.End
	}
	if !isBlank(text[end:]) {
		t.Fatalf("%.200q: all after byte %d is lost", text, end)
	}
}

func TestTokensAndGapsRebuildAnyString(t *testing.T) {
	pieces := strings.Split("他|北京|大学|茶|叶|图书|馆|。|，|“| |\t|\n|\r\n|\u3000|\u00a0|\u200d|\u0301|\ufe0f|\ufeff|\x00|\xff|\xe5\x8c|👨|🇨|𠮷|Nova|Pad|don't|Mr.|3|.|,|７|%|*|-|@|http://a.b/c|\"", "|")
	dict := dictionaryOf("茶", "京大\tNOUN", "Nova Pad\tPROPN", "*3", "叶 图书\tnz", "👨", "馆。", "do")
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"crf", "hmm2", "chinese", "chinese hmm"} {
		for _, m := range []*Tagger{trained(name), trained(name).WithDict(dict)} {
			for range 1500 {
				var text string
				for range random.IntN(14) {
					text += pieces[random.IntN(len(pieces))]
				}
				words, tokens := must(m.Segment(text)), must(m.Tag(text))
				checkRebuilds(t, text, words)
				var analysed []Token
				for _, a := range must(m.Analyze(text, Query{})) {
					analysed = append(analysed, a.Tokens...)
				}
				equal(t, "Analyze", analysed, tokens)
				for i := range tokens {
					if !slices.Contains(m.Labels(), tokens[i].Label) {
						t.Fatalf("%s: %q has the token %+v", name, text, tokens[i])
					}
					tokens[i].Label = ""
				}
				equal(t, name+" boundaries", tokens, words)
				found := must(m.Search(text))
				if len(slices.Compact(slices.Clone(found))) != len(found) || slices.ContainsFunc(words, func(w Token) bool { return !slices.Contains(found, w) }) {
					t.Fatalf("%s: Search(%q) gave %v for the words %v", name, text, found, words)
				}
			}
		}
	}
}

func TestLongTextCrossesWindows(t *testing.T) {
	const window, overlap = 1024, 64
	const line = "我们明天去上海。他买了茶和牛奶。我住在长沙。"
	for _, name := range []string{"chinese", "hmm segmenter", "characters"} {
		m := trained(name).WithDict(dictionaryOf("和牛奶"))
		want := texts(must(m.Segment(line)))
		for shift := range 22 {
			got := texts(must(m.Segment(strings.Repeat("。 ", shift) + strings.Repeat(line, window/8))))
			if !slices.Equal(got[shift:], slices.Repeat(want, window/8)) {
				t.Errorf("%s: shifted by %d, the words are not %v throughout", name, shift, want)
			}
		}
		for _, size := range []int{window - overlap - 1, window - 2, window - 1, window, 3 * window} {
			latin := strings.Repeat("a", size)
			if got := texts(must(m.Segment("他 " + latin + " 在"))); !slices.Equal(got, []string{"他", latin, "在"}) {
				t.Errorf("%s: a word of %d letters gave %d tokens", name, size, len(got))
			}
		}
	}
}

func TestSearch(t *testing.T) {
	m := train(slash("北京大学/A 的/B 图书/A 馆/A"), Options{Task: TaskSegment, Lexicon: smallLexicon()})
	const text = "北京大学的图书馆"
	found := must(m.Search(text))
	equal(t, "words", texts(found), strings.Fields("北京 北京大学 大学 的 图书 图书馆 馆"))
	for _, word := range found {
		equal(t, "text at the offsets", text[word.Start:word.End], word.Text)
	}
	equal(t, "across a space", texts(must(m.Search("图书 馆"))), []string{"图书", "馆"})
}

func TestDictionaryTagsAndOtherTokenizers(t *testing.T) {
	m := trained("crf").WithDict(dictionaryOf("knock at\tNOUN", "door\tnz"))
	tokens := must(m.Tag("They knock at the door."))
	equal(t, "tokens", []string{tokens[1].Text, tokens[1].Label, tokens[3].Label}, []string{"knock at", "NOUN", "NOUN"})
	equal(t, "fields", texts(must(m.WithTokenizer(tokenize.Fields{}).Tag("don't knock at it."))), []string{"don't", "knock at", "it."})
	kept := Token{Text: "kept", Label: "X"}
	equal(t, "what dst held", []Token{must(m.AppendTags([]Token{kept}, "door"))[0], must(m.AppendWords([]Token{kept}, "door"))[0]}, []Token{kept, kept})
}

func TestAReusedBufferAllocatesNothing(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector empties pools at random")
	}
	const text = "They knock at Mr. Lee's door. 他在北京读书，买了７杯茶。It's 17.5% blorfier!"
	for _, name := range []string{"crf", "spans", "hmm1", "hmm2", "chinese", "chinese hmm", "characters"} {
		m := trained(name)
		for i, m := range []*Tagger{m, m.WithDict(dictionaryOf("北京\tPROPN", "door\tNOUN"))} {
			for call, appendTo := range map[string]func([]Token, string) ([]Token, error){"AppendTags": m.AppendTags, "AppendWords": m.AppendWords} {
				tokens := must(appendTo(nil, text))
				if n := testing.AllocsPerRun(20, func() { tokens = must(appendTo(tokens[:0], text)) }); n > 0 {
					t.Errorf("%s, %d dictionaries: %s allocates %v times", name, i, call, n)
				}
			}
		}
	}
}

func TestSharingBetweenGoroutines(t *testing.T) {
	lines := []string{"They knock at the door.", "他在北京读书。", strings.Repeat("我住在长沙 and it's 9. ", 20)}
	for _, name := range []string{"crf", "hmm2", "chinese"} {
		// A fresh copy, whose tables are built by whichever goroutine comes first.
		shared, want := must(Parse(string(bytesOf(trained(name))))), map[string][]Token{}
		for _, line := range lines {
			want[line] = must(trained(name).Tag(line))
		}
		var wg sync.WaitGroup
		for g := range 32 {
			wg.Go(func() {
				for i := range 6 {
					line := lines[(g+i)%len(lines)]
					if first := must(shared.Analyze(line, Query{NBest: 2}))[0].Tokens; !slices.Equal(first, want[line][:len(first)]) || !slices.Equal(must(shared.Tag(line)), want[line]) {
						t.Errorf("%s: other output for %q", name, line)
					}
				}
			})
		}
		wg.Wait()
	}
}
