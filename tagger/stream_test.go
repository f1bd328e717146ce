package tagger_test

import (
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/en"
	"github.com/seqtag/seqtag/tagger/tokenize"
	"github.com/seqtag/seqtag/tagger/zh"
)

func ExampleStream() {
	model, err := en.Load()
	if err != nil {
		panic(err)
	}
	stream := tagger.Stream{Model: model, Paragraphs: true}
	for sentence, err := range stream.Analyze("We like the\nplan. It works.", tagger.Query{}) {
		if err != nil {
			panic(err)
		}
		word := sentence.Tokens[len(sentence.Tokens)-2]
		fmt.Println(word.Text, word.Label, word.Start)
	}
	// Output:
	// plan NOUN 12
	// works VERB 21
}

func streamModel(t *testing.T, load func() (*tagger.Tagger, error)) *tagger.Tagger {
	model, err := load()
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func gatherRuns(t *testing.T, runs iter.Seq2[[]tagger.Token, error]) (all []tagger.Token) {
	for tokens, err := range runs {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, tokens...)
	}
	return all
}

func shuffledText(size int, sentences ...string) string {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(sentences[random.IntN(len(sentences))])
	}
	return text.String()
}

func TestStreamEqualsTheWholeText(t *testing.T) {
	for text, model := range map[string]*tagger.Tagger{
		shuffledText(1e5, "他在北京读书。", "“你来吗？”她问。", "销量增长17.5%！"):                                     streamModel(t, zh.Load),
		shuffledText(1e5, "Dr. Lee paid $3.50. ", `"Really?" she asked. `, "See a.org/b. ", "Go\n"): streamModel(t, en.Load),
		strings.Repeat("a,b ", 25_000): streamModel(t, en.Load),
	} {
		stream := tagger.Stream{Model: model}
		words, _ := model.Segment(text)
		tags, _ := model.Tag(text)
		if !slices.Equal(gatherRuns(t, stream.Words(text)), words) || !slices.Equal(gatherRuns(t, stream.Sentences(text)), words) {
			t.Errorf("%.20s: the words differ", text)
		}
		if !slices.Equal(gatherRuns(t, stream.Tags(text)), tags) {
			t.Errorf("%.20s: the tags differ", text)
		}
		var streamed []tagger.Term
		for terms := range stream.Terms(text) {
			streamed = append(streamed, terms...)
		}
		if terms, _ := model.Terms(text); !slices.Equal(streamed, terms) {
			t.Errorf("%.20s: the terms differ", text)
		}
		want, _ := model.Analyze(text, tagger.Query{})
		for got, err := range stream.Analyze(text, tagger.Query{}) {
			if err != nil || !slices.Equal(got.Tokens, want[0].Tokens) {
				t.Fatalf("%.20s: the sentence at %d differs: %v", text, want[0].Tokens[0].Start, err)
			}
			want = want[1:]
		}
		if len(want) > 0 {
			t.Errorf("%.20s: %d sentences are missing", text, len(want))
		}
	}
}

// A boundedTokenizer fails the test on a text that is longer than a piece may be.
type boundedTokenizer struct{ t *testing.T }

func (b boundedTokenizer) AppendTokens(dst []tagger.Token, text string) []tagger.Token {
	if len(text) > 1<<20 {
		b.t.Error("the piece is too long")
	}
	return tokenize.English{}.AppendTokens(dst, text)
}

func TestAStreamCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stream := tagger.Stream{Model: streamModel(t, en.Load), Context: ctx}
	var errs []error
	for _, err := range stream.Tags(strings.Repeat("It rains. ", 100_000)) {
		errs = append(errs, err)
		cancel()
	}
	if !slices.Equal(errs, []error{nil, context.Canceled}) {
		t.Errorf("got %v", errs)
	}
}

func TestStreamBoundsTextWithoutSentences(t *testing.T) {
	stream := tagger.Stream{Model: streamModel(t, en.Load).WithTokenizer(boundedTokenizer{t})}
	for _, unit := range []string{"a", "é", " ", "\x80", strings.Repeat("x", 999) + " "} {
		text := strings.Repeat(unit, 1_200_000/len(unit)) + "end"
		var spelt strings.Builder
		for _, token := range gatherRuns(t, stream.Words(text)) {
			spelt.WriteString(text[token.Start:token.End])
		}
		if spelt.String() != strings.ReplaceAll(text, " ", "") {
			t.Errorf("%.5q: the tokens do not spell the text", unit)
		}
	}
}

func TestUnwrap(t *testing.T) {
	for text, want := range map[string]string{
		"old\rMac\r\rfile":       "old Mac\r\rfile",
		"the\nplan":              "the plan",
		"New York \r\n   Times":  "New York Times",
		"one\n \ntwo\nthree":     "one\n \ntwo three",
		"他在北\n京，\n2024\n年":       "他在北京，2024年",
		"an e-\nmail -\nsent":    "an e-mail - sent",
		"한국어\n문장":                "한국어 문장",
		"no break,  two spaces ": "no break,  two spaces ",
	} {
		if got := tagger.Unwrap(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestParagraphsKeepOffsetsWhereverTheTextIsWrapped(t *testing.T) {
	plain := strings.Repeat("他在北京大学读书。明天我们去上海。", 1400) // three pieces
	model := streamModel(t, zh.Load)
	want, _ := model.Tag(plain)
	stream := tagger.Stream{Model: model, Paragraphs: true}
	for width := 1; width < 8; width += 3 {
		var lines []string
		for line := range slices.Chunk([]rune(plain), width) {
			lines = append(lines, string(line))
		}
		text := strings.Join(lines, "\r\n ")
		got := gatherRuns(t, stream.Tags(text))
		same := func(a, b tagger.Token) bool {
			isPlaced := a.Text == text[a.Start:a.End] && a.Text == strings.TrimSpace(a.Text)
			return isPlaced && tagger.Unwrap(a.Text) == b.Text && a.Label == b.Label
		}
		if !slices.EqualFunc(got, want, same) {
			t.Errorf("width %d: the tokens differ or are misplaced", width)
		}
	}
}
