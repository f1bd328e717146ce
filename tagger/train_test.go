package tagger

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/features/lexicon"
)

// Both labels of each pair are equally common whatever the words, so only a
// weight on the pair together with the earlier word can find the right pairs.
func TestOnlyATransitionFeatureSeesKnock(t *testing.T) {
	sentences := slices.Repeat(slash("knock/VERB at/ADP", "knock/NOUN at/PART", "look/VERB at/PART", "look/NOUN at/ADP"), 5)
	states := "U0:%x[0,0]\nU1:%x[-1,0]\nU2:%x[1,0]\nB\n"
	with, without := train(sentences, Options{Templates: states + "B1:%x[-1,0]\n"}), train(sentences, Options{Templates: states})
	afterVerb := func(m *Tagger, words string) corpus.Reading {
		return must(m.Label(sentence(words), Query{NBest: 1, Allowed: [][]string{{"VERB"}, {"ADP", "PART"}}})).Readings[0]
	}
	for words, want := range map[string]string{"knock at": "ADP", "look at": "PART"} {
		if got := afterVerb(with, words); got.Labels[1] != want || got.Probability < 0.7 {
			t.Errorf("%s: got %v, want %s clearly", words, got, want)
		}
		if got := afterVerb(without, words); got.Probability > 0.51 {
			t.Errorf("%s: state features alone gave %v", words, got)
		}
	}
}

func TestSameBytesAtAnyThreads(t *testing.T) {
	eachKind(t, func(t *testing.T, k kind) {
		// Enough tokens for several units of work.
		sentences := slices.Repeat(k.sentences, 12)
		if k.options.Method != HMM {
			k.options.Iterations = 6
		}
		k.options.Threads = 1
		serial := bytesOf(train(sentences, k.options))
		for _, k.options.Threads = range []int{1, 2, 7} {
			if !bytes.Equal(bytesOf(train(sentences, k.options)), serial) {
				t.Errorf("%d threads gave other bytes", k.options.Threads)
			}
		}
	})
}

func TestModelsFitTheirCorpus(t *testing.T) {
	eachKind(t, func(t *testing.T, k kind) {
		o := Options{Task: k.model.Info().Task}
		if score := must(k.model.score(t.Context(), k.sentences, o)); score < 0.85 {
			t.Errorf("the score is %.3f", score)
		}
	})
}

func TestTrainLearnsWhatTheCorpusShows(t *testing.T) {
	equal(t, "English", trained("crf").Info().Split, SplitEnglish)
	equal(t, "characters", trained("characters").Info().Split, SplitCharacters)
	both := trained("chinese").Info()
	equal(t, "both parts", []any{both.Split, both.Task, both.Segmenter.Task, both.LexiconWords}, []any{SplitSegmenter, TaskTag, TaskSegment, smallLexicon().Len()})
	equal(t, "tagging with a segmenter", errorOf(trained("crf segmenter").Tag("他")), ErrNoLabels)

	tagsOnly := train(testdata("zh.txt"), Options{Task: TaskTag, Method: HMM})
	equal(t, "raw text with no segmenter", errorOf(tagsOnly.Tag("他在北京")), ErrNoSegmenter)
	equal(t, "with another's", texts(must(tagsOnly.WithSegmenter(trained("characters")).Tag("他在北京"))), []string{"他", "在", "北京"})
}

func TestACharacterModelIsScoredOnItsWords(t *testing.T) {
	report := must(trained("characters").EvaluateRaw(t.Context(), testdata("zh.txt")))
	if report.Words.F1 < 0.95 || report.Tagged != nil {
		t.Errorf("got %+v", report)
	}
}

func TestAChainedLexMacroGetsTheChineseLexicon(t *testing.T) {
	o := Options{Task: TaskTag, Templates: "U0:%fold.lextag[0,0]", Language: offering(trained("chinese"))}
	equal(t, "words", train(slash("北京/A 读书/B"), o).Info().LexiconWords, smallLexicon().Len())
}

