// Package hmmscorer is the supervised hidden Markov model, of order 1 or 2, as a
// stage's scorer. It is trained by counting words and label trigrams. Scores are
// natural logarithms.
package hmmscorer

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/fold"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// pruningGap is how far below a word's best emission score a label may lie and
// still be tried at order 2, where the cost grows with the square of their number.
const pruningGap = 7

// A Scorer implements stage.Scorer.
type Scorer struct {
	Settings
	words     tally
	spellings *wire.Set // of the words
	// The trigrams are sorted, and kept at order 1 too, so training can go on at order 2.
	trigrams      []int32
	trigramCounts []float64

	labelTotals []float64
	guesser     guesser
	readyRows   []int32 // by word: where its scores end in ready, or 0
	ready       []float64

	pairs func() []float64 // log P(next|previous), by pairIndex
}

// Describe implements stage.Scorer.
func (sc *Scorer) Describe() stage.Description {
	d := stage.Description{
		Method:    Name,
		Weights:   len(sc.words.counts) + len(sc.trigramCounts),
		Columns:   1,
		Order:     sc.Order,
		Smoothing: sc.Smoothing,
		Folded:    sc.Folds,
	}
	if sc.Order == 2 && sc.Smoothing > 0 {
		d.Beam = pruningGap
	}
	return d
}

// NewAdder implements stage.Scorer.
func (sc *Scorer) NewAdder() stage.Adder { return &adder{Scorer: sc, row: make([]float64, sc.Labels)} }

type adder struct {
	*Scorer
	spelling spelling
	row      []float64
}

func (a *adder) AddScores(l stage.Lattice, in *stage.Instance) error {
	for t := range in.Len() {
		a.emissions(&a.spelling, a.seen(in.Columns[0].At(t)), a.row)
		vec.Add(l.State(t), a.row)
	}
	return nil
}

// seen returns a word as the model sees it.
func (s *Settings) seen(word string) string {
	if !s.Folds {
		return word
	}
	if r, size := utf8.DecodeRuneInString(word); size == len(word) && foldRune(r) < utf8.RuneSelf {
		return string([]byte{byte(foldRune(r))}) // a string of one byte takes no allocation
	}
	return strings.Map(foldRune, word)
}

func foldRune(r rune) rune {
	r = fold.Rune(r)
	if '0' <= r && r <= '9' {
		return '0'
	}
	return r
}

// Strongest implements stage.Explainer. It gives the commonest words, each with its
// share of the label's tokens.
func (sc *Scorer) Strongest(n int) ([][]stage.Weight, error) {
	top := make([][]stage.Weight, sc.Labels)
	err := sc.eachWord(func(seen WordLabel, count float64) {
		top[seen.Label] = append(top[seen.Label], stage.Weight{Attribute: seen.Word, Weight: count / sc.labelTotals[seen.Label]})
	})
	for label, list := range top {
		slices.SortStableFunc(list, func(x, y stage.Weight) int { return cmp.Compare(y.Weight, x.Weight) })
		top[label] = list[:min(n, len(list))]
	}
	return top, err
}

// Votes implements stage.Explainer, by the first-order transitions.
func (sc *Scorer) Votes(s *corpus.Sentence, path []int, t int) ([]stage.Weight, error) {
	emissions := make([]float64, sc.Labels)
	sc.emissions(new(spelling), sc.seen(s.Words[t]), emissions)
	padded := slices.Concat([]int{boundary}, path, []int{boundary})
	return []stage.Weight{
		{Attribute: "the word", Weight: emissions[path[t]]},
		{Attribute: "from the previous label", Weight: sc.Transition(padded[t], path[t])},
		{Attribute: "to the next label", Weight: sc.Transition(path[t], padded[t+2])},
	}, nil
}
