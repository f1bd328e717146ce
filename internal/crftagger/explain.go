package crftagger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/models/crf"
)

// A Weight is an attribute with its weight for some label.
type Weight struct {
	Attribute string
	Weight    float64
}

func displayName(names *features.Names, id uint32) string {
	return strings.TrimPrefix(names.Name(id), ownHead)
}

// Strongest returns, for each label, up to n state attributes that favour it most.
func (m *Model) Strongest(n int) [][]Weight {
	type candidate struct {
		id     uint32
		weight float32
	}
	byLabel := make([][]candidate, m.Weights.Labels)
	for id := range uint32(m.Weights.States.Len()) {
		cells, values := m.Weights.States.Of(id)
		for i, label := range cells {
			if values[i] > 0 {
				byLabel[label] = append(byLabel[label], candidate{id, values[i]})
			}
		}
	}
	strongest := make([][]Weight, len(byLabel))
	for label, list := range byLabel {
		slices.SortFunc(list, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.id, b.id)) })
		for _, c := range list[:min(n, len(list))] {
			strongest[label] = append(strongest[label], Weight{displayName(m.StateNames, c.id), float64(c.weight)})
		}
	}
	return strongest
}

// Expand returns the attributes of each token, whether the model knows them or not.
func (m *Model) Expand(s *corpus.Sentence) ([][]string, error) {
	var sc Scratch
	if err := m.load(&sc, s); err != nil {
		return nil, err
	}
	expanded := make([][]string, s.Len())
	for t := range expanded {
		add := func(name string, _ float64) { expanded[t] = append(expanded[t], name) }
		for i := range m.Templates.List {
			if template := &m.Templates.List[i]; t > 0 || !template.Edge {
				add(string(sc.sheet.AppendBody([]byte(template.Head), template, t)), 1)
			}
		}
		m.eachOwn(s, t, false, add)
		if t == 0 {
			continue
		}
		m.eachOwn(s, t, true, add)
		if m.Templates.Transitions != "" {
			add(m.Templates.Transitions, 1)
		}
	}
	return expanded, nil
}

// Votes returns what each attribute adds to the score of a path at position t:
// those of the state, and those of the moves into and out of it. The list is
// the same, in the same order, for any path.
func (m *Model) Votes(s *corpus.Sentence, path []int, t int) ([]Weight, error) {
	var sc Scratch
	if err := m.load(&sc, s); err != nil {
		return nil, err
	}
	var votes []Weight
	tally := func(names *features.Names, weights *crf.Weights, cell int, suffix string) func(uint32, float64) {
		return func(id uint32, value float64) {
			vote := Weight{Attribute: displayName(names, id) + suffix}
			cells, values := weights.Of(id)
			if i := slices.Index(cells, uint32(cell)); i >= 0 {
				vote.Weight = value * float64(values[i])
			}
			votes = append(votes, vote)
		}
	}
	m.eachAttribute(&sc, s, t, false, true, tally(m.StateNames, &m.Weights.States, path[t], ""))
	for k, suffix := range []string{" (from the previous label)", " (to the next label)"} {
		if at := t + k; at > 0 && at < len(path) {
			cell := path[at-1]*m.Weights.Labels + path[at]
			if m.Weights.Transitions != nil {
				votes = append(votes, Weight{m.Templates.Transitions + suffix, float64(m.Weights.Transitions[cell])})
			}
			m.eachAttribute(&sc, s, at, true, true, tally(m.EdgeNames, &m.Weights.Edges, cell, suffix))
		}
	}
	return votes, nil
}
