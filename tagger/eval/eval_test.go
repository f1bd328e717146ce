package eval

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/seqtag/seqtag/corpus"
)

func labelReport(t *testing.T, gold, predicted string, known ...bool) LabelReport {
	t.Helper()
	var l Labels
	if err := l.Add(strings.Fields(gold), strings.Fields(predicted), known); err != nil {
		t.Fatal(err)
	}
	report, err := l.Report()
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestMergedSpansScoreNothing(t *testing.T) {
	r := labelReport(t, "B-ORG E-ORG B-ORG E-ORG", "B-ORG I-ORG I-ORG E-ORG")
	if want := (Score{Gold: 2, Predicted: 1}); r.Spans.Score != want || r.StrictSpans.Score != want {
		t.Errorf("got %+v and %+v, want %+v", r.Spans, r.StrictSpans, want)
	}
}

func TestPlainTagsAreNotSpans(t *testing.T) {
	r := labelReport(t, "PRON VERB NOUN NOUN", "PRON VERB ADJ NOUN", true, true, false, false)
	if r.Accuracy != 0.75 || r.Spans != nil || r.StrictSpans != nil || r.Known.Accuracy != 1 || r.Unknown.Accuracy != 0.5 {
		t.Errorf("got %+v", r)
	}
	right := Score{1, 1, 1, 1, 1, 1}
	want := []NamedScore{{"ADJ", Score{Predicted: 1}}, {"NOUN", Score{2, 1, 1, 1, 0.5, 2.0 / 3}}, {"PRON", right}, {"VERB", right}}
	if !slices.Equal(r.Labels, want) {
		t.Errorf("got %v, want %v", r.Labels, want)
	}
}

func TestCommonestConfusionIsFirst(t *testing.T) {
	r := labelReport(t, "a b b c", "c c c c")
	if want := []Confusion{{"b", "c", 2}, {"a", "c", 1}}; !slices.Equal(r.Confusions, want) || r.Known != nil {
		t.Errorf("got %+v", r)
	}
}

func TestStrictSpans(t *testing.T) {
	r := labelReport(t, "B-X I-X O B-Y", "I-X I-X O B-Y")
	if r.Spans.F1 != 1 || r.StrictSpans.Recall != 0.5 || r.StrictSpans.Types[1] != (NamedScore{"Y", Score{1, 1, 1, 1, 1, 1}}) {
		t.Errorf("got %+v and %+v", r.Spans, r.StrictSpans)
	}
	if r := labelReport(t, "I-X O I-Y", "I-X O O"); r.Spans.Recall != 0.5 || r.StrictSpans != nil {
		t.Errorf("IOB1: got %+v and %+v", r.Spans, r.StrictSpans)
	}
}

func TestMeaninglessScoresAreRefused(t *testing.T) {
	var l Labels
	if _, err := l.Report(); err == nil {
		t.Error("nothing was scored")
	}
	if l.Add([]string{"a"}, nil, nil) == nil {
		t.Error("sentences of different lengths were accepted")
	}
	l.Add(strings.Fields(strings.Repeat("NN ", 99)+"SYM"), strings.Fields(strings.Repeat("NOUN ", 99)+"SYM"), nil)
	if _, err := l.Report(); !errors.Is(err, ErrNoCommonLabels) {
		t.Errorf("got %v", err)
	}

	var w Words
	w.Add([]string{"他"}, []string{"r"}, []string{"他"}, []string{"PRON"}, nil)
	if r, err := w.Report(); !errors.Is(err, ErrNoCommonLabels) || r.Words.F1 != 1 || r.Tagged != nil {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestWordsAreMatchedByPlace(t *testing.T) {
	for _, c := range []struct {
		gold, predicted string
		correct         int
	}{
		{"他|在|北京|读书", "他|在|北|京|读书", 3},
		{"的|的的", "的的|的", 0},
		{"New York|is", "NewYork|is", 2},
		{"de|el|mar|el|sol", "del|mar|el|sol", 3},
	} {
		var w Words
		if err := w.Add(strings.Split(c.gold, "|"), nil, strings.Split(c.predicted, "|"), nil, nil); err != nil {
			t.Fatal(err)
		}
		if r, err := w.Report(); err != nil || r.Words.Correct != c.correct || r.Tagged != nil {
			t.Errorf("%s against %s: got %+v, %v", c.predicted, c.gold, r, err)
		}
	}
}

func TestTaggedAndUnseenWords(t *testing.T) {
	var w Words
	f := strings.Fields
	if err := w.Add(f("他 在 北京 读书"), f("r p ns v"), f("他 在 北 京 读书"), f("r v ns ns v"), []bool{true, true, false, false}); err != nil {
		t.Fatal(err)
	}
	r, err := w.Report()
	if err != nil || r.Words.Precision != 0.6 || r.Tagged.Recall != 0.5 || r.Known.Accuracy != 1 || r.Unknown.Accuracy != 0.5 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestSpansAreScoredInEverySpelling(t *testing.T) {
	for gold, predicted := range map[string]string{
		"b-np i-np o b-vp":  "b-np o o b-vp",
		"NP-B NP-I O VP-B":  "NP-B O O VP-B",
		"B-X E-X O W-Y":     "W-X O O W-Y",
		"B-X I-X o O O B-Y": "B-X O O O O B-Y",
		"B-X I-X X B-Y I-Y": "B-X B-X B-Y I-Y I-Y",
	} {
		if r := labelReport(t, gold, predicted); r.Spans == nil || r.Spans.Gold != 2 {
			t.Errorf("%s: got %+v", gold, r.Spans)
		}
		if r := labelReport(t, gold, gold); r.Spans.F1 != 1 || r.StrictSpans.Correct != 2 {
			t.Errorf("%s against itself: got %+v", gold, r.Spans)
		}
	}
	if r := labelReport(t, "B S S B B S", "B S B B S S"); r.Spans != nil {
		t.Errorf("buy and sell: got %+v", r.Spans)
	}
}

func TestStrayLabelsHaveTheirPlace(t *testing.T) {
	var l Labels
	gold := []string{"B-X", "I-X", "O", "o", "O"}
	if err := l.AddAt(&corpus.Sentence{Words: gold, Format: corpus.Columns, File: "f", Line: 1}, 0, gold, gold, nil); err != nil {
		t.Fatal(err)
	}
	if r, err := l.Report(); len(r.Strays) != 1 || r.Strays[0] != (Stray{"o", "f:4"}) {
		t.Errorf("got %+v, %v", r.Strays, err)
	}
}
