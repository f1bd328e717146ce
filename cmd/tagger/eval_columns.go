package main

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
)

// scoreColumns scores each column of a treebank that both the model and the gold have.
func (r *evalRun) scoreColumns(ctx context.Context, out io.Writer, t *tagger.Tagger, gold []corpus.Sentence) error {
	if r.plot != "" || r.listsMistakes || choosesEntities(r.entities) {
		return command.Usagef("--plot, --errors, --types and --pattern are for one stage: name it in place of all")
	}
	reports := map[string]any{}
	var rows [][2]string
	for _, column := range columnNames {
		sentences, isFilled := corpus.WithColumn(gold, column)
		staged, err := t.WithStage(column)
		if err != nil || !isFilled {
			continue
		}
		report, summary, err := r.scoreColumn(ctx, staged, sentences, column)
		if err != nil {
			return err
		}
		reports[column] = report
		rows = append(rows, [2]string{column, summary})
	}
	switch {
	case len(rows) == 0:
		return errors.New("the gold fills no column of CoNLL-U that the model gives")
	case r.json:
		return writeJSON(out, reports)
	}
	table(out, func(row func(string, ...any)) {
		for _, cells := range rows {
			row("%s\t%s", cells[0], cells[1])
		}
	})
	return nil
}

func (r *evalRun) scoreColumn(ctx context.Context, t *tagger.Tagger, gold []corpus.Sentence, column string) (report any, summary string, err error) {
	if r.raw {
		words, err := t.EvaluateRaw(ctx, gold)
		return words, "F1 " + f1(*cmp.Or(words.Tagged, &words.Words)), err
	}
	unknown := cmp.Or(r.unknown, "_")
	if unknown == "_" && (column == "feats" || column == "lemma") {
		unknown = "" // they know what their _ means
	}
	labels, err := t.Evaluate(ctx, gold, unknown)
	return labels, accuracy(labels), err
}
