package tagger

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/seqtag/seqtag/corpus"
)

// A Weight is an attribute with its weight for a label. In an HMM it is a word
// with its probability under the label.
type Weight struct {
	Attribute string  `json:"attribute"`
	Weight    float64 `json:"weight"`
}

// Strongest returns, for each label of Info, up to n attributes that favour it most.
func (t *Tagger) Strongest(n int) [][]Weight {
	l, n := t.main(), max(n, 0)
	strongest := make([][]Weight, len(l.Labels))
	if l.crf != nil {
		for label, list := range l.crf.Strongest(n) {
			for _, w := range list {
				strongest[label] = append(strongest[label], Weight(w))
			}
		}
		return strongest
	}
	for label := range strongest {
		for _, w := range l.hmm.TopWords(label, n) {
			strongest[label] = append(strongest[label], Weight{w.Word, w.Probability})
		}
	}
	return strongest
}

// Transitions returns the score of each label of Info after each other, by
// rows: a CRF's weight, or an HMM's first-order log-probability.
func (t *Tagger) Transitions() [][]float64 {
	l := t.main()
	matrix := make([][]float64, len(l.Labels))
	for i := range matrix {
		matrix[i] = make([]float64, len(l.Labels))
		for j := range matrix[i] {
			if l.hmm != nil {
				matrix[i][j] = l.hmm.Transition(i, j)
			} else if weights := l.crf.Weights.Transitions; weights != nil {
				matrix[i][j] = float64(weights[i*len(matrix)+j])
			}
		}
	}
	return matrix
}

// Expand returns what a CRF's templates and features give for each token. The
// tokens of a model that only segments are characters.
func (t *Tagger) Expand(s *corpus.Sentence) ([][]string, error) {
	if t.main().crf == nil {
		return nil, errors.New("an HMM has no templates")
	}
	return t.main().crf.Expand(t.main().aligned(s))
}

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
	l := t.main()
	if position < 0 || position >= s.Len() {
		return Explanation{}, fmt.Errorf("the sentence has %d tokens, and none at position %d", s.Len(), position+1)
	}
	if len(l.Labels) < 2 {
		return Explanation{}, errors.New("the model has one label, so there is no runner-up")
	}
	word := s.Words[position]
	if s = l.aligned(s); l.Folded {
		s = new(*s)
		s.Words = slices.Clone(s.Words)
		foldAll(s.Words)
	}
	tagging, err := l.answer(s, Query{Marginals: true}, nil)
	if err != nil {
		return Explanation{}, err
	}
	var path []int
	for _, label := range tagging.Readings[0].Labels {
		path = append(path, l.ids[label])
	}
	best, marginals, rival := path[position], tagging.Marginals[position], slices.Clone(path)
	others := slices.Clone(marginals)
	others[best] = -1
	second := slices.Index(others, slices.Max(others))
	rival[position] = second

	e := Explanation{word, l.Labels[best], marginals[best], l.Labels[second], marginals[second], nil}
	ours, err := l.votes(s, path, position)
	theirs, _ := l.votes(s, rival, position)
	for i, w := range ours {
		if w.Weight != 0 || theirs[i].Weight != 0 {
			e.Votes = append(e.Votes, Vote{w.Attribute, w.Weight, theirs[i].Weight})
		}
	}
	slices.SortStableFunc(e.Votes, func(a, b Vote) int { return cmp.Compare(b.Label-b.RunnerUp, a.Label-a.RunnerUp) })
	return e, err
}

func (l *labeler) votes(s *corpus.Sentence, path []int, t int) (votes []Weight, err error) {
	if l.crf != nil {
		list, err := l.crf.Votes(s, path, t)
		for _, w := range list {
			votes = append(votes, Weight(w))
		}
		return votes, err
	}
	emissions, padded := make([]float64, len(l.Labels)), slices.Concat([]int{-1}, path, []int{-1})
	l.hmm.Emissions(s.Words[t], emissions)
	return []Weight{
		{"the word", emissions[path[t]]},
		{"from the previous label", l.hmm.Transition(padded[t], path[t])},
		{"to the next label", l.hmm.Transition(path[t], padded[t+2])},
	}, nil
}
