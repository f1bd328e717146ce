package zh

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/tagger"
)

func TestAnEntryBreaksNoWordAroundIt(t *testing.T) {
	m := withDictionary("美的\n高通\n小米\n和服\n青禾云盘\n")
	for text, want := range map[string]string{
		"这是一个完美的方案": "完美", "要提高通过率": "提高 通过率", "早上喝小米粥": "小米粥", "产品和服务": "和 服务",
		"美的空调": "美的 空调", "照片在青禾云盘里": "青禾云盘",
	} {
		wantWords(t, split(t, m, text), strings.Fields(want)...)
	}
	for _, term := range must(m.Search("完美的产品和服务")) {
		if term.Text == "美的" || term.Text == "和服" {
			t.Errorf("the accident %s is indexed", term.Text)
		}
	}
}

func TestAnEntryMendsAWrongCut(t *testing.T) {
	for text, entries := range map[string]string{
		"服用他汀类药物": "他汀 他汀类", "促甲状腺激素偏高": "促甲状腺激素", "召开股东会": "股东会",
		"建议拍大一号": "大一号", "含绒量很高": "含绒量", "他在字节跳动做短视频": "字节跳动 短视频",
	} {
		for entry := range strings.FieldsSeq(entries) {
			wantWords(t, split(t, withDictionary(entry), text), entry)
		}
	}
}

// cutsOf returns the offsets at which the words begin or end.
func cutsOf(words []string) []int {
	cuts := []int{0}
	for i, word := range words {
		cuts = append(cuts, cuts[i]+len(word))
	}
	return cuts
}

// gseList returns the word list of gse's module.
func gseList() string {
	module := must(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/go-ego/gse").Output())
	return string(must(os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), "data", "dict", "zh", "s_1.txt"))))
}

func TestAWholeWordListCrossesFewCuts(t *testing.T) {
	gold := readCorpus(t, "peoples-daily/pku_test_gold.utf8", corpus.Options{Format: corpus.Words})
	m := withDictionary(gseList())
	var words, crossings int
	for _, s := range gold {
		cuts := cutsOf(s.Words)
		words += len(s.Words)
		for _, word := range must(m.Segment(strings.Join(s.Words, ""))) {
			first, _ := slices.BinarySearch(cuts, word.Start+1)
			_, ends := slices.BinarySearch(cuts, word.End)
			starts := cuts[first-1] == word.Start
			if cuts[first] < word.End && !(starts && ends) {
				crossings++
			}
		}
	}
	if rate := 1000 * float64(crossings) / float64(words); !(rate <= 4) {
		t.Errorf("%.2f words in 1,000 cross a cut, want 4 at most", rate)
	}
}

func TestListedNamesStayWhole(t *testing.T) {
	var list strings.Builder
	names := map[string][]tagger.Token{} // by their text
	for _, s := range readCorpus(t, "small/cluener-test.tsv", corpus.Options{}) {
		text, cuts := strings.Join(s.Words, ""), cutsOf(s.Words)
		for _, span := range scheme.BIO.Spans(s.Labels) {
			start, end := cuts[span.Start], cuts[span.End]
			if !strings.ContainsFunc(text[start:end], func(r rune) bool { return !unicode.Is(unicode.Han, r) }) {
				list.WriteString(text[start:end] + "\n")
				names[text] = append(names[text], tagger.Token{Text: text[start:end], Start: start, End: end})
			}
		}
	}
	m := withDictionary(list.String())
	var all, whole float64
	for text, wanted := range names {
		words := must(m.Segment(text))
		all += float64(len(wanted))
		whole += float64(len(slices.DeleteFunc(wanted, func(name tagger.Token) bool { return !slices.Contains(words, name) })))
	}
	wantScore(t, "names kept whole", whole/all, 98)
}

func BenchmarkSegmentWithADictionary(b *testing.B) {
	var list strings.Builder
	for i, line := range strings.SplitAfter(gseList(), "\n") {
		if i%7 < 2 { // 100,000 words
			list.WriteString(line)
		}
	}
	m := withDictionary(list.String())
	benchmarkNews(b, func(_ *tagger.Tagger, dst []tagger.Token, text string) ([]tagger.Token, error) {
		return m.AppendWords(dst, text)
	})
}

func TestAWholeWordListMakesNoEntitiesOfEverydayWords(t *testing.T) {
	const text = "大家都明白，青禾智联在北京发布了新产品。"
	entities := must(withDictionary(gseList() + "\n青禾智联 3 ORG\n").Entities(text))
	if len(entities) != 2 || entities[0].Text != "青禾智联" || entities[0].Label != "ORG" || entities[1].Text != "北京" {
		t.Errorf("got %v", entities)
	}
}
