package tagger

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s: got %g, want %g", what, got, want)
	}
}

var places = slash("Mira/B-PER saw/O Lake/B-LOC Tarn/I-LOC", "Mount/B-LOC Tarn/I-LOC is/O high/O", "Mira/B-PER Berg/I-PER left/O")

func TestReadingsAddUpToTheMarginals(t *testing.T) {
	eachMethod(t, func(t *testing.T, o Options) {
		m, s := train(places, o), sentence("Mira saw Blorf Tarn")
		for _, allowed := range [][][]string{nil, {nil, {"B-LOC", "B-PER"}, nil, {"O"}}} {
			tagging := must(m.Label(s, Query{NBest: MaxNBest, Marginals: true, Allowed: allowed}))
			equal(t, "best", tagging.Readings[0].Labels, must(m.Label(s, Query{Allowed: allowed})).Readings[0].Labels)
			total, last := 0.0, 1.0
			for _, r := range tagging.Readings {
				if r.Probability > last+1e-12 {
					t.Errorf("%v is out of order", r)
				}
				total, last = total+r.Probability, r.Probability
				for i, label := range r.Labels {
					tagging.Marginals[i][slices.Index(tagging.LabelSet, label)] -= r.Probability
					if allowed != nil && allowed[i] != nil && !slices.Contains(allowed[i], label) {
						t.Errorf("%v is not allowed", r.Labels)
					}
				}
			}
			near(t, "total", total, 1, 1e-6)
			for _, rest := range slices.Concat(tagging.Marginals...) {
				near(t, "a marginal less its readings", rest, 0, 1e-6)
			}
		}
	})
}

func TestContradictionsNameThePosition(t *testing.T) {
	eachMethod(t, func(t *testing.T, o Options) {
		m, s := train(places, o), sentence("Mira saw Tarn")
		for _, q := range []Query{{}, {NBest: 2}, {Marginals: true}} {
			q.Allowed = [][]string{nil, {"O"}, {"I-LOC"}}
			wantError(t, errorOf(m.Label(s, q)), "position 3", `"Tarn"`)
			equal(t, "without the scheme", must(m.WithoutScheme().Label(s, q)).Readings[0].Labels[1:], []string{"O", "I-LOC"})
		}
		wantError(t, errorOf(m.Label(s, Query{Allowed: [][]string{nil, {"VERB"}, nil}})), "position 2", "VERB")
		wantError(t, errorOf(m.Label(s, Query{Allowed: [][]string{nil}})), "3 words")
		wantError(t, errorOf(m.Label(s, Query{NBest: MaxNBest + 1})), "readings")
		wantError(t, errorOf(m.Analyze("Mira", Query{Allowed: [][]string{nil}})), "use Label")
	})
}

func TestNoReadingBreaksTheScheme(t *testing.T) {
	eachMethod(t, func(t *testing.T, o Options) {
		illegal := func(m *Tagger) (n int) {
			for _, words := range []string{"Mira Tarn", "Tarn"} {
				for _, r := range must(m.Label(sentence(words), Query{NBest: 100})).Readings {
					for i, label := range r.Labels {
						if label[0] == 'I' && (i == 0 || r.Labels[i-1][1:] != label[1:]) {
							n++
						}
					}
				}
			}
			return n
		}
		equal(t, "illegal labels", illegal(train(places, o)), 0)
		if o.NoScheme = true; illegal(train(places, o)) == 0 {
			t.Error("NoScheme left the mask on")
		}
	})
}

func TestMarginalsStayFinite(t *testing.T) {
	check := func(t *testing.T, m *Tagger, s *corpus.Sentence) {
		marginals := must(m.Label(s, Query{Marginals: true})).Marginals
		equal(t, "positions", len(marginals), s.Len())
		for i, row := range marginals {
			sum := 0.0
			for _, p := range row {
				sum += p
			}
			if !(math.Abs(sum-1) < 1e-6) {
				t.Fatalf("position %d has the marginals %v", i, row)
			}
		}
	}
	long := sentence(strings.Repeat("Mira Tarn saw Blorf ", 12500))
	eachMethod(t, func(t *testing.T, o Options) { check(t, train(places, o), long) })
	check(t, train(places, Options{L2: new(0.0)}), long)

	huge := parseCorpus("A\tx:10000\nB\tx:-10000\nB\ty:10000\n\nB\ty:10000\nA\tx:10000\ty:-10000\n", corpus.Options{Format: corpus.CRFsuite})
	long.Attributes = slices.Repeat(huge[1].Attributes, long.Len()/2)
	check(t, train(huge, Options{L2: new(0.0)}), long)
	check(t, trained("attributes"), &corpus.Sentence{Words: long.Words, Attributes: slices.Repeat([][]corpus.Attribute{{{Name: "size", Value: 1e4}}}, long.Len())})
}

func TestEmptyInput(t *testing.T) {
	eachMethod(t, func(t *testing.T, o Options) {
		m := train(places, o)
		equal(t, "labels", len(must(m.TagWords(nil))), 0)
		equal(t, "tokens", len(must(m.Tag(" \n"))), 0)
		equal(t, "readings", must(m.Label(&corpus.Sentence{}, Query{NBest: 2, Marginals: true, Entities: true})).Readings, []corpus.Reading{{Labels: []string{}, Probability: 1}})
		wantError(t, errorOf(m.TagWords([]string{"", "runs"})), "word 1 is empty")
	})
}

