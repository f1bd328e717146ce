// Package stage runs a model, which is an ordered list of stages. The first splits
// text into words. Each of the others labels words or characters, and may read
// what earlier stages give.
//
// A [Pipeline] takes one [Doc] through them, a sentence at a time:
//
//	text ─ Split ─► tokens ─ Show ─► columns ─ AddScores ─► lattice ─ constraints, Viterbi ─► labels
//
// What a stage reads and gives is its [Kind], which has Split or Show. How it weighs
// labels is its [Scorer] and, with an encoder, its Head. The rest is the stage's own, in worker.decode.
package stage

import (
	"slices"
	"strings"
	"sync"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/models/lattice"
	"github.com/seqtag/seqtag/tagger/internal/template"
	"github.com/seqtag/seqtag/tagger/internal/vectors"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// A Token is a piece of a text.
type Token = tokenize.Token

// The names that stages get unless their trainer chooses another.
const (
	SplitName    = "split"
	UPOSName     = "upos"
	XPOSName     = "xpos"
	FeatsName    = "feats"
	LemmaName    = "lemma"
	EntitiesName = "entities"
	LabelsName   = "labels"
)

// ColumnNames are those of the stages that fill a treebank, each of which may read those before it.
var ColumnNames = []string{UPOSName, XPOSName, FeatsName, LemmaName}

// AllName stands for all of those, and is no stage's own.
const AllName = "all"

// A Definition is all that a stage owns, apart from its scorer.
type Definition struct {
	Name string
	Kind Kind
	// Inputs are the stages that it reads. They stay what they were in training,
	// whatever becomes of the model's list, so nothing can change its answers.
	Inputs []*Stage
	// Origin is the stage that an interrupted run was adapting, and that resuming needs.
	Origin *Stage

	Labels    []string
	Scheme    scheme.Scheme
	Masked    bool // decoding obeys the scheme
	Pruned    bool // its CRF cuts each token's labels to a few candidates
	Resources template.Resources
	// Head, unless nil, scores the labels from an encoder's vectors. The stage sums it with its scorer.
	Head *vectors.Head

	Vocabulary *wire.Set // the training words
	Table      Table
	RawText    RawText
	Training   Training
}

// UsualName returns the name that suits what a stage learnt.
func (d *Definition) UsualName() string {
	column := strings.ToLower(d.Table.Label)
	_, labels := d.Kind.(Labeller)
	switch {
	case !labels:
		return SplitName
	case d.spells():
		return LemmaName
	case column == FeatsName:
		return FeatsName
	case d.Scheme != scheme.None && !d.Kind.Traits().MarksWords:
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

// RawText says how a stage reads raw text, so that it sees what its corpus showed.
type RawText struct {
	AtSpaces    bool // tokens lie between white space
	Records     bool // a line is one sequence, and is not cut into sentences
	Chunks      bool // the spans cover most of a sentence, so they are no names
	SpacedSpans bool // a span of Chinese may hold a space
}

// Training records how a stage was trained.
type Training struct {
	Sentences, Tokens int
	// Fingerprints identify the corpora that training would only repeat.
	Fingerprints []uint32
	// KeptTypes are those of the initial model that the corpus did not speak of.
	KeptTypes []string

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

	description  Description
	ids          map[string]int
	tagsNumerals bool
	numbers      []int        // each label's own, to slice
	paddedLabels layer.Column // has each label as a value, and then noWord
	workers      sync.Pool

	chain, wordChain func() *lattice.Chain
	secondOrderChain func() *lattice.SecondOrderChain
	spanLabels       func() *spanLabels
	wordLabels       func() *wordLabels
}

// New makes a stage.
func New(d Definition, scorer Scorer) *Stage {
	st := &Stage{Definition: d, Scorer: scorer, ids: IndexOf(d.Labels)}
	if scorer == nil {
		return st
	}
	_, st.tagsNumerals = st.ids["NUM"]
	st.description = scorer.Describe()
	st.paddedLabels = layer.Constant(append(slices.Clip(d.Labels), noWord)...)
	for id := range d.Labels {
		st.numbers = append(st.numbers, id)
	}
	st.workers.New = func() any { return &worker{Stage: st, adder: scorer.NewAdder()} }
	st.chain = sync.OnceValue(func() *lattice.Chain { return st.Chain(scorer.Transition) })
	st.wordChain = sync.OnceValue(func() *lattice.Chain { return st.Chain(func(_, _ int) float64 { return 0 }) })
	st.secondOrderChain = sync.OnceValue(st.newSecondOrderChain)
	st.spanLabels = sync.OnceValue(st.newSpanLabels)
	st.wordLabels = sync.OnceValue(st.newWordLabels)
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

// GivesLabels reports whether the stage gives labels, rather than cuts alone.
func (st *Stage) GivesLabels() bool {
	_, labels := st.Kind.(Labeller)
	return labels
}

// Splits reports whether the stage gives words.
func (st *Stage) Splits() bool {
	_, splits := st.Kind.(Splitter)
	return splits
}

// MarksSpans reports whether the stage gives labels that mark spans by a scheme.
func (st *Stage) MarksSpans() bool { return st.GivesLabels() && st.Scheme != scheme.None }

// FindsEntities reports whether the stage marks spans, or gives the fields of records.
func (st *Stage) FindsEntities() bool { return st.MarksSpans() || st.RawText.Records }

// ReadsCharacters reports whether the stage labels characters.
func (d *Definition) ReadsCharacters() bool {
	_, labels := d.Kind.(Labeller)
	return labels && d.Kind.Traits().Characters
}

// Columns returns how many columns the stage needs of the input.
func (st *Stage) Columns() int {
	if !st.GivesLabels() || len(st.Inputs) > 0 {
		return 1
	}
	return st.description.Columns
}

// Names returns the labels of a path.
func (d *Definition) Names(path []int) []string { return namesOf(d.Labels, path) }

func namesOf(names []string, path []int) []string {
	labels := make([]string, len(path))
	for t, id := range path {
		labels[t] = names[id]
	}
	return labels
}
