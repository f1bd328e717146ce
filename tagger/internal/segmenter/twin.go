package segmenter

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/seqtag/seqtag/models/lattice"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// This file is the plain twin of split.go. The same model is a linear chain, in which a
// piece's label says how long its word is so far, and whether that ends. Each split is then one path.
const (
	longer = maxGram + 1 // and any greater size
	labels = 2 * longer
)

func labelOf(size int, ends bool) int {
	if ends {
		return longer + size - 1
	}
	return size - 1
}

func sizeOf(label int) int    { return label%longer + 1 }
func endsWord(label int) bool { return label >= longer }

var chain = sync.OnceValue(func() *lattice.Chain {
	only := func(allowed bool) float64 {
		if allowed {
			return 0
		}
		return math.Inf(-1)
	}
	var start, end, moves []float64
	for label := range labels {
		start = append(start, only(sizeOf(label) == 1))
		end = append(end, only(endsWord(label)))
		size := min(sizeOf(label)+1, longer)
		if endsWord(label) {
			size = 1
		}
		for next := range labels {
			moves = append(moves, only(sizeOf(next) == size))
		}
	}
	return lattice.NewChain(labels, start, end, moves)
})

// A vote is a term of a gram in a text. It adds to some labels of one piece.
type vote struct {
	stage.Weight
	piece  int
	labels []int
}

// A twin is the lattice of a text, with the votes that it sums.
type twin struct {
	lattice.Lattice
	pieces []piece // without the edges
	votes  []vote
}

func (m *model) twinOf(text string) *twin {
	pieces := m.scanAll(nil, text)
	w := &twin{pieces: pieces[1 : len(pieces)-1]}
	begins := []int{labelOf(1, false), labelOf(1, true)}
	for i := range pieces {
		m.find(pieces[i:], func(size int, r record) {
			for k, term := range termsOf[size] {
				name := m.nameOf(term, appendSymbols(nil, pieces[i:i+size]))
				v := vote{stage.Weight{Attribute: name, Weight: float64(r.score(k)) / stepsPerNat}, i - 1 + term.at, begins}
				if term.size > 0 {
					v.piece, v.labels = v.piece+term.size-1, []int{labelOf(term.size, true)}
				}
				if 0 <= v.piece && v.piece < len(w.pieces) {
					w.votes = append(w.votes, v)
				}
			}
		})
	}
	w.Reset(chain(), len(w.pieces))
	for _, v := range w.votes {
		for _, label := range v.labels {
			w.State(v.piece)[label] += v.Weight.Weight
		}
	}
	for t, p := range w.pieces {
		if p.cut != 0 {
			w.Allow(t, begins...)
		}
	}
	return w
}

// pathOf returns the labels of a split.
func (w *twin) pathOf(words []stage.Span) (path []int) {
	size := 0
	for _, p := range w.pieces {
		size++
		ends := len(words) > 0 && words[0].End <= p.End
		path = append(path, labelOf(min(size, longer), ends))
		if ends {
			words, size = words[1:], 0
		}
	}
	return path
}

func (m *model) nameOf(t term, gram []symbol) string {
	var name strings.Builder
	name.WriteString(t.name + ":")
	for _, s := range gram {
		name.WriteString(m.names[s])
	}
	return name.String()
}

// Explain implements stage.WordScorer. The votes are those in which the best split
// differs from the best that gives the runner-up.
func (m *model) Explain(text string, unit stage.Span) (best, second stage.Candidate, err error) {
	w := m.twinOf(text)
	t := slices.IndexFunc(w.pieces, func(p piece) bool { return p.End > unit.Start })
	if t < 0 {
		return best, second, errors.New("white space is no part of a word")
	}
	// Of equal splits, the lattice might not choose the one that users see.
	paths := [2][]int{w.pathOf(m.AppendWords(nil, text)), make([]int, len(w.pieces))}
	if _, err = w.ForwardBackward(); err != nil {
		return best, second, err
	}
	placeOf := func(label int) string {
		return stage.PlaceByEdges(sizeOf(label) == 1 && unit.Start <= w.pieces[t].Start, endsWord(label) && unit.End >= w.pieces[t].End)
	}
	probabilities, byPlace := map[string]float64{}, map[string][]int{}
	for label, p := range w.Marginal(t) {
		probabilities[placeOf(label)] += p
		byPlace[placeOf(label)] = append(byPlace[placeOf(label)], label)
	}
	best.Label = placeOf(paths[0][t])
	others := slices.DeleteFunc(slices.Clone(stage.PlacesInWord), func(place string) bool { return place == best.Label })
	second.Label = slices.MaxFunc(others, func(a, b string) int { return cmp.Compare(probabilities[a], probabilities[b]) })
	best.Probability, second.Probability = probabilities[best.Label], probabilities[second.Label]
	if second.Probability == 0 { // the rules have decided
		return best, second, nil
	}
	w.Allow(t, byPlace[second.Label]...)
	if _, err = w.Viterbi(paths[1]); err != nil {
		return best, second, err
	}
	for _, v := range w.votes {
		none := stage.Weight{Attribute: v.Attribute}
		switch ours, theirs := slices.Contains(v.labels, paths[0][v.piece]), slices.Contains(v.labels, paths[1][v.piece]); {
		case ours && !theirs:
			best.Votes, second.Votes = append(best.Votes, v.Weight), append(second.Votes, none)
		case theirs && !ours:
			best.Votes, second.Votes = append(best.Votes, none), append(second.Votes, v.Weight)
		}
	}
	return best, second, nil
}

// Strongest implements stage.WordScorer.
func (m *model) Strongest(n int) ([][]stage.Weight, error) {
	lists := make([][]stage.Weight, len(stage.PlacesInWord))
	m.eachGram(func(gram []symbol, r record) {
		for k, term := range termsOf[len(gram)] {
			list, weight := &lists[slices.Index(stage.PlacesInWord, term.favours)], float64(r.score(k))/stepsPerNat
			at := sort.Search(len(*list), func(i int) bool { return (*list)[i].Weight < weight })
			if weight > 0 && at < n {
				*list = slices.Insert((*list)[:min(len(*list), n-1)], at, stage.Weight{Attribute: m.nameOf(term, gram), Weight: weight})
			}
		}
	})
	return lists, nil
}
