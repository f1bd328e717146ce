package tokenize

import (
	"slices"
	"strings"
	"testing"
)

func unitsByGeneralPath(text string) []Unit {
	var units []Unit
	for i, bond := 0, Cut; i < len(text); {
		units, i, bond = appendAtom(units, text, i, bond)
	}
	return units
}

func TestBonds(t *testing.T) {
	// A bar marks Cut and a space Free.
	for text, want := range map[string]string{
		"":                                "",
		"两成 专家\t称\u3000有限":                "|两 成|专 家|称|有 限",
		"通知\n\n\n明早   八点":                 "|通 知|明 早|八 点",
		"站了🚉 我" + family + "𠮷":            "|站 了|🚉|我|" + family + "|𠮷",
		"第1\uFE0F\u20E3名🇨🇳🇫🇷":             "|第|1\uFE0F\u20E3|名|🇨🇳|🇫🇷",
		"增长17.5%，共4,300台":                 "|增 长 17.5 % ， 共 4,300 台",
		"１７．５％和４，３００":                     "|１７．５ ％ 和 ４，３００",
		"卖$5或+号":                          "|卖|$ 5 或|+|号",
		"12，15":                           "|12|，|15",
		"1,2,3和100，200和1998,2000":         "|1|,|2|,|3 和 100 ， 200 和 1998|,|2000",
		"1998年MP3和Ｔ恤cafe\u0301":           "|1998 年 MP3 和 Ｔ 恤 cafe\u0301",
		"O'Neill's v1.2.":                 "|O'Neill ' s|v1.2 .",
		"见https://example.org/a_b?id=7，谢": "|见|https://example.org/a_b?id=7|， 谢",
		"(http://a.cn/b_(c)).好":           "|(|http://a.cn/b_(c)|) . 好",
		"上www.example.fi或example.com/a看":  "|上|www.example.fi|或|example.com/a|看",
		"写信li.ming+a@example.cn。":         "|写 信|li.ming+a@example.cn|。",
		"山\u200B水\uFEFF山\xff水\x00":        "|山|\u200B|水|\uFEFF|山|\xff|水|\x00",
		"葛\U000E0100城":                    "|葛\U000E0100 城",
	} {
		var got strings.Builder
		for _, u := range AppendUnits(nil, text) {
			got.WriteString(map[Bond]string{Free: " ", Cut: "|"}[u.Bond] + text[u.Start:u.End])
		}
		if got.String() != want {
			t.Errorf("%q: got %q, want %q", text, got.String(), want)
		}
	}
}

func TestFastPathsAgreeOnEveryCharacter(t *testing.T) {
	for r := rune(0); r <= 0xFFFF; r++ {
		c := string(r)
		if !isPlain(r) && !isChineseAt(c, 0) {
			continue
		}
		text := "山" + c + c + "a"
		if got, want := AppendUnits(nil, text), unitsByGeneralPath(text); !slices.Equal(got, want) {
			t.Fatalf("%U: units %v, by the general path %v", r, got, want)
		}
		for i := range text {
			if got, want := graphemeEnd(text, i), clusterEnd(text, i); got != want {
				t.Fatalf("%U: the grapheme at %d ends at %d, by the general path %d", r, i, got, want)
			}
		}
	}
}

func BenchmarkAppendUnits(b *testing.B) {
	text := strings.Repeat("他说：“今年的销量比去年增长了两成，专家认为影响有限。”", 4)
	var units []Unit
	for b.Loop() {
		units = AppendUnits(units[:0], text)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(units)), "ns/unit")
}
