package eval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/seqtag/seqtag/corpus"
)

// Labels gathers the labels of sentences whose tokens are given. The zero value is ready to use.
type Labels struct {
	// Records says that each sentence is one, such as an address, and that a run of
	// one plain label is a field of it.
	Records bool

	known, unknown Accuracy
	pairs          map[labelPair]int

	// How the labels mark spans shows only once they are all in.
	gold, predicted [][]string
	origins         []origin
}

// An origin is the sentence, or nil, and the token of it at which some labels start.
type origin struct {
	sentence *corpus.Sentence
	first    int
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
	// Records counts those that are wholly right, and is nil for other sentences.
	Records *Accuracy `json:"records,omitempty"`
	// Labels is in byte order, and Confusions has the commonest first.
	Labels     []NamedScore `json:"labels"`
	Confusions []Confusion  `json:"confusions"`
	// Spans counts spans as conlleval does, and is nil for labels that mark none.
	Spans *SpanScore `json:"spans,omitempty"`
	// StrictSpans counts only spans that start and end as the gold scheme says. It
	// is also nil in IOB1 and IOE1, which mark neither.
	StrictSpans *SpanScore `json:"strict_spans,omitempty"`
	// LeftOut lists types of span that were not scored, as neither the gold nor the model's last corpus marks them.
	LeftOut []string `json:"left_out,omitempty"`
	// Strays lists the gold labels that are not of the scheme that the rest keep.
	Strays []Stray `json:"strays,omitempty"`

	source *Labels // as they were when this was reported
}

// Stray is a gold label that is not of the corpus's scheme, such as an O typed as o.
type Stray struct {
	Label string `json:"label"`
	Where string `json:"where"`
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
	return l.AddAt(nil, 0, gold, predicted, known)
}

// AddAt is Add for the tokens of s from first on, so that a report can say where its
// strays and mistakes are. It keeps s.
func (l *Labels) AddAt(s *corpus.Sentence, first int, gold, predicted []string, known []bool) error {
	if s != nil && (first < 0 || first+len(gold) > s.Len()) {
		return fmt.Errorf("%d labels from token %d do not fit a sentence of %d", len(gold), first, s.Len())
	}
	if len(predicted) != len(gold) {
		return fmt.Errorf("%d labels were predicted for %d gold ones", len(predicted), len(gold))
	}
	if known != nil && len(known) != len(gold) {
		return fmt.Errorf("%d words are marked known or not, of %d", len(known), len(gold))
	}
	if l.pairs == nil {
		l.pairs = map[labelPair]int{}
	}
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
	l.gold = append(l.gold, slices.Clone(gold))
	l.predicted = append(l.predicted, slices.Clone(predicted))
	l.origins = append(l.origins, origin{s, first})
	return nil
}

// Report scores all that has been added. It is an error if that is nothing, or if
// the labels come from different tag sets (ErrNoCommonLabels).
func (l *Labels) Report() (LabelReport, error) {
	report := LabelReport{Sentences: len(l.gold), Confusions: []Confusion{}, source: new(*l)}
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
	if l.Records {
		report.Records = new(Accuracy)
		for i := range l.gold {
			report.Records.add(slices.Equal(l.gold[i], l.predicted[i]))
		}
	}
	l.scoreSpans(&report)
	return report, nil
}
