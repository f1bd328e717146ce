package tagger

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/tagger/internal/methods"
	"github.com/seqtag/seqtag/tagger/internal/plan"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/vectors"
)

// A Method is a kind of model.
type Method string

// The methods.
const (
	CRF Method = "crf"
	HMM Method = "hmm"
)

// A Task is what a model learns.
type Task string

// The tasks.
const (
	TaskTag     Task = "tag"
	TaskSegment Task = "segment"
)

// A Trainer is a way to fit a CRF.
type Trainer string

// The trainers.
const (
	LBFGS  Trainer = "lbfgs"  // to the optimum
	Online Trainer = "online" // a few stochastic passes
)

// A WeightSet says which pairs of an attribute and a label get a weight.
type WeightSet string

// The weight sets.
const (
	WeightsFrequent WeightSet = "frequent" // all pairs for frequent attributes, seen pairs for the rest
	WeightsSeen     WeightSet = "seen"     // those in the corpus, as in CRFsuite
	WeightsAll      WeightSet = "all"      // as in CRF++
)

// A Language is a built-in model, which training can build on. It is loaded only if needed.
type Language struct {
	Name string // zh or en
	Load func() (*Tagger, error)
}

// Lexicon returns the word list of the model's main stage, or else of its segmenter, or nil.
func (l Language) Lexicon() (*lexicon.Lexicon, error) {
	t, err := l.Load()
	if err != nil {
		return nil, err
	}
	return cmp.Or(t.pipeline.Main.Resources.Lexicon, t.pipeline.Splitter().Resources.Lexicon), nil
}

// Clusters returns the word classes of the model's main stage, or nil.
func (l Language) Clusters() (*features.Clusters, error) {
	t, err := l.Load()
	if err != nil {
		return nil, err
	}
	return t.pipeline.Main.Resources.Clusters, nil
}

// LanguageOf returns the one of some languages that a corpus is in, or the zero value.
func LanguageOf(sentences []corpus.Sentence, languages ...Language) Language {
	sentences, _ = TokenizeRanges(sentences, nil) // Train reports a bad range
	name := plan.LanguageOf(sentences)
	if i := slices.IndexFunc(languages, func(l Language) bool { return l.Name == name }); i >= 0 {
		return languages[i]
	}
	return Language{}
}

// A Feature computes attributes in Go. A model stores only its Name, so the same
// Feature must be given again to Open.
type Feature struct {
	Name string
	// State emits the attributes of token t, each with a value that multiplies
	// its weights, usually 1. Transition does so for the move from t-1 to t.
	// Either may be nil. Neither sees the sentence's Labels, and both may be
	// called from several goroutines at once.
	State, Transition func(s *corpus.Sentence, t int, emit func(attribute string, value float64))
}

// Options steer Train. The zero value gives good defaults.
type Options struct {
	// Method is CRF when empty, or that of Init.
	Method Method
	// Task, when empty, is all that the corpus shows: tags if it has labels, and
	// words if it is written without spaces, as Chinese is.
	Task Task
	// Unknown is a label that means "not annotated". When empty there is none.
	Unknown string
	// NoScheme turns off the mask that keeps BIO, BIOES and BMES labels legal.
	NoScheme bool
	// Label and WordColumn say which columns of the corpus were read, as in
	// corpus.Options, for the model to remember. With the Label "lemma" the labels are learnt
	// as edits of the words. AllColumns learns each column of CoNLL-U that the corpus fills.
	Label, WordColumn string
	// Stage names the stage that gives the labels. When empty it is upos, xpos, feats or lemma for
	// those columns, entities for labels that mark spans, and otherwise labels.
	Stage string
	// Reads names a stage of Init, or else of Language, whose predicted labels the new stage
	// sees, or is "none". When empty, feats and lemma read the earlier columns of Init. A stage that finds
	// spans with the built-in templates reads the words and tags of Init, or of a Language without spaces.
	Reads string
	// Language, such as zh.Language, lends its lexicon, clusters, words and tags. The new
	// model stores all that it takes. The zero value lends nothing, which costs a small
	// corpus much accuracy. NoLexicon and NoClusters decline one part.
	Language              Language
	NoLexicon, NoClusters bool

	// Templates is the text of a template file, called TemplateName in errors.
	// When empty, a built-in set is chosen. Where both a segmenter and a tagger
	// are trained, these are the tagger's.
	Templates, TemplateName string
	// Features add attributes to the tagger's templates.
	Features []Feature
	// Lexicon is a word list for the lex macros. It is stored in the model.
	Lexicon *lexicon.Lexicon
	// Gazetteer holds phrases with their types as Label, for the gazetteer macro.
	// They are stored in the model, and add to any that Init's stage has.
	Gazetteer []lexicon.Entry
	// Clusters are word classes for the cluster macro, and are stored in the model.
	Clusters *features.Clusters
	// Lemmas are a word list for a stage that learns lemmas. The corpus holds where the two differ.
	Lemmas []Lemma
	// Encoder adds its vectors to the features of the tagger, or of a segmenter that is trained alone. It
	// is stored in the model, which is then far larger and slower. A stage of Init keeps the one that it has.
	Encoder *Encoder

	// L1 multiplies the sum of the weights' sizes in the objective, and L2 that of
	// their squares. A nil L2 suits the task; new(0.0) turns it off.
	L1 float64
	L2 *float64
	// MinCount leaves out attributes that occur less often.
	MinCount int
	// MinWeight drops smaller state weights after training, and keeps the rest in 16
	// bits. When 0, only the built-in templates do so, and only in a large model.
	MinWeight float64
	// Weights is WeightsFrequent when empty.
	Weights WeightSet
	// Trainer is LBFGS when empty. With over 128 labels it is Online, and weighs only a few candidates for each token.
	Trainer Trainer
	// Iterations limits L-BFGS or counts the online passes. When 0 it is 2000, or 5
	// passes, or without L1 50 for over 500,000 tokens with built-in templates, or 30,000 with an encoder.
	Iterations int
	// Seed orders the stochastic passes.
	Seed uint64
	// Threads is all cores when 0. It has no effect on the model.
	Threads int
	// MaxMemory is the most bytes that training may plan to add. When 0 it is
	// what the system has available.
	MaxMemory int64

	// Dev is scored after each iteration, and the best weights are kept. Training
	// stops after Patience iterations without a better score: 50 when 0. A
	// negative Patience only reports the score.
	Dev      []corpus.Sentence
	Patience int

	// Order is that of an HMM's Markov chain, 1 or 2; it is 2 when 0. Smoothing
	// multiplies the HMM's pseudo-counts; it is 1 when nil.
	Order     int
	Smoothing *float64

	// Init is a model to continue from. A CRF's penalties then pull the weights towards
	// Init's rather than towards zero, so a small corpus adapts it without wrecking it.
	// On the corpus that Init came from, training resumes. Only a stage whose labels the
	// corpus has changes, and one that Init lacks is added. Types of span that the
	// corpus does not mark are kept.
	Init *Tagger

	// Log hears the settings, the decisions and the reason for stopping, a line
	// at a time. Progress hears of each iteration. Either may be nil.
	Log      func(line string)
	Progress func(Progress)
	// Preparing, unless nil, hears what share is done of the work that an encoder
	// needs before the first iteration, such as "encoding the corpus".
	Preparing func(work string, done float64)

	amongColumns bool          // this is one of the runs for AllColumns
	memo         *vectors.Memo // that folds share, for an encoder that Init has
}

