package crfscorer

import (
	"slices"
	"strings"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/tagger/internal/template"
)

// Weights are a CRF's weights by attribute, as training and other programs see them.
// A Scorer holds the same, arranged for tagging.
type Weights struct {
	StateNames, EdgeNames template.Alphabet
	crf.Model
}

// Add gives an attribute its weights, unless it has been added before.
func (w *Weights) Add(edge bool, head, body string, cells []uint32, values []float32) {
	names, weights := &w.StateNames, &w.States
	if edge {
		names, weights = &w.EdgeNames, &w.Edges
	}
	if int(names.Add(head, body)) < weights.Len() {
		return
	}
	weights.Next()
	for i, cell := range cells {
		weights.Add(cell, values[i])
	}
}

// New arranges weights for tagging. Unless step is 0, those of the state templates
// are whole multiples of it that fit in 16 bits.
func New(src Sources, w *Weights, step float64) *Scorer {
	sc := &Scorer{Sources: src, nonZero: w.NonZero(), listed: crf.Model{Labels: w.Labels, Transitions: w.Transitions, Pruning: w.Pruning}}
	sc.setTable(src.Templates.NewTable(&w.StateNames, w.Labels, step, w.States.Of))
	sc.own = list(&w.StateNames, &w.States, &sc.listed.States, func(head string) bool { return head == ownHead })
	sc.edges = list(&w.EdgeNames, &w.Edges, &sc.listed.Edges, func(string) bool { return true })
	return sc
}

// A nameIndex numbers the attributes whose weights are listed.
type nameIndex struct {
	index keys.Index
	names *wire.Set
}

func (n *nameIndex) find(key uint64) (id uint32, found bool) {
	number := n.index.Get(key)
	return number - 1, number > 0
}

// list copies the attributes that have weights and a wanted head.
func list(a *template.Alphabet, from, to *crf.Weights, wanted func(head string) bool) nameIndex {
	var names []string
	var hashes []uint64
	var numbers []uint32
	a.Each(func(id uint32, body []byte) {
		cells, values := from.Of(id)
		if len(cells) == 0 || !wanted(a.Head(id)) {
			return
		}
		name := a.Head(id) + string(body)
		names = append(names, name)
		hashes = append(hashes, keys.Of(name).Key)
		numbers = append(numbers, uint32(len(names)))
		to.Next()
		for i, cell := range cells {
			to.Add(cell, values[i])
		}
	})
	return nameIndex{keys.NewIndex(hashes, numbers), wire.NewSet(names)}
}

// unpack is the reverse of New. It reads the names, which tagging never does.
func (sc *Scorer) unpack() (*Weights, error) {
	w := &Weights{Model: crf.Model{Labels: sc.listed.Labels, Transitions: slices.Clone(sc.listed.Transitions), Pruning: sc.listed.Pruning}}
	err := sc.table.Each(func(head, body string, labels []uint32, values []float32) { w.Add(false, head, body, labels, values) })
	if err == nil {
		err = sc.unpackListed(w, false, &sc.own, &sc.listed.States)
	}
	if err == nil {
		err = sc.unpackListed(w, true, &sc.edges, &sc.listed.Edges)
	}
	return w, err
}

func (sc *Scorer) unpackListed(w *Weights, edge bool, index *nameIndex, weights *crf.Weights) error {
	names, err := index.names.Sorted()
	for _, name := range names {
		id, _ := index.find(keys.Of(name).Key)
		cells, values := weights.Of(id)
		head, body := sc.Templates.Split(name)
		if own, isOwn := strings.CutPrefix(name, ownHead); isOwn {
			head, body = ownHead, own
		}
		w.Add(edge, head, body, cells, values)
	}
	return err
}

// each visits the attributes that have weights.
func (w *Weights) each(edge bool, visit func(name string, cells []uint32, values []float32)) {
	names, weights := &w.StateNames, &w.States
	if edge {
		names, weights = &w.EdgeNames, &w.Edges
	}
	names.Each(func(id uint32, body []byte) {
		if cells, values := weights.Of(id); len(cells) > 0 {
			visit(names.Head(id)+string(body), cells, values)
		}
	})
}
