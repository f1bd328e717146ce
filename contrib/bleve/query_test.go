package seqbleve

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis/analyzer/custom"
	"github.com/blevesearch/bleve/v2/analysis/char/asciifolding"
	"github.com/blevesearch/bleve/v2/analysis/token/porter"
	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/search/query"

	"github.com/seqtag/seqtag/tagger/tokenize"
)

// check holds each query to the documents that it must find, with and without naming the field.
func check(t *testing.T, index bleve.Index, wants map[string]string) {
	t.Helper()
	for text, want := range wants {
		for _, field := range []string{"body", ""} {
			q := NewQuery(text)
			q.SetField(field)
			if got := find(index, q); got != want {
				t.Errorf("%q in field %q finds %q, want %q", text, field, got, want)
			}
		}
	}
}

func matchAll(text string) query.Query {
	q := bleve.NewMatchQuery(text)
	q.SetOperator(query.MatchQueryOperatorAnd)
	return q
}

func TestQuery(t *testing.T) {
	check(t, newIndex(t), map[string]string{
		"图书馆": "0", "图书": "05", "服务": "1", "和服": "2", "青禾云盘": "3", "书馆复": "0", "复习 宿舍": "0", "功课复习": "05",
		"iphone15": "4", "2024-03-18": "4", "2024-18": "", "📦": "4", "书包": "", "的": "1", "。": "", "": "", `+图书 -"宿舍"`: "0",
	})
}

func TestQueryFindsWhatIsCutOtherwise(t *testing.T) {
	titles := []string{"休闲男鞋子透气", "万向轮登机箱包20寸", "登机牌在箱子里", "男士运动鞋", "完美的计划", "美的空调"}
	check(t, indexOf(t, newMapping(Options{}), titles...), map[string]string{"男鞋": "0", "登机箱": "1", "男 运动鞋": "3", "美的": "45"})
	check(t, indexOf(t, newMapping(Options{Dictionary: []tokenize.Entry{{Word: "美的"}}}), titles...), map[string]string{"美的": "5"})
}

func TestEveryLongStretchOfADocumentFindsIt(t *testing.T) {
	index := newIndex(t)
	for id, document := range documents[:3] {
		for clause := range strings.FieldsFuncSeq(document, func(r rune) bool { return !isIdeograph(r) }) {
			characters := []rune(clause)
			for start := range characters {
				for end := start + 3; end <= len(characters); end++ {
					if text := string(characters[start:end]); !strings.Contains(find(index, NewQuery(text)), strconv.Itoa(id)) {
						t.Errorf("%q misses %q", text, document)
					}
				}
			}
		}
	}
}

func TestWholeWordsComeFirstEvenInALongerDocument(t *testing.T) {
	rest := strings.Repeat("今天天气不错，我们出去走走。", 10)
	for text, ranked := range map[string][]string{
		"图书":            {"他买了很多图书。" + rest, "图书馆"},
		"美的":            {"美的空调很好。" + rest, "完美的"},
		"鞋":             {"这双鞋很好。" + rest, "鞋带"},
		"大学生":           {"他是大学生。" + rest, "大学生活"},
		"退款流程":          {"退款流程很简单。今天天气不错。", "流程里没有退款"},
		"servers":       {"Our servers are all in a cold room.", "A server"},
		"message queue": {"We run a message queue here.", "Queue a message"},
	} {
		for _, scoring := range []string{"tf-idf", "bm25"} {
			m := newMapping(Options{})
			m.ScoringModel = scoring
			hits := must(indexOf(t, m, ranked...).Search(bleve.NewSearchRequest(NewQuery(text)))).Hits
			if len(hits) != 2 || hits[0].ID != "0" {
				t.Errorf("%s by %s: got %v", text, scoring, hits)
			}
		}
	}
}

// A field has terms with positions and marks without, and merging must keep both.
func TestQueryAfterSegmentsAreMerged(t *testing.T) {
	index := indexOf(t, newMapping(Options{}), "他买了很多图书，晚上才回宿舍。")
	must(0, index.Index("1", map[string]string{"body": "图书馆"}))
	must(0, index.Index("2", map[string]string{"body": "万向轮登机箱包"}))
	must(0, must(index.Advanced()).(*scorch.Scorch).ForceMerge(t.Context(), nil))
	check(t, index, map[string]string{"登机箱": "2", "图书": "01"})
	if hits := must(index.Search(bleve.NewSearchRequest(NewQuery("图书")))).Hits; hits[0].ID != "0" {
		t.Errorf("got %v", hits)
	}
}