func TestAttributesNeedNoSegmenterOrLexicon(t *testing.T) {
	sentences := parseCorpus("A\tw=北京\nB\tw=读书\n", corpus.Options{Format: corpus.CRFsuite})
	m := train(sentences, Options{Language: offering(trained("chinese"))})
	if info := m.Info(); info.Segmenter != nil || info.LexiconWords > 0 {
		t.Errorf("got %+v", info)
	}
	wantError(t, errorOf(m.TagWords([]string{"北京"})), "attributes")
}

func TestFeaturesCannotSeeLabels(t *testing.T) {
	var seen [][]string
	spy := Feature{Name: "spy", State: func(s *corpus.Sentence, _ int, _ func(string, float64)) { seen = append(seen, s.Labels) }}
	train(slash("an/X ox/Y"), Options{Features: []Feature{spy}, Threads: 1})
	equal(t, "labels", seen, [][]string{nil, nil})
}

func TestPartialLabels(t *testing.T) {
	eachMethod(t, func(t *testing.T, o Options) {
		sentences := testdata("en.conllu")
		for i, s := range sentences {
			for k := i % 3; k < s.Len(); k += 3 {
				s.Labels[k] = "_"
			}
		}
		wantError(t, errorOf(Train(t.Context(), sentences, o)), "en.conllu:", "Options.Unknown=_")
		o.Unknown = "_"
		m := train(sentences, o)
		if got := accuracy(m, testdata("en.conllu")); got < 0.85 || slices.Contains(m.Labels(), "_") {
			t.Errorf("accuracy %.3f with the labels %v", got, m.Labels())
		}
		wantError(t, errorOf(m.Evaluate(t.Context(), sentences, "")), "no gold label")
		if report := must(m.Evaluate(t.Context(), sentences, "_")); report.Tokens > m.Info().Tokens*3/4 {
			t.Errorf("%d of %d tokens were scored", report.Tokens, m.Info().Tokens)
		}
	})
}

func TestDevKeepsTheBestWeights(t *testing.T) {
	var scores []float64
	o := Options{Dev: testdata("en-test.conllu"), Patience: 3, Progress: func(p Progress) { scores = append(scores, p.DevScore) }}
	m := train(testdata("en.conllu"), o)
	equal(t, "score of the model kept", accuracy(m, o.Dev), slices.Max(scores))
	equal(t, "iterations", len(scores), slices.Index(scores, slices.Max(scores))+1+o.Patience)
	equal(t, "reason", m.Info().Stop, "no better dev score in 3 iterations")

	o.Patience = -1
	if !bytes.Equal(bytesOf(train(testdata("en.conllu"), o)), bytesOf(trained("crf"))) {
		t.Error("a dev corpus that is only reported changed the model")
	}
}

func TestDevScoresBothPartsOfAChineseModel(t *testing.T) {
	sentences, best := testdata("zh.txt"), map[Task]float64{}
	train(sentences[:50], Options{Dev: sentences[50:], Patience: 3, Progress: func(p Progress) { best[p.Task] = max(best[p.Task], p.DevScore) }})
	if best[TaskSegment] < 0.5 || best[TaskTag] < 0.5 {
		t.Errorf("the best scores are %v", best)
	}
}

