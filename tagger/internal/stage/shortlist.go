package stage

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/models/lattice"
)

// A Shortlist is the lattice of a scorer that offers each token only a few of its
// labels. The scorer adds each position itself, so it is told what the stage requires.
type Shortlist struct {
	lattice.Sparse
	Mask Mask

	// For a kind that Spells, Pinned is empty or has the labels that each token may take,
	// or none for any. The scorer appends each label that it offers to Names.
	Pinned [][]string
	Names  []string

	allowed [][]int // by position
	pins    [][]int // the same by token, which may be a word of several positions
	tokenAt []int   // of each position, or empty if they are the same
	// Under a mask, the likeliest labels may leave no legal path. So any token may take a neutral label,
	// which needs nothing of its neighbours, and one beside a pin the labels of the pin's type.
	neutral []int
	kin     [][]int // of each label, those of its type
	kept    []int
}

// NewShortlist returns an empty one for the stage.
func (d *Definition) NewShortlist() Shortlist {
	list := Shortlist{Mask: d.Mask()}
	if list.Mask == nil {
		return list
	}
	types, byType := make([]string, len(d.Labels)), map[string][]int{}
	for id, label := range d.Labels {
		for _, span := range d.Scheme.Spans([]string{label}) {
			types[id] = span.Type
			byType[span.Type] = append(byType[span.Type], id)
		}
		if list.Mask(-1, id) && list.Mask(id, id) && list.Mask(id, -1) && (list.neutral == nil || label == "O") {
			list.neutral = []int{id}
		}
	}
	for _, spanType := range types {
		list.kin = append(list.kin, byType[spanType])
	}
	return list
}

// mostInPin is the most labels of a pin that are all offered, however unlikely.
const mostInPin = 8

func labelsAt(lists [][]int, t int) []int {
	if t < 0 || t >= len(lists) {
		return nil
	}
	return lists[t]
}

// Choices returns the labels that position t may take, or none for any, and those
// that it must be offered. The latter are valid until the next call.
func (l *Shortlist) Choices(t int) (among, kept []int) {
	among = labelsAt(l.allowed, t)
	if 0 < len(among) && len(among) <= mostInPin {
		return among, among
	}
	l.kept = append(l.kept[:0], l.neutral...)
	if len(l.tokenAt) > 0 {
		t = l.tokenAt[t]
	}
	for _, pin := range [][]int{labelsAt(l.pins, t-1), labelsAt(l.pins, t+1)} {
		for i := 0; l.kin != nil && len(pin) <= mostInPin && i < len(pin); i++ {
			l.kept = append(l.kept, l.kin[pin[i]]...)
		}
	}
	return among, slices.DeleteFunc(l.kept, func(label int) bool { return len(among) > 0 && !slices.Contains(among, label) })
}

// shortlisted is score for a scorer that Shortlists.
func (w *worker) shortlisted(allowed [][]int) (Lattice, error) {
	if w.shortlist == nil {
		w.shortlist = new(w.NewShortlist())
	}
	list := w.shortlist
	list.Reset(len(w.Labels))
	list.allowed, list.Pinned, list.Names = allowed, w.pinnedNames, list.Names[:0]
	list.pins, list.tokenAt = allowed, list.tokenAt[:0]
	if parts := w.instance.Parts; len(parts) > 0 && len(parts) < w.instance.Len() {
		list.pins = w.allowed
		for t, n := range parts {
			for range n {
				list.tokenAt = append(list.tokenAt, t)
			}
		}
	}
	return list, w.adder.AddScores(list, w.instance)
}

// shortlistOfWords is collapse.fill for a Shortlist. A word is offered each label whose spelling its characters are.
func (w *worker) shortlistOfWords() (Lattice, error) {
	c, parts, mask := &w.collapse, w.instance.Parts, w.Mask()
	if c.spellings == nil {
		c.spellings = w.Spellings()
	}
	var allowed [][]int
	for t := range w.allowed {
		for i := range parts[t] {
			var spelt []int
			for _, label := range w.allowed[t] {
				spelt = append(spelt, c.spellings[label].At(i, parts[t], label))
			}
			allowed = append(allowed, slices.Compact(slices.Sorted(slices.Values(spelt))))
		}
	}
	if _, err := w.score(allowed); err != nil {
		return nil, err
	}
	words, first := new(lattice.Sparse), 0
	words.Reset(len(w.Labels))
	for t, n := range parts {
		var labels []int
		var scores []float64
		for label := range w.Labels {
			if score := w.spellingScore(label, first, n); !math.IsInf(score, -1) && (w.isFree(t) || slices.Contains(w.allowed[t], label)) {
				labels, scores = append(labels, label), append(scores, score)
			}
		}
		words.Add(labels, scores, func(previous, next int) float64 {
			if mask != nil && !mask(previous, next) {
				return math.Inf(-1)
			}
			return w.Scorer.Transition(c.spellings[previous].At(parts[t-1]-1, parts[t-1], previous), c.spellings[next].At(0, n, next))
		})
		first += n
	}
	_, err := words.Viterbi(vec.Resize(&w.path, len(parts)))
	return words, err
}

// spellingScore returns the score of n characters from first, if they spell a word's label.
func (w *worker) spellingScore(label, first, n int) (score float64) {
	spelling := w.collapse.spellings[label]
	for i := range n {
		place := slices.Index(w.shortlist.Labels(first+i), spelling.At(i, n, label))
		if place < 0 {
			return math.Inf(-1)
		}
		score += w.shortlist.State(first + i)[place]
		if i > 0 {
			score += w.Scorer.Transition(spelling.At(i-1, n, label), spelling.At(i, n, label))
		}
	}
	return score
}
