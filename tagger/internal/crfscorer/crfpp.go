package crfscorer

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/tagger/internal/crfpp"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/template"
)

// Import converts a CRF++ model.
func Import(from *crfpp.Model, name string) (*Scorer, error) {
	ts, err := template.Parse(strings.Join(from.Templates, "\n")+"\n", name+": its templates")
	if err != nil {
		return nil, err
	}
	if err := ts.CheckPlain(); err != nil {
		return nil, err
	}
	labels := len(from.Labels)
	w := &Weights{Model: crf.Model{Labels: labels}}
	if ts.Transitions != "" {
		w.Transitions = make([]float32, labels*labels)
	}
	heads := map[string]bool{}
	for _, t := range ts.List {
		heads[t.Head] = true
	}
	var cells []uint32
	for _, a := range from.Attributes {
		for len(cells) < len(a.Weights) {
			cells = append(cells, uint32(len(cells)))
		}
		if a.Name == ts.Transitions {
			copy(w.Transitions, a.Weights)
		} else if head, body := ts.Split(a.Name); heads[head] { // one that no template can give has no effect
			w.Add(a.Name[0] == 'B', head, body, cells[:len(a.Weights)], a.Weights)
		}
	}
	return New(Sources{Templates: ts}, w, 0), nil
}

// Export implements stage.Templated.
func (sc *Scorer) Export(to io.Writer, labels []string, mask stage.Mask) error {
	if err := sc.Templates.CheckPlain(); err != nil {
		return err
	}
	if sc.own.names.Len() > 0 || len(sc.Functions) > 0 {
		return errors.New("CRF++ has no place for attributes that do not come from templates")
	}
	if p := sc.listed.Pruning; p != nil && p.Parts != nil {
		return option.Errorf("CRF++ has no place for labels that share weights: train with %v", option.Set("Trainer", "lbfgs"))
	}
	w, err := sc.unpack()
	if err != nil {
		return err
	}
	var templates []string
	for _, t := range sc.Templates.List {
		templates = append(templates, t.Text)
	}
	fixedTemplates, fixed := sc.exportMoves(len(labels), mask)
	return crfpp.Write(to, labels, append(templates, fixedTemplates...), sc.Templates.Columns(), func(yield func(crfpp.Attribute) bool) {
		wanted := !slices.ContainsFunc(fixed, func(a crfpp.Attribute) bool { return !yield(a) })
		for edge, size := range []int{len(labels), len(labels) * len(labels)} {
			row := make([]float32, size)
			w.each(edge == 1, func(name string, cells []uint32, values []float32) {
				clear(row)
				for i, cell := range cells {
					row[cell] = values[i]
				}
				wanted = wanted && yield(crfpp.Attribute{Name: name, Weights: row})
			})
		}
	})
}

// forbidding is the weight that stands for a forbidden move in CRF++.
const forbidding = -1e4

// exportMoves returns the templates and attributes for the transitions and the mask.
func (sc *Scorer) exportMoves(n int, mask stage.Mask) (templates []string, attributes []crfpp.Attribute) {
	moves := crfpp.Attribute{Name: sc.Templates.Transitions, Weights: make([]float32, n*n)}
	for cell := range moves.Weights {
		moves.Weights[cell] = float32(sc.Transition(cell/n, cell%n))
	}
	switch {
	case mask == nil && moves.Name == "":
		return nil, nil
	case mask == nil:
		return []string{moves.Name}, []crfpp.Attribute{moves}
	}
	moves.Name = cmp.Or(moves.Name, "BMask")
	// CRF++ has no start or end weights, but its boundary tokens mark those places.
	start := crfpp.Attribute{Name: "UMaskStart:_B-1", Weights: make([]float32, n)}
	end := crfpp.Attribute{Name: "UMaskEnd:_B+1", Weights: make([]float32, n)}
	forbid := func(weight *float32, previous, next int) {
		if !mask(previous, next) {
			*weight = forbidding
		}
	}
	for i := range n {
		forbid(&start.Weights[i], -1, i)
		forbid(&end.Weights[i], i, -1)
		for j := range n {
			forbid(&moves.Weights[i*n+j], i, j)
		}
	}
	return []string{moves.Name, "UMaskStart:%x[-1,0]", "UMaskEnd:%x[1,0]"}, []crfpp.Attribute{moves, start, end}
}
