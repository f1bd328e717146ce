package tagger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/internal/hmmtagger"
	"github.com/seqtag/seqtag/models/crf"
)

// A job is the training of one labeler.
type job struct {
	Options
	sentences []corpus.Sentence
	writing   writing
	base      *labeler // to continue from; may be nil

	part          Part
	gold          []int32 // the labels, end to end
	decisions     []string
	compiled      *features.Templates
	templatesName string
}

// prepare makes every decision and finds every fault that it can before training.
func (j *job) prepare() (err error) {
	j.part.Method, j.part.Sentences, j.part.Columns = j.method(), len(j.sentences), 1
	if err := j.numberLabels(); err != nil {
		return err
	}
	if j.base != nil && len(j.part.Labels) > len(j.base.Labels) {
		j.decisions = append(j.decisions, fmt.Sprintf("init: the labels %.20v are new, and the model keeps its %d old ones too",
			j.part.Labels[len(j.base.Labels):], len(j.base.Labels)))
	}
	if j.part.Task == TaskTag {
		j.chooseScheme()
	}
	for i := range j.Dev {
		if j.Dev[i].Labels == nil {
			return located(&j.Dev[i], 0, errors.New("the dev corpus has no labels"))
		}
	}
	first := &j.sentences[0]
	if j.part.Format = first.Format; slices.ContainsFunc(first.Extra, func(column []string) bool { return column == nil }) {
		j.part.Width = 1 + len(first.Extra)
	}
	j.part.Attributes = first.Attributes != nil && (first.Format == corpus.CRFsuite || j.Templates == "" && j.base == nil || j.base != nil && j.base.Attributes)
	if j.part.Method == HMM {
		if j.part.Attributes {
			return errors.New("an HMM learns from words, and the corpus has attributes instead")
		}
		return nil
	}
	if j.compiled, j.templatesName, err = j.templates(j.recipe()); err != nil {
		return err
	}
	if err := checkSharing(j.compiled, j.templatesName); err != nil {
		return err
	}
	if j.base != nil {
		if _, err := neededFeatures(j.base.Functions, j.Features); err != nil {
			return err
		}
	}
	for _, f := range j.Features {
		j.part.Functions = append(j.part.Functions, f.Name)
	}
	j.part.Templates, j.part.Columns = j.compiled.Source, max(j.compiled.Columns(), 1)
	return j.compiled.CheckColumns(func(c int) string {
		if first.Column(c) != nil {
			return ""
		}
		return "which is the label column or is not in the corpus (columns count from 0)"
	})
}

// numberLabels puts new labels, sorted, after those of the base model.
func (j *job) numberLabels() error {
	if j.base != nil {
		j.part.Labels, j.part.Label = slices.Clone(j.base.Labels), cmp.Or(j.part.Label, j.base.Label)
	}
	seen := map[string]bool{}
	for i := range j.sentences {
		s := &j.sentences[i]
		if s.Labels == nil {
			return located(s, 0, fmt.Errorf("sentence %d has no labels", i+1))
		}
		for t, label := range s.Labels {
			if label == "_" && s.Format == corpus.CoNLLU && j.Unknown == "" {
				return located(s, t, fmt.Errorf("%q has no label in this column: choose another column, or name _ as the unknown mark (--unknown _)", s.Words[t]))
			}
			if !seen[label] && !unannotated(s, t, j.Unknown) {
				if !utf8.ValidString(label) {
					return located(s, t, fmt.Errorf("the label %q is not UTF-8", label))
				}
				seen[label] = true
			}
		}
		if j.part.Tokens += s.Len(); len(seen) > MaxLabels {
			break
		}
	}
	if len(seen) == 0 {
		return errors.New("no token of the corpus is annotated")
	}
	for _, label := range j.part.Labels {
		delete(seen, label)
	}
	if j.part.Labels = append(j.part.Labels, slices.Sorted(maps.Keys(seen))...); len(j.part.Labels) > MaxLabels {
		return located(&j.sentences[0], 0, fmt.Errorf("the corpus has more than %d labels, which is the limit: check that the right column holds them", MaxLabels))
	}

	ids, fingerprint := indexOf(j.part.Labels), crc32.NewIEEE()
	j.gold = make([]int32, 0, j.part.Tokens)
	var text []byte
	for i := range j.sentences {
		s := &j.sentences[i]
		text = text[:0]
		for t, label := range s.Labels {
			id, known := ids[label]
			if !known || unannotated(s, t, j.Unknown) {
				id = crf.Unknown
			}
			j.gold, text = append(j.gold, int32(id)), append(append(text, s.Words[t]...), label...)
		}
		fingerprint.Write(text)
	}
	j.part.Fingerprint = fingerprint.Sum32()
	return nil
}

