package hmmtagger

import (
	"cmp"
	"slices"
)

// wordPseudoCount is how many sightings of a word the guess from its spelling is worth.
const wordPseudoCount = 0.3

// The scores of words seen readyCount times are worked out in advance, up to
// readyScores values. They make up most of any text.
const (
	readyCount  = 3
	readyScores = 1 << 21
)

func (m *Model) estimateEmissions() {
	m.labelTotals = make([]float64, m.labels)
	for _, seen := range m.words.counts {
		m.labelTotals[seen.label] += seen.count
	}
	m.guesser = newGuesser(&m.words, m.labels)

	var frequent []int
	for id := range m.words.size() {
		if total(m.words.labels(id)) >= readyCount {
			frequent = append(frequent, id)
		}
	}
	slices.SortFunc(frequent, func(x, y int) int { return cmp.Compare(total(m.words.labels(y)), total(m.words.labels(x))) })
	frequent = frequent[:min(len(frequent), readyScores/m.labels)]
	m.readyRows, m.ready = make([]int32, m.words.size()), make([]float64, len(frequent)*m.labels)
	var s spelling
	for i, id := range frequent {
		m.emissions(&s, m.words.word(id), m.ready[i*m.labels:][:m.labels])
		m.readyRows[id] = int32((i + 1) * m.labels)
	}
}

// Emissions sets dst[label] to log P(word|label), for every label. Smoothing
// gives each possible word some weight, so these are in proportion to
// probabilities and do not sum to 1 over words.
func (m *Model) Emissions(word string, dst []float64) {
	m.emissions(new(spelling), word, dst[:m.labels])
}

// emissions computes, with k pseudo-counts shared out by the guess,
//
//	P(word|label) = (count(word,label) + k·guess(label|word)) / (count(label) + k)
func (m *Model) emissions(s *spelling, word string, dst []float64) {
	id := m.words.find(word)
	if id >= 0 && m.readyRows[id] > 0 {
		copy(dst, m.ready[int(m.readyRows[id])-m.labels:])
		return
	}
	k := m.smoothing * wordPseudoCount
	m.guesser.guess(s, word, dst)
	for label := range dst {
		dst[label] *= k
	}
	for _, seen := range m.words.labels(id) {
		dst[seen.label] += seen.count
	}
	for label, count := range dst {
		dst[label] = logRatio(count, m.labelTotals[label]+k)
	}
}

// A WordProbability is a word with its share of a label's tokens.
type WordProbability struct {
	Word        string
	Probability float64
}

// TopWords returns up to n of the words that took the label most often, commonest first.
func (m *Model) TopWords(label, n int) []WordProbability {
	var top []WordProbability
	for id := range m.words.size() {
		for _, seen := range m.words.labels(id) {
			if seen.label == label {
				top = append(top, WordProbability{m.words.word(id), seen.count / m.labelTotals[label]})
			}
		}
	}
	slices.SortStableFunc(top, func(x, y WordProbability) int { return cmp.Compare(y.Probability, x.Probability) })
	return top[:max(0, min(n, len(top)))]
}
