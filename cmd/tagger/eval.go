package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/cmd/tagger/internal/plot"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/eval"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

type evalRun struct {
	*command.Console
	modelFlags
	input                 corpus.Options
	output, unknown, plot string
	raw, json, predicted  bool
	listsMistakes         bool
	offsets               corpus.Unit
	threads               int
	entities              tagger.EntityOptions

	labels eval.LabelReport
}

func evalCommand(con *command.Console) *cli.Command {
	r := &evalRun{Console: con}
	return &cli.Command{
		Name:      "eval",
		Usage:     "score a model against annotated text",
		ArgsUsage: "[GOLD...]",
		Description: command.Describe("The model tags the gold words, or with --raw their text, where its words are scored\n"+
			"too. Chinese words without labels, or a model that only segments, imply --raw.",
			"tagger eval -m pos.model test.conllu",
			"tagger eval --lang zh --raw test.conllu",
			"tagger eval --predicted tagged.txt",
			"tagger eval -m ner.model --errors test.jsonl",
			"tagger eval -m ner.model --json --plot confusion.svg test.txt"),
		Flags: slices.Concat(r.flags(), command.CorpusFlags(&r.input), entityFlags(&r.entities), []cli.Flag{
			&cli.BoolFlag{Name: "raw", Usage: "start from raw text, and score words and tags by character span", Destination: &r.raw},
			&cli.BoolFlag{Name: "predicted", Usage: "use no model: the last two columns are gold and predicted", Destination: &r.predicted},
			&cli.StringFlag{Name: "unknown", Usage: "leave out tokens whose gold label is `MARK`", Destination: &r.unknown},
			&cli.BoolFlag{Name: "json", Usage: "write JSON, with scores from 0 to 1", Destination: &r.json},
			&cli.BoolFlag{Name: "errors", Usage: "in place of scores, write a line of JSON for each sentence with a mistake",
				Destination: &r.listsMistakes},
			command.OffsetsFlag(&r.offsets),
			&cli.StringFlag{Name: "plot", Usage: "draw the confusion matrix in `FILE`.svg", TakesFile: true, Destination: &r.plot},
			stageFlag(&r.stage), command.OutputFlag(&r.output), command.ThreadsFlag(&r.threads), command.QuietFlag(new(bool)),
		}),
		Action: func(c *cli.Context) error {
			switch {
			case r.predicted && slices.ContainsFunc([]string{"model", "lang", "tokenizer", "dict", "raw", "label", "stage"}, c.IsSet):
				return command.Usagef("--predicted scores the last two columns as they are, so it takes no model, --raw or --label")
			case choosesEntities(r.entities) && (r.predicted || r.unknown != ""):
				return command.Usagef("--types and --pattern score entities from raw text, so they take no --predicted or --unknown")
			case r.predicted && r.input.Format != "" && r.input.Format != corpus.Columns:
				return command.Usagef("--predicted reads columns, not %s", r.input.Format)
			case r.input.Format == corpus.Text:
				return command.Usagef("raw text has no gold words or labels; --raw takes the text from an annotated corpus")
			case r.offsets != "" && !r.listsMistakes:
				return command.Usagef("--offsets is for the output of --errors; to say what a corpus's ranges count, use --input-offsets")
			case r.raw && r.unknown != "":
				return command.Usagef("--unknown leaves out gold words, which --raw cannot do; give one of them")
			}
			r.useLabel(r.input.Label)
			inputs := slices.Concat(c.Args().Slice(), r.files())
			return r.WithPlot(r.plot, append(inputs, r.output), r.drawConfusion, func() error {
				return r.WriteOutput(r.output, inputs, func(out *command.Output) error { return r.run(c, out) })
			})
		},
	}
}

