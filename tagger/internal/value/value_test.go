package value

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// Each is a text with its values marked. A question mark follows the type of a suspect.
var marked = []string{
	"«2024年3月5日|DATE»«下午3点半|TIME»，«二〇二四年十二月三十一日|DATE»前，«2024 年 3 月|DATE»",
	"«去年|DATE»、«今年上半年|DATE»、«未来五年|DATE»、«上週三|DATE»、«2020年|DATE»中国",
	"«2024-01-05T10:30:00Z|DATE» «12/03/2021|DATE» «18-Mar-2024|DATE» «8:30-18:00|TIME»",
	"on «Friday, March 5th, 2024|DATE» at «3:30 p.m. EST|TIME», in «May|DATE», «two weeks ago|DATE», since «1998|DATE»",
	"«人民币壹拾贰万叁仟元伍角整|MONEY»（«￥123,456.78|MONEY»），«三点二亿美元|MONEY»，«232万5千元|MONEY»，花了«35块|MONEY»",
	"«$3.5 million|MONEY», «EUR 1,200.50|MONEY», «five hundred dollars|MONEY», «12,50 €|MONEY»",
	"«百分之十二点五|PERCENT»，«５．２％|PERCENT»，«七成|PERCENT»，«两个百分点|PERCENT», «twenty-five per cent|PERCENT»",
	"«+86 138-0013-8000|PHONE»，wx«13800138000|PHONE» «１３９００１３９０００|PHONE»，«(010) 6552 9988转801|PHONE»，电话：«65529988|PHONE»",
	"«(415) 555-2671|PHONE», «+44 20 7946 0958|PHONE», «400-820-8820|PHONE», «𝟏𝟑𝟖00138000|PHONE» «8613800138000|PHONE», «138\u00a00013\u034f8000|PHONE»",
	"邮箱«li.si@example.com|EMAIL»，«ｌｉ＠ｅｘａｍｐｌｅ．ｃｎ|EMAIL», «josé@example.org|EMAIL», 见«https://example.com/a?b=1|URL»。",
	"«11010519491231002X|ID»，«110105 19491231 002x|ID»，«110105194912310021|ID?»",
	"«4111 1111 1111 1111|CARD», «3782-822463-10005|CARD», «4111 1111 1111 1112|CARD?», 1.«4111111111111112|CARD?»",
	"«1380013800|PHONE?», «123-45-6789|PHONE?», «4111 11 111 1111 1111|CARD?», «4111.1111.1111.1111|CARD?», «138/0013/8000|PHONE?», «11010519491331002X|ID?»",
	"十分感谢，有一点贵，万一多元化，三成员，一块石头，第3点，比分2:10",
	"May I? The first 3 may fail: version 1.2.3, pi 3.14159265, 1500 men, 20th Century Fox",
}

func TestForms(t *testing.T) {
	marks := regexp.MustCompile(`«|\|[A-Z?]+»`)
	for _, want := range marked {
		text := marks.ReplaceAllString(want, "")
		got, shown := "", 0
		for _, v := range Find(text) {
			if v.Certainty == Firm && !Touches(text, v.Span) {
				t.Errorf("Touches misses %q", v.In(text))
			}
			if v.Certainty == Suspect {
				v.Type += "?"
			}
			got += text[shown:v.Start] + "«" + v.In(text) + "|" + v.Type + "»"
			shown = v.End
		}
		if got += text[shown:]; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAutomatonMatchesAsRegexpDoes(t *testing.T) {
	f := usual()
	text := strings.ReplaceAll(strings.Join(marked, " "), "週", "周")
	for expression, form := range f.forms {
		plain := regexp.MustCompile(`^(?:` + form.expression + `)`)
		plain.Longest()
		for i := range text {
			got := 0
			for _, m := range f.appendMatches(nil, text, i) {
				if m.expression == expression {
					got = m.end - i
				}
			}
			if want := len(plain.FindString(text[i:])); got != want {
				t.Fatalf("form %d matches %q, want %q", expression, text[i:i+got], text[i:i+want])
			}
		}
	}
}

func TestRandomTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := strings.Split("1|38|0013|8000|4111|2024|０|-|.| |,|:|/|年|月|日|三|万|元|%|$|@|a|é|.com|May|X|+86|(|)|\u200b|\n|\xff", "|")
	longNumber := regexp.MustCompile(`(^|[^.\d])\d{7}`)
	for range 5000 {
		text := ""
		for range random.IntN(14) {
			text += parts[random.IntN(len(parts))]
		}
		shown, rest := 0, ""
		for _, v := range Find(text) {
			if v.Start < shown || v.End <= v.Start || !utf8.RuneStart(text[v.Start]) || !slices.Contains(Types, v.Type) {
				t.Fatalf("%q has %+v", text, v)
			}
			if v.Certainty == Firm && strings.ContainsAny(v.In(text), "0123456789@") && !Touches(text, v.Span) {
				t.Errorf("%q: Touches misses %q", text, v.In(text))
			}
			rest += text[shown:v.Start] + "."
			shown = v.End
		}
		if rest += text[shown:]; longNumber.MatchString(rest) {
			t.Errorf("%q leaves a long number in %q", text, rest)
		}
	}
}
