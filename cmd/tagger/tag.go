package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
)

type tagRun struct {
	filter
	options  tagger.WriterOptions
	entities tagger.EntityOptions
}

func tagCommand(con *command.Console) *cli.Command {
	var r tagRun
	return &cli.Command{
		Name:      "tag",
		Usage:     "label raw text, or a file of tokens",
		ArgsUsage: "[FILE...]",
		Description: command.Describe("The input is raw text unless --format says otherwise, its name ends in .conllu or\n"+
			".jsonl, or the model reads further columns. Each line of text gives one line of\nword/TAG.",
			"echo '他在北京读书。' | tagger tag",
			"tagger tag -m pos.model --format words sentences.txt",
			"tagger tag -m treebank.model --stage all news.txt",
			"tagger tag -m chunk.model --format columns --nbest 5 test.txt",
			"tagger tag --to jsonl --marginals -o tagged.jsonl news.txt"),
		Flags: append(r.flags(), command.ToFlag(&r.to), command.LabelFlag(&r.input.Label), command.WordColumnFlag(&r.input.WordColumn),
			stageFlag(&r.stage),
			&cli.IntFlag{Name: "nbest", Usage: "give the `N` best readings with their probabilities",
				DefaultText: "the best alone", Destination: &r.options.NBest},
			&cli.BoolFlag{Name: "marginals", Usage: "give the probability of each chosen label, and of the whole reading", Destination: &r.options.Marginals},
			&cli.BoolFlag{Name: "all-marginals", Usage: "give the probability of every label", Destination: &r.options.AllMarginals},
			&cli.BoolFlag{Name: "pinned", Usage: "keep the input's labels, except _; A|B allows either", Destination: &r.options.Pinned}),
		Action: func(c *cli.Context) error {
			if c.IsSet("nbest") && (r.options.NBest < 1 || r.options.NBest > tagger.MaxNBest) {
				return command.Usagef("--nbest needs a number from 1 to %d", tagger.MaxNBest)
			}
			if r.options.Pinned && (r.input.Format == corpus.Text || r.input.Format == corpus.Words) {
				return command.Usagef("--pinned needs input with labels, which --format %s has not; use slash or columns", r.input.Format)
			}
			r.useLabel(r.input.Label)
			return r.tag(con, c)
		},
	}
}

func (r *tagRun) tag(con *command.Console, c *cli.Context) (err error) {
	r.models, err = openModels(con, r.modelFlags)
	if err != nil {
		return err
	}
	info := r.models.info
	if err := r.models.chooseEntities(r.entities); err != nil {
		return err
	}
	masks := r.options.Answer == tagger.Masked
	if masks && r.entities.Types == nil && !r.models.findsEntities() {
		return command.Usagef("%s finds no entities, so no name would be masked; to mask the values alone, add --types all", r.path)
	}
	if info.Task == tagger.TaskSegment && !choosesEntities(r.entities) {
		return fmt.Errorf("%s: %w", r.path, tagger.ErrNoLabels)
	}
	if err := r.models.checkGives(r.input.Label); err != nil {
		return err
	}
	r.chooseInput()
	err = r.run(con, c, r.start)
	if errors.As(err, new(readError)) && !c.IsSet("format") && info.Columns > 1 {
		return fmt.Errorf("%w\n%s reads %d columns, so its input is read as columns: a token a line", err, r.path, info.Columns)
	}
	return err
}

func (r *tagRun) chooseInput() {
	switch info := r.models.info; {
	case r.input.Format != "":
	case info.Attributes:
		r.input.Format = corpus.CRFsuite
	case info.Columns > 1 || r.input.WordColumn != "":
		r.input.Format = corpus.Columns
	}
	r.input.Pinned = r.options.Pinned
	r.input.MaxTokens = tagger.MaxSentenceTokens
	r.input = withLearntLabel(r.input, r.models.info)
}

func (r *tagRun) chooseOutput(from corpus.Format) (corpus.Format, error) {
	isWeighed := r.options.NBest > 0 || r.options.Marginals || r.options.AllMarginals
	switch {
	case r.stage == tagger.AllColumns:
		return r.chooseOutputOfColumns(from, isWeighed)
	case r.to == corpus.Spans && r.options.NBest == 0 && !r.options.AllMarginals:
		return r.to, nil
	case r.to != "" && isWeighed && r.to != corpus.Columns && r.to != corpus.JSONL:
		return "", command.Usagef("--to %s has no place for these probabilities; use columns or jsonl", r.to)
	case r.to != "":
		return r.to, nil
	case from.HasOffsets() || from == corpus.Brat:
		return corpus.JSONL, nil
	case isWeighed:
		return corpus.Columns, nil
	case from == corpus.Text || from == corpus.Words:
		return corpus.Slash, nil
	}
	return from, nil
}

// chooseOutputOfColumns keeps to the formats that have room for several labels of a token.
func (r *tagRun) chooseOutputOfColumns(from corpus.Format, isWeighed bool) (corpus.Format, error) {
	switch {
	case r.input.Label != "" && r.input.LabelIn == "" && !strings.EqualFold(r.input.Label, tagger.AllColumns) && !r.options.Pinned:
		return "", command.Usagef("--stage all fills each column from its own stage, so it takes no --label")
	case r.to == corpus.JSONL || r.to == "" && (isWeighed || from.HasOffsets() || from == corpus.Brat):
		return corpus.JSONL, nil
	case !isWeighed && (r.to == "" || r.to == corpus.CoNLLU):
		return corpus.CoNLLU, nil
	}
	return "", command.Usagef("--to %s has no place for all that is asked of --stage all; use jsonl, or conllu without probabilities", r.to)
}

func (r *tagRun) start(from corpus.Format) (o tagger.WriterOptions, err error) {
	o = r.options
	if o.Format, err = r.chooseOutput(from); err != nil {
		return o, err
	}
	o.Label = labelIn(r.input, o.Format)
	if from != corpus.CoNLLU && isNumber(r.input.Label) && r.input.LabelIn != corpus.CoNLLU {
		o.Label = "" // a number there names a column of the input
	}
	if r.stage == tagger.AllColumns {
		o.Label = cmp.Or(conlluColumnName(r.models.info.Stage), "upos")
	}
	if o.Format == corpus.CoNLLU && o.Label == "" {
		err = r.models.checkFitsUPOS()
	}
	return o, err
}
