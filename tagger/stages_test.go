package tagger

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

var characterNames = slices.Repeat(slash(
	"他/O 在/O 北/B-LOC 京/I-LOC 读/O 书/O 。/O",
	"李/B-PER 明/I-PER 去/O 上/B-LOC 海/I-LOC 。/O",
	"她/O 住/O 在/O 长/B-LOC 沙/I-LOC 。/O",
), 3)

func TestANewLexiconLeavesTheTaggerAlone(t *testing.T) {
	traditional := slices.Repeat(slash("他們/PRON 讀/VERB 書/NOUN", "書/NOUN 來/VERB 了/PART", "馬/NOUN 讀/VERB"), 3)
	folding := must(lexicon.New([]lexicon.Entry{{Word: "读书"}}, map[rune]rune{'書': '书', '讀': '读', '來': '来', '馬': '马'}))
	base := train(traditional, Options{Task: TaskTag, Templates: "U0:%fold[0,0]\n"})
	m := train(traditional, Options{Init: base, Task: TaskSegment, Lexicon: folding})
	want := must(base.Label(sentence("馬 來 書"), Query{Marginals: true}))
	for _, m := range []*Tagger{m, reopened(m)} {
		equal(t, "answers", must(m.Label(sentence("馬 來 書"), Query{Marginals: true})), want)
	}
}

func TestADictionaryJoinsNoCharactersOfACharacterModel(t *testing.T) {
	m := train(characterNames, Options{}).WithDict(dictionaryOf("北京", "读书\tVERB"))
	equal(t, "tags", written(must(m.Tag("他在北京读书。"))), "他/O 在/O 北/B-LOC 京/I-LOC 读/O 书/O 。/O")
}

func TestANewSegmenterLeavesACharacterModelAlone(t *testing.T) {
	base := train(characterNames, Options{})
	m := train(testdata("zh.txt"), Options{Init: base, Task: TaskSegment})
	for _, m := range []*Tagger{m, reopened(m)} {
		equal(t, "tags", must(m.Tag("他在北京读书。")), must(base.Tag("他在北京读书。")))
		equal(t, "words", texts(must(m.Segment("他在北京读书。"))), strings.Fields("他 在 北京 读书 。"))
	}
}

func TestScoringAndExplainingSeeTheDictionary(t *testing.T) {
	m := trained("crf").WithDict(dictionaryOf("door\tINTJ"))
	equal(t, "accuracy", accuracy(m, slash("at/ADP the/DET door/INTJ")), 1)
	equal(t, "explanation", must(m.Explain(sentence("at the door"), 2)).Label, "INTJ")
}

func TestASegmenterKeepsItsDictionary(t *testing.T) {
	const text = "他在北京读书。"
	words := trained("chinese").WithDict(dictionaryOf("在北京\tADV"))
	want := strings.Fields("他 在北京 读书 。")
	equal(t, "Segmenter", texts(must(must(words.WithStage("split")).Segment(text))), want)
	borrowing := trained("chinese hmm").WithSegmenter(words)
	equal(t, "WithSegmenter", texts(must(borrowing.Tag(text))), want)
	equal(t, "with another dictionary", texts(must(borrowing.WithDict(dictionaryOf("书。")).Segment(text)))[1], "在北京")
}

func TestARemovedWordIsNeverOneToken(t *testing.T) {
	m := trained("chinese")
	equal(t, "before", texts(must(m.Segment("他在北京读书"))), strings.Fields("他 在 北京 读书"))
	m = m.WithDict(must(tokenize.NewDictionary(tokenize.Entry{Word: "北京", Removed: true})))
	equal(t, "after", texts(must(m.Tag("他在北京读书"))), strings.Fields("他 在 北 京 读书"))
}

func TestAStageReadsAnotherAsItWasTrained(t *testing.T) {
	english := testdata("en.conllu")
	penn := must(corpus.ReadFile("../testdata/en.conllu", corpus.Options{Label: "xpos"}))
	both := train(penn, Options{Init: trained("crf"), Label: "xpos", Reads: "upos"})
	equal(t, "stages", both.Info().Stages[1].Reads, []string{"upos"})
	equal(t, "the first stage", tagged(must(both.WithStage("upos")), "They knock"), "PRON VERB")
	s := sentence("They knock at the blorf .")
	wantError(t, errorOf(both.Label(s, Query{Stages: []string{"upos", "lemmas"}})), `no stage called "lemmas"`)
	want := must(both.Label(s, Query{Marginals: true, Stages: []string{"upos"}}))
	equal(t, "other stages", want.Others, map[string][]string{"upos": must(trained("crf").TagWords(s.Words))})
	if attributes := must(both.Expand(s))[1]; !slices.Contains(attributes, "Uearlier0:VERB") {
		t.Errorf("the second stage sees %v", attributes)
	}

	for _, sentence := range english {
		for i := range sentence.Labels {
			sentence.Labels[i] = "X"
		}
	}
	wrecked := train(english, Options{Init: both, Stage: "upos", L2: new(0.01)})
	equal(t, "the retrained stage", tagged(wrecked, "They knock"), "X X")
	got := must(must(reopened(wrecked).WithStage("xpos")).Label(s, Query{Marginals: true}))
	equal(t, "the stage that read it", got.Marginals, want.Marginals)
	wantError(t, errorOf(both.WithStage("lemmas")), `"lemmas"`, "upos, xpos")
}

