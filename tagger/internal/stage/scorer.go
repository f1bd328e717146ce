package stage

import (
	"io"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/models/lattice"
)

// A Scorer weighs labels. The stage owns the lattice, its mask and its constraints,
// and a scorer only adds scores. It is immutable and safe to share.
type Scorer interface {
	Describe() Description
	// Transition returns the score of one label after another, with -1 for either end of the sentence.
	Transition(previous, next int) float64
	NewAdder() Adder
	// Store writes what the Load of its Method reads.
	Store(w *wire.Writer)
}

// An Adder is a scorer's memory for one goroutine.
type Adder interface {
	// AddScores adds the score of each label of each token. The lattice is a
	// *lattice.Lattice unless the scorer's order is 2, or it Shortlists.
	AddScores(l Lattice, in *Instance) error
}

// A RunAdder is an Adder that may be quicker over several sentences of raw text at once.
type RunAdder interface {
	TakesRuns() bool
	// Expect says which instances AddScores may get next, each once.
	Expect(run []Instance)
}

// A SecondOrder scorer, if its order is 2, also weighs a label by the one two before.
type SecondOrder interface {
	// Trigrams returns them as lattice.NewSecondOrderChain takes them.
	Trigrams() (floors []float64, trigrams []lattice.Trigram)
}

// An Explainer is a scorer that can say why.
type Explainer interface {
	// Strongest returns, for each label, up to n attributes that favour it most.
	Strongest(n int) ([][]Weight, error)
	// Votes returns what each attribute adds to the score of a path at position t.
	// The list is the same, in the same order, for any path.
	Votes(s *corpus.Sentence, path []int, t int) ([]Weight, error)
}

// A WordScorer weighs whole words, so it makes its own search. Its labels are PlacesInWord.
type WordScorer interface {
	AppendWords(dst []Span, text string) []Span
	// SplitEach is AppendWords for each of some texts, and is quicker if they are short.
	SplitEach(texts []Splitting)
	// Explain returns the place of a unit in its word, and the runner-up.
	Explain(text string, unit Span) (best, second Candidate, err error)
	Strongest(n int) ([][]Weight, error)
}

// A Splitting is a text, with the words that have been found.
type Splitting struct {
	Text  string
	Words []Span
}

// A Templated scorer takes its attributes from templates.
type Templated interface {
	// Expand returns the attributes of each token, whether they have weights or not.
	Expand(s *corpus.Sentence) ([][]string, error)
	// Export writes a CRF++ text model, which forbids the moves that the mask does.
	Export(w io.Writer, labels []string, mask Mask) error
}

// A Lattice is that of package lattice, of either order.
type Lattice interface {
	State(t int) []float64
	Allow(t int, labels ...int)
	Viterbi(path []int) (score float64, err error)
	NBest(n int) ([]lattice.Path, error)
	ForwardBackward() (logZ float64, err error)
	Marginal(t int) []float64
	RunProbability(start int, sets ...[]int) float64
}

// A Description tells of a scorer. Fields that its method lacks are zero.
type Description struct {
	Method    string
	Weights   int // those that are not zero
	Columns   int // that it reads
	Templates string
	Functions []string
	Order     int
	Smoothing float64
	Folded    bool // it sees width, case and digits folded
	// Shortlists says that it offers each token only a few labels, so its lattice is a *Shortlist.
	Shortlists bool
	// Beam, unless 0, is how far below a token's best score a label may lie and still be tried.
	Beam float64
}

// A Weight is an attribute with its weight for some label.
type Weight struct {
	Attribute string
	Weight    float64
}
