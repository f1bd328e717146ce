package hmmscorer

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/seqtag/seqtag/internal/stochastic"
)

// How many words the estimate so far is worth against those that share a clue.
const (
	cluePseudoCount     = 2
	caselessPseudoCount = 1
)

// A guesser estimates P(label|word) from spelling. Each training word has one
// vote however common it is, because new words resemble rare ones.
type guesser struct {
	prior []float64
	votes tally // by clue
}

func newGuesser(seen *tally, words []string, labels int) guesser {
	prior := slices.Repeat([]float64{1 / float64(labels)}, labels)
	var votes tallyBuilder
	var s spelling
	for i, word := range words {
		s.read(word)
		all := seen.total(uint32(i + 1))
		labels, counts := seen.of(uint32(i + 1))
		for k, label := range labels {
			share := counts[k] / all
			prior[label] += share
			for _, clues := range [][]clue{s.shapes, s.suffixes, s.prefixes, {s.caseless}} {
				for _, c := range clues {
					votes.add(uint64(c), label, share)
				}
			}
		}
	}
	normalize(prior)
	return guesser{prior, votes.build()}
}

// guess fills p with probabilities, all above zero. Shape, suffix and prefix
// count as independent evidence given the class of the first rune, the prefix at
// half strength:
//
//	p ∝ P(label|shape) · P(label|suffix)/P(label|class) · √(P(label|prefix)/P(label|class))
//
// Last come the votes of the same word in any case.
func (g *guesser) guess(s *spelling, word string, p []float64) {
	s.read(word)
	s.byClass = g.refine(s.byClass, g.prior, s.shapes[:1], cluePseudoCount)
	s.bySuffix = g.refine(s.bySuffix, s.byClass, s.suffixes, cluePseudoCount)
	s.byPrefix = g.refine(s.byPrefix, s.byClass, s.prefixes, cluePseudoCount)
	g.refine(p, s.byClass, s.shapes[1:], cluePseudoCount)
	for label, class := range s.byClass {
		p[label] *= s.bySuffix[label] / class * math.Sqrt(s.byPrefix[label]/class)
	}
	normalize(p)
	g.refine(p, p, []clue{s.caseless}, caselessPseudoCount)
}

// refine copies start into p's memory, and for each clue in turn computes
//
//	p[label] = (votes(clue,label) + k·p[label]) / (votes(clue) + k)
func (g *guesser) refine(p, start []float64, clues []clue, k float64) []float64 {
	p = append(p[:0], start...)
	for _, c := range clues {
		labels, votes := g.votes.of(g.votes.index.Get(uint64(c)))
		if len(labels) == 0 {
			break
		}
		for i, label := range labels {
			p[label] += votes[i] / k
		}
		normalize(p)
	}
	return p
}

func normalize(p []float64) { floats.Scale(1/stochastic.Sum(p), p) }
