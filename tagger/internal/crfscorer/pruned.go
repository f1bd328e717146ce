package crfscorer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// manyLabels is the most labels for which a new stage weighs every pair.
const manyLabels = 128

const prunedL2 = 0.7

// choosePruning decides whether the stage cuts each token's labels to a few candidates.
func (tr *training) choosePruning() error {
	d := &tr.Stage
	var needsAll error
	switch {
	case tr.Trainer == "lbfgs":
		needsAll = option.Errorf("%v", option.Set("Trainer", tr.Trainer))
	case tr.sources.hasEdges():
		needsAll = errors.New("a B template with a macro or a transition function")
	case tr.Source.Encoder != nil:
		needsAll = errors.New("an encoder")
	}
	d.Pruned = len(d.Labels) > manyLabels && needsAll == nil
	if tr.base != nil {
		d.Pruned = tr.Base.Pruned
	}
	switch {
	case d.Pruned && needsAll != nil:
		return option.Errorf("%w weighs every pair of labels, which the initial model's stage does not: train without it, or without %v",
			needsAll, option.Named("Init"))
	case d.Pruned:
		parts := partsOf(d.Labels)
		sharesParts := tr.base != nil && tr.base.listed.Pruning.Parts != nil
		if sharesParts && hasTooMany(parts) {
			return fmt.Errorf("a label has over %d parts between bars, which is the limit for the initial model's stage", mostParts)
		}
		if sharesParts || tr.base == nil && !hasTooMany(parts) && 2*crf.CountCells(parts) <= len(d.Labels) {
			tr.parts = parts
		}
	}
	if most := min(tr.sources.Templates.MostLabels(), stage.MaxLabels); tr.cells() > most {
		return fmt.Errorf("templates that look at one thing in rows so far apart take at most %d labels, not %d: use nearer rows", most, tr.cells())
	}
	return nil
}

// cells returns how many weights an attribute can have.
func (tr *training) cells() int {
	if tr.parts != nil {
		return crf.CountCells(tr.parts)
	}
	return len(tr.Stage.Labels)
}

// fitPruned is fit for a pruned stage.
func (tr *training) fitPruned(ctx context.Context, data *crf.Data, classes []int, o crf.Options) (crf.Result, error) {
	shared := ""
	if tr.parts != nil {
		shared = fmt.Sprintf(", which share the weights of their %d parts", tr.cells())
	}
	tr.Logf("many labels%s: each token's are cut to a few candidates, and probabilities are shares among those", shared)
	if err := tr.CheckMemory(crf.PrunedCost(data, tr.cells(), o)); err != nil {
		return crf.Result{}, option.Errorf("%w: drop a template, or raise %v", err, option.Named("MinCount"))
	}
	return crf.TrainPruned(ctx, data, tr.parts, classes, o)
}

// setClasses is for a stage whose Pruning has them.
func (sc *Scorer) setClasses(d *stage.Definition) {
	if names := classNames(d, &sc.Sources); names != nil {
		sc.classes = stage.IndexOf(names)
	}
}

// cellsOf returns those whose weights a label sums.
func (sc *Scorer) cellsOf(label int) []uint32 {
	if sc.listed.Pruning == nil {
		return []uint32{uint32(label)}
	}
	return sc.listed.Pruning.CellsOf(label)
}

// partsOf numbers what lies between the bars of each label. Further labels leave the numbers as they are.
func partsOf(labels []string) [][]uint32 {
	parts, ids := make([][]uint32, len(labels)), map[string]uint32{}
	for i, label := range labels {
		for part := range strings.SplitSeq(label, "|") {
			if _, known := ids[part]; !known {
				ids[part] = uint32(len(ids))
			}
			parts[i] = append(parts[i], ids[part])
		}
	}
	return parts
}

// mostParts bounds those of a label, since a move weighs each pair of them.
const mostParts = 32

func hasTooMany(parts [][]uint32) bool {
	return slices.ContainsFunc(parts, func(own []uint32) bool { return len(own) > mostParts })
}

// classNames returns the tags by which a pruned stage limits each token's labels to those that training
// showed with its tag. They are those of the first stage that it reads. Spans are not limited, as any word may lie in one.
func classNames(d *stage.Definition, src *Sources) []string {
	if len(d.Inputs) == 0 || d.Scheme != scheme.None || !d.Kind.Traits().Plain || src.Templates.Columns() < 2 {
		return nil
	}
	return d.Inputs[0].Labels
}

