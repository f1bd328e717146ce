package en

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
)

func TestLemmas(t *testing.T) {
	lemmas := must(must(Load()).WithStage("lemma"))
	for text, want := range map[string]string{
		"The servers crashed while the children were running.": "the server crash while the child be run .",
		"I saw two geese, and she didn't.":                     "I see two goose , and she do not .",
		"We are meeting after the meeting.":                    "we be meet after the meeting .",
		"They retweeted the hashtags from Paris.":              "they retweet the hashtag from Paris .",
	} {
		var got []string
		for _, token := range must(lemmas.Tag(text)) {
			got = append(got, token.Label)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestLemmasOnEWT(t *testing.T) {
	data := os.Getenv("SEQTAG_DATA")
	if data == "" {
		t.Skip("SEQTAG_DATA is not set")
	}
	gold := must(corpus.ReadFile(filepath.Join(data, "corpora/ewt/test.conllu"), corpus.Options{Label: "lemma"}))
	if report := must(must(must(Load()).WithStage("lemma")).Evaluate(t.Context(), gold, "")); report.Accuracy < 0.973 {
		t.Errorf("the accuracy is %.4f", report.Accuracy)
	}
}

func Example_lemmas() {
	lemmas := must(must(Load()).WithStage("lemma"))
	for _, token := range must(lemmas.Tag("The mice ate cables")) {
		fmt.Println(token.Text, token.Label)
	}
	// Output:
	// The the
	// mice mouse
	// ate eat
	// cables cable
}
