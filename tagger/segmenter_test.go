package tagger

import (
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
)

func TestOnlyTemplatesAndGazetteersGiveASegmenterTemplates(t *testing.T) {
	for name, o := range map[string]Options{
		"": {}, "templates": {Templates: "U:%x[0,0]"}, "a gazetteer": {Gazetteer: gazetteer("北京\tLOC")},
	} {
		o.Task = TaskSegment
		m := reopened(train(testdata("zh.txt"), o))
		equal(t, "has templates, given "+name, m.Info().Templates != "", name != "")
		if name == "" {
			continue
		}
		o.Init = m
		equal(t, "templates after adapting", train(slash("京读/X 书/X"), o).Info().Templates, m.Info().Templates)
		o.Init = trained("chinese")
		wantError(t, errorOf(Train(t.Context(), testdata("zh.txt"), o)), "weighs whole words", "Init")
	}
}

func TestASentenceCorrectsASegmenter(t *testing.T) {
	want := strings.Fields("他在 北 京读书 。")
	m := train([]corpus.Sentence{{Words: want}}, Options{Task: TaskSegment, Init: trained("chinese")})
	equal(t, "words", texts(must(m.Segment(strings.Join(want, "")))), want)
}

func TestMinCountLetsASegmenterFitInMemory(t *testing.T) {
	var words []string
	for r := range rune(4000) {
		words = append(words, string([]rune{'山' + r%71, '水' + r%73}))
	}
	sentences, o := []corpus.Sentence{{Words: words}}, Options{Task: TaskSegment, MaxMemory: 2 << 20, Iterations: 1}
	wantError(t, errorOf(Train(t.Context(), sentences, o)), "MB of memory", "MinCount")
	o.MinCount = 5
	train(sentences, o)
}

func TestASegmenterExplainsTheWordsThatItGives(t *testing.T) {
	const text = "他在 北京读MP3书。"
	m := must(trained("chinese").WithStage("split"))
	words, s := must(m.Segment(text)), must(m.Sentence(text))
	for i, at := range s.Offsets {
		e := must(m.Explain(s, i))
		begins := slices.ContainsFunc(words, func(word Token) bool { return word.Start == at.Start })
		equal(t, e.Word+" begins a word", e.Label == "B" || e.Label == "S", begins)
		equal(t, e.Word+" has votes", len(e.Votes) > 0, e.RunnerUpProbability > 0)
	}
}