func TestCancellation(t *testing.T) {
	for _, trainer := range []Trainer{LBFGS, Online} {
		ctx, cancel := context.WithCancel(t.Context())
		m, err := Train(ctx, testdata("en.conllu"), Options{Trainer: trainer, Progress: func(p Progress) {
			if p.Iteration == 3 {
				cancel()
			}
		}})
		if cancel(); !errors.Is(err, context.Canceled) || m == nil {
			t.Fatalf("%s: got %v and %v", trainer, m, err)
		}
		equal(t, "iterations", m.Info().Iterations, 3)
		if got := accuracy(must(Read(bytes.NewReader(bytesOf(m)))), testdata("en.conllu")); got < 0.5 {
			t.Errorf("%s: the model so far has the accuracy %.2f", trainer, got)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	eachMethod(t, func(t *testing.T, o Options) {
		if m, err := Train(ctx, testdata("zh.txt"), o); m != nil || !errors.Is(err, context.Canceled) {
			t.Errorf("got %v and %v", m, err)
		}
	})
	equal(t, "Evaluate", errorOf(trained("crf").Evaluate(ctx, testdata("en.conllu"), "")), context.Canceled)
	equal(t, "EvaluateRaw", errorOf(trained("crf").EvaluateRaw(ctx, testdata("en.conllu"))), context.Canceled)
}

func TestMemoryRefusalNamesTheCostliestTemplate(t *testing.T) {
	o := Options{Templates: "U0:%x[0,0]\nB1:%x[0,0]\n", Weights: WeightsAll, MaxMemory: 1000, Progress: func(Progress) { t.Error("training began") }}
	wantError(t, errorOf(Train(t.Context(), testdata("en.conllu"), o)), "B1:%x[0,0]", "Options.MinCount")
}

func TestCrossValidate(t *testing.T) {
	sentences, o := testdata("en.conllu"), Options{Method: HMM}
	scores := must(CrossValidate(t.Context(), sentences, 3, o))
	equal(t, "last fold", scores[2:], []float64{accuracy(train(sentences[:40], o), sentences[40:])})
	equal(t, "after an empty sentence", must(CrossValidate(t.Context(), append([]corpus.Sentence{{}}, sentences...), 3, o)), scores)

	chinese := testdata("zh.txt")
	o.Task = TaskSegment
	equal(t, "words", must(CrossValidate(t.Context(), chinese, 2, o))[1], must(train(chinese[:30], o).EvaluateRaw(t.Context(), chinese[30:])).Words.F1)
	for _, folds := range []int{1, 61} {
		wantError(t, errorOf(CrossValidate(t.Context(), sentences, folds, o)), "folds")
	}
}

func TestOptionErrors(t *testing.T) {
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{Method: "svm"}, "not a method"},
		{Options{Task: "parse"}, "not a task"},
		{Options{Trainer: "adam"}, "not a trainer"},
		{Options{Weights: "some"}, "not a set of weights"},
		{Options{L1: -1}, "not negative"},
		{Options{L2: new(math.NaN())}, "finite"},
		{Options{Threads: -1}, "negative"},
		{Options{Method: HMM, Order: 3}, "1 or 2"},
		{Options{Method: HMM, L1: 1}, "for a CRF"},
		{Options{Smoothing: new(1.0)}, "hmm"},
		{Options{Method: CRF, Init: trained("hmm1"), Stage: "upos"}, "cannot continue"},
		{Options{Init: train(slash("an/X ox/Y"), Options{Lexicon: smallLexicon()}), Lexicon: must(lexicon.New([]lexicon.Entry{{Word: "茶"}}, nil))}, "lexicon of its own"},
		{Options{Features: []Feature{wordLength, wordLength}}, "name of its own"},
		{Options{Features: []Feature{wordLength}, Task: TaskSegment}, "for a tagger"},
		{Options{Init: trained("functions"), Stage: "upos"}, `"length"`},
		{Options{Templates: "B\nX", TemplateName: "mine"}, "mine:2"},
		{Options{Templates: "B\nU\xb4\xca:%x[0,0]", TemplateName: "mine"}, "mine:2: the line is not UTF-8"},
		{Options{Templates: "U0:%x[0,1]"}, "reads column 1"},
		{Options{Templates: strings.Repeat("U:%x[0,0]\n", 66)}, "share a name"},
		{Options{Dev: []corpus.Sentence{*sentence("an ox")}}, "dev corpus has no labels"},
	} {
		wantError(t, errorOf(Train(t.Context(), slash("an/X ox/Y"), c.options)), c.want)
	}
}

func TestCorpusErrors(t *testing.T) {
	var many corpus.Sentence
	for i := range MaxLabels + 1 {
		many.Words, many.Labels = append(many.Words, "ox"), append(many.Labels, fmt.Sprint(i))
	}
	ox := []string{"ox"}
	for want, s := range map[string]corpus.Sentence{
		"no sentences":         {},
		"no labels":            {Words: ox},
		"1 words but 2 labels": {Words: ox, Labels: []string{"X", "Y"}},
		"empty word or label":  {Words: ox, Labels: []string{""}},
		"not UTF-8":            {Words: ox, Labels: []string{"\xff"}},
		"negative":             {Words: ox, Labels: ox, Weight: -1},
		"which is the limit":   many,
	} {
		wantError(t, errorOf(Train(t.Context(), []corpus.Sentence{s}, Options{})), want)
	}
}