// unannotated reports whether token t has no gold label.
func unannotated(s *corpus.Sentence, t int, mark string) bool {
	return s.Labels[t] == mark || s.Labels[t] == "_" && s.Format == corpus.CoNLLU
}

// chooseScheme decides whether decoding masks illegal label sequences.
func (j *job) chooseScheme() {
	sequences := make([][]string, len(j.sentences))
	for i := range j.sentences {
		sequences[i] = j.sentences[i].Labels
	}
	d := scheme.Detect(sequences, j.Unknown)
	j.part.Scheme, j.part.Masked = d.Scheme, d.Adopted
	if j.base != nil && (j.base.Scheme != scheme.None || d.Scheme == scheme.None) {
		// A few sentences may not show the whole scheme, but they can break it.
		j.part.Scheme, j.part.Masked = j.base.Scheme, j.base.Masked && (d.Adopted || len(d.Violations) == 0)
	}
	verdict := "decoding obeys it"
	switch {
	case j.part.Scheme == scheme.None:
		j.decisions = append(j.decisions, "label scheme: none")
		return
	case j.NoScheme:
		j.part.Masked, verdict = false, "its mask is turned off"
	case !j.part.Masked:
		verdict = "no mask, as over 0.1% of the spans break it"
	}
	j.decisions = append(j.decisions, fmt.Sprintf("label scheme: %s, kept by all but %d of %d spans; %s", j.part.Scheme, len(d.Violations), d.Spans, verdict))
	const shown = 10
	for _, v := range d.Violations[:min(len(d.Violations), shown)] {
		s := &j.sentences[v.Sentence]
		where := cmp.Or(s.Where(v.Token), fmt.Sprint("sentence ", v.Sentence+1))
		j.decisions = append(j.decisions, fmt.Sprintf("  %s: %s %s breaks the scheme", where, s.Words[v.Token], s.Labels[v.Token]))
	}
}

// run returns nil if ctx ends before there is anything to keep.
func (j *job) run(ctx context.Context) (*labeler, error) {
	j.logf("task: %s; method: %s; %d sentences, %d tokens, %d labels", j.part.Task, j.part.Method, j.part.Sentences, j.part.Tokens, len(j.part.Labels))
	for _, decision := range j.decisions {
		j.logf("%s", decision)
	}
	if j.part.Method == HMM {
		return j.countHMM(ctx)
	}
	return j.trainCRF(ctx)
}

func (j *job) countHMM(ctx context.Context) (*labeler, error) {
	examples, gold := make([]hmmtagger.Sentence, len(j.sentences)), j.gold
	for i, s := range j.sentences {
		examples[i] = hmmtagger.Sentence{Words: s.Words, Labels: make([]int, s.Len()), Weight: s.Weight}
		for t := range s.Words {
			examples[i].Labels[t] = int(gold[t])
		}
		gold = gold[s.Len():]
	}
	var base *hmmtagger.Model
	if j.base != nil {
		base = j.base.hmm
	}
	m, err := hmmtagger.Train(len(j.part.Labels), examples, hmmtagger.Options{Order: j.Order, Smoothing: j.Smoothing}, base)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	j.part.Order, j.part.Smoothing, j.part.Weights = m.Order(), m.Smoothing(), m.Weights()
	j.logf("settings: order %d, smoothing %g", j.part.Order, j.part.Smoothing)
	l := newLabeler(j.part, nil, m)
	if len(j.Dev) > 0 {
		report, err := l.evaluate(ctx, j.Dev, j.Unknown, nil)
		if err != nil {
			return l, err
		}
		j.logf("dev score: %.2f", 100*headline(report))
	}
	return l, nil
}
