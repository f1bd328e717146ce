package corpus

import (
	"iter"

	"github.com/seqtag/seqtag/corpus/scheme"
)

// Reading is one way to label a sentence.
type Reading struct {
	Labels      []string
	Probability float64 // written only when the Tagging is Ranked or has Marginals
}

// TextReading is a Reading of a whole text, whose labels may be too many to hold.
type TextReading struct {
	Labels      iter.Seq[string]
	Probability float64
}

// Tagging is what a tagger says about a sentence.
type Tagging struct {
	Readings     []Reading   // best first; none when only segmenting
	Ranked       bool        // n-best was asked for, so every reading is written with its rank
	LabelSet     []string    // the model's labels, needed with Marginals
	Marginals    [][]float64 // by token, then by index in LabelSet; nil unless asked for
	AllMarginals bool        // write every label's marginal, not only the chosen one's

	Entities          []scheme.Span // runs of tokens; written in jsonl and spans, unless nil
	SpanProbabilities []float64     // by index in Entities; nil unless asked for

	// Others has the best labels of further stages, by name. CoNLL-U shows "upos", "xpos", "feats"
	// and "lemma", and jsonl the last three.
	Others map[string][]string
	// Positions has, for search terms, the number of the word in which each starts. jsonl shows it.
	Positions []int

	firstRank int // of Readings[0], when a long list is written in parts
}
