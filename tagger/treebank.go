package tagger

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// AllColumns stands for the columns of a treebank: upos, xpos, feats and lemma. As Options.Label
// it is each that the corpus fills, and in WithStage each that the model has.
const AllColumns = stage.AllName

// A Lemma is an entry of a word list. Its Tag is one of the first stage that the lemmas read.
type Lemma struct{ Form, Tag, Lemma string }

// trainColumns adds a stage for each column in turn, which reads those before it.
func trainColumns(ctx context.Context, sentences []corpus.Sentence, o Options) (t *Tagger, err error) {
	if i := slices.IndexFunc(sentences, func(s corpus.Sentence) bool { return s.Format != corpus.CoNLLU }); i >= 0 {
		return nil, stage.Located(&sentences[i], 0, option.Errorf("%v learns the columns of CoNLL-U, and this corpus is in another format",
			option.Set("Label", AllColumns)))
	}
	var trained []string
	for _, column := range stage.ColumnNames {
		relabelled, isFilled := corpus.WithColumn(sentences, column)
		if !isFilled {
			o.logf("%s: left out, as the corpus has only _ there", column)
			continue
		}
		own := o.forColumn(column)
		if t != nil {
			own.Init, own.Task = t, TaskTag
		}
		if column == stage.XPOSName && len(trained) > 0 && own.Init.pipeline.Named(column) == nil {
			own.Reads = stage.UPOSName
		}
		o.logf("column: %s", column)
		next, trainErr := Train(ctx, relabelled, own)
		if next != nil {
			t, trained = next, append(trained, column)
		}
		if err = trainErr; err != nil {
			break
		}
	}
	switch {
	case err != nil && (t == nil || ctx.Err() == nil):
		return nil, err
	case t == nil:
		return nil, stage.Located(&sentences[0], 0, errors.New("the corpus has only _ for UPOS, XPOS, FEATS and LEMMA, so there is nothing to learn"))
	}
	m := t.pipeline.Model
	m.Main = cmp.Or(m.Named(trained[0]), m.Main) // an interrupted run may have only its segmenter
	return t.with(m, stage.Choices{}), err
}

// forColumn returns those of the options that bear on one column.
func (o Options) forColumn(column string) Options {
	dev, isFilled := corpus.WithColumn(o.Dev, column)
	if o.Dev = dev; !isFilled {
		o.Dev = nil
	}
	o.Label, o.Stage, o.amongColumns = column, column, true
	switch column {
	case stage.LemmaName:
		return Options{
			Label: column, Stage: column, Task: o.Task, Unknown: o.Unknown, Language: o.Language, Lemmas: o.Lemmas, Init: o.Init,
			Iterations: o.Iterations, Seed: o.Seed, Threads: o.Threads, Dev: o.Dev, Patience: o.Patience, Log: o.Log, Progress: o.Progress,
		}
	case stage.FeatsName:
		o.Encoder = nil // it would have to weigh every pair of labels
		if o.Unknown == "_" {
			o.Unknown = ""
		}
	default:
		o.Unknown = cmp.Or(o.Unknown, "_")
	}
	o.Lemmas = nil
	return o
}

func (o *Options) logf(format string, args ...any) {
	(&stage.Settings{Log: o.Log}).Logf(format, args...)
}

// checkColumns refuses the options that speak of a single stage.
func (o *Options) checkColumns() error {
	if strings.EqualFold(o.Label, AllColumns) && (o.Stage != "" || o.Reads != "" || o.Task == TaskSegment || o.Method == HMM) {
		return option.Errorf("%v trains a CRF for each column, which reads those before it: give no %v, %v, %v or %v",
			option.Set("Label", AllColumns), option.Named("Stage"), option.Named("Reads"), option.Set("Task", TaskSegment), option.Set("Method", HMM))
	}
	return nil
}
