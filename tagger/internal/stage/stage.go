// Package stage runs a model, which is an ordered list of stages. The first splits
// text into words. Each of the others labels words or characters, and may read
// what earlier stages give.
//
// What a stage reads and gives is its [Kind]. How it weighs labels is its [Scorer].
package stage

import (
	"slices"
	"strings"
	"sync"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/models/lattice"
	"github.com/seqtag/seqtag/tagger/internal/template"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// A Token is a piece of a text.
type Token = tokenize.Token

// The names that stages get unless their trainer chooses another.
const (
	SplitName    = "split"
	UPOSName     = "upos"
	XPOSName     = "xpos"
	EntitiesName = "entities"
	LabelsName   = "labels"
)

// A Definition is all that a stage owns, apart from its scorer.
type Definition struct {
	Name string
	Kind Kind
	// Inputs are the stages that it reads. They stay what they were in training,
	// whatever becomes of the model's list, so nothing can change its answers.
	Inputs []*Stage

	Labels    []string
	Scheme    scheme.Scheme
	Masked    bool // decoding obeys the scheme
	Resources template.Resources

	Vocabulary *wire.Set // the training words
	Table      Table
	Training   Training
}

// UsualName returns the name that suits what a stage learnt.
func (d *Definition) UsualName() string {
	column := strings.ToLower(d.Table.Label)
	_, labels := d.Kind.(Labeller)
	switch {
	case !labels:
		return SplitName
	case d.Scheme != scheme.None && d.Kind != WordMarks:
		return EntitiesName
	case column == XPOSName || column == "4" && d.Table.Format == corpus.CoNLLU:
		return XPOSName
	case column == UPOSName || (column == "" || column == "3") && d.Table.Format == corpus.CoNLLU:
		return UPOSName
	}
	return LabelsName
}

// A Table describes the corpus file that a stage learnt from, so that input to
// be tagged can be read likewise.
type Table struct {
	Format            corpus.Format
	Label, WordColumn string // as in corpus.Options
	Width             int    // the number of columns
	Gap               int    // the column of the labels, if others follow it
	Attributes        bool   // the input must bring attributes
}

// Training records how a stage was trained.
type Training struct {
	Sentences, Tokens int
	// Fingerprints identify the corpora that training would only repeat.
	Fingerprints []uint32

	Objective          float64
	Iterations         int
	Stop               string
	Trainer, WeightSet string
	L1, L2             float64
	MinCount           int
	Seed               uint64
}

// A Stage is one step of a model. It is immutable and safe to share.
type Stage struct {
	Definition
	Scorer Scorer // nil for a stage of rules

	ids       map[string]int
	workers   sync.Pool
	split     SplitFunc // without a dictionary; nil unless the Kind is a Splitter
	wordChain func() *lattice.Chain
	spanTypes func() []string
}

// New makes a stage. The scorer gets the mask that d asks for.
func New(d Definition, scorer Scorer) *Stage {
	st := &Stage{Definition: d, ids: IndexOf(d.Labels)}
	if scorer != nil {
		st.Scorer = scorer.WithMask(d.Mask())
	}
	st.workers.New = func() any { return &worker{filler: st.Scorer.NewFiller()} }
	if kind, splits := d.Kind.(Splitter); splits {
		st.split = kind.Split(st)
	}
	st.wordChain = sync.OnceValue(st.newWordChain)
	st.spanTypes = sync.OnceValue(st.SpanTypes)
	return st
}

// IndexOf maps each label to its place.
func IndexOf(labels []string) map[string]int {
	ids := make(map[string]int, len(labels))
	for id, label := range labels {
		ids[label] = id
	}
	return ids
}

// A Mask says which moves are legal, with -1 for either end of the sentence. A
// nil Mask allows all.
type Mask func(previous, next int) bool

// Mask returns the moves that the scheme allows, if decoding obeys it.
func (d *Definition) Mask() Mask {
	if !d.Masked {
		return nil
	}
	labels, rules := d.Labels, d.Scheme
	return func(previous, next int) bool {
		switch {
		case previous < 0 && next < 0:
			return true
		case previous < 0:
			return rules.CanStart(labels[next])
		case next < 0:
			return rules.CanEnd(labels[previous])
		}
		return rules.CanFollow(labels[previous], labels[next])
	}
}

// GivesLabels reports whether the stage gives labels, rather than cuts alone.
func (st *Stage) GivesLabels() bool {
	_, labels := st.Kind.(Labeller)
	return labels
}

// MarksSpans reports whether the stage gives labels that mark spans.
func (st *Stage) MarksSpans() bool { return st.GivesLabels() && st.Scheme != scheme.None }

// ReadsCharacters reports whether the stage labels characters.
func (d *Definition) ReadsCharacters() bool {
	kind, labels := d.Kind.(Labeller)
	return labels && kind.Unit() == Characters
}

// Columns returns how many columns the stage needs of the input.
func (st *Stage) Columns() int {
	if !st.GivesLabels() || len(st.Inputs) > 0 {
		return 1
	}
	return st.Scorer.Describe().Columns
}

// Names returns the labels of a path.
func (d *Definition) Names(path []int) []string {
	labels := make([]string, len(path))
	for t, id := range path {
		labels[t] = d.Labels[id]
	}
	return labels
}

// words returns the training words, sorted. A forged model may have none to give.
func (st *Stage) words() []string {
	words, _ := st.Vocabulary.Sorted()
	return words
}

// known marks the words that occurred in training. It is nil if the stage cannot tell.
func (st *Stage) known(words []string) []bool {
	vocabulary := st.words()
	if len(vocabulary) == 0 {
		return nil
	}
	marks := make([]bool, len(words))
	for t, word := range words {
		_, marks[t] = slices.BinarySearch(vocabulary, word)
	}
	return marks
}