// A link is one step of a random chain. It says which stages it may change.
type link struct {
	name    string
	apply   func(*Tagger) *Tagger
	touches []string
}

func chainLinks() []link {
	words := testdata("zh.txt")
	adapt := func(sentences []corpus.Sentence, options Options) func(*Tagger) *Tagger {
		return func(m *Tagger) *Tagger {
			o := options
			o.Init, o.Threads = m, 1
			base := m.pipeline.Named(o.Stage)
			if o.Task == TaskSegment {
				base = m.pipeline.Splitter()
			}
			switch {
			case o.Reads != "" && m.pipeline.Named(o.Reads) == nil:
				return m
			case base == nil || base.Scorer == nil:
				o.Method, o.Task = cmp.Or(o.Method, CRF), cmp.Or(o.Task, TaskTag)
			case base.Scorer.Describe().Method == string(HMM):
				o = Options{Init: m, Stage: o.Stage, Task: cmp.Or(o.Task, TaskTag)}
			default:
				o.Reads = ""
			}
			return train(sentences, o)
		}
	}
	stage := func(name string) func(*Tagger) *Tagger {
		return func(m *Tagger) *Tagger {
			if next, err := m.WithStage(name); err == nil {
				return next
			}
			return m
		}
	}
	return []link{
		{"segment", adapt(words[:20], Options{Task: TaskSegment}), nil},
		{"segment with a lexicon", adapt(words[20:40], Options{Task: TaskSegment, Lexicon: smallLexicon()}), nil},
		{"tag", adapt(words[40:], Options{Stage: "labels"}), []string{"labels"}},
		{"tag in 16 bits", adapt(words[10:30], Options{Stage: "labels", Task: TaskTag, MinWeight: 0.02}), []string{"labels"}},
		{"count", adapt(words[30:50], Options{Stage: "counted", Method: HMM, Task: TaskTag}), []string{"counted"}},
		{"read", adapt(words[:30], Options{Stage: "reader", Reads: "labels", Task: TaskTag}), []string{"reader"}},
		{"entities", adapt(characterNames, Options{Stage: "entities", Gazetteer: gazetteer("长沙\tLOC")}), []string{"entities"}},
		{"main labels", stage("labels"), nil},
		{"main entities", stage("entities"), nil},
		{"no scheme", (*Tagger).WithoutScheme, []string{"entities"}},
		{"borrow", func(m *Tagger) *Tagger { return m.WithSegmenter(trained("hmm segmenter")) }, nil},
		{"borrow marks", func(m *Tagger) *Tagger { return m.WithSegmenter(trained("characters")) }, nil},
		{"no dictionary", func(m *Tagger) *Tagger { return m.WithDict(dictionaryOf("在北京")).WithDict(nil) }, nil},
	}
}

// answersByStage has each stage label the same tokens.
func answersByStage(m *Tagger) map[string]corpus.Tagging {
	answers := map[string]corpus.Tagging{}
	for _, stage := range m.Info().Stages {
		s := sentence("李明 在 长沙 的 图书馆 读书 。")
		if stage.Name == "entities" {
			s = sentence("李 明 在 长 沙 读 书 。")
		}
		answers[stage.Name] = must(must(m.WithStage(stage.Name)).Label(s, Query{NBest: 2, Marginals: true, Entities: stage.SpanTypes != nil}))
	}
	return answers
}

func TestRandomChainsOfTrainingAndWith(t *testing.T) {
	const text = "李明在长沙的图书馆读书。我们明天去北京。"
	links, dict := chainLinks(), dictionaryOf("图书馆\tNOUN", "明天\tLOC")
	onText := func(m *Tagger) string {
		m = m.WithDict(dict)
		words, err := m.Segment(text)
		tags, tagErr := m.Tag(text)
		entities, entityErr := m.Entities(text)
		return fmt.Sprint(words, err, tags, tagErr, entities, entityErr, m.Info().Stages)
	}
	for seed := range uint64(map[bool]int{true: 4, false: 25}[testing.Short()]) {
		r := rand.New(rand.NewPCG(seed, 1))
		m := []*Tagger{trained("chinese"), trained("chinese hmm"), trained("crf segmenter"), train(characterNames, Options{})}[seed%4]
		var chain []string
		for range 6 {
			link := links[r.IntN(len(links))]
			chain = append(chain, link.name)
			before := answersByStage(m)
			m = link.apply(m)
			saved, after := reopened(m), answersByStage(m)
			what := fmt.Sprintf("seed %d, after %q", seed, chain)
			equal(t, what+", saved", answersByStage(saved), after)
			equal(t, what+", saved, on text", onText(saved), onText(m))
			if !bytes.Equal(bytesOf(saved), bytesOf(m)) {
				t.Errorf("%s: saving again gave other bytes", what)
			}
			for name, want := range before {
				if !slices.Contains(link.touches, name) {
					equal(t, what+", the stage "+name, after[name], want)
				}
			}
			if r.IntN(2) == 0 {
				m = saved
			}
		}
	}
}
