package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/eval"
)

// scorePredicted scores the last column of the files against the one before, as conlleval does.
func (r *evalRun) scorePredicted(ctx context.Context, args []string) (eval.LabelReport, error) {
	var scores eval.Labels
	// With the word column named, nothing is refused for where its words seem to be.
	options := corpus.Options{Format: corpus.Columns, Encoding: r.input.Encoding, Input: true}
	options.WordColumn = cmp.Or(r.input.WordColumn, "0")
	err := r.EachReader(ctx, args, options, func(reader *corpus.Reader) error {
		for {
			s, err := reader.Read()
			switch {
			case err == io.EOF:
				return nil
			case err != nil:
				return err
			case s.Len() == 0:
				continue
			case len(s.Extra) < 2:
				return atLine(&s, fmt.Errorf("--predicted needs a word, a gold label and a predicted one, "+
					"and the file has %d columns; 'tagger tag --format columns' adds predictions to a gold file", 1+len(s.Extra)))
			}
			last := len(s.Extra)
			if err := addPredicted(&scores, &s, s.Column(last-1), s.Column(last), r.unknown); err != nil {
				return err
			}
		}
	})
	if err != nil {
		return eval.LabelReport{}, err
	}
	report, err := scores.Report()
	if errors.Is(err, eval.ErrNoCommonLabels) { // its advice is for a model
		err = errors.New("the last two columns have no labels in common; put the gold labels just before the predicted ones")
	}
	return report, err
}

// addPredicted scores each run of annotated tokens by itself, so that no span crosses a gap.
func addPredicted(scores *eval.Labels, s *corpus.Sentence, gold, predicted []string, unknown string) error {
	for start := 0; start < len(gold); {
		end := len(gold)
		if gap := slices.Index(gold[start:], unknown); gap >= 0 {
			end = start + gap
		}
		if err := scores.AddAt(s, start, gold[start:end], predicted[start:end], nil); err != nil {
			return err
		}
		start = end + 1
	}
	return nil
}

// checkUntagged refuses gold whose last column is a tagger's output, against which
// that tagger would score 100%.
func checkUntagged(gold []corpus.Sentence, model tagger.Info) error {
	for len(gold) > 0 {
		n := 1
		for n < len(gold) && gold[n].File == gold[0].File {
			n++
		}
		if first := &gold[0]; first.Format == corpus.Columns && hasAddedColumn(gold[:n], model) {
			return fmt.Errorf("%s has a column more than the model learnt from, as a tagged file has; "+
				"score its last two columns with --predicted and no model, or name the gold column, as in %s",
				first.File, columnFlags(model.WordColumn, len(first.Extra)))
		}
		gold = gold[n:]
	}
	return nil
}

// columnFlags names both columns, since with --label the model's word column no longer applies.
func columnFlags(wordColumn string, label int) string {
	if wordColumn == "" {
		return fmt.Sprintf("--label %d", label)
	}
	return fmt.Sprintf("--word-column %s --label %d", wordColumn, label)
}

func hasAddedColumn(file []corpus.Sentence, model tagger.Info) bool {
	lastButOne := len(file[0].Extra)
	hasInnerLabels := slices.ContainsFunc(file[0].Extra, func(column []string) bool { return column == nil })
	switch {
	case file[0].Labels == nil || lastButOne == 0 || hasInnerLabels: // the last column is not the gold one
		return false
	case model.Width > 0 && lastButOne+2 <= model.Width+1:
		return lastButOne+2 == model.Width+1
	case lastButOne < model.Columns:
		return false
	}
	// The model does not say how wide its corpus was, but a gold column shows by its labels.
	tokens, known := 0, 0
	for i := range file {
		for _, cell := range file[i].Column(lastButOne) {
			tokens++
			if slices.Contains(model.Labels, cell) {
				known++
			}
		}
	}
	return 2*known > tokens
}
