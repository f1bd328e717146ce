package zh

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/en"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

var lineParts = []string{"他在北京读书。", "青禾云盘", "王明", "，", "你好！", " ", "\t", "\u200b", "Anna Berg left Oslo. ", "It's 3 km", "\"", "13800138000"}

func randomLine(random *rand.Rand) string {
	var line strings.Builder
	for range random.IntN(5) + random.IntN(40)/39*100 {
		line.WriteString(lineParts[random.IntN(len(lineParts))])
	}
	return line.String()
}

func modelsForLines(t *testing.T) []tagger.Model {
	dict, err := tokenize.ReadDictionary(strings.NewReader("青禾云盘 ORG\n明你 PER\n"), "names", tokenize.DictionaryOptions{})
	if err != nil {
		t.Fatal(err)
	}
	both := tagger.NewBilingual(Load, en.Load)
	chinese, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	return []tagger.Model{chinese, chinese.WithDict(dict), both, both.WithDict(dict)}
}

func TestExpectingLinesChangesNoAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, m := range modelsForLines(t) {
		for _, o := range []tagger.WriterOptions{
			{Encoder: corpus.Encoder{Format: corpus.JSONL}, Answer: tagger.Words},
			{Encoder: corpus.Encoder{Format: corpus.JSONL}},
			{Encoder: corpus.Encoder{Format: corpus.Spans}, Marginals: true},
			{Encoder: corpus.Encoder{Format: corpus.Text}, Answer: tagger.Masked},
		} {
			lines := make([]corpus.Sentence, 80)
			for i := range lines {
				lines[i] = corpus.Sentence{Text: randomLine(random), Format: corpus.Text}
			}
			var got, want strings.Builder
			expecting, plain := tagger.NewWriter(t.Context(), &got, m, o), tagger.NewWriter(t.Context(), &want, m, o)
			expecting.Expect(lines)
			for i, line := range lines {
				if i == 70 { // a caller need not write all that it announced
					continue
				}
				if first, second := expecting.Write(&line), plain.Write(&line); first != nil || second != nil || got.String() != want.String() {
					t.Fatalf("%+v: %q gives %s (%v), want %s (%v)", o, line.Text, &got, first, &want, second)
				}
				got.Reset()
				want.Reset()
			}
		}
	}
}

// Analyze scores one sentence at a time.
func TestSentencesAreTaggedTogetherAsAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, m := range modelsForLines(t) {
		for range 30 {
			text := randomLine(random) + randomLine(random) + randomLine(random)
			analyses, err := m.Analyze(text, tagger.Query{})
			if err != nil {
				t.Fatal(err)
			}
			var want []tagger.Token
			for _, a := range analyses {
				want = append(want, a.Tokens...)
			}
			if got, err := m.AppendTags(nil, text); err != nil || !slices.Equal(got, want) {
				t.Fatalf("%q gives %v (%v), want %v", text, got, err, want)
			}
		}
	}
}
