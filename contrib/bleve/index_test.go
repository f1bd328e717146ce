package seqbleve

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/mapping"
	"github.com/blevesearch/bleve/v2/search/query"

	"github.com/seqtag/seqtag/tagger/tokenize"
)

var documents = []string{
	"他每天都在图书馆复习功课，晚上才回宿舍。",
	"我们的产品和服务都很好。",
	"她穿着和服去看樱花。",
	"照片都存在青禾云盘里，用Nova Pad 3也能看。",
	"新款ｉＰｈｏｎｅ 15于2024-03-18发货📦",
	"功课复习完了，图书也还了。",
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newMapping(o Options) *mapping.IndexMappingImpl {
	m := bleve.NewIndexMapping()
	must(0, Configure(m, o))
	m.DefaultMapping.AddFieldMappingsAt("body", TextField()...)
	return m
}

func newIndex(t *testing.T) bleve.Index {
	const dictionary = "青禾云盘 brand\nNova Pad 3\t\n"
	entries := must(tokenize.ReadEntries(strings.NewReader(dictionary), "words.txt", tokenize.DictionaryOptions{}))
	return indexOf(t, newMapping(Options{Dictionary: entries}), documents...)
}

// indexOf writes documents to disk and opens them again, so that the analysers come from the stored mapping.
func indexOf(t *testing.T, m mapping.IndexMapping, documents ...string) bleve.Index {
	path := filepath.Join(t.TempDir(), "index")
	index := must(bleve.New(path, m))
	batch := index.NewBatch()
	for i, body := range documents {
		must(0, batch.Index(strconv.Itoa(i), map[string]string{"body": body}))
	}
	must(0, index.Batch(batch))
	must(0, index.Close())
	index = must(bleve.Open(path))
	t.Cleanup(func() { must(0, index.Close()) })
	return index
}

// find returns the numbers of the documents that q finds.
func find(index bleve.Index, q query.Query) string {
	var ids []string
	for _, hit := range must(index.Search(bleve.NewSearchRequest(q))).Hits {
		ids = append(ids, hit.ID)
	}
	slices.Sort(ids)
	return strings.Join(ids, "")
}

func TestMatch(t *testing.T) {
	index := newIndex(t)
	for text, want := range map[string]string{
		"图书馆": "0", "图书": "05", "服务": "1", "和服": "2", "青禾云盘": "3", "Nova Pad 3": "3", "nova": "3",
		"IPHONE": "4", "2024-03-18": "4", "📦": "4", "复习 宿舍": "0", "书包": "", "。": "",
	} {
		for _, field := range []string{"body", ""} {
			q := bleve.NewMatchQuery(text)
			q.SetField(field)
			q.SetOperator(query.MatchQueryOperatorAnd)
			if got := find(index, q); got != want {
				t.Errorf("%q in field %q finds %q, want %q", text, field, got, want)
			}
		}
	}
}

func TestStoredMappingKeepsTheDictionary(t *testing.T) {
	var terms []string
	for _, token := range newIndex(t).Mapping().AnalyzerNamed(QueryAnalyzer).Analyze([]byte("青禾云盘，Nova Pad 3")) {
		terms = append(terms, string(token.Term))
	}
	if want := []string{"青禾云盘", "nova pad 3"}; !slices.Equal(terms, want) {
		t.Errorf("got %q, want %q", terms, want)
	}
}

func TestPhrase(t *testing.T) {
	index := newIndex(t)
	for text, want := range map[string]string{
		"复习功课": "0", "功课复习": "5", "图书馆复习": "0", "图书复习": "", "产品服务": "", "iphone15": "4", "用 nova pad": "3",
	} {
		for _, q := range []*query.MatchPhraseQuery{NewPhraseQuery(text), bleve.NewMatchPhraseQuery(text)} {
			q.SetField("body")
			if got := find(index, q); got != want {
				t.Errorf("%q by analyser %q finds %q, want %q", text, q.Analyzer, got, want)
			}
		}
	}
}

// Most of these begin or end inside a word, so they are cut unlike the document.
func TestEveryStretchOfADocumentIsAPhrase(t *testing.T) {
	index := newIndex(t)
	for id, document := range documents[:3] {
		characters := []rune(strings.TrimSuffix(document, "。"))
		for start := range characters {
			for end := start + 2; end <= len(characters); end++ {
				if phrase := string(characters[start:end]); !strings.Contains(find(index, NewPhraseQuery(phrase)), strconv.Itoa(id)) {
					t.Errorf("%q misses %q", phrase, document)
				}
			}
		}
	}
}

func TestHighlighting(t *testing.T) {
	index := newIndex(t)
	for q, want := range map[query.Query]string{
		bleve.NewMatchQuery("图书馆"):    "在<mark>图书馆</mark>复",
		bleve.NewMatchQuery("iphone"): "新款<mark>ｉＰｈｏｎｅ</mark> 15",
		NewPhraseQuery("书馆复"):         "图<mark>书馆复</mark>习",
	} {
		request := bleve.NewSearchRequest(q)
		request.Highlight = bleve.NewHighlight()
		fragment := must(index.Search(request)).Hits[0].Fragments["body"][0]
		if got := strings.ReplaceAll(fragment, "</mark><mark>", ""); !strings.Contains(got, want) || strings.Count(got, "<mark>") != 1 {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for want, o := range map[string]Options{
		"the word is empty": {Dictionary: []tokenize.Entry{{}}},
		"absent.model":      {Model: filepath.Join(t.TempDir(), "absent.model")},
	} {
		if err := Configure(bleve.NewIndexMapping(), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
