package stage

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/internal/parallel"
	"github.com/seqtag/seqtag/tagger/eval"
	"github.com/seqtag/seqtag/tagger/tokenize"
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

// A comparison scores predicted labels against gold ones.
type comparison struct {
	gold    []corpus.Sentence
	unknown string
	threads int
	known   func(words []string) []bool // may be nil
}

func (c comparison) run(ctx context.Context, predict func(worker, i int) ([]string, error)) (eval.LabelReport, error) {
	predicted := make([][]string, len(c.gold))
	errs := make([]error, len(c.gold))
	parallel.Do(parallel.Workers(c.threads), len(c.gold), func(worker, i int) {
		errs[i] = ctx.Err()
		if errs[i] == nil {
			predicted[i], errs[i] = predict(worker, i)
		}
	})
	var scores eval.Labels
	for i := range c.gold {
		if errs[i] != nil {
			return eval.LabelReport{}, errs[i]
		}
		if err := c.add(&scores, &c.gold[i], predicted[i]); err != nil {
			return eval.LabelReport{}, err
		}
	}
	return scores.Report()
}

var errNoGold = errors.New("there are no gold labels to score against: check the format, or score the words of raw text")

// add scores each run of annotated tokens by itself, so that no span crosses a gap.
func (c comparison) add(scores *eval.Labels, s *corpus.Sentence, predicted []string) error {
	if s.Labels == nil {
		return Located(s, 0, errNoGold)
	}
	for start, end := 0, 0; start < s.Len(); start = end + 1 {
		end = start
		for end < s.Len() && !Unannotated(s, end, c.unknown) {
			end++
		}
		if end < s.Len() && c.unknown == "" {
			return Located(s, end, option.Errorf("%q has no gold label in this column: choose another column, "+
				"or name _ as the unknown mark (%v)", s.Words[end], option.Set("Unknown", "_")))
		}
		var known []bool
		if c.known != nil && start < end {
			known = c.known(s.Words[start:end])
		}
		where := func(t int) string { return s.Where(start + t) }
		if err := scores.AddAt(where, s.Labels[start:end], predicted[start:end], known); err != nil {
			return Located(s, start, err)
		}
	}
	return nil
}

// Evaluate scores a stage's labels on the tokens of gold sentences.
func (p *Pipeline) Evaluate(ctx context.Context, st *Stage, gold []corpus.Sentence, unknown string, threads int) (eval.LabelReport, error) {
	c := comparison{gold: gold, unknown: unknown, threads: threads}
	if len(st.words()) > 0 {
		c.known = st.known
	}
	return c.run(ctx, func(_, i int) ([]string, error) {
		tagging, err := p.Label(st, &gold[i], Query{})
		if err != nil {
			return nil, err
		}
		return tagging.Readings[0].Labels, nil
	})
}

// EvaluateWords splits and tags the raw text of gold sentences.
func (p *Pipeline) EvaluateWords(ctx context.Context, gold []corpus.Sentence) (eval.WordReport, error) {
	if ShowsWordMarks(gold, "") {
		gold = JoinCharacters(gold)
	}
	spaced := !WritingOf(WordsOf(gold)).Unspaced && p.Splitter().Kind != Segmenter
	// Labels that place a character in its word are the split itself, not tags.
	wordsOnly := p.Labeller() == nil || p.Main.Kind == WordMarks
	var scores eval.Words
	var tokens []Token
	for i := range gold {
		s := &gold[i]
		text, goldLabels, split := s.Text, s.Labels, p.AppendTags
		if text == "" {
			text, _ = s.Placed(func() bool { return spaced })
		}
		if wordsOnly || !slices.ContainsFunc(s.Labels, func(label string) bool { return label != "_" }) {
			goldLabels, split = nil, p.AppendWords
		}
		var err error
		tokens, err = split(tokens[:0], text)
		if err != nil || ctx.Err() != nil {
			return eval.WordReport{}, cmp.Or(ctx.Err(), err)
		}
		var words, labels []string
		for _, token := range tokens {
			words = append(words, token.Text)
			if goldLabels != nil {
				labels = append(labels, token.Label)
			}
		}
		if err := scores.Add(s.Words, goldLabels, words, labels, p.wordList().known(s.Words)); err != nil {
			return eval.WordReport{}, Located(s, 0, err)
		}
	}
	return scores.Report()
}

// EvaluateEntities finds the entities in the raw text of gold sentences, which have
// Ranges or labels that mark spans. It scores them as BIO labels on characters,
// where the two sides agree however each splits the text.
func (p *Pipeline) EvaluateEntities(ctx context.Context, st *Stage, gold []corpus.Sentence, threads int) (eval.LabelReport, error) {
	goldScheme := cmp.Or(SchemeOf(gold, "").Scheme, st.Scheme)
	spaced := !WritingOf(WordsOf(gold)).Unspaced
	characters := make([]corpus.Sentence, len(gold))
	for i := range gold {
		s := &gold[i]
		if s.Ranges == nil && s.Labels == nil {
			return eval.LabelReport{}, Located(s, 0, errNoGold)
		}
		text, entities := goldEntities(s, goldScheme, spaced)
		characters[i] = corpus.Sentence{Text: text, Format: corpus.Text, File: s.File, Line: s.Line}
		characters[i].Words, characters[i].Labels = labelCharacters(text, entities)
	}
	return comparison{gold: characters, threads: threads}.run(ctx, func(_, i int) ([]string, error) {
		entities, err := p.Entities(st, characters[i].Text)
		_, labels := labelCharacters(characters[i].Text, entities)
		return labels, Located(&characters[i], 0, err)
	})
}

func goldEntities(s *corpus.Sentence, goldScheme scheme.Scheme, spaced bool) (text string, entities []Token) {
	if s.Ranges != nil {
		for _, r := range s.Ranges {
			entities = append(entities, Token{Label: r.Type, Start: r.Start, End: r.End})
		}
		return s.Text, entities
	}
	text, offsets := inOrder(s).Placed(func() bool { return spaced })
	for _, span := range goldScheme.Spans(s.Labels) {
		entities = append(entities, Token{Label: span.Type, Start: offsets[span.Start].Start, End: offsets[span.End-1].End})
	}
	return text, entities
}

func labelCharacters(text string, entities []Token) (characters, labels []string) {
	labels = []string{}
	prefix := "B-"
	for _, c := range (tokenize.Characters{}).AppendTokens(nil, text) {
		for len(entities) > 0 && entities[0].End <= c.Start {
			entities = entities[1:]
			prefix = "B-"
		}
		label := "O"
		if len(entities) > 0 && entities[0].Start < c.End {
			label = prefix + cmp.Or(entities[0].Label, "span")
			prefix = "I-"
		}
		characters = append(characters, c.Text)
		labels = append(labels, label)
	}
	return characters, labels
}
