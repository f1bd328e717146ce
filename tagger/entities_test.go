package tagger

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
)

var wordNames = slices.Repeat(slash(
	"他/O 在/O 北京/B-LOC 读书/O 。/O",
	"李/B-PER 明/I-PER 去/O 上海/B-LOC 。/O",
	"她/O 在/O 北京/B-ORG 大学/I-ORG 工作/O 。/O",
), 3)

func offering(m *Tagger) Language { return Language{Load: func() (*Tagger, error) { return m, nil }} }

func TestChineseEntitiesAreFoundInCharacters(t *testing.T) {
	const text = "她在北京大学工作。他去上海。"
	for name, sentences := range map[string][]corpus.Sentence{"words": wordNames, "characters": slices.Concat(characterNames, slash("在/O 北/B-ORG 京/I-ORG 大/I-ORG 学/I-ORG 工/O 作/O"))} {
		var log string
		m := reopened(train(sentences, Options{Language: offering(trained("chinese")), Log: func(line string) { log += line + "\n" }}))
		equal(t, name, written(must(m.Entities(text))), "北京大学/ORG 上海/LOC")
		equal(t, name+": inputs", m.Info().Stages[0].Reads, []string{"split", "labels"})
		equal(t, name+": words", must(m.Segment(text)), must(trained("chinese").Segment(text)))
		if attributes := must(m.Expand(must(m.Sentence("他在北京"))))[2]; !slices.Contains(attributes, "Uword:B 北京") {
			t.Errorf("%s: the stage sees %v", name, attributes)
		}
		if !strings.Contains(log, " MB, and Options.Reads=none does without") {
			t.Errorf("%s: the log is\n%s", name, log)
		}
		alone := train(sentences, Options{Language: offering(trained("chinese")), Reads: "none"})
		equal(t, name+": without inputs", alone.Info().Stages[0].Reads, nil)
	}
}

// A feature in Go may read any column, so it has them all shown.
func TestEntitiesThatReadNoTagScoreAsWithEveryColumn(t *testing.T) {
	o := Options{
		Language: offering(trained("chinese")), Reads: "labels",
		Templates: "Uc:%x[0,0]\nUword:%x[0,2] %x[0,1]\nUbefore:%x[-1,1]\nUafter:%x[1,1]\nB\n",
	}
	few := train(wordNames, o)
	o.Features = []Feature{{Name: "nothing", State: func(*corpus.Sentence, int, func(string, float64)) {}}}
	all := train(wordNames, o)
	const text = "她在北京大学工作。他去 Paris 和上海。"
	q := Query{Marginals: true, Entities: true}
	equal(t, "analyses", must(few.Analyze(text, q)), must(all.Analyze(text, q)))
	equal(t, "entities", written(must(few.Entities("她在北京大学工作。"))), "北京大学/ORG")
}

// A word's reading must have the probability of its spelling, among the readings
// of the characters that keep to the words.
func TestWordsScoreAsTheirCharactersDo(t *testing.T) {
	for _, s := range []scheme.Scheme{scheme.BIO, scheme.BIOES} {
		sentences := slices.Clone(wordNames)
		for i := range sentences {
			sentences[i].Labels = must(s.Labels(scheme.Spans(sentences[i].Labels), sentences[i].Len()))
		}
		m := train(sentences, Options{Language: offering(trained("chinese"))})
		starts := []int{0, 1, 4, 5} // of 去 北京大 学
		want, total := map[string]float64{}, 0.0
		for _, r := range must(m.Label(sentence("去 北 京 大 学"), Query{NBest: MaxNBest})).Readings {
			spans := s.Spans(r.Labels)
			for i, span := range spans {
				spans[i].Start, spans[i].End = slices.Index(starts, span.Start), slices.Index(starts, span.End)
			}
			if labels, err := s.Labels(spans, 3); err == nil {
				want[fmt.Sprint(labels)] = r.Probability
				total += r.Probability
			}
		}
		readings := must(m.Label(sentence("去 北京大 学"), Query{NBest: MaxNBest})).Readings
		equal(t, "readings", len(readings), len(want))
		for _, r := range readings {
			near(t, fmt.Sprint(r.Labels), r.Probability, want[fmt.Sprint(r.Labels)]/total, 1e-9)
		}
	}
}

func TestASpansProbabilityIsThatOfItsReadings(t *testing.T) {
	eachMethod(t, func(t *testing.T, o Options) {
		for _, m := range []*Tagger{train(places, o), train(places, o).WithoutScheme()} {
			tagging := must(m.Label(sentence("Mira saw Mount Tarn Berg"), Query{NBest: MaxNBest, Marginals: true, Entities: true}))
			if len(tagging.Entities) < 2 {
				t.Fatalf("only the spans %v", tagging.Entities)
			}
			for i, span := range tagging.Entities {
				want := 0.0
				for _, r := range tagging.Readings {
					if slices.Contains(scheme.Spans(r.Labels), span) {
						want += r.Probability
					}
				}
				near(t, fmt.Sprint(span), tagging.SpanProbabilities[i], want, 1e-9)
			}
		}
	})
}

