package tagger

import (
	"bytes"
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
)

func TestInitResumesToTheSameOptimum(t *testing.T) {
	sentences := testdata("en.conllu")
	o := Options{L2: new(0.7), MinCount: 2, Weights: WeightsSeen}
	want := train(sentences, o).Info()
	o.Iterations = 3
	begun := must(Read(bytes.NewReader(bytesOf(train(sentences, o)))))
	for _, l2 := range []*float64{nil, o.L2} {
		got := train(sentences, Options{Init: begun, L2: l2}).Info()
		equal(t, "settings", []any{got.L2, got.MinCount, got.WeightSet}, []any{0.7, 2, WeightsSeen})
		if math.Abs(got.Objective/want.Objective-1) > 0.002 {
			t.Errorf("the objective is %g, want %g", got.Objective, want.Objective)
		}
	}
}

func TestInitAdaptsAndRemembers(t *testing.T) {
	domain := slices.Repeat(slash("Take/VERB the/DET zolpex/DRUG ./PUNCT", "She/PRON took/VERB zolpex/DRUG ./PUNCT"), 4)
	for _, name := range []string{"crf", "hmm1", "hmm2"} {
		base := trained(name)
		before, m := bytesOf(base), base
		// The second round is what continuing an interrupted adaptation does.
		for round := range 2 {
			m = train(domain, Options{Init: m})
			equal(t, name+" labels", m.Labels(), append(base.Labels(), "DRUG"))
			equal(t, name, tagged(m, "She took zolpex ."), "PRON VERB DRUG PUNCT")
			if got := accuracy(m, testdata("en.conllu")); got < 0.93 {
				t.Errorf("%s, round %d: the accuracy on the first corpus fell to %.2f", name, round+1, got)
			}
		}
		if !bytes.Equal(bytesOf(base), before) {
			t.Errorf("%s: the initial model changed", name)
		}
	}
}

func TestInitCountsACorpusOnce(t *testing.T) {
	for _, name := range []string{"hmm1", "hmm2", "chinese hmm"} {
		m := trained(name)
		sentences := testdata(map[bool]string{true: "zh.txt", false: "en.conllu"}[name == "chinese hmm"])
		if again := train(sentences, Options{Init: m}); !bytes.Equal(bytesOf(again), bytesOf(m)) {
			t.Errorf("%s: its own corpus changed the model", name)
		}
		adapted := train(sentences[:3], Options{Init: m})
		equal(t, name+" after another corpus", train(sentences, Options{Init: adapted}).Transitions(), adapted.Transitions())
	}
}

func TestInitTellsCorporaApartByAllThatIsRead(t *testing.T) {
	read := func(text string, format corpus.Format) []corpus.Sentence {
		return parseCorpus(text, corpus.Options{Format: format})
	}
	for _, c := range []struct {
		first, second []corpus.Sentence
		templates     string
	}{
		{read("A\tred\nB\tblue\n", corpus.CRFsuite), read("A\tlow\nB\thigh\n", corpus.CRFsuite), ""},
		{read("ox red A\nyak blue B\n", corpus.Columns), read("ox low A\nyak high B\n", corpus.Columns), "U0:%x[0,1]\n"},
	} {
		var log string
		o := Options{Init: train(c.first, Options{Templates: c.templates}), Log: func(line string) { log += line }}
		train(c.first, o)
		train(c.second, o)
		if same, other := strings.Index(log, "the same corpus"), strings.Index(log, "another corpus"); same < 0 || other < same {
			t.Errorf("the log is %s", log)
		}
	}
}

func TestInitTakesNewTemplates(t *testing.T) {
	base := train(slash("an/DET ox/NOUN"), Options{Templates: "U0:%x[0,0]\n"})
	m := train(slash("walked/VERB slowly/ADV", "slowly/ADV talked/VERB"), Options{Init: base, Stage: "labels", Templates: "U0:%x[0,0]\nU1:%suffix[0,0,2]\nB\n"})
	equal(t, "templates", m.Info().Templates, "U0:%x[0,0]\nU1:%suffix[0,0,2]\nB\n")
	equal(t, "labels", tagged(must(Read(bytes.NewReader(bytesOf(m)))), "an ox jumped oddly"), "DET NOUN VERB ADV")
}

