package zh

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
)

func readCorpus(t *testing.T, name string, o corpus.Options) []corpus.Sentence {
	if os.Getenv("SEQTAG_DATA") == "" || testing.Short() {
		t.Skip("needs SEQTAG_DATA, and no -short")
	}
	return must(corpus.ReadFile(filepath.Join(os.Getenv("SEQTAG_DATA"), "corpora", name), o))
}

func wantScore(t *testing.T, name string, score, floor float64) {
	t.Logf("%s: %.2f", name, 100*score)
	if 100*score < floor {
		t.Errorf("%s is below %.1f", name, floor)
	}
}

func TestWordsToOtherStandards(t *testing.T) {
	for name, floor := range map[string]float64{
		"zh-standards/gcdt.words": 90.5, "zh-standards/mixed.words": 91, "peoples-daily/pku_test_gold.utf8": 91,
	} {
		gold := readCorpus(t, name, corpus.Options{Format: corpus.Words})
		wantScore(t, name, must(must(Load()).EvaluateRaw(t.Context(), gold)).Words.F1, floor)
	}
}

func TestEntityScores(t *testing.T) {
	m := must(must(Load()).WithStage("entities"))
	wikipedia := readCorpus(t, "entities/zh-test.iob2", corpus.Options{WordColumn: "1", Label: "2"})
	wantScore(t, "Wikipedia", must(m.EvaluateEntities(t.Context(), wikipedia)).Spans.F1, 79)
	news := readCorpus(t, "zh-standards/news-entities.tsv", corpus.Options{})
	wantScore(t, "news", must(m.EvaluateEntities(t.Context(), news)).Spans.F1, 79)
}

func TestTrainingOnGSDSimpGivesItsStandard(t *testing.T) {
	gold := readCorpus(t, "gsdsimp/train.tsv", corpus.Options{})
	m := must(tagger.Train(t.Context(), gold, tagger.Options{Task: tagger.TaskSegment, Language: Language}))
	wantScore(t, "words", must(m.EvaluateRaw(t.Context(), readCorpus(t, "gsdsimp/test.conllu", corpus.Options{}))).Words.F1, 96)
}
