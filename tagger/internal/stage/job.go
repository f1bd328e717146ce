package stage

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/tagger/internal/template"
	"github.com/seqtag/seqtag/tagger/internal/vectors"
)

// LargeCorpus is the number of tokens above which the defaults favour time and memory.
const LargeCorpus = 500_000

// A Method trains and loads one kind of Scorer.
type Method struct {
	Name string
	// ReadsColumns says that it can weigh more of a token than its text: Features, attributes and other stages.
	ReadsColumns bool
	// Iterates says that it reports Progress.
	Iterates bool
	// Takes, which may be nil, reports whether it heeds a Tuning.
	Takes func(Tuning) bool
	// Prepare finds every fault that it can without training, and gives the job's
	// stage its resources. It returns the training to run.
	Prepare func(*Job) (TrainFunc, error)
	// Load reads the scorer of a stage. Where the data is damaged, it may fail the
	// reader and return any scorer.
	Load func(r *wire.Reader, d *Definition, supplied []Function) (Scorer, error)
}

// A TrainFunc trains a scorer, and records how in the job's stage. If ctx ends it
// returns the best scorer so far, which may be nil.
type TrainFunc func(ctx context.Context) (Scorer, error)

// A Function computes attributes in Go, as tagger.Feature says.
type Function struct {
	Name              string
	State, Transition func(s *corpus.Sentence, t int, emit func(attribute string, value float64))
}

// Settings are those fields of tagger.Options that steer a Method.
type Settings struct {
	Features
	Tunings   []Tuning
	Threads   int
	MaxMemory int64
	Log       func(line string)
	Progress  func(Progress)
	// Preparing hears of long work that comes before the first iteration. It is not nil.
	Preparing func(work string, done float64)
}

// Features are what a method that reads columns is to look at.
type Features struct {
	Templates, TemplateName string
	Functions               []Function
	Lexicon                 *lexicon.Lexicon
	Gazetteer               []lexicon.Entry
	Clusters                *features.Clusters
	Encoder                 *vectors.Encoder
	Lemmas                  []LemmaEntry
}

// A Tuning holds settings that belong to a method, in whose package its type is.
type Tuning interface {
	// Check refuses values that are out of range, or any at all if they would not be heeded.
	Check(heeded bool) error
}

// Is is the Takes of a method whose settings are a T.
func Is[T Tuning](t Tuning) bool {
	_, is := t.(T)
	return is
}

// TuningOf returns a method's settings, or their zero value.
func TuningOf[T Tuning](s *Settings) (tuning T) {
	if i := slices.IndexFunc(s.Tunings, Is[T]); i >= 0 {
		return s.Tunings[i].(T)
	}
	return tuning
}

// Check refuses settings that are wrong, or that the method would ignore.
func (m *Method) Check(s *Settings) error {
	if !m.ReadsColumns && (s.Templates != "" || s.Functions != nil || s.Lexicon != nil || s.Gazetteer != nil || s.Clusters != nil) {
		return fmt.Errorf("the method %s learns from words alone: templates and word lists are for a CRF", m.Name)
	}
	if !m.ReadsColumns && s.Encoder != nil {
		return fmt.Errorf("the method %s learns from words alone: an encoder is for a CRF", m.Name)
	}
	for _, tuning := range s.Tunings {
		if err := tuning.Check(m.Takes != nil && m.Takes(tuning)); err != nil {
			return err
		}
	}
	return nil
}

// Logf tells the user of a decision.
func (s *Settings) Logf(format string, args ...any) {
	if s.Log != nil {
		s.Log(fmt.Sprintf(format, args...))
	}
}

// Progress reports one iteration of training.
type Progress struct {
	Task       string
	Iteration  int
	Objective  float64
	Stochastic bool
	Done       float64
	DevScore   float64
	Elapsed    time.Duration
}

// Unknown is the gold label of a token that is not annotated.
const Unknown = -1

// A Job is the training of one stage.
type Job struct {
	Settings
	Task  string
	Stage Definition // all but what the Method fills in
	Base  *Stage     // to continue from; may be nil. Its labels keep their numbers
	Start *Stage     // what an interrupted run of this very job had made of Base; may be nil

	// Defaults gives the word lists that templates may use where the settings have none.
	Defaults func() (template.Resources, error)

	// Stems gives those of the corpus for templates that need them, or nil.
	Stems func() *template.Stems
	// AmongColumns says that every column of a treebank is being learnt, for which accuracy counts more than speed.
	AmongColumns bool

	Writing Writing
	// The instances, none of which is empty, and their labels end to end.
	Sentences []corpus.Sentence
	Gold      []int32
	// Rivals says that the stage is new, and that its spans will compete with those of an older one.
	Rivals bool
	// Open marks the tokens that the corpus leaves outside its spans, though they may be in
	// a span of a type that it does not mark. Their Gold is Base's guess among the OpenLabels.
	Open       []bool
	OpenLabels []int

	Dev     []corpus.Sentence
	Unknown string // the label that is not scored in Dev

	// Source has no Encoder unless the stage is to have a Head. The vectors
	// of each sentence come after Prepare, as they take long.
	Source              vectors.Source
	Vectors, DevVectors [][]float32
}

// Repeats reports whether the base stage has already learnt a corpus.
func (j *Job) Repeats(fingerprint uint32) bool {
	return j.Base != nil && slices.Contains(j.Base.Training.Fingerprints, fingerprint)
}

// Guesses returns the labels that the base stage gives each instance.
func (j *Job) Guesses() (paths [][]int, err error) {
	paths = make([][]int, len(j.Sentences))
	base := j.Base.Recalling(j.Source.Memo)
	for i := 0; i < len(paths) && err == nil; i++ {
		_, paths[i], err = base.Decode(&j.Sentences[i], nil)
	}
	return paths, err
}

// ScoreDev returns the one figure that compares models, given a way to label each dev sentence.
func (j *Job) ScoreDev(ctx context.Context, predict func(worker, i int) (path []int, err error)) (float64, error) {
	c := Comparison{Stage: &j.Stage, Gold: j.Dev, Unknown: j.Unknown, Threads: j.Threads}
	report, err := c.Run(ctx, func(worker, i int) ([]string, error) {
		path, err := predict(worker, i)
		return j.Stage.Names(path), explainFailure(&j.Dev[i], err, func(t int) string { return j.Dev[i].Words[t] })
	})
	return Headline(report), err
}
