package tagger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/plaintext"
	"github.com/seqtag/seqtag/tagger/eval"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// Evaluate has the main stage tag the words of gold sentences, and scores the labels.
// Tokens whose gold label is unknown, unless that is empty, are not scored.
func (t *Tagger) Evaluate(ctx context.Context, gold []corpus.Sentence, unknown string) (eval.LabelReport, error) {
	if t.pipeline.Labeller() == nil {
		return eval.LabelReport{}, ErrNoLabels
	}
	gold, err := usable(gold)
	if err != nil {
		return eval.LabelReport{}, err
	}
	return t.pipeline.Evaluate(ctx, t.pipeline.Main, gold, unknown, t.threads)
}

// EvaluateRaw splits and tags the raw text of gold sentences, and scores words
// and tags by their character spans. A sentence with no Text is its words joined.
func (t *Tagger) EvaluateRaw(ctx context.Context, gold []corpus.Sentence) (eval.WordReport, error) {
	gold, err := usable(gold)
	if err != nil {
		return eval.WordReport{}, err
	}
	p := t.pipeline
	if stage.ShowsWordMarks(gold, "") {
		gold = stage.JoinCharacters(gold)
	}
	spaced := !stage.WritingOf(stage.WordsOf(gold)).Unspaced && !p.Splitter().Kind.Traits().Unspaced
	// Labels that place a character in its word are the split itself, not tags.
	wordsOnly := p.Labeller() == nil || p.Main.Kind.Traits().MarksWords
	var scores eval.Words
	var tokens []Token
	for i := range gold {
		s, split := gold[i], t.AppendTags
		if s.Text == "" {
			s.Text, s.Offsets = s.Placed(func() bool { return spaced })
		}
		if text := new(plaintext.Origin).Clean(s.Text); text != s.Text { // as the gold words are
			s.Text, s.Offsets = text, nil
		}
		isFeatureless := s.Format == corpus.CoNLLU && s.Labels != nil && !s.LacksLabel(0) // where _ is a label
		if wordsOnly || !isFeatureless && !slices.ContainsFunc(s.Labels, func(label string) bool { return label != "_" }) {
			s.Labels, split = nil, t.AppendWords
		}
		tokens, err = split(tokens[:0], s.Text)
		if err != nil || ctx.Err() != nil {
			return eval.WordReport{}, cmp.Or(ctx.Err(), err)
		}
		if err := scores.AddAt(&s, tokens, p.WordList.Seen(s.Words)); err != nil {
			return eval.WordReport{}, stage.Located(&s, 0, err)
		}
	}
	return scores.Report()
}

// EvaluateEntities scores what Entities finds in the raw text of gold sentences,
// which have Ranges or labels that mark spans. A span is right if its type and its
// characters are. The report's tokens are characters, with BIO labels. If WithEntities
// has chosen types, the gold's other types do not count.
func (t *Tagger) EvaluateEntities(ctx context.Context, gold []corpus.Sentence) (eval.LabelReport, error) {
	st, err := t.pipeline.EntityStage()
	if err != nil && !t.entities.isDefault() { // rules alone answer
		st, err = t.pipeline.Main, nil
	}
	if err == nil {
		_, err = usable(gold)
	}
	if err != nil {
		return eval.LabelReport{}, err
	}
	// On characters, the two sides agree however each splits the text.
	reader := st.Definition
	reader.Scheme = cmp.Or(stage.SchemeOf(gold, "").Scheme, st.Scheme)
	spaced := !stage.WritingOf(stage.WordsOf(gold)).Unspaced
	characters := make([]corpus.Sentence, len(gold))
	for i := range gold {
		s := &gold[i]
		if s.Ranges == nil && s.Labels == nil {
			return eval.LabelReport{}, stage.Located(s, 0, stage.ErrNoGold)
		}
		text, entities := goldEntities(s, reader.SpansOf(s.Labels), spaced)
		entities = slices.DeleteFunc(entities, func(e Token) bool { return !t.scores(e.Label) })
		characters[i] = labelCharacters(text, entities)
		characters[i].File, characters[i].Line = s.File, s.Line
	}
	return stage.Comparison{Stage: &st.Definition, Gold: characters, Threads: t.threads}.Run(ctx, func(_, i int) ([]string, error) {
		entities, err := t.Entities(characters[i].Text)
		return labelCharacters(characters[i].Text, entities).Labels, stage.Located(&characters[i], 0, err)
	})
}

// goldEntities returns a sentence's ranges, or else some spans of its words.
func goldEntities(s *corpus.Sentence, spans []scheme.Span, spaced bool) (text string, entities []Token) {
	if s.Ranges != nil {
		for _, r := range s.Ranges {
			entities = append(entities, Token{Label: r.Type, Start: r.Start, End: r.End})
		}
		return s.Text, entities
	}
	text, offsets := stage.InOrder(s).Placed(func() bool { return spaced })
	for _, span := range spans {
		entities = append(entities, Token{Label: span.Type, Start: offsets[span.Start].Start, End: offsets[span.End-1].End})
	}
	return text, entities
}

func labelCharacters(text string, entities []Token) corpus.Sentence {
	s := corpus.Sentence{Text: text, Format: corpus.Text, Labels: []string{}}
	prefix := "B-"
	var origin plaintext.Origin
	for _, token := range (tokenize.Characters{}).AppendTokens(nil, origin.Clean(text)) {
		c := origin.InSource(stage.Span{Start: token.Start, End: token.End})
		for len(entities) > 0 && entities[0].End <= c.Start {
			entities = entities[1:]
			prefix = "B-"
		}
		label := "O"
		if len(entities) > 0 && entities[0].Start < c.End {
			label = prefix + cmp.Or(entities[0].Label, "span")
			prefix = "I-"
		}
		s.Words = append(s.Words, token.Text)
		s.Labels = append(s.Labels, label)
		s.Offsets = append(s.Offsets, corpus.Offsets(c))
	}
	return s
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
	if strings.EqualFold(o.Label, AllColumns) {
		return nil, errors.New("cross-validation gives one score, so it takes one column at a time")
	}
	if o.Task == "" && sentences[0].Labels != nil {
		o.Task = TaskTag
	}
	o.memo = o.vectorMemo()
	var scores []float64
	for fold := range folds {
		from, to := fold*len(sentences)/folds, (fold+1)*len(sentences)/folds
		t, err := Train(ctx, slices.Concat(sentences[:from], sentences[to:]), o)
		if err != nil {
			return nil, err
		}
		score, err := t.WithThreads(o.Threads).score(ctx, sentences[from:to], o)
		if err != nil {
			return nil, err
		}
		scores = append(scores, score)
	}
	return scores, nil
}

func (t *Tagger) score(ctx context.Context, gold []corpus.Sentence, o Options) (float64, error) {
	if o.Task == TaskTag {
		report, err := t.pipeline.Evaluate(ctx, t.pipeline.Main.Recalling(o.memo), gold, o.Unknown, t.threads)
		return stage.Headline(report), err
	}
	report, err := t.EvaluateRaw(ctx, gold)
	return report.Words.F1, err
}
