package zh

import (
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/tagger"
)

func slashed(tokens []tagger.Token) (pairs []string) {
	for _, token := range tokens {
		pairs = append(pairs, token.Text+"/"+token.Label)
	}
	return pairs
}

func TestWordsAreOrdinaryOnes(t *testing.T) {
	for _, want := range []string{
		"张伟 在 图书馆 修 服务器", "1949年 他 到 了 北京市", "她 在 清华 大学 的 实验室 里", "這 間 圖書館 在 台北",
	} {
		if got := split(t, must(Load()), strings.ReplaceAll(want, " ", "")); strings.Join(got, " ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestTagsOfFunctionWordsAndChat(t *testing.T) {
	got := slashed(must(must(Load()).Tag("哈哈，如果你在北京工作就好了😀")))
	wantWords(t, got, "哈哈/INTJ", "如果/SCONJ", "在/ADP", "😀/SYM")
}

func TestBothScriptsHaveTheSameEntities(t *testing.T) {
	for text, want := range map[string][]string{
		"陈静在广州的中山大学教书。": {"陈静/PER", "广州/LOC", "中山大学/ORG"},
		"陳靜在廣州的中山大學教書。": {"陳靜/PER", "廣州/LOC", "中山大學/ORG"},
	} {
		if got := slashed(must(Entities(text))); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSearchLeavesOutScrapsOfTheLexicon(t *testing.T) {
	var terms []string
	for _, token := range must(must(Load()).Search("服务器")) {
		terms = append(terms, token.Text)
	}
	if want := []string{"服务", "服务器", "器"}; !slices.Equal(terms, want) {
		t.Errorf("got %q, want %q", terms, want)
	}
}

func TestLatinNamesAreEntitiesAndProductsAreNot(t *testing.T) {
	got := slashed(must(Entities("Maria下周去Boston开会，她用Linux写代码。")))
	if want := []string{"Maria/PER", "Boston/LOC"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEntitiesInBusinessText(t *testing.T) {
	for text, want := range map[string]string{
		"承租方：远帆（苏州）精密仪器有限公司": "远帆（苏州）精密仪器有限公司/ORG",
		"韩版高腰显瘦百褶裙女春":        "",
		"他在南京上班":             "南京/LOC",
		"患者右腕部肿痛两周。":         "",
		"她去年从Oracle跳槽到了携程。":  "Oracle/ORG 携程/ORG",
	} {
		if got := strings.Join(slashed(must(Entities(text))), " "); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
