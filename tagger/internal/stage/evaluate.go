package stage

import (
	"context"
	"errors"
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/internal/parallel"
	"github.com/seqtag/seqtag/tagger/eval"
)

// Headline is the one figure that models are compared by.
func Headline(r eval.LabelReport) float64 {
	if r.Spans != nil {
		return r.Spans.F1
	}
	return r.Accuracy
}

// Unannotated reports whether token t has no gold label.
func Unannotated(s *corpus.Sentence, t int, mark string) bool {
	return s.Labels[t] == mark || s.LacksLabel(t)
}

// SchemeOf finds how a corpus marks spans.
func SchemeOf(sentences []corpus.Sentence, unknown string) scheme.Decision {
	sequences := make([][]string, len(sentences))
	for i := range sentences {
		sequences[i] = sentences[i].Labels
	}
	return scheme.Detect(sequences, unknown)
}

// A Comparison scores a stage's predicted labels against gold ones.
type Comparison struct {
	Stage   *Definition
	Gold    []corpus.Sentence
	Unknown string
	Threads int
	seen    func(words []string) []bool // may be nil
}

// Run has predict label each gold sentence.
func (c Comparison) Run(ctx context.Context, predict func(worker, i int) ([]string, error)) (eval.LabelReport, error) {
	predicted := make([][]string, len(c.Gold))
	errs := make([]error, len(c.Gold))
	parallel.Do(parallel.Workers(c.Threads), len(c.Gold), func(worker, i int) {
		errs[i] = ctx.Err()
		if errs[i] == nil {
			predicted[i], errs[i] = predict(worker, i)
		}
	})
	scores := eval.Labels{Records: c.Stage.RawText.Records}
	unmarked := c.unmarkedTypes()
	for i := range c.Gold {
		if errs[i] != nil {
			return eval.LabelReport{}, errs[i]
		}
		if len(unmarked) > 0 {
			eraseSpans(predicted[i], unmarked)
		}
		if err := c.add(&scores, &c.Gold[i], predicted[i]); err != nil {
			return eval.LabelReport{}, err
		}
	}
	report, err := scores.Report()
	report.LeftOut = unmarked
	return report, err
}

// unmarkedTypes returns those that the stage kept in adapting, and the gold does not speak of either.
func (c Comparison) unmarkedTypes() []string {
	unmarked := slices.Clone(c.Stage.Training.KeptTypes)
	marksAny := false
	for i := 0; i < len(c.Gold) && len(unmarked) > 0; i++ {
		for _, span := range scheme.Spans(c.Gold[i].Labels) {
			marksAny = true
			unmarked = slices.DeleteFunc(unmarked, func(kept string) bool { return kept == span.Type })
		}
	}
	if !marksAny { // then it says that there are none
		return nil
	}
	return unmarked
}

func eraseSpans(labels, types []string) {
	for _, span := range scheme.Spans(labels) {
		for t := span.Start; t < span.End && slices.Contains(types, span.Type); t++ {
			labels[t] = "O"
		}
	}
}

// ErrNoGold is the error for scoring a corpus without labels.
var ErrNoGold = errors.New("there are no gold labels to score against: check the format, or score the words of raw text")

// add scores each run of annotated tokens by itself, so that no span crosses a gap.
func (c Comparison) add(scores *eval.Labels, s *corpus.Sentence, predicted []string) error {
	if s.Labels == nil {
		return Located(s, 0, ErrNoGold)
	}
	for start, end := 0, 0; start < s.Len(); start = end + 1 {
		end = start
		for end < s.Len() && !Unannotated(s, end, c.Unknown) {
			end++
		}
		if end < s.Len() && c.Unknown == "" && !c.Stage.spells() { // treebanks leave a few lemmas out
			return Located(s, end, option.Errorf("%q has no gold label in this column: choose another column, "+
				"or name _ as the unknown mark (%v)", s.Words[end], option.Set("Unknown", "_")))
		}
		var known []bool
		if c.seen != nil && start < end {
			known = c.seen(s.Words[start:end])
		}
		if err := scores.AddAt(s, start, s.Labels[start:end], predicted[start:end], known); err != nil {
			return Located(s, start, err)
		}
	}
	return nil
}

// Evaluate scores a stage's labels on the tokens of gold sentences.
func (p *Pipeline) Evaluate(ctx context.Context, st *Stage, gold []corpus.Sentence, unknown string, threads int) (eval.LabelReport, error) {
	c := Comparison{Gold: gold, Unknown: unknown, Threads: threads, Stage: &st.Definition, seen: st.Seen}
	docs := make([]Doc, parallel.Workers(threads))
	return c.Run(ctx, func(worker, i int) ([]string, error) {
		tagging, err := p.Label(st, &docs[worker], &gold[i], Query{})
		if err != nil {
			return nil, err
		}
		return tagging.Readings[0].Labels, nil
	})
}
