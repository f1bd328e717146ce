package seqbleve

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis/lang/cjk"
	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/mapping"

	"github.com/seqtag/seqtag/corpus"
)

func readCorpus(t testing.TB, name string) (sentences []corpus.Sentence, texts []string) {
	data := os.Getenv("SEQTAG_DATA")
	if data == "" {
		t.Skip("SEQTAG_DATA is not set")
	}
	sentences = must(corpus.ReadFile(filepath.Join(data, "corpora", name), corpus.Options{}))
	for _, s := range sentences {
		texts = append(texts, strings.Join(s.Words, ""))
	}
	return sentences, texts
}

func indexInMemory(m mapping.IndexMapping, texts []string) bleve.Index {
	index := must(bleve.NewUsing("", m, scorch.Name, scorch.Name, nil))
	batch := index.NewBatch()
	for i, text := range texts {
		must(0, batch.Index(strconv.Itoa(i), map[string]string{"body": text}))
	}
	must(0, index.Batch(batch))
	return index
}

func allHits(index bleve.Index, text string) (hits []int) {
	for _, hit := range must(index.Search(bleve.NewSearchRequestOptions(NewQuery(text), 1000, 0, false))).Hits {
		hits = append(hits, must(strconv.Atoi(hit.ID)))
	}
	return hits
}

func isHan(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.Is(unicode.Han, r) })
}

func brandsAndProducts(title corpus.Sentence) (spans []string) {
	for i, label := range title.Labels {
		switch label {
		case "B-HPPX", "B-HCCX":
			spans = append(spans, title.Words[i])
		case "I-HPPX", "I-HCCX":
			spans[len(spans)-1] += title.Words[i]
		}
	}
	return slices.DeleteFunc(spans, func(s string) bool { return !isHan(s) })
}

func TestProductTitles(t *testing.T) {
	titles, texts := readCorpus(t, "small/shopping-test.tsv")
	index := indexInMemory(newMapping(Options{}), texts)
	defer index.Close()
	var queries, misses, hits, strays int
	for i, title := range titles {
		for _, text := range brandsAndProducts(title) {
			found := allHits(index, text)
			queries++
			if !slices.Contains(found, i) {
				misses++
			}
			hits += len(found)
			strays += len(slices.DeleteFunc(found, func(hit int) bool { return strings.Contains(texts[hit], text) }))
		}
	}
	t.Logf("%d of %d queries miss their title, and %d of %d hits lack the query", misses, queries, strays, hits)
	if queries == 0 || 200*misses > queries || 10*strays > hits {
		t.Error("at most 0.5% may miss, and 10% lack it")
	}
}

func TestEitherScriptFindsTheOther(t *testing.T) {
	traditional, traditionalTexts := readCorpus(t, "gsd/test.conllu")
	simplified, simplifiedTexts := readCorpus(t, "gsdsimp/test.conllu")
	check := func(script string, texts []string, same, other []corpus.Sentence) {
		index := indexInMemory(newMapping(Options{}), texts)
		defer index.Close()
		var found, kept int
		for i, s := range same {
			for w, word := range s.Words {
				if len(word) > len("字") && isHan(word) && slices.Contains(allHits(index, word), i) {
					found++
					if slices.Contains(allHits(index, other[i].Words[w]), i) {
						kept++
					}
				}
			}
		}
		t.Logf("%s: %d words find their sentence, and %d of those in the other script", script, found, kept)
		if found == 0 || 100*kept < 99*found {
			t.Error("99% must")
		}
	}
	check("Traditional", traditionalTexts, traditional, simplified)
	check("Simplified", simplifiedTexts, simplified, traditional)
}

func BenchmarkIndex(b *testing.B) {
	_, texts := readCorpus(b, "gsdsimp/train.tsv")
	bigrams := bleve.NewIndexMapping()
	bigrams.DefaultAnalyzer = cjk.AnalyzerName
	for name, m := range map[string]mapping.IndexMapping{"seqtag": newMapping(Options{}), "cjk": bigrams} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(strings.Join(texts, ""))))
			for b.Loop() {
				must(0, indexInMemory(m, texts).Close())
			}
		})
	}
}
