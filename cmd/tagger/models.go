package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/urfave/cli/v2"

	"github.com/seqtag/seqtag/cmd/tagger/internal/command"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/en"
	"github.com/seqtag/seqtag/tagger/gse"
	"github.com/seqtag/seqtag/tagger/tokenize"
	"github.com/seqtag/seqtag/tagger/zh"
)

// modelFlags choose a model and say how it splits text.
type modelFlags struct {
	path, lang, tokenizer       string
	dicts                       []string
	modelEncoding, dictEncoding string
	noScheme                    bool
	unmapped                    bool   // a model is copied, so that its file may be written over
	stage                       string // that must answer
	preferredStage              string // that answers where a model has it, unless stage is set
}

func (f *modelFlags) flags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "model", Aliases: []string{"m"}, Usage: "use the `MODEL` from train, or a CRF++ text model",
			TakesFile: true, Destination: &f.path},
		&cli.StringFlag{Name: "lang", Usage: "use the built-in model for `LANG`: zh or en",
			DefaultText: "whichever suits each clause", Destination: &f.lang},
		&cli.StringFlag{Name: "tokenizer", Usage: "split raw text by `NAME`: zh, en, gse, chars, fields or a model file",
			TakesFile: true, DefaultText: "as the model does", Destination: &f.tokenizer},
		command.FilesFlag("dict", "keep the words in `FILE` whole: word [frequency] [tag]", &f.dicts),
		otherEncodingFlag("dict-encoding", "--dict", &f.dictEncoding),
		modelEncodingFlag(&f.modelEncoding),
		schemeFlag(&f.noScheme),
	}
}

func stageFlag(name *string) cli.Flag {
	return &cli.StringFlag{Name: "stage", Usage: "ask the stage called `NAME`, such as upos, xpos, lemma or entities; or all, for each column of CoNLL-U",
		DefaultText: "the model's main one", Destination: name}
}

func schemeFlag(off *bool) cli.Flag {
	return &cli.StringFlag{
		Name:  "scheme",
		Usage: "with `none`, no mask keeps BIO, BIOES and BMES labels legal",
		Action: func(_ *cli.Context, name string) error {
			*off = name == "none"
			if !*off {
				return command.Usagef("--scheme takes only none: the scheme itself is recognised from the labels")
			}
			return nil
		},
	}
}

// files lists what the flags make the command read.
func (f *modelFlags) files() []string { return append([]string{f.path, f.tokenizer}, f.dicts...) }

// withStage applies --stage to a tagger.
func withStage(t *tagger.Tagger, name string) (*tagger.Tagger, error) {
	if name == "" {
		return t, nil
	}
	return t.WithStage(name)
}

// models is the model that was asked for, or else the two built-in ones, each loaded
// when first needed.
type models struct {
	tagger.Model
	fixed *tagger.Tagger
	info  tagger.Info // of fixed; without one, only Stage is set
}

func openModels(con *command.Console, f modelFlags) (*models, error) {
	t, err := f.open()
	if err != nil {
		return nil, err
	}
	split, err := f.chooseSplitter()
	if err != nil {
		return nil, err
	}
	dict, err := readDictionary(con, f.dicts, f.dictEncoding, t)
	if err != nil {
		return nil, err
	}
	adapt := func(t *tagger.Tagger, err error) (*tagger.Tagger, error) {
		if err != nil {
			return nil, err
		}
		if f.noScheme {
			t = t.WithoutScheme()
		}
		return split(t), nil
	}
	if t == nil {
		chinese := func() (*tagger.Tagger, error) { return adapt(zh.Load()) }
		english := func() (*tagger.Tagger, error) { return adapt(en.Load()) }
		both := tagger.NewBilingual(chinese, english).WithDict(dict)
		if f.stage != "" {
			both, err = both.WithStage(f.stage)
		}
		return &models{Model: both, info: tagger.Info{Stage: f.stage}}, err
	}
	if preferred, err := t.WithStage(f.preferredStage); err == nil {
		t = preferred
	}
	if t, err = adapt(withStage(t, f.stage)); err != nil {
		return nil, err
	}
	t = t.WithDict(dict)
	return &models{t, t, t.Info()}, nil
}

// open returns the one model that the flags name, or nil.
func (f *modelFlags) open() (*tagger.Tagger, error) {
	switch {
	case f.path != "" && f.lang != "":
		return nil, command.Usagef("-m and --lang both choose a model; give one")
	case f.path != "":
		return f.openModel(f.path, f.modelEncoding, "--model-encoding")
	case builtIn(f.lang) != nil:
		return builtIn(f.lang)()
	case f.lang != "":
		return nil, command.Usagef("--lang is zh or en, not %q; for another language, train a model", f.lang)
	}
	return nil, nil
}

func (m *models) chooseStage(name string) (err error) {
	if m.fixed == nil {
		m.Model, err = m.Model.(*tagger.Bilingual).WithStage(name)
	} else {
		m.fixed, err = m.fixed.WithStage(name)
		m.Model = m.fixed
	}
	return err
}

// readyForText gives the built-in words to a model that cannot split raw text, and says
// how to make it whole. Training stores a segmenter, so only older and imported models lack one.
func (m *models) readyForText(con *command.Console, f *modelFlags) error {
	if m.info.Split != tagger.SplitByCaller || f.tokenizer != "" {
		return nil
	}
	words, err := zh.Load()
	if err != nil {
		return err
	}
	con.Warn(fmt.Errorf("%s holds no segmenter, so it borrows the built-in words, which change between releases; "+
		"give it its own with 'tagger train --task segment --init %[1]s -o NEW CORPUS', or choose with --tokenizer", f.path))
	m.fixed = m.fixed.WithSegmenter(words)
	m.Model, m.info = m.fixed, m.fixed.Info()
	return nil
}

// chooseSplitter returns what applies --tokenizer to a tagger.
func (f *modelFlags) chooseSplitter() (func(*tagger.Tagger) *tagger.Tagger, error) {
	name := f.tokenizer
	tokenizer := map[string]tokenize.Tokenizer{"en": tokenize.English{}, "chars": tokenize.Characters{}, "fields": tokenize.Fields{}}[name]
	var err error
	switch {
	case name == "gse":
		tokenizer, err = gse.Simplified()
	case name != "" && tokenizer == nil:
		other, err := f.openModel(name, "", "")
		if errors.Is(err, fs.ErrNotExist) {
			return nil, command.Usagef("--tokenizer is zh, en, gse, chars, fields or a model file, and there is no file %s", name)
		}
		return func(t *tagger.Tagger) *tagger.Tagger { return t.WithSegmenter(other) }, err
	}
	return func(t *tagger.Tagger) *tagger.Tagger { return t.WithTokenizer(tokenizer) }, err
}
