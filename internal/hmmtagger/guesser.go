package hmmtagger

import (
	"math"
	"slices"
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
	heads map[clue]int32 // where a clue's list begins in votes
	votes []vote         // votes[0] is unused, so that 0 ends a list
}

type vote struct {
	label, next int32
	weight      float64
}

func newGuesser(words *vocabulary, labels int) *guesser {
	g := &guesser{
		prior: slices.Repeat([]float64{1 / float64(labels)}, labels),
		heads: make(map[clue]int32, 3*words.size()),
		votes: make([]vote, 1),
	}
	var s spelling
	for id := range words.size() {
		s.read(words.word(id))
		all := total(words.labels(id))
		for _, seen := range words.labels(id) {
			share := seen.count / all
			g.prior[seen.label] += share
			for _, clues := range [][]clue{s.shapes, s.suffixes, s.prefixes, {s.caseless}} {
				for _, c := range clues {
					g.add(c, int32(seen.label), share)
				}
			}
		}
	}
	normalize(g.prior)
	return g
}

func (g *guesser) add(c clue, label int32, weight float64) {
	head := g.heads[c]
	for at := head; at != 0; at = g.votes[at].next {
		if g.votes[at].label == label {
			g.votes[at].weight += weight
			return
		}
	}
	g.heads[c] = int32(len(g.votes))
	g.votes = append(g.votes, vote{label, head, weight})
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
		at := g.heads[c]
		if at == 0 {
			break
		}
		for ; at != 0; at = g.votes[at].next {
			p[g.votes[at].label] += g.votes[at].weight / k
		}
		normalize(p)
	}
	return p
}

func normalize(p []float64) {
	sum := 0.0
	for _, x := range p {
		sum += x
	}
	scale := 1 / sum
	for i := range p {
		p[i] *= scale
	}
}
