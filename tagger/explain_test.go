package tagger

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/seqtag/seqtag/corpus"
)

func TestVotesAddUpToTheOddsOfTheTwoReadings(t *testing.T) {
	for _, o := range []Options{{}, {Templates: wordAndMoves + "B1:%x[-1,0]\n", Features: []Feature{wordLength}}, {Method: HMM, Order: 1}} {
		m, s := train(testdata("en.conllu"), o), sentence("They knock at the blorf .")
		best := must(m.TagWords(s.Words))
		for position := range s.Words {
			e, allowed := must(m.Explain(s, position)), make([][]string, s.Len())
			equal(t, "label", e.Label, best[position])
			for i := range allowed {
				allowed[i] = []string{best[i]}
			}
			allowed[position] = []string{e.Label, e.RunnerUp}
			two, margin := must(m.Label(s, Query{NBest: 2, Allowed: allowed})).Readings, 0.0
			for _, vote := range e.Votes {
				margin += vote.Label - vote.RunnerUp
			}
			near(t, e.Word, margin, math.Log(two[0].Probability/two[1].Probability), 1e-3)
		}
	}
}

func TestExpand(t *testing.T) {
	equal(t, "attributes", must(trained("functions").Expand(sentence("a cat"))), [][]string{{"U0:a", "length:bytes"}, {"U0:cat", "length:bytes", "length:longer", "B"}})
	wantError(t, errorOf(trained("hmm1").Expand(sentence("a"))), "no templates")
}

func TestExplainingInputThatLacksAMiddleGoldColumn(t *testing.T) {
	sentences := parseCorpus("an DET low\nOx NOUN up\n", corpus.Options{Format: corpus.Columns, Label: "1"})
	m := train(sentences, Options{Templates: "U2:%x[0,2]\n", Label: "1"})
	s := &corpus.Sentence{Words: []string{"Yak"}, Extra: [][]string{{"up"}}}
	equal(t, "attributes", must(m.Expand(s)), [][]string{{"U2:up"}})
	e := must(m.Explain(s, 0))
	equal(t, "explanation", []string{e.Label, e.Votes[0].Attribute}, []string{"NOUN", "U2:up"})
}

func TestExplainFoldsForAnHMMSegmenter(t *testing.T) {
	m, wide := train(slash("第/A 10/A 名/A 北京/A"), Options{Task: TaskSegment, Method: HMM}), sentence("第 ７ ８ 名")
	want := must(m.Explain(sentence("第 0 0 名"), 1))
	want.Word = "７"
	equal(t, "explanation", must(m.Explain(wide, 1)), want)
	equal(t, "the caller's sentence", wide, sentence("第 ７ ８ 名"))
}

func TestAnImpossibleRunnerUpIsNullInJSON(t *testing.T) {
	e := must(train(slash("sun/DRY rain/WET"), Options{Method: HMM, Smoothing: new(0.0)}).Explain(sentence("sun rain"), 0))
	votes := []Vote{e.Votes[0], {"U0:ox", 1, -2}}
	equal(t, "votes", string(must(json.Marshal(votes))), `[{"attribute":"the word","label":0,"runner_up":null},{"attribute":"U0:ox","label":1,"runner_up":-2}]`)
}

func TestExplainErrors(t *testing.T) {
	for _, position := range []int{-1, 1} {
		wantError(t, errorOf(trained("crf").Explain(sentence("ox"), position)), "none at position")
	}
	wantError(t, errorOf(train(slash("ox/X"), Options{}).Explain(sentence("ox"), 0)), "one label")
}

func TestStrongestAndTransitions(t *testing.T) {
	m := train(slash("the/DET ox/NOUN", "the/DET yak/NOUN", "an/DET ox/NOUN"), Options{Templates: wordAndMoves})
	var names []string
	for _, w := range slices.Concat(m.Strongest(2)...) {
		names = append(names, w.Attribute)
	}
	equal(t, "attributes", names, []string{"U0:the", "U0:an", "U0:ox", "U0:yak"})
	equal(t, "for a negative count", m.Strongest(-1), [][]Weight{nil, nil})
	if moves := m.Transitions(); moves[0][1] <= max(moves[1][0], 0) {
		t.Errorf("DET→NOUN is not favoured in %v", moves)
	}
}
