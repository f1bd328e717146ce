package crfscorer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/template"
)

// Strongest implements stage.Explainer, for state attributes.
func (sc *Scorer) Strongest(n int) ([][]stage.Weight, error) {
	w, err := sc.unpack()
	if err != nil {
		return nil, err
	}
	strongest := make([][]stage.Weight, w.Labels)
	trim := func(label int) {
		list := strongest[label]
		slices.SortFunc(list, func(a, b stage.Weight) int {
			return cmp.Or(cmp.Compare(b.Weight, a.Weight), strings.Compare(a.Attribute, b.Attribute))
		})
		strongest[label] = list[:min(n, len(list))]
	}
	w.each(false, func(name string, labels []uint32, values []float32) {
		for i, label := range labels {
			if values[i] <= 0 || n == 0 {
				continue
			}
			weight := stage.Weight{Attribute: strings.TrimPrefix(name, ownHead), Weight: float64(values[i])}
			strongest[label] = append(strongest[label], weight)
			if len(strongest[label])/2 > n {
				trim(int(label))
			}
		}
	})
	for label := range strongest {
		trim(label)
	}
	if w.Pruning == nil || w.Pruning.Parts == nil {
		return strongest, nil
	}
	ofParts := strongest
	strongest = make([][]stage.Weight, w.Pruning.Labels)
	for label, parts := range w.Pruning.Parts {
		for _, part := range parts {
			strongest[label] = append(strongest[label], ofParts[part]...)
		}
		trim(label)
	}
	return strongest, nil
}

func (sc *Scorer) expand(s *corpus.Sentence) (*template.Expander, error) {
	reader := newColumnReader(sc.Templates)
	columns, err := reader.read(s)
	if err != nil {
		return nil, err
	}
	expander := sc.engine().NewExpander()
	expander.Load(columns)
	return expander, nil
}

// Expand implements stage.Templated.
func (sc *Scorer) Expand(s *corpus.Sentence) ([][]string, error) {
	expander, err := sc.expand(s)
	if err != nil {
		return nil, err
	}
	expanded := make([][]string, s.Len())
	for t := range expanded {
		add := func(name string, _ float64) { expanded[t] = append(expanded[t], name) }
		for i := range sc.Templates.List {
			if template := &sc.Templates.List[i]; t > 0 || !template.Edge {
				add(expander.Attribute(template, t), 1)
			}
		}
		sc.eachOwn(s, t, false, add)
		if t == 0 {
			continue
		}
		sc.eachOwn(s, t, true, add)
		if sc.Templates.Transitions != "" {
			add(sc.Templates.Transitions, 1)
		}
	}
	return expanded, nil
}

// Votes implements stage.Explainer. They are those of the state, and of the moves into and out of it.
func (sc *Scorer) Votes(s *corpus.Sentence, path []int, t int) ([]stage.Weight, error) {
	expander, err := sc.expand(s)
	if err != nil {
		return nil, err
	}
	var votes []stage.Weight
	vote := func(attribute string, weight float64) {
		votes = append(votes, stage.Weight{Attribute: attribute, Weight: weight})
	}
	overCells := func(weight func(cell int) float64) (sum float64) {
		for _, cell := range sc.cellsOf(path[t]) {
			sum += weight(int(cell))
		}
		return sum
	}
	if p := sc.listed.Pruning; p != nil && p.Parts != nil {
		vote("its parts together", p.Bias(path[t]))
	}
	for i := range sc.Templates.List {
		if template := &sc.Templates.List[i]; !template.Edge {
			vote(expander.Attribute(template, t), overCells(func(cell int) float64 { return sc.table.Weight(expander, template, t, cell) }))
		}
	}
	sc.eachOwn(s, t, false, func(name string, value float64) {
		vote(name, value*overCells(func(cell int) float64 { return listedWeight(&sc.own, &sc.listed.States, ownHead+name, cell) }))
	})
	for k, suffix := range []string{" (from the previous label)", " (to the next label)"} {
		at := t + k
		if at == 0 || at == len(path) {
			continue
		}
		edgeWeight := func(name string) float64 {
			return listedWeight(&sc.edges, &sc.listed.Edges, name, path[at-1]*sc.listed.Labels+path[at])
		}
		vote(sc.Templates.Transitions+suffix, sc.Transition(path[at-1], path[at]))
		for i := range sc.Templates.List {
			if template := &sc.Templates.List[i]; template.Edge {
				name := expander.Attribute(template, at)
				vote(name+suffix, edgeWeight(name))
			}
		}
		sc.eachOwn(s, at, true, func(name string, value float64) { vote(name+suffix, value*edgeWeight(ownHead+name)) })
	}
	return votes, nil
}

func listedWeight(index *nameIndex, weights *crf.Weights, name string, cell int) float64 {
	id, _ := index.find(keys.Of(name).Key)
	cells, values := weights.Of(id)
	if i := slices.Index(cells, uint32(cell)); i >= 0 {
		return float64(values[i])
	}
	return 0
}