// Progress reports one iteration of CRF training.
type Progress struct {
	Task      Task
	Iteration int // from 1
	// Objective is only an estimate after a Stochastic pass.
	Objective  float64
	Stochastic bool
	// Done is a rough share of the whole run, from 0 to 1.
	Done float64
	// DevScore is accuracy, or F1 for spans and words; NaN without Options.Dev.
	DevScore float64
	Elapsed  time.Duration
}

// Check returns an error if the options would suit no corpus.
func (o *Options) Check() error {
	switch {
	case o.Threads < 0 || o.MaxMemory < 0:
		return errors.New("threads and max-memory must not be negative")
	case o.Task == TaskSegment && (len(o.Features) > 0 || o.Stage != "" || o.Reads != ""):
		return errors.New("feature functions, and the name and inputs of a stage, are for a tagger, not for the task segment")
	case !utf8.ValidString(o.Stage) || o.Stage == stage.SplitName || o.Stage == AllColumns || o.Stage == plan.ReadsNone:
		return fmt.Errorf("a stage cannot be called %q", o.Stage)
	}
	for i, f := range o.Features {
		taken := slices.ContainsFunc(o.Features[:i], func(g Feature) bool { return g.Name == f.Name })
		if f.Name == "" || !utf8.ValidString(f.Name) || taken {
			return errors.New("each feature function needs a name of its own, in UTF-8")
		}
	}
	return errors.Join(
		o.checkColumns(),
		o.checkTemplates(),
		oneOf("task", o.Task, TaskTag, TaskSegment),
		oneOf("trainer", o.Trainer, LBFGS, Online),
		oneOf("set of weights", o.Weights, WeightsSeen, WeightsAll, WeightsFrequent),
		o.checkMethod(),
	)
}

// checkTemplates refuses bytes that the model file could not store as they are.
func (o *Options) checkTemplates() error {
	for i, line := range strings.Split(o.Templates, "\n") {
		if !utf8.ValidString(line) {
			return fmt.Errorf("%s:%d: the line is not UTF-8: save the templates in that encoding", cmp.Or(o.TemplateName, "templates"), i+1)
		}
	}
	return nil
}

// checkMethod refuses settings that the method would ignore.
func (o *Options) checkMethod() error {
	var known []Method
	for _, method := range methods.All {
		known = append(known, Method(method.Name))
	}
	if err := oneOf("method", o.Method, known...); err != nil {
		return err
	}
	if o.Init != nil && o.Method == "" {
		return nil // the stage to continue from decides
	}
	return cmp.Or(methods.Named(string(o.Method)), methods.Default).Check(new(o.settings()))
}

// Iterates reports whether training will report any Progress. An HMM is only counted.
func (o *Options) Iterates() bool {
	name := o.Method
	if name == "" && o.Init != nil {
		name = o.Init.Info().Method
	}
	return cmp.Or(methods.Named(string(name)), methods.Default).Iterates
}

func oneOf[T ~string](what string, value T, choices ...T) error {
	if value != "" && !slices.Contains(choices, value) {
		return fmt.Errorf("%q is not a %s: choose from %s", value, what, choices)
	}
	return nil
}