func TestQueryJoinsWithOthers(t *testing.T) {
	alias := bleve.NewIndexAlias(newIndex(t))
	q := bleve.NewBooleanQuery()
	q.AddMust(NewQuery("图书"), NewQuery("习功课"))
	q.AddMustNot(NewQuery("还了"))
	for _, score := range []string{"", "none"} {
		request := bleve.NewSearchRequest(q)
		request.Score, request.IncludeLocations = score, score == ""
		if hits := must(alias.Search(request)).Hits; len(hits) != 1 || hits[0].ID != "0" {
			t.Errorf("with the score %q, got %v", score, hits)
		}
	}
	for _, best := range []string{"1", "2"} {
		queries := map[string]*Query{"1": NewQuery("服务"), "2": NewQuery("樱花")}
		queries[best].SetBoost(10)
		if hits := must(alias.Search(bleve.NewSearchRequest(bleve.NewDisjunctionQuery(queries["1"], queries["2"])))).Hits; hits[0].ID != best {
			t.Errorf("boosting %s gives %v", best, hits)
		}
	}
}

func TestFolding(t *testing.T) {
	dictionary := []tokenize.Entry{{Word: "Nova Pad"}, {Word: ".NET"}, {Word: "青禾雲盤"}}
	index := indexOf(t, newMapping(Options{Dictionary: dictionary}),
		"他在圖書館學Ｃ＋＋", "图书馆有C#的书", "C语言", "ＮＯＶＡ　ＰＡＤ和青禾云盘", "用.net开发", "safety net", "Nike™ cafe\u0301 数\u200b据库", "#iPhone#")
	check(t, index, map[string]string{
		"图书馆": "01", "圖書館": "01", "c++": "0", "C#": "1", "c": "2", "nova pad": "3", "Nova": "3", ".Net": "4", "net": "45",
		"nike": "6", "CAFÉ": "6", "数据库": "6", "iphone": "7",
	})
	for _, term := range []string{"nova pad", "青禾云盘"} {
		if got := find(index, bleve.NewTermQuery(term)); got != "3" {
			t.Errorf("the dictionary's %q is a term of %q", term, got)
		}
	}
}

