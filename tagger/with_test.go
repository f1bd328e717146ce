package tagger

import (
	"slices"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

func TestDictionariesAddUp(t *testing.T) {
	m := trained("crf").WithDict(dictionaryOf("blue door\tX")).WithDict(dictionaryOf("red gate"))
	equal(t, "words", texts(must(m.Segment("a blue door and a red gate"))), []string{"a", "blue door", "and", "a", "red gate"})
}

func TestSearchKeepsABorrowedDictionary(t *testing.T) {
	const text = "他在青禾云盘工作"
	lender := trained("chinese").WithDict(dictionaryOf("青禾云盘", "禾云"))
	got := must(trained("chinese hmm").WithSegmenter(lender).Search(text))
	equal(t, "terms", got, must(lender.Search(text)))
	if !slices.Contains(texts(got), "禾云") {
		t.Errorf("got %v", got)
	}
}

func TestAQueryForWhatTheModelLacksIsAnError(t *testing.T) {
	m := trained("crf")
	for _, model := range []Model{m, NewBilingual(trained("chinese").loaded, m.loaded)} {
		wantError(t, errorOf(model.Analyze("They knock.", Query{Entities: true})), "mark no entities")
		wantError(t, errorOf(model.Analyze("They knock.", Query{Stages: []string{"uppos"}})), `no stage called "uppos"`)
		wantError(t, errorOf(model.Label(sentence("They knock"), Query{Stages: []string{"uppos"}})), `no stage called "uppos"`)
	}
}

func TestEveryStageOfSpansGivesItsEntities(t *testing.T) {
	const text = "Mira climbed Mount Tarn"
	m := train(slices.Repeat(slash("Mira/O climbed/B-ACT Mount/O Tarn/O"), 3), Options{Init: train(places, Options{}), Stage: "actions"})
	equal(t, "together", written(must(reopened(m).Entities(text))), "Mira/PER climbed/ACT Mount Tarn/LOC")
	equal(t, "alone", written(must(must(m.WithStage("actions")).Entities(text))), "climbed/ACT")
}

// A countingTokenizer counts its calls.
type countingTokenizer struct{ calls *int }

func (c countingTokenizer) AppendTokens(dst []Token, text string) []Token {
	*c.calls++
	return tokenize.English{}.AppendTokens(dst, text)
}

func TestNoStageRunsTwice(t *testing.T) {
	var splits, weighings int
	counted := Feature{Name: "counted", State: func(*corpus.Sentence, int, func(string, float64)) { weighings++ }}
	tags := train(testdata("en.conllu"), Options{Features: []Feature{counted}, Iterations: 2, Threads: 1})
	first := train(places, Options{Init: tags, Stage: "first", Reads: "upos", Threads: 1})
	second := train(places, Options{Init: first, Stage: "second", Reads: "upos", Threads: 1})
	weighings = 0
	must(second.WithTokenizer(countingTokenizer{&splits}).Analyze("Mira saw Tarn", Query{Entities: true, Stages: []string{"upos"}}))
	equal(t, "splits and tokens weighed", []int{splits, weighings}, []int{1, 3})
}

type overlappingTokenizer struct{}

func (overlappingTokenizer) AppendTokens(dst []Token, text string) []Token {
	return append(dst, Token{End: len(text) + 1})
}

func TestAFaultyTokenizerGivesAnError(t *testing.T) {
	wantError(t, errorOf(trained("crf").WithTokenizer(overlappingTokenizer{}).Tag("They knock")), "outside the text")
}