func (r *evalRun) run(c *cli.Context, out io.Writer) error {
	if r.predicted {
		report, err := r.scorePredicted(c.Context, c.Args().Slice())
		if err != nil {
			return err
		}
		return r.writeLabels(out, report)
	}
	models, err := openModels(r.Console, r.modelFlags)
	if err != nil {
		return err
	}
	if err := models.chooseEntities(r.entities); err != nil {
		return err
	}
	gold, err := r.ReadCorpus(c.Context, c.Args().Slice(), withLearntColumns(r.input, models.info))
	if err != nil {
		return err
	}
	if r.raw || gold[0].Labels == nil || choosesEntities(r.entities) {
		if err := models.readyForText(r.Console, &r.modelFlags); err != nil {
			return err
		}
	}
	t, err := r.pickFor(gold, models)
	if err != nil {
		return err
	}
	t = t.WithThreads(r.threads)
	if r.stage == tagger.AllColumns {
		return r.scoreColumns(c.Context, out, t, gold)
	}
	if choosesEntities(r.entities) {
		if spanTypes(gold, "") == nil && !t.Info().Records {
			return errors.New("--types and --pattern score entities, and the gold marks none")
		}
		return r.scoreEntities(c, out, t, gold)
	}
	together := false // several stages give the gold's types, so they are scored as they answer
	if types := spanTypes(gold, r.unknown); r.stage == "" && types != nil {
		stages := stagesGiving(types, t.Info())
		together = len(stages) > 1 && r.unknown == ""
		if len(stages) > 0 && !together {
			t, _ = t.WithStage(stages[0])
		}
	}
	if r.stage != "" && gold[0].Ranges != nil && t.Info().Scheme == scheme.None && !t.Info().Records {
		return fmt.Errorf("the gold has spans, and the stage %s marks none; name another stage, or none", r.stage)
	}
	if r.input.Label == "" {
		if err := checkUntagged(gold, t.Info()); err != nil {
			return err
		}
	}
	if together || r.scoresEntitiesFromText(gold, t.Info()) {
		return r.scoreEntities(c, out, t, gold)
	}
	if r.raw || gold[0].Labels == nil && t.Info().Split != tagger.SplitEnglish && t.Info().Split != tagger.SplitFields || t.Labels() == nil {
		if r.plot != "" {
			return command.Usagef("--plot draws the confusions of labels on gold words, which scoring raw text does not give")
		}
		report, err := t.EvaluateRaw(c.Context, gold)
		switch {
		case err != nil:
			return err
		case r.listsMistakes:
			return writeMistakes(out, report.Mistakes(), r.offsets)
		case r.json:
			return writeJSON(out, report)
		}
		printWords(out, report)
		return nil
	}
	report, err := t.Evaluate(c.Context, gold, r.unknown)
	if err != nil {
		return err
	}
	if t.Info().Stage == "lemma" && !r.json && r.plot == "" {
		report.Labels = nil // a row for each would list the vocabulary
	}
	return r.writeLabels(out, report)
}

func (r *evalRun) scoreEntities(c *cli.Context, out io.Writer, t *tagger.Tagger, gold []corpus.Sentence) error {
	report, err := t.EvaluateEntities(c.Context, gold)
	if err != nil {
		return err
	}
	return r.writeLabels(out, report)
}

// pickFor returns the one tagger that scores a whole corpus.
func (r *evalRun) pickFor(gold []corpus.Sentence, models *models) (*tagger.Tagger, error) {
	if models.fixed != nil {
		return models.fixed, nil
	}
	var sample string // a single line may not show the corpus's language
	for i := range min(len(gold), 200) {
		sample += textOf(&gold[i]) + " "
	}
	chinese := 0
	for i := range gold {
		if tokenize.IsChinese(textOf(&gold[i])) {
			chinese++
		}
	}
	if 5*min(chinese, len(gold)-chinese) > len(gold) {
		r.Warn(fmt.Errorf("%d of %d sentences are Chinese, but one built-in model scores them all; "+
			"score each language in a file of its own", chinese, len(gold)))
	}
	return models.Model.(*tagger.Bilingual).For(sample)
}

func textOf(s *corpus.Sentence) string { return cmp.Or(s.Text, strings.Join(s.Words, " ")) }

