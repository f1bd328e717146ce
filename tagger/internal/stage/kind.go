package stage

import (
	"github.com/seqtag/seqtag/corpus"
)

// Kinds lists every kind of stage that a model file may name.
var Kinds = []Kind{
	EnglishRules,
	CharacterRules,
	NoRules,
	Segmenter,
	SpacedSegmenter,
	WordLabels,
	CharacterLabels,
	WordMarks,
	CharacterSpans,
}

// A Kind says what a stage reads and what it gives. It is a Splitter, a Labeller or both.
type Kind interface {
	// Name is what a model file calls the kind.
	Name() string
	// Accepts reports whether the kind can run a stage, which may come from any file.
	Accepts(st *Stage) bool
}

// A SplitFunc appends the tokens of text to dst. It is safe to share.
type SplitFunc func(dst []Token, text string) ([]Token, error)

// A Splitter is a kind of stage that gives words.
type Splitter interface {
	Kind
	// Split returns the way that st splits text while it keeps the words of a
	// dictionary, which may be nil, whole.
	Split(st *Stage) SplitFunc
}

// A Unit is what the tokens of a stage are.
type Unit int

// The units.
const (
	Words Unit = iota
	Characters
)

// A Labeller is a kind of stage that gives labels.
type Labeller interface {
	Kind
	Unit() Unit
	// Instance returns what the scorer sees of a sentence: s itself, or room filled
	// with what the stage's inputs say of it. Where it has more tokens than s,
	// room.Parts says how many each token of s became.
	Instance(d *Definition, s *corpus.Sentence, room *Instance) (*corpus.Sentence, error)
}

// An Instance is reusable memory for a Labeller.
type Instance struct {
	corpus.Sentence
	Parts []int

	tokens, words []Token
}