func TestADictionaryPinsEntities(t *testing.T) {
	singles := slash("Mira/S-PER saw/O Tarn/S-LOC", "Tarn/S-LOC is/O Mira/B-PER Berg/E-PER")
	oldStyle := slash("Mira/I-PER saw/O Lake/I-LOC Tarn/I-LOC Mount/B-LOC Tarn/I-LOC", "Mira/I-PER Berg/I-PER left/O")
	for name, m := range map[string]*Tagger{
		"crf": train(places, Options{}), "hmm": train(places, Options{Method: HMM}), "no mask": train(places, Options{NoScheme: true}),
		"labels never learnt": train(singles, Options{}), "IOB1": train(oldStyle, Options{}),
	} {
		m = m.WithDict(dictionaryOf("saw Yahoo! Mira\tLOC", "Lake\tLOC", "Tarn\tLOC", "is\tVERB"))
		analyses := must(m.Analyze("Mira saw Yahoo! Mira Berg is Lake Tarn", Query{Entities: true, Marginals: true}))
		equal(t, name+": sentences", len(analyses), 1)
		got := written(must(m.Entities("Mira saw Yahoo! Mira Berg is Lake Tarn")))
		if !strings.Contains(got, " saw Yahoo! Mira/LOC ") || !strings.HasSuffix(got, " Lake/LOC Tarn/LOC") {
			t.Errorf("%s: got %s", name, got)
		}
		probabilities := analyses[0].Tagging.SpanProbabilities
		near(t, name+": probability", probabilities[len(probabilities)-1], 1, 1e-9)
		labels := must(m.TagWords(strings.Fields("is Lake Tarn")))
		equal(t, name+": split input", len(m.Info().Scheme.Spans(labels[1:])), 2)
	}

	const text = "李明去字节跳动读书。"
	for name, m := range map[string]*Tagger{
		"characters": train(characterNames, Options{}), "words": train(wordNames, Options{}),
		"characters in words": train(wordNames, Options{Language: offering(trained("chinese"))}),
	} {
		if got := written(must(m.WithDict(dictionaryOf("字节跳动\tLOC")).Entities(text))); !strings.Contains(got, " 字节跳动/LOC") {
			t.Errorf("%s: got %s", name, got)
		}
		equal(t, name+": entries with no type", must(m.WithDict(dictionaryOf("明去", "李明去\tNOUN")).Entities(text)), must(m.Entities(text)))
	}
}

func TestGazetteersAndClustersReachUnseenNames(t *testing.T) {
	var sentences []corpus.Sentence
	var phrases, classes []string
	for i := range 40 {
		kind, first, second := []string{"ORG", "LOC"}[i%2], fmt.Sprintf("x%cx", 'a'+i/2), fmt.Sprintf("%c%c", 'a'+i%5, 'a'+i/5)
		phrases = append(phrases, first+" "+second+"\t"+kind)
		classes = append(classes, fmt.Sprintf("%d01\t%s\t1\n", i%2, second))
		sentences = append(sentences, slash(fmt.Sprintf("they/O saw/O the/O %s/B-%s %s/I-%[2]s", first, kind, second))...)
	}
	for name, o := range map[string]Options{
		"gazetteer":        {Gazetteer: gazetteer(phrases...)},
		"clusters":         {Clusters: clusters(strings.Join(classes, ""))},
		"default clusters": {Language: offering(train(sentences[:1], Options{Clusters: clusters(strings.Join(classes, ""))}))},
	} {
		equal(t, name, accuracy(reopened(train(sentences[:30], o)), sentences[30:]), 1)
		if name != "default clusters" {
			o.Init = train(sentences[:2], Options{})
			equal(t, name+" added later", accuracy(train(sentences[:30], o), sentences[30:]), 1)
			o.Init, o.Templates = nil, wordAndMoves
			wantError(t, errorOf(Train(t.Context(), sentences, o)), "no template reads")
		}
	}
	if got := accuracy(train(sentences[:30], Options{}), sentences[30:]); got == 1 {
		t.Error("the names can be guessed without either")
	}
	first := train(sentences[:30], Options{Gazetteer: gazetteer(phrases[:35]...)})
	equal(t, "gazetteers add up", train(sentences[:2], Options{Init: first, Gazetteer: gazetteer(phrases[33:]...)}).Info().GazetteerEntries, 40)
}

func TestEntitiesAreScoredOnRawText(t *testing.T) {
	m := train(characterNames, Options{})
	ranges := corpus.Sentence{Text: "他在北京读书。", Ranges: []scheme.Span{{Type: "LOC", Start: 6, End: 12}, {Type: "PER", Start: 12, End: 15}}}
	for name, gold := range map[string][]corpus.Sentence{"ranges": {ranges}, "words": slash("他/O 在/O 北京/B-LOC 读/B-PER 书/O 。/O")} {
		spans := must(m.WithThreads(1).EvaluateEntities(t.Context(), gold)).Spans
		equal(t, name, []any{spans.Gold, spans.Predicted, spans.Precision}, []any{2, 1, 1.0})
	}
}
