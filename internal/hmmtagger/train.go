package hmmtagger

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// The tables of label pairs grow with the square of maxLabels. The range of
// counts keeps every product of them finite and above zero.
const (
	maxLabels                     = 2048
	smallestCount, largestCount   = 1e-9, 1e30
	smallestWeight, largestWeight = smallestCount, 1e9
)

// What a trigram can hold besides labels.
const (
	boundary    = -1 // before the first word or after the last
	unannotated = -2 // first place only: the count serves the pair that follows
)

// A Sentence is one training example.
type Sentence struct {
	Words  []string
	Labels []int   // one per word; -1 is not annotated, and is left out of the counts
	Weight float64 // how many times it counts; 0 means 1
}

// Options control Train.
type Options struct {
	// Order is the number of earlier labels that a label depends on, 1 or 2.
	// Zero means the base model's order, or else 2.
	Order int

	// Smoothing multiplies every pseudo-count. Nil means the base model's
	// value, or else 1. Zero gives plain relative frequencies, under which an
	// unseen word or transition is impossible.
	Smoothing *float64
}

type trigramCount struct {
	labels [3]int
	count  float64
}

type wordLabel struct {
	word  string
	label int
}

// A tally holds the counts while they grow.
type tally struct {
	words    map[wordLabel]float64
	trigrams map[[3]int]float64
}

// Train counts the sentences, whose labels are numbers below labels. If base is
// not nil, counting goes on from its counts, and its labels keep their numbers.
func Train(labels int, sentences []Sentence, o Options, base *Model) (*Model, error) {
	m := &Model{labels: labels, order: 2, smoothing: 1}
	counts := tally{map[wordLabel]float64{}, map[[3]int]float64{}}
	if base != nil {
		if base.labels > labels {
			return nil, fmt.Errorf("the model to continue from has %d labels, more than the new one's %d", base.labels, labels)
		}
		m.order, m.smoothing = base.order, base.smoothing
		counts.addModel(base)
	}
	m.order = cmp.Or(o.Order, m.order)
	if o.Smoothing != nil {
		m.smoothing = *o.Smoothing
	}
	if err := m.checkSettings(); err != nil {
		return nil, err
	}
	for i, s := range sentences {
		if err := counts.addSentence(s, labels); err != nil {
			return nil, fmt.Errorf("sentence %d: %w", i+1, err)
		}
	}
	if len(counts.words) == 0 {
		return nil, errors.New("there is no labelled word to learn from")
	}
	counts.store(m)
	m.compile()
	return m, nil
}

func (m *Model) checkSettings() error {
	switch {
	case m.labels < 1 || m.labels > maxLabels:
		return fmt.Errorf("an HMM tagger takes 1 to %d labels, not %d", maxLabels, m.labels)
	case m.order != 1 && m.order != 2:
		return fmt.Errorf("the order of an HMM tagger is 1 or 2, not %d", m.order)
	}
	return checkWeight("smoothing", m.smoothing)
}

func checkWeight(name string, x float64) error {
	if x == 0 || x >= smallestWeight && x <= largestWeight {
		return nil
	}
	return fmt.Errorf("%s must be 0 or from %g to %g, not %g", name, smallestWeight, largestWeight, x)
}

func (c tally) addModel(m *Model) {
	for id := range m.words.size() {
		for _, seen := range m.words.labels(id) {
			c.words[wordLabel{m.words.word(id), seen.label}] = seen.count
		}
	}
	for _, g := range m.trigrams {
		c.trigrams[g.labels] = g.count
	}
}

func (c tally) addSentence(s Sentence, labels int) error {
	if len(s.Words) != len(s.Labels) {
		return fmt.Errorf("%d words have %d labels", len(s.Words), len(s.Labels))
	}
	if err := checkWeight("the weight", s.Weight); err != nil || len(s.Words) == 0 {
		return err
	}
	weight, first, second := cmp.Or(s.Weight, 1), boundary, boundary
	step := func(third int) {
		if second != unannotated && third != unannotated {
			c.trigrams[[3]int{first, second, third}] += weight
		}
		first, second = second, third
	}
	for t, label := range s.Labels {
		switch {
		case label < -1 || label >= labels:
			return fmt.Errorf("word %d has label %d, and there are %d labels", t+1, label, labels)
		case label == -1:
			step(unannotated)
		default:
			c.words[wordLabel{s.Words[t], label}] += weight
			step(label)
		}
	}
	step(boundary)
	return nil
}

// store sorts the counts, so that sums over them and their encoding repeat exactly.
func (c tally) store(m *Model) {
	keys := slices.SortedFunc(maps.Keys(c.words), func(x, y wordLabel) int {
		return cmp.Or(cmp.Compare(x.word, y.word), x.label-y.label)
	})
	var words vocabularyBuilder
	for i, key := range keys {
		if i == 0 || key.word != keys[i-1].word {
			words.addWord(key.word)
		}
		words.addCount(labelCount{key.label, c.words[key]})
	}
	m.words = words.finish()
	for labels, count := range c.trigrams {
		m.trigrams = append(m.trigrams, trigramCount{labels, count})
	}
	slices.SortFunc(m.trigrams, func(x, y trigramCount) int { return slices.Compare(x.labels[:], y.labels[:]) })
}
