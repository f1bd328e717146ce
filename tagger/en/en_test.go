package en

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestQuotesArePunctuation(t *testing.T) {
	for _, text := range []string{`She wrote "come home" and 'hurry' on it.`, `She wrote “come home” and ‘hurry’ on it.`} {
		quotes := 0
		for _, token := range must(must(Load()).Tag(text)) {
			if strings.ContainsAny(token.Text, `"'“”‘’`) {
				if quotes++; len([]rune(token.Text)) != 1 || token.Label != "PUNCT" {
					t.Errorf("%s: got %+v", text, token)
				}
			}
		}
		if quotes != 4 {
			t.Errorf("%s: got %d quotes", text, quotes)
		}
	}
}

func TestAdaptingKeepsTheRest(t *testing.T) {
	domain := []corpus.Sentence{{Words: strings.Fields("She took zolpex today"), Labels: strings.Fields("PRON VERB DRUG NOUN"), Weight: 20}}
	adapted := must(tagger.Train(t.Context(), domain, tagger.Options{Init: must(Load()), Iterations: 20}))
	if got := must(adapted.TagWords(domain[0].Words)); !slices.Equal(got, domain[0].Labels) {
		t.Errorf("got %v", got)
	}
	gold := must(corpus.ReadFile("../../testdata/en.conllu", corpus.Options{}))
	before, after := must(must(Load()).Evaluate(t.Context(), gold, "")), must(adapted.Evaluate(t.Context(), gold, ""))
	if after.Accuracy < before.Accuracy-0.02 {
		t.Errorf("the accuracy elsewhere fell from %.3f to %.3f", before.Accuracy, after.Accuracy)
	}
}

func TestScoresOnRawEWT(t *testing.T) {
	if os.Getenv("SEQTAG_DATA") == "" || testing.Short() {
		t.Skip("needs SEQTAG_DATA, and no -short")
	}
	gold := must(corpus.ReadFile(filepath.Join(os.Getenv("SEQTAG_DATA"), "corpora/ewt/test.conllu"), corpus.Options{}))
	report := must(must(Load()).EvaluateRaw(t.Context(), gold))
	if t.Logf("word F1 %.2f, UPOS F1 %.2f", 100*report.Words.F1, 100*report.Tagged.F1); report.Words.F1 < 0.985 || report.Tagged.F1 < 0.94 {
		t.Error("the floors are 98.5 and 94.0")
	}
}
