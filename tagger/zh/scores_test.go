package zh

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/seqtag/seqtag/corpus"
)

func TestScores(t *testing.T) {
	if os.Getenv("SEQTAG_DATA") == "" || testing.Short() {
		t.Skip("needs SEQTAG_DATA, and no -short")
	}
	read := func(name string) []corpus.Sentence {
		return must(corpus.ReadFile(filepath.Join(os.Getenv("SEQTAG_DATA"), "corpora", name), corpus.Options{}))
	}
	m, simplified := must(Load()), read("gsdsimp/test.conllu")
	raw := must(m.EvaluateRaw(t.Context(), simplified))
	for _, c := range []struct {
		name         string
		score, floor float64
	}{
		{"GSDSimp words", raw.Words.F1, 95.0},
		{"GSDSimp UPOS from raw text", raw.Tagged.F1, 88.5},
		{"GSDSimp UPOS on gold words", must(m.Evaluate(t.Context(), simplified, "")).Accuracy, 92.8},
		{"GSD words", must(m.EvaluateRaw(t.Context(), read("gsd/test.conllu"))).Words.F1, 94.5},
		{"PKU words", must(m.EvaluateRaw(t.Context(), read("peoples-daily/pku_test_gold.utf8"))).Words.F1, 85.0},
	} {
		if t.Logf("%s: %.2f", c.name, 100*c.score); 100*c.score < c.floor {
			t.Errorf("%s is below %.1f", c.name, c.floor)
		}
	}
}
