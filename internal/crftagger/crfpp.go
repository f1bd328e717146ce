package crftagger

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/internal/crfpp"
	"github.com/seqtag/seqtag/models/crf"
)

// Import converts a CRF++ model.
func Import(from *crfpp.Model, name string) (*Model, error) {
	ts, err := features.Parse(strings.Join(from.Templates, "\n")+"\n", name+": its templates")
	if err != nil {
		return nil, err
	}
	if err := ts.CheckPlain(); err != nil {
		return nil, err
	}
	tr, labels := NewTraining(Sources{Templates: ts}, nil), len(from.Labels)
	weights := &crf.Model{Labels: labels}
	if ts.Transitions != "" {
		weights.Transitions = make([]float32, labels*labels)
	}
	heads := map[string]bool{}
	for _, t := range ts.List {
		heads[t.Head] = true
	}
	for _, a := range from.Attributes {
		if a.Name == ts.Transitions {
			copy(weights.Transitions, a.Weights)
		}
		r, w := &tr.states, &weights.States
		if a.Name[0] == 'B' {
			r, w = &tr.edges, &weights.Edges
		}
		// An attribute that no template can give has no effect, and is dropped.
		if head, body := ts.Split(a.Name); heads[head] && int(r.Add(r.Head(head), body)) == w.Len() {
			w.Next()
			for cell, weight := range a.Weights {
				w.Add(uint32(cell), weight)
			}
		}
	}
	return tr.Model(weights), nil
}

// forbidding is the weight that stands for a forbidden move in CRF++.
const forbidding = -1e4

// Export writes a CRF++ text model for input with that many columns. Allowed,
// which may be nil, is a label mask as for crf.Model.Chain.
func (m *Model) Export(w io.Writer, labels []string, columns int, allowed func(previous, next int) bool) error {
	if err := m.Templates.CheckPlain(); err != nil {
		return err
	}
	if slices.Contains(m.StateNames.Heads, ownHead) || len(m.Functions) > 0 {
		return errors.New("CRF++ has no place for attributes that do not come from templates")
	}
	var templates []string
	for _, t := range m.Templates.List {
		templates = append(templates, t.Text)
	}
	n := len(labels)
	var fixed []crfpp.Attribute
	if m.Templates.Transitions != "" || allowed != nil {
		moves := crfpp.Attribute{Name: cmp.Or(m.Templates.Transitions, "B"), Weights: make([]float32, n*n)}
		copy(moves.Weights, m.Weights.Transitions)
		templates, fixed = append(templates, moves.Name), append(fixed, moves)
	}
	if allowed != nil {
		// CRF++ has no start or end weights, but its boundary tokens mark those places.
		start := crfpp.Attribute{Name: "UMaskStart:_B-1", Weights: make([]float32, n)}
		end := crfpp.Attribute{Name: "UMaskEnd:_B+1", Weights: make([]float32, n)}
		forbid := func(weight *float32, previous, next int) {
			if !allowed(previous, next) {
				*weight = forbidding
			}
		}
		for i := range n {
			forbid(&start.Weights[i], -1, i)
			forbid(&end.Weights[i], i, -1)
			for j := range n {
				forbid(&fixed[0].Weights[i*n+j], i, j)
			}
		}
		templates, fixed = append(templates, "UMaskStart:%x[-1,0]", "UMaskEnd:%x[1,0]"), append(fixed, start, end)
	}
	return crfpp.Write(w, labels, templates, max(columns, m.Templates.Columns(), 1), func(yield func(crfpp.Attribute) bool) {
		for _, a := range fixed {
			if !yield(a) {
				return
			}
		}
		_ = yieldAll(yield, m.StateNames, &m.Weights.States, n) && yieldAll(yield, m.EdgeNames, &m.Weights.Edges, n*n)
	})
}

func yieldAll(yield func(crfpp.Attribute) bool, names *features.Names, weights *crf.Weights, size int) bool {
	row := make([]float32, size)
	for id := range uint32(names.Len()) {
		clear(row)
		cells, values := weights.Of(id)
		for i, cell := range cells {
			row[cell] = values[i]
		}
		if !yield(crfpp.Attribute{Name: names.Name(id), Weights: row}) {
			return false
		}
	}
	return true
}
