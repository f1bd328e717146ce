package numeral

import (
	"strings"
	"testing"
)

func TestIs(t *testing.T) {
	for words, want := range map[string]bool{
		"千分之五 万分之五 千分之三点五 萬分之五 千分之5 千分之几 壹拾捌万 伍拾 捌 三千八百三十四 一点二万余 零点八": true,
		"一 十 万一 千万 万万 十分 五一 陆 拾 一点 一点点 八点四十 十分之 三十岁 多 \xe4\xb8 abc":   false,
	} {
		for word := range strings.FieldsSeq(words) {
			if Is(word) != want {
				t.Errorf("Is(%q) is not %v", word, want)
			}
		}
	}
}
