package tagger

import (
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
)

// Info describes a model.
type Info struct {
	// Part is the tagger, or the segmenter of a model that does not tag.
	Part
	// Segmenter is set when the model has both.
	Segmenter    *Part `json:"segmenter,omitempty"`
	Split        Split `json:"split"`
	LexiconWords int   `json:"lexicon_words"`
	KnownWords   int   `json:"known_words"`
}

// A Part describes one trained CRF or HMM. Model files hold it as JSON.
type Part struct {
	Task    Task     `json:"task"`
	Method  Method   `json:"method"`
	Labels  []string `json:"labels"`
	Weights int      `json:"weights"` // those that are not zero

	// Scheme is how the labels mark spans, and Masked whether decoding obeys it.
	Scheme scheme.Scheme `json:"scheme,omitempty"`
	Masked bool          `json:"masked,omitempty"`

	// The corpus. Label is the column that was learnt, as in corpus.Options. Width
	// is the number of columns, when that one was not the last. Fingerprint
	// identifies the corpus on which training can resume, if there is one.
	Format      corpus.Format `json:"format,omitempty"`
	Width       int           `json:"width,omitempty"`
	Sentences   int           `json:"sentences,omitempty"`
	Tokens      int           `json:"tokens,omitempty"`
	Label       string        `json:"label,omitempty"`
	Fingerprint uint32        `json:"fingerprint,omitempty"`

	// Columns is how many input columns the templates need. Attributes says that
	// the input must bring attributes, and Functions names the Features it needs.
	Columns    int      `json:"columns"`
	Attributes bool     `json:"attributes,omitempty"`
	Functions  []string `json:"functions,omitempty"`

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

// Info describes the model.
func (t *Tagger) Info() Info {
	info := Info{Part: t.main().clone(), Split: t.split, KnownWords: len(t.vocabulary)}
	if t.tags != nil && t.segmenter != nil {
		info.Segmenter = new(t.segmenter.clone())
	}
	if t.lexicon != nil {
		info.LexiconWords = t.lexicon.Len()
	}
	return info
}

func (p Part) clone() Part {
	p.Labels, p.Functions = slices.Clone(p.Labels), slices.Clone(p.Functions)
	return p
}
