package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
)

// columnNames are those of the columns of CoNLL-U that a stage can fill, and of such stages.
var columnNames = []string{"upos", "xpos", "feats", "lemma"}

// useLabel has --label, if it names a column or all, choose the stage. The built-in models must have it.
func (f *modelFlags) useLabel(label string) {
	if strings.EqualFold(label, tagger.AllColumns) {
		f.stage = cmp.Or(f.stage, tagger.AllColumns)
	}
	if isNumber(label) {
		return
	}
	f.preferredStage = conlluColumnName(label)
	if f.path == "" {
		f.stage = cmp.Or(f.stage, f.preferredStage)
	}
}

// checkGives refuses a --label that names a CoNLL-U column of other labels than the model's.
func (m *models) checkGives(label string) error {
	wanted := conlluColumnName(label)
	learnt := "upos"
	switch {
	case wanted == "" || isNumber(label) && m.info.Format != corpus.CoNLLU || m.info.Stage == wanted:
		return nil
	case m.info.Stage != "" && m.info.Format != corpus.CoNLLU && m.hasStage(wanted):
		return fmt.Errorf("the labels of the stage %s do not belong under %s; give only one of --stage and --label", m.info.Stage, wanted)
	case m.fixed == nil:
		return nil
	case m.info.Format == corpus.CoNLLU:
		learnt = cmp.Or(conlluColumnName(m.info.Label), m.info.Label, "upos")
	case !areUPOS(m.info.Labels):
		return nil
	}
	if learnt != wanted {
		return fmt.Errorf("the model gives %s labels, which do not belong under %s; leave out --label, or train a model with --label %[2]s",
			learnt, wanted)
	}
	return nil
}

// checkFitsUPOS refuses to write one stage's labels over those of the model's upos stage.
func (m *models) checkFitsUPOS() error {
	if m.info.Stage == "" || m.info.Stage == "upos" || m.info.Stage == tagger.AllColumns || m.info.Format == corpus.CoNLLU || !m.hasStage("upos") {
		return nil
	}
	return fmt.Errorf("CoNLL-U has no column for the labels of the stage %s; use --to columns, or --stage upos", m.info.Stage)
}

// hasStage reports whether a stage for a column exists. The built-in models have refused one that they lack.
func (m *models) hasStage(name string) bool {
	return m.fixed == nil || slices.ContainsFunc(m.info.Stages, func(s tagger.StageSummary) bool { return s.Name == name })
}

func conlluColumnName(label string) string {
	if name := strings.ToLower(label); slices.Contains(columnNames, name) {
		return name
	}
	return map[string]string{"2": "lemma", "3": "upos", "4": "xpos", "5": "feats"}[label]
}

func areUPOS(labels []string) bool {
	upos := strings.Fields("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
	return !slices.ContainsFunc(labels, func(label string) bool { return !slices.Contains(upos, label) })
}

// withLearntLabel makes --label default to the column that a model learnt, in files
// that have that column too.
func withLearntLabel(o corpus.Options, model tagger.Info) corpus.Options {
	switch {
	case o.Label != "":
	case isNumber(model.Label):
		o.Label, o.LabelIn = model.Label, model.Format
	case model.Label == "" && slices.Contains(columnNames[1:], model.Stage):
		o.Label, o.LabelIn = model.Stage, corpus.CoNLLU
	default:
		o.Label, o.LabelIn = model.Label, corpus.CoNLLU
	}
	return o
}

// withLearntColumns is withLearntLabel for a corpus, whose words then lie where they did in training too.
func withLearntColumns(o corpus.Options, model tagger.Info) corpus.Options {
	if o.Label == "" && o.WordColumn == "" {
		o.WordColumn = model.WordColumn
	}
	return withLearntLabel(o, model)
}

// labelIn returns the --label that holds for a format.
func labelIn(o corpus.Options, format corpus.Format) string {
	if o.LabelIn != "" && o.LabelIn != format {
		return ""
	}
	return o.Label
}

func isNumber(label string) bool {
	_, err := strconv.Atoi(label)
	return err == nil
}