// classesOf returns the class of each token, end to end, or nil if there are no names.
func classesOf(sentences []corpus.Sentence, names []string) (classes []int) {
	ids := stage.IndexOf(names)
	for i := 0; names != nil && i < len(sentences); i++ {
		for _, tag := range sentences[i].Column(1) {
			classes = append(classes, ids[tag])
		}
	}
	return classes
}

func storePruning(w *wire.Writer, p *crf.Pruning) {
	w.Bool(p.Parts != nil)
	weights := p.Weights()
	wire.Put(w, weights.Biases)
	storeWeights(w, &weights.Moves)
	w.Int(len(weights.Classes))
	for _, labels := range weights.Classes {
		w.Int(len(labels))
		for _, label := range labels {
			w.Int(label)
		}
	}
}

// loadPruning returns nil if the data is damaged.
func loadPruning(r *wire.Reader, labels []string) *crf.Pruning {
	var parts [][]uint32
	cells := len(labels)
	if r.Bool() {
		parts = partsOf(labels)
		cells = crf.CountCells(parts)
	}
	w := crf.PrunedWeights{Biases: wire.View[float32](r)}
	loadWeights(r, &w.Moves, cells)
	w.Classes = make([][]int, r.Count(1))
	for class := range w.Classes {
		for range r.Count(1) {
			w.Classes[class] = append(w.Classes[class], r.Index(len(labels)))
		}
		r.Require(isRising(w.Classes[class]))
	}
	for cell := range uint32(w.Moves.Len()) {
		if r.Err() == nil {
			next, _ := w.Moves.Of(cell)
			r.Require(isRising(next))
		}
	}
	if r.Require(cells <= stage.MaxLabels && !hasTooMany(parts) && areFinite(w.Biases)); r.Err() != nil {
		return nil
	}
	return crf.NewPruning(len(labels), parts, w)
}

func isRising[T int | uint32](numbers []T) bool {
	for i := 1; i < len(numbers); i++ {
		if numbers[i] <= numbers[i-1] {
			return false
		}
	}
	return true
}

// shortlist is AddScores for a pruned stage, once the expander has the sentence.
func (f *adder) shortlist(list *stage.Shortlist, columns []layer.Column, s *corpus.Sentence) {
	n, stride := columns[0].Len(), vec.Stride(f.listed.Labels)
	cells := vec.Resize(&f.cells, n*stride)
	if f.table.Narrow() {
		for i, steps := range f.expander.Steps()[:len(cells)] {
			cells[i] = float64(steps) * f.table.Step()
		}
	} else {
		clear(cells)
		vec.Add(cells, f.expander.Scores())
	}
	f.pruner.Pruning = f.listed.Pruning
	f.pruner.Reset(&list.Sparse, n, list.Mask)
	for t := range n {
		row := cells[t*stride:][:f.listed.Labels]
		if f.hasOwn(s) {
			f.eachListed(s, t, false, func(id uint32, value float64) { f.listed.States.AddTo(row, id, value) })
		}
		class := -1
		if f.classes != nil {
			class = f.classes[columns[1].At(t)]
		}
		among, kept := list.Choices(t)
		f.pruner.Add(row, class, among, kept)
	}
}

// prunedPaths returns how to label each dev sentence with a model in training.
func (tr *training) prunedPaths(m *crf.Model, dev *crf.Data, workers int) func(worker, i int) ([]int, error) {
	classes := classesOf(tr.Dev, classNames(&tr.Stage, &tr.sources))
	pruners, lists := make([]crf.Pruner, workers), make([]stage.Shortlist, workers)
	for w := range workers {
		pruners[w].Pruning, lists[w] = m.Pruning, tr.Stage.NewShortlist()
	}
	return func(worker, i int) ([]int, error) {
		p, list, s := &pruners[worker], &lists[worker], dev.Sequences[i]
		p.Reset(&list.Sparse, s.End-s.Start, list.Mask)
		row := make([]float64, m.Labels)
		for t := s.Start; t < s.End; t++ {
			clear(row)
			m.States.AddAll(row, &dev.States, t)
			class := -1
			if classes != nil {
				class = classes[t]
			}
			_, kept := list.Choices(t - s.Start)
			p.Add(row, class, nil, kept)
		}
		path := make([]int, s.End-s.Start)
		_, err := list.Viterbi(path)
		return path, err
	}
}
