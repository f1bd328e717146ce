package tagger

import (
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// Info describes a model.
type Info struct {
	// StageInfo describes the main stage, which is called Stage.
	StageInfo
	Stage string `json:"stage"`
	// Segmenter describes the first stage, if it is trained and is not the main one.
	Segmenter *StageInfo `json:"segmenter,omitempty"`
	// Stages lists those that give labels, in order.
	Stages []StageSummary `json:"stages"`
	Split  Split          `json:"split"`
	// Records says that the main stage reads a line as one sequence, and does not cut it into sentences.
	Records bool `json:"records,omitempty"`

	// The sizes of the main stage's word lists.
	LexiconWords     int `json:"lexicon_words"`
	GazetteerEntries int `json:"gazetteer_entries,omitempty"`
	ClusterWords     int `json:"cluster_words,omitempty"`
	KnownWords       int `json:"known_words"`
}

// A Split says how the main stage gets the tokens of raw text.
type Split string

// The ways to split, one of which Train picks from the corpus.
const (
	SplitEnglish    Split = "en"        // by tokenize.English
	SplitCharacters Split = "chars"     // by tokenize.Characters
	SplitMixed      Split = "en+chars"  // as English, but Chinese by characters, for an imported checkpoint
	SplitFields     Split = "fields"    // by tokenize.Fields
	SplitSegmenter  Split = "segmenter" // by the model's own segmenter
	SplitByCaller   Split = "caller"    // by a segmenter that the caller supplies
)

// A StageSummary says what a stage gives and reads.
type StageSummary struct {
	Name      string   `json:"name"`
	Labels    []string `json:"labels"`
	SpanTypes []string `json:"span_types,omitempty"` // if the labels mark spans
	Reads     []string `json:"reads,omitempty"`      // the names of earlier stages
}

// StageInfo describes one trained stage.
type StageInfo struct {
	Task    Task     `json:"task"`
	Method  Method   `json:"method"`
	Labels  []string `json:"labels"`
	Weights int      `json:"weights"` // those that are not zero

	// Scheme is how the labels mark spans, and Masked whether decoding obeys it.
	Scheme scheme.Scheme `json:"scheme,omitempty"`
	Masked bool          `json:"masked,omitempty"`

	// The corpus. Label and WordColumn are as in corpus.Options, and Width is the
	// number of columns. Fingerprint identifies the corpus on which training can
	// resume, if there is one.
	Format      corpus.Format `json:"format,omitempty"`
	Width       int           `json:"width,omitempty"`
	Sentences   int           `json:"sentences,omitempty"`
	Tokens      int           `json:"tokens,omitempty"`
	Label       string        `json:"label,omitempty"`
	WordColumn  string        `json:"word_column,omitempty"`
	Fingerprint uint32        `json:"fingerprint,omitempty"`

	// Columns is how many input columns the templates need. Attributes says that
	// the input must bring attributes, and Functions names the Features it needs.
	Columns    int      `json:"columns"`
	Attributes bool     `json:"attributes,omitempty"`
	Functions  []string `json:"functions,omitempty"`

	// Encoder describes the pretrained encoder that the stage reads, if it does.
	Encoder *EncoderInfo `json:"encoder,omitempty"`

	// How a CRF was trained. An imported model has only its templates, so its
	// Objective is 0, as is an HMM's.
	Templates  string    `json:"templates,omitempty"`
	Objective  float64   `json:"objective"`
	Iterations int       `json:"iterations,omitempty"`
	Stop       string    `json:"stop,omitempty"`
	Trainer    Trainer   `json:"trainer,omitempty"`
	L1         float64   `json:"l1,omitempty"`
	L2         float64   `json:"l2,omitempty"`
	MinCount   int       `json:"min_count,omitempty"`
	WeightSet  WeightSet `json:"weight_set,omitempty"`
	Seed       uint64    `json:"seed,omitempty"`

	// How an HMM was trained. Folded says that it saw width, case and digits folded.
	Order     int     `json:"order,omitempty"`
	Smoothing float64 `json:"smoothing,omitempty"`
	Folded    bool    `json:"folded,omitempty"`
}

// EncoderInfo describes a pretrained encoder, and the head that scores labels from its vectors.
type EncoderInfo struct {
	Name        string `json:"name"`
	Layers      []int  `json:"layers"` // whose mean is a vector; later ones are not kept
	Width       int    `json:"width"`
	HeadWeights int    `json:"head_weights"`
}

// Info describes the model.
func (t *Tagger) Info() Info {
	main, first := t.pipeline.Main, t.pipeline.Splitter()
	info := Info{
		StageInfo:        describe(main),
		Stage:            main.Name,
		Stages:           []StageSummary{},
		Split:            Split(stage.NewPipeline(t.pipeline.Model, stage.Choices{Resplits: t.pipeline.Resplits}).SplitterFor(main).Kind.Traits().Split),
		Records:          main.RawText.Records,
		LexiconWords:     main.Resources.Lexicon.Len(),
		GazetteerEntries: main.Resources.Gazetteer.Len(),
		ClusterWords:     main.Resources.Clusters.Len(),
		KnownWords:       main.Vocabulary.Len(),
	}
	if first != main && first.Scorer != nil {
		info.Segmenter = new(describe(first))
	}
	for _, st := range t.pipeline.Stages {
		if st.GivesLabels() {
			info.Stages = append(info.Stages, summarise(st))
		}
	}
	return info
}

func summarise(st *stage.Stage) StageSummary {
	summary := StageSummary{Name: st.Name, Labels: slices.Clone(st.Labels), SpanTypes: st.SpanTypes()}
	for _, input := range st.Inputs {
		summary.Reads = append(summary.Reads, input.Name)
	}
	return summary
}

func describe(st *stage.Stage) StageInfo {
	if st.Scorer == nil {
		return StageInfo{Task: TaskSegment, Columns: 1}
	}
	scorer, table, training := st.Scorer.Describe(), st.Table, st.Training
	info := StageInfo{
		Task: TaskSegment, Method: Method(scorer.Method), Labels: slices.Clone(st.Labels), Weights: scorer.Weights,
		Scheme: st.Scheme, Masked: st.Masked,
		Format: table.Format, Width: table.Width, Label: table.Label, WordColumn: table.WordColumn, Attributes: table.Attributes,
		Sentences: training.Sentences, Tokens: training.Tokens,
		Columns: st.Columns(), Functions: scorer.Functions, Templates: scorer.Templates,
		Objective: training.Objective, Iterations: training.Iterations, Stop: training.Stop, Trainer: Trainer(training.Trainer),
		L1: training.L1, L2: training.L2, MinCount: training.MinCount, WeightSet: WeightSet(training.WeightSet), Seed: training.Seed,
		Order: scorer.Order, Smoothing: scorer.Smoothing, Folded: scorer.Folded,
	}
	if st.GivesLabels() {
		info.Task = TaskTag
	}
	if h := st.Head; h != nil {
		info.Encoder = &EncoderInfo{h.Name, h.Network.Layers(), h.Width(), h.Weights()}
	}
	if n := len(training.Fingerprints); n > 0 {
		info.Fingerprint = training.Fingerprints[n-1]
	}
	return info
}
