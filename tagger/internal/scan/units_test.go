package scan

import (
	"slices"
	"strings"
	"testing"
)

const family = "👨\u200D👩\u200D👧"

func unitsByGeneralPath(text string) []Unit {
	var units []Unit
	for i, bond := 0, Cut; i < len(text); {
		units, i, bond = appendPiece(units, text, i, bond)
	}
	joinSpelledNumbers(units, text)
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
		"增长17.5%，共4,300台":                 "|增 长 17.5 %|，|共 4,300 台",
		"１７．５％和４，３００":                     "|１７．５ ％ 和 ４，３００",
		"卖$5或+号":                          "|卖|$ 5 或|+|号",
		"12，15":                           "|12|，|15",
		"1,2,3和100，200和1998,2000":         "|1|,|2|,|3 和 100|，|200 和 1998|,|2000",
		"1998年MP3和Ｔ恤cafe\u0301":           "|1998 年 MP3 和 Ｔ 恤 cafe\u0301",
		"O'Neill's v1.2.":                 "|O'Neill ' s|v1.2|.",
		"见https://example.org/a_b?id=7，谢": "|见|https://example.org/a_b?id=7|，|谢",
		"(http://a.cn/b_(c)).好":           "|(|http://a.cn/b_(c)|)|.|好",
		"上www.example.fi或example.com/a看":  "|上|www.example.fi|或|example.com/a|看",
		"写信li.ming+a@example.cn。":         "|写 信|li.ming+a@example.cn|。",
		"山\u200B水\uFEFF山\xff水\x00":        "|山|\u200B|水|\uFEFF|山|\xff|水|\x00",
		"葛\U000E0100城":                    "|葛\U000E0100 城",
	} {
		if got := showBonds(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func showBonds(text string) string {
	var shown strings.Builder
	for _, u := range AppendUnits(nil, text) {
		shown.WriteString(map[Bond]string{Free: " ", Cut: "|"}[u.Bond] + text[u.Start:u.End])
	}
	return shown.String()
}

// checkBonds takes texts with no white space, in which a bar marks Cut and a space Free.
func checkBonds(t *testing.T, marked ...string) {
	t.Helper()
	for _, want := range marked {
		if got := showBonds(strings.NewReplacer("|", "", " ", "").Replace(want)); got != "|"+want {
			t.Errorf("got %s, want |%s", got, want)
		}
	}
}

func TestMarksPartWords(t *testing.T) {
	for _, mark := range "，。、；：！？（）《》【】“”…—,;!?()" {
		for _, pair := range [][2]string{{"KTV", "8"}, {"A", "B"}, {"30", "5"}, {"7", "ok"}, {"Ｂ", "Ｃ"}, {"山", "水"}} {
			checkBonds(t, "去 "+pair[0]+"|"+string(mark)+"|"+pair[1]+" 了")
		}
	}
	checkBonds(t, "A|… …|B", "OK|？ ！|”|B", "A|. . .|B", "约 翰 ． 史", "Ａ|．|Ｂ", "6 : 3", "10，000 元", "1，250，000", "8：30 到", "99|：|30")
}

func TestStopsEndNoWord(t *testing.T) {
	checkBonds(t,
		"用 Excel|.|Word 也", "1|.|install|.|2|.|restart", "用 Excel|.|Java", "选 A|.", "用 PS|.|Word", "1|.|SQL", "是 3|.|好", "好|.|PPT",
		"用|Node.js|写", "到 v18.17.0|.", "用|.NET|写", "开|a-1.tar.gz|.", "调|fmt.Println|(|)", "Python3.x|版", "J.K.|罗", "找|Mr.|Li")
}

func TestNumbersStayWhole(t *testing.T) {
	checkBonds(t,
		"于|2024-03-18|到", "2019-7-4", "在|2024/3/18|.", "２０２４－０３－１８", "2024.3.18", "2024-03|起", "2024-03-18T10:30:00Z",
		"2024-03-18|-|2024-03-20", "3/18|-|3/20", "打|010-12345678", "1/2|杯", "10:30:15 到", "1949 年",
		"到|-4.75", "为|−3 度", "3 月 气 温|-5 度", "-5 ~|-3", "是 10⁻³ 米", "1.5e-3", "CO₂", "歼 - 20",
		"-5 到|-10 度", "3 或|-3", "只 有|-7", "5 分|-|9 分",
		"3|-|5 天", "500|-|1000 元", "1.5|-|2.5", "3 月|-|5 月", "5 公 里|-|9 公 里", "A340 - 500", "5 % - 9 %",
		"达|三点二五万亿|元", "長|一點五|米", "百分之三点五|的", "一点二万 余",
		"是|千分之五|的", "十 分 之 高 兴", "百分之三十|一 直", "千分之几", "千分之2.5|的", "百分之七 八 十",
		"币|壹拾捌万|元 整", "伍拾|元|伍|角", "大 陆 拾 金 不 昧", "队 伍 拾 级", "大 陆 元 素", "是|零点八|。", "三点一四|是",
		"八 点 四 十 分", "一 点 一 点", "三 点 一 刻", "八 点 一 起 走", "八 点 零 五 分", "一 点 零 钱", "两 点 一 线")
}

func TestFastPathsAgreeOnEveryCharacter(t *testing.T) {
	for r := rune(0); r <= 0xFFFF; r++ {
		c := string(r)
		if !isPlain(r) && !isCommonHanAt(c, 0) && !isSeparator(r) {
			continue
		}
		text := "山" + c + "水" + c + c + "a山" + c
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
