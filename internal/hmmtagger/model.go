// Package hmmtagger is a supervised hidden Markov tagger of order 1 or 2. A
// model is its counts of words and label trigrams; the probabilities are worked
// out from them after training or loading. Scores are natural logarithms.
package hmmtagger

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/models/lattice"
)

// pruningGap is how far below a word's best emission score a label may lie and
// still be tried at order 2, where the cost grows with the square of their number.
const pruningGap = 7

// A Model is immutable and safe to share.
type Model struct {
	labels, order int
	smoothing     float64
	words         vocabulary
	trigrams      []trigramCount // sorted; kept at order 1 too, so training can go on at order 2

	labelTotals []float64
	guesser     *guesser
	readyRows   []int32 // by word: where its scores end in ready, or 0
	ready       []float64

	pairs       []float64 // log P(next|previous), by pairIndex
	hasMask     bool
	firstOrder  *lattice.Chain
	secondOrder *lattice.SecondOrderChain
}

func (m *Model) compile() {
	m.estimateEmissions()
	m.estimatePairs()
	m.setChain(m.pairs)
}

// Order returns the number of earlier labels that a label depends on.
func (m *Model) Order() int { return m.order }

// Smoothing returns the factor on the pseudo-counts.
func (m *Model) Smoothing() float64 { return m.smoothing }

// Weights returns the number of counts that are not zero.
func (m *Model) Weights() int { return len(m.words.counts) + len(m.trigrams) }

// A Decoder is a lattice of either order. See lattice.Lattice for its methods.
type Decoder interface {
	State(t int) []float64
	Allow(t int, labels ...int)
	Viterbi(path []int) (score float64, err error)
	NBest(n int) ([]lattice.Path, error)
	ForwardBackward() (logZ float64, err error)
	Marginal(t int) []float64
}

// Scratch is the memory for decoding. The zero value is ready. It serves any
// model, and one goroutine at a time.
type Scratch struct {
	firstOrder  lattice.Lattice
	secondOrder lattice.SecondOrder
	spelling    spelling
}

// Fill returns a decoder for the words, valid until s is used again.
//
// If allowed[t] is not empty, word t takes one of those labels; allowed may be
// nil. Unless smoothing is off, any label can be had this way. That is not so
// with the decoder's Allow, since at order 2 Fill drops the labels that a word
// all but rules out. Under a mask it drops none, as they may be the only legal ones.
func (m *Model) Fill(s *Scratch, words []string, allowed [][]int) Decoder {
	var d Decoder
	if m.order == 1 {
		s.firstOrder.Reset(m.firstOrder, len(words))
		d = &s.firstOrder
	} else {
		s.secondOrder.Reset(m.secondOrder, len(words))
		d = &s.secondOrder
	}
	for t, word := range words {
		row := d.State(t)
		m.emissions(&s.spelling, word, row)
		if t < len(allowed) && len(allowed[t]) > 0 {
			d.Allow(t, allowed[t]...)
		} else if m.order == 2 && !m.hasMask && m.smoothing > 0 {
			prune(row)
		}
	}
	return d
}

func prune(scores []float64) {
	lowest := slices.Max(scores) - pruningGap
	for label, score := range scores {
		if score < lowest {
			scores[label] = math.Inf(-1)
		}
	}
}
