package en

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/eval"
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

func TestTrainingRefusesAnotherLanguage(t *testing.T) {
	var foreign, list []corpus.Sentence
	for _, stem := range strings.Fields("habl cant bail mir lleg pens llam trabaj compr camin escuch") {
		for _, ending := range strings.Fields("amos aron aban aste ando aremos aba ara emos asteis") {
			foreign = append(foreign, corpus.Sentence{Words: []string{stem + ending}, Labels: []string{"VERB"}})
		}
	}
	for _, stem := range strings.Fields("walk talk jump look call work play help ask open start turn need want show seem add wait stay kill pull pass watch learn cook visit") {
		for _, ending := range []string{"", "s", "ed", "ing"} {
			list = append(list, corpus.Sentence{Words: []string{stem + ending}, Labels: []string{"VERB"}})
		}
	}
	o := tagger.Options{Init: must(Load()), Iterations: 1}
	must(tagger.Train(t.Context(), list, o)) // English, though no prose
	chinese := []corpus.Sentence{{Words: []string{"北京"}, Labels: []string{"PROPN"}}}
	_, initErr := tagger.Train(t.Context(), foreign, o)
	_, languageErr := tagger.Train(t.Context(), chinese, tagger.Options{Language: Language})
	for _, err := range []error{initErr, languageErr} {
		if err == nil || !strings.Contains(err.Error(), "another language") {
			t.Errorf("got the error %v", err)
		}
	}
}

func TestEmojiAndNumbersOfEveryForm(t *testing.T) {
	words := strings.Fields("It fell to -4.75 or 10⁻³ 😍 but rose")
	if got := must(must(Load()).TagWords(words)); got[3] != "NUM" || got[5] != "NUM" || got[6] != "SYM" {
		t.Errorf("%q are %q", words, got)
	}
}

func TestScores(t *testing.T) {
	if os.Getenv("SEQTAG_DATA") == "" || testing.Short() {
		t.Skip("needs SEQTAG_DATA, and no -short")
	}
	read := func(name string, o corpus.Options) []corpus.Sentence {
		return must(corpus.ReadFile(filepath.Join(os.Getenv("SEQTAG_DATA"), "corpora", name), o))
	}
	evaluate := func(stage, name string, o corpus.Options) eval.LabelReport {
		return must(must(must(Load()).WithStage(stage)).Evaluate(t.Context(), read(name, o), ""))
	}
	raw := must(must(Load()).EvaluateRaw(t.Context(), read("ewt/test.conllu", corpus.Options{})))
	for _, c := range []struct {
		name         string
		score, floor float64
	}{
		{"words", raw.Words.F1, 99},
		{"UPOS from raw text", raw.Tagged.F1, 95.3},
		{"UPOS", evaluate("upos", "ewt/test.conllu", corpus.Options{}).Accuracy, 96.2},
		{"XPOS", evaluate("xpos", "ewt/test.conllu", corpus.Options{Label: "xpos"}).Accuracy, 95.5},
		{"entities", evaluate("entities", "entities/en-test.iob2", corpus.Options{WordColumn: "1", Label: "2"}).Spans.F1, 77},
	} {
		t.Logf("%s: %.2f", c.name, 100*c.score)
		if 100*c.score < c.floor {
			t.Errorf("%s is below %.1f", c.name, c.floor)
		}
	}
}
