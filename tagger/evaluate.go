package tagger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/parallel"
	"github.com/seqtag/seqtag/tagger/eval"
)

// Evaluate tags the words of gold sentences and scores the labels. Tokens whose
// gold label is unknown, unless that is empty, are not scored.
func (t *Tagger) Evaluate(ctx context.Context, gold []corpus.Sentence, unknown string) (eval.LabelReport, error) {
	if t.tags == nil {
		return eval.LabelReport{}, ErrNoLabels
	}
	gold, err := usable(gold)
	if err != nil {
		return eval.LabelReport{}, err
	}
	return t.tags.evaluate(ctx, gold, unknown, t.model)
}

func (l *labeler) evaluate(ctx context.Context, gold []corpus.Sentence, unknown string, m *model) (eval.LabelReport, error) {
	return compare(ctx, gold, unknown, m, parallel.Workers(0), func(_, _ int, s *corpus.Sentence) ([]string, error) {
		tagging, err := l.answer(s, Query{}, nil)
		if err != nil {
			return nil, err
		}
		return tagging.Readings[0].Labels, nil
	})
}

// compare scores what predict gives for each sentence. Known words are those of m, which may be nil.
func compare(ctx context.Context, gold []corpus.Sentence, unknown string, m *model, workers int, predict func(worker, i int, s *corpus.Sentence) ([]string, error)) (eval.LabelReport, error) {
	predicted, errs := make([][]string, len(gold)), make([]error, len(gold))
	parallel.Do(workers, len(gold), func(worker, i int) {
		if errs[i] = ctx.Err(); errs[i] == nil {
			predicted[i], errs[i] = predict(worker, i, &gold[i])
		}
	})
	var scores eval.Labels
	for i := range gold {
		s := &gold[i]
		if errs[i] == nil && s.Labels == nil {
			errs[i] = located(s, 0, errors.New("there are no gold labels to score against: check the format, or score the words of raw text"))
		}
		if errs[i] != nil {
			return eval.LabelReport{}, errs[i]
		}
		// Each run of annotated tokens is scored by itself, so that no span crosses a gap.
		known := m.known(s.Words)
		for start, end := 0, 0; start < s.Len(); start = end + 1 {
			for end = start; end < s.Len() && !unannotated(s, end, unknown); {
				end++
			}
			if end < s.Len() && unknown == "" {
				return eval.LabelReport{}, located(s, end, fmt.Errorf("%q has no gold label in this column: choose another column, or name _ as the unknown mark (--unknown _)", s.Words[end]))
			}
			var part []bool
			if known != nil {
				part = known[start:end]
			}
			if err := scores.Add(s.Labels[start:end], predicted[i][start:end], part); err != nil {
				return eval.LabelReport{}, located(s, start, err)
			}
		}
	}
	return scores.Report()
}

// known marks the words that occurred in training; it is nil if the model cannot tell.
func (m *model) known(words []string) []bool {
	if m == nil || len(m.vocabulary) == 0 {
		return nil
	}
	marks := make([]bool, len(words))
	for t, word := range words {
		marks[t] = m.knows(word)
	}
	return marks
}

// EvaluateRaw splits and tags the raw text of gold sentences, and scores words
// and tags by their character spans. A sentence with no Text is its words joined.
func (t *Tagger) EvaluateRaw(ctx context.Context, gold []corpus.Sentence) (eval.WordReport, error) {
	gold, err := usable(gold)
	if err != nil {
		return eval.WordReport{}, err
	}
	if marksWords(gold) {
		gold = joinCharacters(gold)
	}
	spaced := !surveyWriting(wordsOf(gold)).unspaced && t.splitter.split != SplitSegmenter
	// Labels that place a character in its word are the split itself, not tags.
	wordsOnly := t.tags == nil || t.split == SplitCharacters && t.tags.marksWords()
	var scores eval.Words
	var tokens []Token
	for i := range gold {
		s := &gold[i]
		text, goldLabels := cmp.Or(s.Text, joinWords(s.Words, spaced)), s.Labels
		if wordsOnly || !slices.ContainsFunc(s.Labels, func(label string) bool { return label != "_" }) {
			goldLabels = nil
			tokens, err = t.AppendWords(tokens[:0], text)
		} else {
			tokens, err = t.AppendTags(tokens[:0], text)
		}
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return eval.WordReport{}, err
		}
		var words, labels []string
		for _, token := range tokens {
			if words = append(words, token.Text); goldLabels != nil {
				labels = append(labels, token.Label)
			}
		}
		if err := scores.Add(s.Words, goldLabels, words, labels, t.known(s.Words)); err != nil {
			return eval.WordReport{}, located(s, 0, err)
		}
	}
	return scores.Report()
}

// joinWords rebuilds a text. Even Chinese has a space between two Latin words.
func joinWords(words []string, spaced bool) string {
	var text strings.Builder
	for i, word := range words {
		last, _ := utf8.DecodeLastRuneInString(text.String())
		next, _ := utf8.DecodeRuneInString(word)
		if i > 0 && (spaced || unicode.Is(unicode.Latin, last) && unicode.Is(unicode.Latin, next)) {
			text.WriteByte(' ')
		}
		text.WriteString(word)
	}
	return text.String()
}

// CrossValidate trains on all but each of the corpus's contiguous folds in turn,
// and returns the score on each: accuracy, or F1 for spans and words. Of a
// corpus that shows both words and tags it scores the tags, unless o.Task says.
func CrossValidate(ctx context.Context, sentences []corpus.Sentence, folds int, o Options) ([]float64, error) {
	sentences, err := usable(sentences)
	if err != nil {
		return nil, err
	}
	if folds < 2 || folds > len(sentences) {
		return nil, fmt.Errorf("the number of folds must be from 2 to the number of sentences, %d", len(sentences))
	}
	if o.Task == "" && sentences[0].Labels != nil {
		o.Task = TaskTag
	}
	var scores []float64
	for fold := range folds {
		from, to := fold*len(sentences)/folds, (fold+1)*len(sentences)/folds
		t, err := Train(ctx, slices.Concat(sentences[:from], sentences[to:]), o)
		if err != nil {
			return nil, err
		}
		score, err := t.score(ctx, sentences[from:to], o)
		if err != nil {
			return nil, err
		}
		scores = append(scores, score)
	}
	return scores, nil
}

func (t *Tagger) score(ctx context.Context, gold []corpus.Sentence, o Options) (float64, error) {
	if o.Task == TaskTag {
		report, err := t.Evaluate(ctx, gold, o.Unknown)
		return headline(report), err
	}
	report, err := t.EvaluateRaw(ctx, gold)
	return report.Words.F1, err
}