func TestQueryHighlightsTheOriginal(t *testing.T) {
	index := indexOf(t, newMapping(Options{}), "Ｘ²的圖書館裡有Ｃ＋＋和數\u200b據庫")
	for text, want := range map[string]string{
		"图书馆": "的<mark>圖書館</mark>裡", "书馆里": "圖<mark>書館裡</mark>有", "c++": "有<mark>Ｃ＋＋</mark>和", "数据库": "和<mark>數\u200b據庫</mark>",
	} {
		request := bleve.NewSearchRequest(NewQuery(text))
		request.Highlight = bleve.NewHighlight()
		if got := must(index.Search(request)).Hits[0].Fragments["body"][0]; !strings.Contains(got, want) || strings.Count(got, "<mark>") != 1 {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnyTextHasSoundTokensAndFindsItself(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	parts := strings.Split("圖書|馆|的|和|服|務|C|++|#|servers|the|Ａ|7|½|㎏|ﬁ|e\u0301|\u0301|\u200d|👍|🏽|한|か|ｶﾞ| |\n|-|.|，|\xff", "|")
	texts := make([]string, 300)
	m := newMapping(Options{Dictionary: []tokenize.Entry{{Word: "++"}, {Word: "#7"}, {Word: "服务 c"}}})
	for i := range texts {
		for range 1 + r.IntN(8) {
			texts[i] += parts[r.IntN(len(parts))]
		}
		for _, name := range []string{IndexAnalyzer, QueryAnalyzer, PhraseAnalyzer, SynonymAnalyzer, markAnalyzer} {
			for _, token := range m.AnalyzerNamed(name).Analyze([]byte(texts[i])) {
				if len(token.Term) == 0 || token.Start < 0 || token.Start >= token.End || token.End > len(texts[i]) || token.Position < 1 {
					t.Fatalf("%s of %q gives %v", name, texts[i], token)
				}
			}
		}
	}
	index := indexInMemory(m, texts)
	defer index.Close()
	for i, text := range texts {
		if hasPieces := len(m.AnalyzerNamed(PhraseAnalyzer).Analyze([]byte(text))) > 0; hasPieces != slices.Contains(allHits(index, text), i) {
			t.Errorf("%q has pieces: %v", text, hasPieces)
		}
	}
}

func TestLemmas(t *testing.T) {
	documents := []string{
		"The server is down.", "重启所有Servers", "Prices rose again.", "We are meeting him.", "Two meetings", "Made in the US",
	}
	index := indexOf(t, newMapping(Options{}), documents...)
	check(t, index, map[string]string{
		"servers": "01", "server": "01", "rise": "2", "rose": "2", "meet": "3", "meeting": "34", "meetings": "34", "we": "3", "are the servers down": "0",
	})
	for id, document := range documents {
		for word := range strings.FieldsSeq(document) {
			isStopWord := slices.Contains(DefaultStopWords(), strings.ToLower(word))
			if !isStopWord && !strings.Contains(find(index, matchAll(word)), strconv.Itoa(id)) {
				t.Errorf("bleve's query for %q misses %q", word, document)
			}
		}
	}
	check(t, indexOf(t, newMapping(Options{NoLemmas: true}), documents...), map[string]string{"servers": "1", "server": "0"})
}

func TestStopWords(t *testing.T) {
	documents := []string{"退款流程说明", "退款的流程", "流程图"}
	index := indexOf(t, newMapping(Options{}), documents...)
	check(t, index, map[string]string{"退款的流程": "01", "请问如何退款？": "01", "退款流程": "01"})
	if got := find(index, matchAll("退款的流程")); got != "01" {
		t.Errorf("bleve's query finds %q", got)
	}
	check(t, indexOf(t, newMapping(Options{StopWords: []string{}}), documents...), map[string]string{"退款的流程": "1"})
	check(t, indexOf(t, newMapping(Options{StopWords: []string{"詳情"}}), documents...), map[string]string{"退款详情": "01"})
}

func TestSynonyms(t *testing.T) {
	documents := []string{"小米移动电源很轻", "充电宝不能托运", "移动硬盘的电源线", "A slim power bank"}
	withSynonyms := func(o Options) bleve.Index {
		o.Synonyms = "shop"
		index := indexOf(t, newMapping(o), documents...)
		same := &bleve.SynonymDefinition{Synonyms: []string{"移動電源", "充电宝", "Power Bank"}}
		must(0, index.(bleve.SynonymIndex).IndexSynonym("power", "shop", same))
		return index
	}
	check(t, withSynonyms(Options{}), map[string]string{"移动电源": "0123", "充电宝": "013", "power banks": "013", "小米充电宝": "0", "托运移动电源": "1"})
	index := withSynonyms(Options{Dictionary: []tokenize.Entry{{Word: "移动电源"}}})
	for _, text := range []string{"移动电源", "充电宝"} {
		if got := find(index, matchAll(text)); got != "01" {
			t.Errorf("bleve's query for %s finds %q", text, got)
		}
	}
}

func TestBlevesFiltersCompose(t *testing.T) {
	check(t, indexOf(t, newMapping(Options{Filters: []string{porter.Name}}), "网络connection", "网络"), map[string]string{"网络 connective": "0"})

	m := bleve.NewIndexMapping()
	must(0, m.AddCustomAnalyzer("own", map[string]any{
		"type": custom.Name, "tokenizer": Tokenizer, "char_filters": []string{asciifolding.Name}, "token_filters": []string{porter.Name},
	}))
	var terms []string
	for _, token := range m.AnalyzerNamed("own").Analyze([]byte("圖書館的Café Connection")) {
		terms = append(terms, string(token.Term))
	}
	if want := []string{"图书馆", "的", "cafe", "connect"}; !slices.Equal(terms, want) {
		t.Errorf("got %q, want %q", terms, want)
	}
}

func TestAFieldThatBleveMapsHasItsWords(t *testing.T) {
	m := bleve.NewIndexMapping()
	must(0, Configure(m, Options{}))
	check(t, indexOf(t, m, "他在圖書館复习", "她穿着和服"), map[string]string{"图书馆复习": "0", "和服": "1"})
}

func TestQueryNeedsConfigure(t *testing.T) {
	_, err := indexOf(t, bleve.NewIndexMapping(), "图书").Search(bleve.NewSearchRequest(NewQuery("图书")))
	if err == nil || !strings.Contains(err.Error(), "Configure") {
		t.Errorf("got %v", err)
	}
}

func TestTheLongestQuery(t *testing.T) {
	longest := strings.Repeat("图书馆复习", MaxQueryLen/5)
	index := indexOf(t, newMapping(Options{}), documents[0])
	check(t, index, map[string]string{longest: "0"})
	if _, err := index.Search(bleve.NewSearchRequest(NewQuery(longest + "了"))); !errors.Is(err, ErrLongQuery) {
		t.Errorf("got %v", err)
	}
}

func TestTheMappingOfAnEarlierIndexIsRefused(t *testing.T) {
	const stored = `{"default_analyzer":"seqtag_query","analysis":{"analyzers":{"seqtag_query":{"role":"seqtag_query","type":"seqtag"}}}}`
	if err := json.Unmarshal([]byte(stored), bleve.NewIndexMapping()); err == nil || !strings.Contains(err.Error(), "index the documents again") {
		t.Errorf("got %v", err)
	}
}
