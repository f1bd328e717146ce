package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/textio"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/en"
	"github.com/seqtag/seqtag/tagger/zh"
)

type trainRun struct {
	*command.Console
	options tagger.Options
	input   corpus.Options
	l2      []float64

	output, dev, template, init, plot string
	lexicons, gazetteers              []string
	clusters, encoder                 string
	templateEncoding, lexiconEncoding string

	folds, megabytes int
	quiet            bool
	labelsWords      bool // the run learns labels, of a corpus that shows its words
}

func trainCommand(con *command.Console) *cli.Command {
	r := &trainRun{Console: con}
	return &cli.Command{
		Name:      "train",
		Usage:     "train a tagger or a segmenter on annotated text",
		ArgsUsage: "[CORPUS...]",
		Description: command.Describe("The corpus's format is recognised, and the defaults suit it. From Chinese words with\n"+
			"tags comes one model that segments and tags. Ctrl-C saves the best model so far as\nMODEL.interrupted.",
			"tagger train -o pos.model train.conllu",
			"tagger train -o treebank.model --label all train.conllu",
			"tagger train -o chunk.model --template chunking.template --dev dev.txt train.txt",
			"tagger train -o ner.model --gazetteer names.txt doccano-export.jsonl",
			"tagger train -o ner.model --encoder FacebookAI/roberta-base doccano-export.jsonl",
			"tagger train -o news.model --encoding gbk 199801.txt",
			"tagger train -o legal.model --init en legal.conllu",
			"tagger train -o pos.model --folds 5 --l2 0.1,0.5,2 train.conllu"),
		Flags:  r.flags(),
		Action: r.run,
	}
}

func (r *trainRun) flags() []cli.Flag {
	o := &r.options
	text := func(name, usage, byDefault string, value *string) cli.Flag {
		return &cli.StringFlag{Name: name, Usage: usage, DefaultText: byDefault, Destination: value}
	}
	number := func(name, usage, byDefault string, value *int) cli.Flag {
		return &cli.IntFlag{Name: name, Usage: usage, DefaultText: byDefault, Destination: value}
	}
	return slices.Concat([]cli.Flag{command.OutputFlag(&r.output)}, command.CorpusFlags(&r.input), []cli.Flag{
		text("method", "the `KIND` of model: crf or hmm", "crf, or that of --init", (*string)(&o.Method)),
		text("task", "learn only this `TASK`: tag or segment", "all that the corpus shows", (*string)(&o.Task)),
		text("unknown", "the label `MARK` means not annotated", "", &o.Unknown),
		schemeFlag(&o.NoScheme),
		text("template", "read feature templates from `FILE`", "a built-in set", &r.template),
		otherEncodingFlag("template-encoding", "--template", &r.templateEncoding),
		command.FilesFlag("lexicon", "train with the word list in `FILE`, or zh (the default for Chinese), or none", &r.lexicons),
		command.FilesFlag("gazetteer", "train with the phrases in `FILE`, each followed by its type", &r.gazetteers),
		&cli.StringFlag{Name: "clusters", Usage: "train with the word classes in `FILE`, or zh, en or none",
			DefaultText: "en for English, zh for Chinese up to 500,000 words", TakesFile: true, Destination: &r.clusters},
		otherEncodingFlag("lexicon-encoding", "--lexicon, --gazetteer and --clusters", &r.lexiconEncoding),
		text("encoder", "add the vectors of a pretrained encoder, by its `NAME` on the Hugging Face hub or its folder", "none, or that of --init", &r.encoder),
		text("stage", "train the stage called `NAME`: a new one, or one of --init", "that of --label, or entities, or labels", &o.Stage),
		text("reads", "let it see the labels of the `STAGE` of --init or of the built-in model, or of none",
			"words and tags, for Chinese entities or any with --init; earlier columns, for feats and lemma", &o.Reads),
		&cli.Float64Flag{Name: "l1", Usage: "add `X` times the weights' sizes to the objective, for a small model", Destination: &o.L1},
		&cli.StringFlag{Name: "l2", Usage: "add `X` times the weights' squares; with --folds, a list such as 0.1,1",
			DefaultText: "suits the task, and with --init the size of the corpus", Action: r.parseL2},
		number("min-count", "drop attributes seen fewer than `N` times", "1", &o.MinCount),
		&cli.Float64Flag{Name: "min-weight", Usage: "drop weights smaller than `X`, and keep the rest in 16 bits",
			DefaultText: "0.025 for built-in templates on over 500,000 tokens; 0.5 for a segmenter there", Destination: &o.MinWeight},
		text("weights", "which `PAIRS` of attribute and label get a weight: seen, all or frequent",
			"frequent, which is all for frequent attributes", (*string)(&o.Weights)),
		text("trainer", "`NAME`: lbfgs, to the optimum, or online, a few stochastic passes", "lbfgs; online for over 128 labels", (*string)(&o.Trainer)),
		number("iterations", "stop after `N` iterations or passes",
			"2000; 5 online; 50 for built-in templates on over 500,000 tokens, or an encoder on 30,000, without --l1", &o.Iterations),
		&cli.Uint64Flag{Name: "seed", Usage: "order the stochastic passes by `N`", Destination: &o.Seed},
		text("dev", "score the corpus in `FILE` at each iteration, and keep the best weights", "", &r.dev),
		&cli.IntFlag{Name: "patience", Usage: "stop after `N` iterations without a better --dev score; 0 only reports it",
			DefaultText: "50", Action: func(_ *cli.Context, n int) error { o.Patience = cmp.Or(n, -1); return nil }},
		text("init", "continue from `MODEL`, or from zh or en", "", &r.init),
		number("folds", "cross-validate on `K` folds first, and take the best --l2", "none", &r.folds),
		number("order", "the order `N` of an HMM: 1 or 2", "2", &o.Order),
		&cli.Float64Flag{Name: "smoothing", Usage: "multiply an HMM's pseudo-counts by `X`", DefaultText: "1",
			Action: func(_ *cli.Context, x float64) error { o.Smoothing = &x; return nil }},
		number("max-memory", "refuse to train if it needs over `MB` megabytes", "what is available", &r.megabytes),
		text("plot", "draw the learning curve in `FILE`.svg", "", &r.plot),
		command.ThreadsFlag(&o.Threads), command.QuietFlag(&r.quiet),
	})
}

