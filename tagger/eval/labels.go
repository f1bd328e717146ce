package eval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/seqtag/seqtag/corpus/scheme"
)

// Labels gathers the labels of sentences whose tokens are given. The zero value is ready to use.
type Labels struct {
	sentences      int
	known, unknown Accuracy
	pairs          map[labelPair]int

	// Whether these are wanted, and which strict one, shows only once every label is in.
	spans, strictBIO, strictWithEnds tally
}

type labelPair struct{ gold, predicted string }

// LabelReport scores labels, and the spans that they mark.
type LabelReport struct {
	Sentences int     `json:"sentences"`
	Tokens    int     `json:"tokens"`
	Correct   int     `json:"correct"`
	Accuracy  float64 `json:"accuracy"`
	// Known and Unknown are for words that the model has and has not seen in
	// training. They are nil if Add was never told which is which.
	Known   *Accuracy `json:"known,omitempty"`
	Unknown *Accuracy `json:"unknown,omitempty"`
	// Labels is in byte order, and Confusions has the commonest first.
	Labels     []NamedScore `json:"labels"`
	Confusions []Confusion  `json:"confusions"`
	// Spans counts spans as conlleval does, and is nil for labels that mark none.
	Spans *SpanScore `json:"spans,omitempty"`
	// StrictSpans counts only spans that start and end as the gold scheme says. It
	// is also nil when most gold spans do not, as in IOB1.
	StrictSpans *SpanScore `json:"strict_spans,omitempty"`
}

// Confusion counts the tokens with one gold label that were given another.
type Confusion struct {
	Gold      string `json:"gold"`
	Predicted string `json:"predicted"`
	Count     int    `json:"count"`
}

// SpanScore scores all spans together, and each type in byte order.
type SpanScore struct {
	Score
	Types []NamedScore `json:"types"`
}

// Add counts one sentence. known says which words the model has seen, and may be nil.
func (l *Labels) Add(gold, predicted []string, known []bool) error {
	if len(predicted) != len(gold) {
		return fmt.Errorf("%d labels were predicted for %d gold ones", len(predicted), len(gold))
	}
	if known != nil && len(known) != len(gold) {
		return fmt.Errorf("%d words are marked known or not, of %d", len(known), len(gold))
	}
	if l.pairs == nil {
		l.pairs = map[labelPair]int{}
	}
	l.sentences++
	for t := range gold {
		l.pairs[labelPair{gold[t], predicted[t]}]++
	}
	for t, seen := range known {
		if seen {
			l.known.add(gold[t] == predicted[t])
		} else {
			l.unknown.add(gold[t] == predicted[t])
		}
	}
	l.spans.addSpans(scheme.Spans(gold), scheme.Spans(predicted))
	l.strictBIO.addSpans(scheme.BIO.StrictSpans(gold), scheme.BIO.StrictSpans(predicted))
	l.strictWithEnds.addSpans(scheme.BIOES.StrictSpans(gold), scheme.BIOES.StrictSpans(predicted))
	return nil
}

func (t *tally) addSpans(gold, predicted []scheme.Span) {
	for _, span := range gold {
		t.add(span.Type, 1, 0, 0)
	}
	for _, span := range predicted {
		for len(gold) > 0 && gold[0].Start < span.Start {
			gold = gold[1:]
		}
		if len(gold) > 0 && gold[0] == span {
			t.add(span.Type, 0, 1, 1)
		} else {
			t.add(span.Type, 0, 1, 0)
		}
	}
}

// Report scores all that has been added. It is an error if that is nothing, or if
// the labels come from different tag sets (ErrNoCommonLabels).
func (l *Labels) Report() (LabelReport, error) {
	report := LabelReport{Sentences: l.sentences, Confusions: []Confusion{}}
	var labels tally
	for pair, count := range l.pairs {
		report.Tokens += count
		if pair.gold == pair.predicted {
			report.Correct += count
			labels.add(pair.gold, count, count, count)
			continue
		}
		labels.add(pair.gold, count, 0, 0)
		labels.add(pair.predicted, 0, count, 0)
		report.Confusions = append(report.Confusions, Confusion{pair.gold, pair.predicted, count})
	}
	if report.Tokens == 0 {
		return LabelReport{}, errNothingAdded
	}
	if err := labels.checkCommon(); err != nil {
		return LabelReport{}, err
	}

	report.Accuracy = ratio(report.Correct, report.Tokens)
	if known, unknown := l.known, l.unknown; known.Total+unknown.Total > 0 {
		report.Known, report.Unknown = &known, &unknown
	}
	report.Labels = labels.sorted()
	slices.SortFunc(report.Confusions, func(a, b Confusion) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Gold, b.Gold), cmp.Compare(a.Predicted, b.Predicted))
	})
	report.Spans, report.StrictSpans = l.spanScores(report.Labels)
	return report, nil
}

func (l *Labels) spanScores(labels []NamedScore) (lenient, strict *SpanScore) {
	var gold, all []string
	for _, label := range labels {
		if all = append(all, label.Name); label.Gold > 0 {
			gold = append(gold, label.Name)
		}
	}
	// Gold that is all O shows no scheme, though the predictions may.
	switch cmp.Or(scheme.Detect([][]string{gold}, "").Scheme, scheme.Detect([][]string{all}, "").Scheme) {
	case scheme.None:
		return nil, nil
	case scheme.BIO:
		strict = l.strictBIO.spanScore()
	default:
		strict = l.strictWithEnds.spanScore()
	}
	if lenient = l.spans.spanScore(); 2*strict.Gold < lenient.Gold {
		strict = nil
	}
	return lenient, strict
}

func (t tally) spanScore() *SpanScore {
	total := &SpanScore{Types: t.sorted()}
	for _, score := range t {
		total.Score = total.plus(score.Gold, score.Predicted, score.Correct)
	}
	return total
}
