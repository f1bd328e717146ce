package hmmtagger

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/wire"
)

// maxShared limits the bytes that a word takes from the one before it, and so
// how far a small file can swell.
const maxShared = 32

// Encode writes the settings and the counts. Equal models give equal bytes.
func (m *Model) Encode(w *wire.Writer) {
	w.Int(m.order)
	w.Float64(m.smoothing)
	w.Int(m.words.size())
	previous := ""
	for id := range m.words.size() {
		word, shared := m.words.word(id), 0
		for shared < min(len(word), len(previous), maxShared) && word[shared] == previous[shared] {
			shared++
		}
		w.Int(shared)
		w.Text(word[shared:])
		w.Int(len(m.words.labels(id)))
		for _, seen := range m.words.labels(id) {
			w.Int(seen.label)
			writeCount(w, seen.count)
		}
		previous = word
	}
	w.Int(len(m.trigrams))
	for _, g := range m.trigrams {
		for _, label := range g.labels {
			w.Int(label - unannotated)
		}
		writeCount(w, g.count)
	}
}

// Decode reads what Encode wrote, for a model with that many labels.
func Decode(r *wire.Reader, labels int) (*Model, error) {
	m := &Model{labels: labels, order: r.Int(), smoothing: r.Float64()}
	if m.checkSettings() != nil {
		r.Fail()
	}
	m.readWords(r)
	m.readTrigrams(r)
	if err := r.Err(); err != nil {
		return nil, err
	}
	m.compile()
	return m, nil
}

func (m *Model) readWords(r *wire.Reader) {
	var words vocabularyBuilder
	previous := ""
	for id := range r.Count(5) {
		shared := r.Index(min(len(previous), maxShared) + 1)
		word := previous[:shared] + r.Text()
		words.addWord(word)
		lastLabel := -1
		for range r.Count(2) {
			seen := labelCount{r.Index(m.labels), readCount(r)}
			if seen.label <= lastLabel {
				r.Fail()
				return
			}
			words.addCount(seen)
			lastLabel = seen.label
		}
		if lastLabel < 0 || id > 0 && word <= previous {
			r.Fail()
			return
		}
		previous = word
	}
	m.words = words.finish()
}

func (m *Model) readTrigrams(r *wire.Reader) {
	for i := range r.Count(4) {
		var g trigramCount
		for place := range g.labels {
			g.labels[place] = r.Index(m.labels-unannotated) + unannotated
		}
		g.count = readCount(r)
		if slices.Contains(g.labels[1:], unannotated) || i > 0 && slices.Compare(g.labels[:], m.trigrams[i-1].labels[:]) <= 0 {
			r.Fail()
			return
		}
		m.trigrams = append(m.trigrams, g)
	}
}

// writeCount writes a whole number as such, and any other after a 0.
func writeCount(w *wire.Writer, count float64) {
	if count == math.Trunc(count) && count <= math.MaxInt32 {
		w.Int(int(count))
		return
	}
	w.Int(0)
	w.Float64(count)
}

func readCount(r *wire.Reader) float64 {
	if whole := r.Int(); whole > 0 {
		return float64(whole)
	}
	count := r.Float64()
	if count < smallestCount || count > largestCount {
		r.Fail()
	}
	return count
}
