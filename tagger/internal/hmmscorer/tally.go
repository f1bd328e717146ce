package hmmscorer

import (
	"slices"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/stochastic"
	"github.com/seqtag/seqtag/internal/wire"
)

// A tally gives each of its keys, such as words, a count for some labels. It is
// immutable, and a model file holds it as it is.
type tally struct {
	index  keys.Index // to a number from 1
	starts []uint32   // the counts of number n lie from starts[n] to starts[n+1]; 0 has none
	labels []uint16
	counts []float64
}

// size returns the number of keys.
func (y *tally) size() int { return len(y.starts) - 2 }

func (y *tally) of(number uint32) (labels []uint16, counts []float64) {
	from, to := y.starts[number], y.starts[number+1]
	return y.labels[from:to], y.counts[from:to]
}

func (y *tally) total(number uint32) float64 {
	_, counts := y.of(number)
	return stochastic.Sum(counts)
}

func (y *tally) store(w *wire.Writer) {
	wire.Put(w, y.starts)
	wire.Put(w, y.labels)
	wire.Put(w, y.counts)
	y.index.Store(w)
}

func loadTally(r *wire.Reader, labels int) tally {
	y := tally{starts: wire.View[uint32](r), labels: wire.View[uint16](r), counts: wire.View[float64](r)}
	y.index = keys.LoadIndex(r, y.size())
	r.Require(y.size() >= 0 && slices.IsSorted(y.starts) && int(y.starts[len(y.starts)-1]) == len(y.labels))
	r.Require(len(y.labels) == len(y.counts) && arePositive(y.counts))
	r.Require(!slices.ContainsFunc(y.labels, func(label uint16) bool { return int(label) >= labels }))
	return y
}

func arePositive(counts []float64) bool {
	return !slices.ContainsFunc(counts, func(count float64) bool { return !(count > 0 && count <= largestCount) })
}

// A tallyBuilder numbers keys as they first come.
type tallyBuilder struct {
	numbers keys.Table
	keys    []uint64
	lists   [][]labelCount
}

type labelCount struct {
	label uint16
	count float64
}

func (b *tallyBuilder) add(key uint64, label uint16, count float64) {
	i := b.numbers.Intern(key, uint32(len(b.keys)))
	if int(i) == len(b.keys) {
		b.keys = append(b.keys, key)
		b.lists = append(b.lists, nil)
	}
	if at := slices.IndexFunc(b.lists[i], func(c labelCount) bool { return c.label == label }); at >= 0 {
		b.lists[i][at].count += count
		return
	}
	b.lists[i] = append(b.lists[i], labelCount{label, count})
}

func (b *tallyBuilder) build() tally {
	y := tally{starts: []uint32{0, 0}}
	numbers := make([]uint32, len(b.keys))
	for i, list := range b.lists {
		for _, c := range list {
			y.labels = append(y.labels, c.label)
			y.counts = append(y.counts, c.count)
		}
		y.starts = append(y.starts, uint32(len(y.labels)))
		numbers[i] = uint32(i + 1)
	}
	y.index = keys.NewIndex(b.keys, numbers)
	return y
}
