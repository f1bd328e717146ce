package scan_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/tagger/internal/scan"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

func TestAppendClauses(t *testing.T) {
	// Braces hold the Chinese clauses.
	for _, want := range []string{
		"", " \n", "They left.", "A “naïve” plan", "{他在北京读书。}",
		"He said {我们明天去北京开会} to me",
		"He said {我们明天不在北京了，这是真的} to me",
		"Mary said {我们的会在明天} yesterday.",
		"She wrote \"{明天见。\"} Then she left.",
		"He said {3个人用iPhone 15拍的Vlog} to me",
		"We saw {故宫博物院} and {颐和园} today",
		"Welcome to {中华人民共和国}",
		"I love 北京", "The word 的 is a particle.", "茶 is the word for tea.",
		"{他说}I will call you tomorrow{然后就走了。}",
		"{老师说：}“Never give up.”{我们都记住了。}",
		"{我们明天去北京开会。}They knock.", "Dogs bark. {我们明天不去北京了。}", "{走吧！}Good morning\n{再见}", "{我买了。iPhone 15 Pro很好}",
		"{他的回答是} I don't know",
		"{我用iPhone 15 Pro Max拍的}", "{用 git push origin main 推送}", "{用 ls -a -l 查看}", "{我们先去 check in 再吃饭}",
		"{The Sound of Silence 这首歌很好听}", "{我在读 The Lord of the Rings}", "{他在 Bank of America 的 IT team 工作}",
		"{详见 https://example.org/to/the/page 的说明}",
		"{第一行。\n\n}The second line.\n{第三行}",
	} {
		text := strings.NewReplacer("{", "", "}", "").Replace(want)
		got := ""
		for _, c := range scan.AppendClauses(nil, text) {
			if c.Chinese {
				got += "{" + text[c.Start:c.End] + "}"
			} else {
				got += text[c.Start:c.End]
			}
		}
		if got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

// checkClauses requires clauses that cover the text in alternating languages, and part no grapheme.
func checkClauses(t *testing.T, text string, graphemes []tokenize.Token) {
	t.Helper()
	done := 0
	clauses := scan.AppendClauses(nil, text)
	for i, c := range clauses {
		if c.Start != done || c.End <= c.Start && text != "" || i > 0 && c.Chinese == clauses[i-1].Chinese {
			t.Fatalf("the clauses of %+q are %v", text, clauses)
		}
		done = c.End
		for _, g := range graphemes {
			if g.Start < done && done < g.End {
				t.Fatalf("a clause of %+q ends inside %+q", text, g.Text)
			}
		}
	}
	if done != len(text) {
		t.Fatalf("the clauses of %+q are %v", text, clauses)
	}
}

func BenchmarkAppendClauses(b *testing.B) {
	for name, line := range map[string]string{
		"English": "They don't knock at the door, because the sign there says that it is closed until noon.",
		"Chinese": "他说：“今年的销量比去年增长了两成，专家认为影响有限。”",
	} {
		b.Run(name, func(b *testing.B) {
			var clauses []scan.Clause
			for b.Loop() {
				clauses = scan.AppendClauses(clauses[:0], line)
			}
		})
	}
}

func TestClausesOfPlainChineseEqualTheGeneralWay(t *testing.T) {
	pieces := strings.Split("他|北京|。|，|.|12| |\n|?|é|😀|I will go|a", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		text := "去"
		for range random.IntN(9) {
			text += pieces[random.IntN(len(pieces))]
		}
		if got, want := scan.AppendClauses(nil, text), scan.AppendAnyClauses(nil, text); !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	}
}