// spanTypes returns the types of the gold's spans, or nil if it does not mark any.
func spanTypes(gold []corpus.Sentence, unknown string) map[string]bool {
	sequences := make([][]string, len(gold))
	for i := range gold {
		sequences[i] = gold[i].Labels
	}
	marks := scheme.Detect(sequences, unknown).Scheme
	if marks == scheme.None && gold[0].Ranges == nil {
		return nil
	}
	types := map[string]bool{}
	for i := range gold {
		for _, span := range append(marks.Spans(gold[i].Labels), gold[i].Ranges...) {
			types[span.Type] = true
		}
	}
	return types
}

// stagesGiving returns as few stages as give all that the model has of some types,
// or else the first that marks spans. The main stage comes first.
func stagesGiving(types map[string]bool, model tagger.Info) (names []string) {
	stages := slices.DeleteFunc(model.Stages, func(s tagger.StageSummary) bool { return s.SpanTypes == nil })
	if main := slices.IndexFunc(stages, func(s tagger.StageSummary) bool { return s.Name == model.Stage }); main > 0 {
		stages[0], stages[main] = stages[main], stages[0]
	}
	for _, stage := range stages {
		wanted := len(types)
		for _, spanType := range stage.SpanTypes {
			delete(types, spanType)
		}
		if len(types) < wanted {
			names = append(names, stage.Name)
		}
	}
	if names == nil && len(stages) > 0 {
		return []string{stages[0].Name}
	}
	return names
}

// scoresEntitiesFromText reports whether the gold has no tokens that the model could be
// given: it has only ranges, or Chinese words for a model of characters, or --raw says so.
func (r *evalRun) scoresEntitiesFromText(gold []corpus.Sentence, model tagger.Info) bool {
	if gold[0].Ranges != nil {
		return true
	}
	main := slices.IndexFunc(model.Stages, func(s tagger.StageSummary) bool { return s.Name == model.Stage })
	if main < 0 || strings.Join(model.Stages[main].SpanTypes, "") == "" || gold[0].Labels == nil || r.unknown != "" {
		return false
	}
	hasChineseWords := slices.ContainsFunc(gold, func(s corpus.Sentence) bool {
		return slices.ContainsFunc(s.Words, func(word string) bool {
			return utf8.RuneCountInString(word) > 1 && strings.IndexFunc(word, func(c rune) bool { return !unicode.Is(unicode.Han, c) }) < 0
		})
	})
	return r.raw || model.Split == tagger.SplitCharacters && hasChineseWords
}

func (r *evalRun) writeLabels(out io.Writer, report eval.LabelReport) error {
	const mostStrays = 10
	for _, stray := range report.Strays[:min(len(report.Strays), mostStrays)] {
		r.Warn(fmt.Errorf("%s: %q is no label of the scheme, and counts as outside a span", stray.Where, stray.Label))
	}
	if len(report.LeftOut) > 0 {
		r.Warn(fmt.Errorf("spans of %s are not scored, as neither the gold nor the corpus that adapted the model marks them",
			strings.Join(report.LeftOut, ", ")))
	}
	r.labels = report
	switch {
	case r.listsMistakes:
		return writeMistakes(out, report.Mistakes(), r.offsets)
	case r.json:
		return writeJSON(out, report)
	}
	printLabels(out, report)
	return nil
}

func writeMistakes(w io.Writer, mistakes []eval.Mistake, unit corpus.Unit) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, m := range mistakes {
		count := unit.Counter(m.Text)
		for _, items := range [][]eval.Item{m.Wanted, m.Found} {
			for i, item := range items {
				items[i].Start, items[i].End = count(item.Start), count(item.End)
			}
		}
		if err := encoder.Encode(m); err != nil {
			return err
		}
	}
	return nil
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func (r *evalRun) drawConfusion(w io.Writer) error {
	var names []string
	counts := make([][]int, len(r.labels.Labels))
	for i, label := range r.labels.Labels {
		names = append(names, label.Name)
		counts[i] = make([]int, len(counts))
		counts[i][i] = label.Correct
	}
	for _, c := range r.labels.Confusions {
		counts[slices.Index(names, c.Gold)][slices.Index(names, c.Predicted)] = c.Count
	}
	return plot.Confusion(w, names, counts)
}
