package tagger

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/plaintext"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// A Weight is an attribute with its weight for a label. In an HMM it is a word
// with its probability under the label.
type Weight struct {
	Attribute string  `json:"attribute"`
	Weight    float64 `json:"weight"`
}

// Strongest returns, for each label of Info, up to n attributes that favour it most.
func (t *Tagger) Strongest(n int) [][]Weight {
	main := t.pipeline.Main
	strongest := make([][]Weight, len(main.Labels))
	explainer, explains := main.Scorer.(interface {
		Strongest(n int) ([][]stage.Weight, error)
	})
	if !explains {
		return strongest
	}
	lists, _ := explainer.Strongest(max(n, 0)) // only a forged model has no names to give
	for label, list := range lists {
		for _, w := range list {
			strongest[label] = append(strongest[label], Weight(w))
		}
	}
	return strongest
}

// Transitions returns the score of each label of Info after each other, by
// rows: a CRF's weight, or an HMM's first-order log-probability.
func (t *Tagger) Transitions() [][]float64 {
	main := t.pipeline.Main
	matrix := make([][]float64, len(main.Labels))
	for i := range matrix {
		for j := range matrix {
			matrix[i] = append(matrix[i], main.Scorer.Transition(i, j))
		}
	}
	return matrix
}

// Sentence splits raw text into the tokens that Expand and Explain take. Those of
// a model that only segments are the pieces that it joins into words.
func (t *Tagger) Sentence(text string) (*corpus.Sentence, error) {
	return t.pipeline.Sentence(new(plaintext.Origin).Clean(text))
}

// Expand returns what a CRF's templates and features give for each token.
func (t *Tagger) Expand(s *corpus.Sentence) ([][]string, error) { return t.pipeline.Main.Expand(s) }

// An Explanation says why a token got its label rather than the runner-up.
type Explanation struct {
	Word                string  `json:"word"`
	Label               string  `json:"label"`
	Probability         float64 `json:"probability"`
	RunnerUp            string  `json:"runner_up"`
	RunnerUpProbability float64 `json:"runner_up_probability"`
	// Votes go from the strongest for the label to the strongest against it.
	Votes []Vote `json:"votes"`
}

// A Vote is what one attribute adds to the score of each of the two labels, with
// the neighbouring labels as in the best reading.
type Vote struct {
	Attribute string  `json:"attribute"`
	Label     float64 `json:"label"`
	RunnerUp  float64 `json:"runner_up"`
}

// MarshalJSON writes null for the score of a runner-up that an HMM without
// smoothing rules out, since JSON has no infinity.
func (v Vote) MarshalJSON() ([]byte, error) {
	type fields Vote
	finite := struct {
		fields
		RunnerUp *float64 `json:"runner_up"`
	}{fields: fields(v)}
	if !math.IsInf(v.RunnerUp, 0) {
		finite.RunnerUp = &v.RunnerUp
	}
	return json.Marshal(finite)
}

// Explain explains the label of the token at a position, counted from 0.
func (t *Tagger) Explain(s *corpus.Sentence, position int) (Explanation, error) {
	best, second, err := t.pipeline.Explain(s, position)
	if err != nil {
		return Explanation{}, err
	}
	e := Explanation{s.Words[position], best.Label, best.Probability, second.Label, second.Probability, nil}
	for i, ours := range best.Votes {
		if theirs := second.Votes[i]; ours.Weight != 0 || theirs.Weight != 0 {
			e.Votes = append(e.Votes, Vote{ours.Attribute, ours.Weight, theirs.Weight})
		}
	}
	slices.SortStableFunc(e.Votes, func(a, b Vote) int { return cmp.Compare(b.Label-b.RunnerUp, a.Label-a.RunnerUp) })
	return e, nil
}