func (r *trainRun) run(c *cli.Context) error {
	if err := r.configure(c); err != nil {
		return err
	}
	// Training holds a few large arrays without pointers: collecting often is cheap, and saves much memory.
	defer debug.SetGCPercent(debug.SetGCPercent(20))

	// The outputs are opened first, so that a bad path shows before any work is done.
	inputs := slices.Concat(c.Args().Slice(), r.lexicons, r.gazetteers, []string{r.dev, r.template, r.init, r.clusters})
	model, err := r.CreateModel(r.output, isModel, inputs...)
	if err != nil {
		return err
	}
	defer model.Discard()
	progress := newProgress(r.Stderr, r.quiet)
	r.options.Log, r.options.Preparing = progress.log, progress.prepare
	return r.WithPlot(r.plot, append(inputs, r.output), progress.drawCurve, func() error {
		sentences, err := r.read(c, progress)
		if err == nil && r.encoder != "" {
			err = r.openEncoder(c.Context, progress)
		}
		if err == nil && r.folds > 0 {
			err = r.crossValidate(c.Context, sentences, progress)
		}
		if err != nil || r.output == "" {
			return err
		}
		r.options.Progress = func(p tagger.Progress) {
			r.FinishIfInterrupted() // there is now a model to save
			progress.step(p)
		}
		t, err := tagger.Train(c.Context, sentences, r.options)
		progress.clear()
		if err != nil {
			return cmp.Or(r.rescue(t), err)
		}
		size, err := t.WriteTo(model)
		if err != nil {
			return err
		}
		if err := model.Commit(); err != nil {
			return err
		}
		r.suggestEncoder(t.Info(), progress)
		progress.log(fmt.Sprintf("wrote %s: %d bytes", r.output, size))
		return nil
	})
}

