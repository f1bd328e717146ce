package tagger_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/en"
	"github.com/seqtag/seqtag/tagger/zh"
)

func choosing(t testing.TB, types string, patterns ...string) *tagger.Bilingual {
	t.Helper()
	o := tagger.EntityOptions{Types: strings.Fields(types)}
	for _, p := range patterns {
		name, expression, _ := strings.Cut(p, "=")
		o.Patterns = append(o.Patterns, tagger.Pattern{Type: name, Regexp: regexp.MustCompile(expression)})
	}
	b, err := tagger.NewBilingual(zh.Load, en.Load).WithEntities(o)
	if err != nil {
		t.Fatal(err)
	}
	return b.WithDict(nil) // which must keep the options
}

func TestValuesBesideNames(t *testing.T) {
	for _, c := range []struct {
		model      tagger.Model
		text, want string
	}{
		{choosing(t, ""), "张三 13800138000", "张三/PER"},
		{choosing(t, "all"), "北京2024年3月5日电", "北京/LOC 2024年3月5日/DATE"},
		{choosing(t, "PHONE"), "张三\u200b138\u200b00138000", "138\u200b00138000/PHONE"},
		{choosing(t, "all"), "Theresa May left Ruby Tuesday Inc. on Monday.", "Theresa May/PER Ruby Tuesday Inc./ORG Monday/DATE"},
		{choosing(t, "all"), "卡号4111 1111 1111 1112", ""},
		{choosing(t, "all", `X=0013`), "电话13800138000", "0013/X"},
		{choosing(t, "", `QUOTE=“.*”`, `NONE=z*`), "他说“去北京。Then we met Anna.”", "“去北京。Then we met Anna.”/QUOTE"},
	} {
		entities, err := c.model.Entities(c.text)
		var got []string
		for _, e := range entities {
			got = append(got, c.text[e.Start:e.End]+"/"+e.Label)
		}
		if err != nil || strings.Join(got, " ") != c.want {
			t.Errorf("%q gives %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}

func TestMask(t *testing.T) {
	for _, c := range []struct {
		model      tagger.Model
		text, want string
	}{
		{choosing(t, ""), "张三 13800138000，卡号4111 1111 1111 1112", "[PER] [PHONE]，卡号[CARD]"},
		{choosing(t, "PHONE"), "他在北京。We met there. 他走了。", "他在北京。We met there. 他走了。"}, // leaves a call at a later clause
		{choosing(t, "PHONE"), "张三 13800138000", "张三 [PHONE]"},
		{choosing(t, ""), "call 138001\n38000 or mail bob@exam\nple.com\nnow", "call [PHONE] or mail [EMAIL]\nnow"},
		{choosing(t, "", `X=0013`), "电话13800138000", "电话[PHONE][X][PHONE]"},
		{choosing(t, "", `A=ab`, `B=bcd`), "abcd", "[A][B]"},
	} {
		if got, err := c.model.Mask(c.text); err != nil || got != c.want {
			t.Errorf("%q gives %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}

func TestPiecesOfALongLineCutNoMatch(t *testing.T) {
	const repeats = 3000
	var out strings.Builder
	w := tagger.NewWriter(t.Context(), &out, choosing(t, "PHONE", `X=Go on\. Stop`), tagger.WriterOptions{Answer: tagger.Masked})
	err := w.Write(&corpus.Sentence{Text: strings.Repeat("Go on. Stop 138 0013 8000 ", repeats), Format: corpus.Text})
	if want := strings.Repeat("[X] [PHONE] ", repeats) + "\n"; err != nil || out.String() != want {
		t.Errorf("got %d bytes, %v; want %d", out.Len(), err, len(want))
	}
}

func BenchmarkEntitiesByType(b *testing.B) {
	text := strings.Repeat("王伟去年在上海的一家公司工作，后来搬到了北京。Anna Berg moved to Paris with her family after the war. ", 20)
	for _, types := range []string{"", "all"} {
		model := choosing(b, types)
		b.Run("types="+types, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := model.Entities(text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