func TestInitOnEveryKind(t *testing.T) {
	eachKind(t, func(t *testing.T, k kind) {
		was := k.model.Info()
		m := train(k.sentences[:1], Options{Init: k.model, Task: k.options.Task, Features: k.options.Features})
		got := m.Info()
		equal(t, "model", []any{got.Split, got.Labels, got.Masked, got.Attributes, got.LexiconWords}, []any{was.Split, was.Labels, was.Masked, was.Attributes, was.LexiconWords})
		before := must(k.model.score(t.Context(), k.sentences, Options{Task: was.Task}))
		if score := must(m.score(t.Context(), k.sentences, Options{Task: was.Task})); score < before-0.05 {
			t.Errorf("the score fell from %.3f to %.3f", before, score)
		}
	})
}

func TestInitKeepsTheNeedForAttributes(t *testing.T) {
	sentences := parseCorpus(attributeCorpus, corpus.Options{Format: corpus.CRFsuite})
	own := corpus.Sentence{Words: sentences[0].Words, Labels: sentences[0].Labels, Attributes: sentences[0].Attributes}
	m := train([]corpus.Sentence{own}, Options{Init: trained("attributes")})
	wantError(t, errorOf(m.TagWords(strings.Fields("x y"))), "attributes")
}

func TestInitAddsTagsBesideEntities(t *testing.T) {
	const text = "Anna Berg lives in London."
	spans := trained("spans")
	for _, sentences := range [][]corpus.Sentence{testdata("en.conllu"), slash("They/PRON knock/VERB")} {
		m := train(sentences, Options{Init: spans})
		equal(t, "tags", tagged(m, "They knock"), "PRON VERB")
		equal(t, "entities", must(m.Entities(text)), must(spans.Entities(text)))
		equal(t, "labels of entities", must(m.WithStage("entities")).Labels(), spans.Labels())
	}
}

func TestInitLearnsWordsBesideCharacters(t *testing.T) {
	characters := train(slash("他/O 在/O 北/B-LOC 京/I-LOC"), Options{})
	m := train(testdata("zh.txt"), Options{Init: characters})
	equal(t, "tags", written(must(m.Tag("他在北京"))), "他/PRON 在/ADP 北京/PROPN")
	equal(t, "entities", written(must(m.Entities("他在北京"))), "北京/LOC")
}

func TestInitAdaptsTheStageWithTheCorpussLabels(t *testing.T) {
	both := train(slash("They/PRP knock/VBP"), Options{Init: trained("crf"), Stage: "xpos"})
	m := train(slash("We/PRP ran/VBD"), Options{Init: must(both.WithStage("upos"))})
	equal(t, "stage", m.Info().Stage, "xpos")
	equal(t, "labels of upos", must(m.WithStage("upos")).Labels(), trained("crf").Labels())
}

func TestInitKeepsAnotherSetOfTagsApart(t *testing.T) {
	base := trained("crf")
	m := train(slash("They/r knock/v at/p doors/n"), Options{Init: base})
	equal(t, "labels", m.Labels(), []string{"n", "p", "r", "v"})
	equal(t, "labels of upos", must(m.WithStage("upos")).Labels(), base.Labels())

	for _, sentences := range [][]corpus.Sentence{slash("zolpex/DRUG"), slash("Take/? zolpex/DRUG"), slash("They/PRON knock/v at/p doors/n")} {
		o := Options{Init: base, Unknown: "?"}
		wantError(t, errorOf(Train(t.Context(), sentences, o)), "name a new stage", "Options.Stage=upos")
		o.Stage = "upos"
		equal(t, "old labels after mixing", train(sentences, o).Labels()[:len(base.Labels())], base.Labels())
		o.Stage = "mine"
		equal(t, "labels of upos beside a new stage", must(train(sentences, o).WithStage("upos")).Labels(), base.Labels())
	}
	wantError(t, errorOf(Train(t.Context(), slash("They/A knock/B at/C doors/D"), Options{Init: m})), "Options.Stage=labels")
}

func TestInitKeepsTheFieldsOfRecordsFromEntities(t *testing.T) {
	records := slices.Repeat(slash("12/B-NUMBER Mill/B-STREET Lane/I-STREET Leeds/B-TOWN"), 20)
	wantError(t, errorOf(Train(t.Context(), records, Options{Init: trained("spans")})), "Options.Stage=entities")
}

func TestInitWritesSpansAsTheStageDoes(t *testing.T) {
	base := trained("spans")
	for _, line := range []string{"Ask/O Zed/B-PER Quill/E-PER in/O Ulm/S-LOC", "Ask/O Zed/I-PER Quill/I-PER in/O Ulm/I-LOC"} {
		m := train(slash(line), Options{Init: base})
		equal(t, "labels", m.Labels(), base.Labels())
		equal(t, line, tagged(m, "Ask Zed Quill in Ulm"), "O B-PER I-PER O B-LOC")
	}
}