// configure checks the flags, and reads the small files that they name.
func (r *trainRun) configure(c *cli.Context) (err error) {
	o := &r.options
	o.MaxMemory = int64(min(r.megabytes, 1<<30)) << 20
	o.TemplateName, o.Label = r.template, r.input.Label
	switch {
	case r.output == "" && (r.folds == 0 || r.plot != ""):
		return command.Usagef("train needs -o MODEL")
	case r.output == "-" && r.folds > 0:
		return command.Usagef("--folds prints its scores to standard output, so -o needs a file")
	case c.IsSet("folds") && r.folds < 2:
		return command.Usagef("--folds needs a number from 2")
	case len(r.l2) > 1 && r.folds == 0:
		return command.Usagef("choosing --l2 from a list needs --folds")
	case c.IsSet("iterations") && o.Iterations < 1, c.Int("patience") < 0:
		return command.Usagef("--iterations needs a number from 1, and --patience one from 0")
	case c.IsSet("patience") && r.dev == "":
		return command.Usagef("--patience needs --dev")
	case r.input.Format == corpus.Text:
		return command.Usagef("raw text shows nothing to learn; for words between spaces pass --format words")
	}
	if r.init != "" {
		o.Init, err = openModel(r.init, "", "")
		if err != nil {
			return err
		}
	}
	if err := r.readTemplate(); err != nil {
		return err
	}
	if err := r.readWordLists(); err != nil {
		return err
	}
	if err := o.Check(); err != nil {
		return command.Usage(err)
	}
	if r.encoder != "" && o.Method == tagger.HMM { // before a long download
		return command.Usagef("an HMM learns from words alone: --encoder is for a CRF")
	}
	if r.plot != "" && !o.Iterates() {
		return command.Usagef("an HMM is trained by counting, so it has no learning curve for --plot")
	}
	return nil
}

func (r *trainRun) readTemplate() error {
	if r.template == "" {
		return nil
	}
	f, err := textio.Open(r.template)
	if err != nil {
		return err
	}
	defer f.Close()
	text, err := textio.ReadAll(f, r.template, r.templateEncoding)
	if strings.Contains(text, "\r") {
		return fmt.Errorf("%s: a carriage return is inside a line; save the file with LF or CRLF line endings", r.template)
	}
	r.options.Templates = cmp.Or(text, "\n") // an empty file is an error, not the built-in set
	return textio.WithEncodingFlag(err, "--template-encoding")
}

func (r *trainRun) read(c *cli.Context, progress *progress) ([]corpus.Sentence, error) {
	if r.options.Init != nil {
		r.input = withLearntColumns(r.input, r.options.Init.Info())
	}
	sentences, err := readTokens(c.Context, r.Console, c.Args().Slice(), r.input)
	if err != nil {
		return nil, err
	}
	r.options.Language = tagger.LanguageOf(sentences, zh.Language, en.Language)
	r.labelsWords = sentences[0].Labels != nil && sentences[0].Format != corpus.CRFsuite && r.options.Task != tagger.TaskSegment
	r.options.WordColumn = r.input.WordColumn
	r.options.Label = labelIn(r.input, sentences[0].Format)
	progress.describe("corpus", sentences, r.input)
	if r.dev != "" {
		r.options.Dev, err = readTokens(c.Context, r.Console, []string{r.dev}, r.input)
		if err != nil {
			return nil, err
		}
		progress.describe("dev", r.options.Dev, r.input)
	}
	return sentences, nil
}

func (r *trainRun) openEncoder(ctx context.Context, progress *progress) error {
	folder, err := fetchCheckpoint(ctx, r.encoder, progress)
	if err == nil {
		r.options.Encoder, err = tagger.OpenEncoder(folder, r.options.Threads)
	}
	return err
}

// suggestEncoder speaks up where one gains most: for a new tagger from a small corpus.
func (r *trainRun) suggestEncoder(info tagger.Info, progress *progress) {
	const mostSentences = 2000
	if r.encoder != "" || r.init != "" || info.Method != tagger.CRF || info.Sentences > mostSentences || !r.labelsWords {
		return
	}
	name := map[string]string{"zh": "google-bert/bert-base-chinese", "en": "FacebookAI/roberta-base"}[r.options.Language.Name]
	progress.log("note: on a corpus this small, --encoder " + cmp.Or(name, "FacebookAI/xlm-roberta-base") +
		" often gains several points, for a far larger and slower model")
}

// rescue saves an interrupted run's model, if there is one, under a name that no file has.
func (r *trainRun) rescue(t *tagger.Tagger) error {
	if t == nil {
		return nil
	}
	stem := r.output
	if info := command.StatPath(stem); stem == "-" || info != nil && !info.Mode().IsRegular() {
		stem = "model" // no file belongs beside a pipe or a device
	}
	path := stem + ".interrupted"
	for n := 2; command.StatPath(path) != nil; n++ {
		path = stem + ".interrupted" + strconv.Itoa(n)
	}
	if err := t.Save(path); err != nil {
		return err
	}
	fmt.Fprintf(r.Stderr, "tagger: saved the best model so far as %s; go on from it with --init\n", path)
	return context.Canceled
}
