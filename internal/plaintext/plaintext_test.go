package plaintext

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/internal/layer"
)

func TestCleanLeadsBackToTheSource(t *testing.T) {
	for _, c := range []struct{ source, want, part, inSource string }{
		{"in Ger\u00admany\u200b now", "in Germany now", "Germany", "Ger\u00admany"},
		{"\ufeff去北\u200b\u200d京", "去北京", "北京", "北\u200b\u200d京"},
		{"安娜•贝克和约翰・李", "安娜·贝克和约翰·李", "·", "•"},
		{"北\ufe0f京 ❤\ufe0f", "北京 ❤\ufe0f", "北京", "北\ufe0f京"},
		{"安娜∙贝克", "安娜·贝克", "贝克", "贝克"},
		{"约翰•F•肯尼迪和J・K・罗琳", "约翰·F·肯尼迪和J·K·罗琳", "F·肯", "F•肯"},
		{"A•B 安娜•Bob", "A•B 安娜•Bob", "A•B", "A•B"},
		{"• 安娜 a•b", "• 安娜 a•b", "a•b", "a•b"},
		{"👩\u200d💻 می\u200cروم", "👩\u200d💻 می\u200cروم", "💻", "💻"},
	} {
		var o Origin
		got := o.Clean(c.source)
		start := strings.Index(c.want, c.part)
		if got != c.want {
			t.Errorf("%q: got %q", c.source, got)
		} else if part := o.InSource(layer.Span{Start: start, End: start + len(c.part)}).In(c.source); part != c.inSource {
			t.Errorf("%q: %q leads to %q", c.source, c.part, part)
		}
	}
}

func TestSkippingMissesNoOddity(t *testing.T) {
	pieces := []string{"a", "北", "京", "，", "。", "“", "é", "\xe2", "\u00ad", "\u200b", "\u200d", "\u2060", "\ufeff", "\ufe0f"}
	pieces = append(pieces, strings.Split(otherDots, "")...)
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text string
		for range random.IntN(20) {
			text += pieces[random.IntN(1+random.IntN(len(pieces)))]
		}
		var want layer.Span
		for i := 0; i < len(text) && want.End == 0; i++ {
			want, _ = oddityAt(text, i)
		}
		if got, _ := findOddity(text, 0); got != want {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestCleanWordsLeavesItsArgument(t *testing.T) {
	words := []string{"•", "安娜", "•", "贝克", "约翰・李", "J", "•", "K", "•", "罗琳", "Ger\u00admany", "\u200b"}
	want := []string{"•", "安娜", "·", "贝克", "约翰·李", "J", "·", "K", "·", "罗琳", "Germany", "\u200b"}
	if got := CleanWords(words); !slices.Equal(got, want) || words[2] != "•" {
		t.Errorf("got %v from %v", got, words)
	}
}
