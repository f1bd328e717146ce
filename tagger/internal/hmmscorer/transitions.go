package hmmscorer

import (
	"math"
	"slices"
	"sync"

	"github.com/seqtag/seqtag/models/lattice"
)

// contextPseudoCount is added for each different label seen after a context.
const contextPseudoCount = 4

func (sc *Scorer) trigram(i int) [3]int32 { return [3]int32(sc.trigrams[3*i:]) }

func (sc *Scorer) trigramsAreSound() bool {
	if len(sc.trigrams) != 3*len(sc.trigramCounts) {
		return false
	}
	for i, count := range sc.trigramCounts {
		g := sc.trigram(i)
		inRange := g[0] >= unannotated && min(g[1], g[2]) >= boundary && int(slices.Max(g[:])) < sc.Labels
		inOrder := i == 0 || slices.Compare(sc.trigrams[3*i-3:3*i], g[:]) < 0
		if !inRange || !inOrder || !(count >= smallestCount && count <= largestCount) {
			return false
		}
	}
	return true
}

// place returns a label's index in the tables, where the boundary comes last.
func (sc *Scorer) place(label int32) int {
	if label == boundary {
		return sc.Labels
	}
	return int(label)
}

func (sc *Scorer) pairIndex(previous, next int32) int {
	return sc.place(previous)*(sc.Labels+1) + sc.place(next)
}

// withPairs leaves the table of pairs, which is square in the labels, until it is needed.
func (sc *Scorer) withPairs() *Scorer {
	sc.pairs = sync.OnceValue(sc.estimatePairs)
	return sc
}

// estimatePairs interpolates as Witten and Bell do, trusting a context less the
// more different labels follow it:
//
//	P(c|b) = (count(b,c) + k·P(c)) / (count(b) + k),  k ∝ labels seen after b
func (sc *Scorer) estimatePairs() []float64 {
	side := sc.Labels + 1
	pairs := make([]float64, side*side)
	single := slices.Repeat([]float64{1}, side)
	all := float64(side)
	for i, count := range sc.trigramCounts {
		g := sc.trigram(i)
		pairs[sc.pairIndex(g[1], g[2])] += count
		single[sc.place(g[2])] += count
		all += count
	}
	for row := range slices.Chunk(pairs, side) {
		seen, kinds := 0.0, 0.0
		for _, count := range row {
			if count > 0 {
				seen += count
				kinds++
			}
		}
		k := sc.Smoothing * contextPseudoCount * max(kinds, 1)
		for c, count := range row {
			row[c] = logRatio(count+k*single[c]/all, seen+k)
		}
	}
	return pairs
}

// Trigrams implements stage.SecondOrder. It takes the same step again, and returns each result relative to P(c|b):
//
//	P(c|a,b) = (count(a,b,c) + k·P(c|b)) / (count(a,b) + k),  k ∝ labels seen after a,b
func (sc *Scorer) Trigrams() (floors []float64, trigrams []lattice.Trigram) {
	pairs := sc.pairs()
	floors = make([]float64, len(pairs))
	if sc.Smoothing == 0 {
		floors = slices.Repeat([]float64{math.Inf(-1)}, len(pairs))
	}
	for first, end := 0, 0; first < len(sc.trigramCounts); first = end {
		a, b := sc.trigram(first)[0], sc.trigram(first)[1]
		seen := 0.0
		for ; end < len(sc.trigramCounts) && sc.trigram(end)[0] == a && sc.trigram(end)[1] == b; end++ {
			seen += sc.trigramCounts[end]
		}
		if a == unannotated {
			continue
		}
		k := sc.Smoothing * contextPseudoCount * float64(end-first)
		floors[sc.pairIndex(a, b)] = logRatio(k, seen+k)
		for i := first; i < end; i++ {
			c := sc.trigram(i)[2]
			score := logRatio(sc.trigramCounts[i]/math.Exp(pairs[sc.pairIndex(b, c)])+k, seen+k)
			trigrams = append(trigrams, lattice.Trigram{First: sc.place(a), Second: sc.place(b), Third: sc.place(c), Score: score})
		}
	}
	return floors, trigrams
}

// Transition implements stage.Scorer. It is the first-order log-probability,
// whatever the order. The label -1 is the start or the end.
func (sc *Scorer) Transition(previous, next int) float64 {
	return sc.pairs()[sc.pairIndex(int32(previous), int32(next))]
}

// logRatio takes 0/0 for an impossible event.
func logRatio(part, whole float64) float64 {
	if part == 0 {
		return math.Inf(-1)
	}
	return math.Log(part / whole)
}