func TestAnUnseenWordDoesNotRuinAnHMM(t *testing.T) {
	sentences := slash("the/DET dog/NOUN sees/VERB a/DET cat/NOUN", "a/DET cat/NOUN bites/VERB the/DET dog/NOUN")
	for order := 1; order <= 2; order++ {
		best := must(train(sentences, Options{Method: HMM, Order: order}).Label(sentence("the blorf sees a cat"), Query{NBest: 1})).Readings[0]
		equal(t, "labels", best.Labels, strings.Fields("DET NOUN VERB DET NOUN"))
		near(t, "probability", best.Probability, 0.6, 0.4)
	}
}

func TestAnHMMWithoutSmoothingCounts(t *testing.T) {
	m := train(slash("sun/DRY rain/WET"), Options{Method: HMM, Order: 1, Smoothing: new(0.0)})
	equal(t, "emissions", m.Strongest(5), [][]Weight{{{"sun", 1}}, {{"rain", 1}}})
	equal(t, "log P(DRY→WET)", m.Transitions()[0][1], 0)
	wantError(t, errorOf(m.TagWords([]string{"sun", "snow"})), "position 2", "smoothing")
}

func TestEntitiesHaveOffsets(t *testing.T) {
	m, text := train(places, Options{}), "Mira  Berg left\nMira saw Lake Tarn"
	equal(t, "entities", must(m.Entities(text)), []Token{
		{Text: "Mira  Berg", Label: "PER", Start: 0, End: 10}, {Text: "Mira", Label: "PER", Start: 16, End: 20}, {Text: "Lake Tarn", Label: "LOC", Start: 25, End: 34}})
	wantError(t, errorOf(trained("crf").Entities(text)), "mark no entities")
	equal(t, "a segmenter's error", errorOf(trained("crf segmenter").Entities(text)), ErrNoLabels)
}

func TestWrongSpansScoreNothing(t *testing.T) {
	m := train(slash("aa/B-ORG bb/I-ORG cc/I-ORG dd/E-ORG"), Options{})
	spans := must(m.Evaluate(t.Context(), slash("aa/B-ORG bb/E-ORG cc/B-ORG dd/E-ORG"), "")).Spans
	equal(t, "gold, predicted and F1", []any{spans.Gold, spans.Predicted, spans.F1}, []any{2, 1, 0.0})
}

func TestPlainTagsAreNotSpans(t *testing.T) {
	m := train(slash("we/PRON like/VERB stone/ADJ walls/NOUN"), Options{})
	report := must(m.Evaluate(t.Context(), slash("we/PRON like/VERB stone/NOUN walls/NOUN"), ""))
	var names []string
	for _, label := range report.Labels {
		names = append(names, label.Name)
	}
	equal(t, "report", []any{report.Accuracy, names, report.Spans == nil}, []any{0.75, strings.Fields("ADJ NOUN PRON VERB"), true})
	wantError(t, errorOf(m.Evaluate(t.Context(), slash("we/PRP like/VBP"), "")), "nothing in common")
}

func TestDictionaryTagsSplitWords(t *testing.T) {
	m := trained("crf").WithDict(dictionaryOf("knock\tINTJ", "the door\tX", "at\tno such label"))
	equal(t, "labels", tagged(m, "They knock at the door"), "PRON INTJ ADP DET NOUN")
	pinned := must(m.Label(sentence("knock"), Query{Allowed: [][]string{{"VERB"}}}))
	equal(t, "a pinned word", pinned.Readings[0].Labels, []string{"VERB"})
}

func TestOverlongSentenceIsRefused(t *testing.T) {
	eachMethod(t, func(t *testing.T, o Options) {
		_, err := train(slash("a/X"), o).TagWords(slices.Repeat([]string{"a"}, 1<<21+1))
		wantError(t, err, "limit", "blank lines")
	})
}

func TestHugeAttributeValueIsRefused(t *testing.T) {
	s := &corpus.Sentence{Words: []string{"x"}, Attributes: [][]corpus.Attribute{{{Name: "size", Value: 1e308}, {Name: "size", Value: -1e308}}}}
	wantError(t, errorOf(trained("attributes").Label(s, Query{})), "size", "limit")
}

func TestAFeatureThatPanicsHarmsNoLaterCall(t *testing.T) {
	word := Feature{Name: "word", State: func(s *corpus.Sentence, i int, emit func(string, float64)) {
		if s.Words[i] == "boom" {
			panic("boom")
		}
		emit(s.Words[i], 1)
	}}
	m := train(slash("an/X ox/Y", "ox/Y an/X"), Options{Features: []Feature{word}})
	func() {
		defer func() { equal(t, "panic", recover(), "boom") }()
		m.Tag("an an boom")
	}()
	equal(t, "tags", written(must(m.Tag("ox an ox an ox"))), "ox/Y an/X ox/Y an/X ox/Y")
}