func TestInitKeepsTheTypesThatACorpusDoesNotMark(t *testing.T) {
	const words = "Anna Berg took zolpex in London ."
	eachMethod(t, func(t *testing.T, o Options) {
		base := train(slices.Repeat(slash("Anna/B-PER Berg/I-PER took/O tea/O in/O London/B-LOC ./O"), 5), o)
		drugs := slices.Repeat(slash("Anna/O Berg/O took/O zolpex/B-DRUG in/O London/O ./O"), 40)
		hereAndThere := append(slash("Anna/B-PER Berg/I-PER slept/O ./O"), drugs...)
		for _, sentences := range [][]corpus.Sentence{drugs, hereAndThere} {
			equal(t, "labels", tagged(train(sentences, Options{Init: base}), words), "B-PER I-PER O B-DRUG O B-LOC O")
		}
	})
}

// interruptedAt stops training once a task has done two iterations.
func interruptedAt(t *testing.T, task Task, sentences []corpus.Sentence, o Options) *Tagger {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o.Progress = func(p Progress) {
		if p.Task == task && p.Iteration == 2 {
			cancel()
		}
	}
	m, err := Train(ctx, sentences, o)
	equal(t, "error", err, context.Canceled)
	return reopened(m)
}

func TestAnInterruptedAdaptationResumes(t *testing.T) {
	chinese := slash("他在/X 北/X 京读/VERB 书/NOUN", "我们/NOUN 喝牛/VERB 奶/NOUN")
	for _, c := range []struct {
		name      string
		task      Task
		sentences []corpus.Sentence
	}{
		{"crf", TaskTag, testdata("en-test.conllu")},
		{"spans", TaskTag, slash("Anna/O took/O zolpex/B-DRUG in/O London/O")},
		{"chinese", TaskSegment, chinese},
		{"chinese", TaskTag, chinese},
	} {
		o := Options{Init: trained(c.name), L2: new(0.7)}
		whole := train(c.sentences, o)
		begun := interruptedAt(t, c.task, c.sentences, o)
		o.Init = interruptedAt(t, TaskTag, c.sentences, Options{Init: begun, L2: o.L2})
		var first float64
		resumed := train(c.sentences, Options{Init: o.Init, Progress: func(p Progress) {
			if p.Task == TaskTag && p.Iteration == 1 {
				first = p.Objective
			}
		}})
		if reached := o.Init.Info().Objective; first > reached*1.001 {
			t.Errorf("%s: training had reached %g, and went on from %g", c.name, reached, first)
		}
		got, want := resumed.Info(), whole.Info()
		if math.Abs(got.Objective/want.Objective-1) > 0.002 {
			t.Errorf("%s: the objective is %g, want %g", c.name, got.Objective, want.Objective)
		}
		if got.Segmenter != nil && math.Abs(got.Segmenter.Objective/want.Segmenter.Objective-1) > 0.002 {
			t.Errorf("%s: the segmenter's objective is %g, want %g", c.name, got.Segmenter.Objective, want.Segmenter.Objective)
		}
		if extra := len(bytesOf(resumed)) - len(bytesOf(whole)); extra > len(bytesOf(whole))/20 {
			t.Errorf("%s: the finished model keeps %d more bytes", c.name, extra)
		}
	}
}

func TestInitRefusesAnotherScript(t *testing.T) {
	wantError(t, errorOf(Train(t.Context(), testdata("zh.txt"), Options{Init: trained("crf")})), "another language", "Options.Init=zh")
	wantError(t, errorOf(Train(t.Context(), testdata("en.conllu"), Options{Init: trained("chinese")})), "Options.Init=en")
	equal(t, "mixed text", tagged(train(slash("买/VERB iPhone/PROPN Pro/PROPN"), Options{Init: trained("chinese")}), "买 iPhone Pro"), "VERB PROPN PROPN")
}

func TestATaggerStoresTheSegmenterThatItWillUse(t *testing.T) {
	const text = "他在北京读书。"
	sentences := testdata("zh.txt")
	eachMethod(t, func(t *testing.T, o Options) {
		o.Task = TaskTag
		borrowing := train(sentences, o)
		o.Language = offering(trained("chinese"))
		equal(t, "words", must(reopened(train(sentences, o)).Segment(text)), must(trained("chinese").Segment(text)))

		upgraded := reopened(train(sentences, Options{Init: borrowing, Task: TaskSegment}))
		equal(t, "words after the upgrade", upgraded.Info().Segmenter != nil, true)
		s, q := sentence("他 在 北京 读 书"), Query{Marginals: true}
		equal(t, "tags after the upgrade", must(upgraded.Label(s, q)), must(borrowing.Label(s, q)))
	})
}
