package crf

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/models/lattice"
)

// PrunedPasses returns the default of Options.Iterations for TrainPruned. A small corpus needs more, to take enough steps.
func PrunedPasses(positions int) int { return min(max(150_000/max(positions, 1), 6), 30) }

// The settings of AdaGrad over candidates, tuned on held-out features, tags and entities.
// The rate falls in a straight line over the run.
const (
	prunedRate     = 0.14
	prunedLastRate = 0.03

	// A weight comes into being once its gradient is so large against its cell, or half as large for it.
	newWeight  = 0.2
	negligible = 0.005

	// statesAlone is the weight in the loss of the model without its moves, which keeps the cheap pass sound.
	statesAlone = 0.3
	// The share of attributes that is dropped grows with their number at a position, as few cannot stand in for each other.
	dropoutPerAttribute, mostDropout = 0.01, 0.3
	// Each wrong label gets a margin in training. That makes the weights bolder than
	// probabilities should be, so they are divided by boldness afterwards.
	margin   = 3
	boldness = 1.35
)

// TrainPruned fits a model with many labels by stochastic passes, in which each position
// has only its candidates and its gold label. Parts, which may be nil, are as in Pruning, and so is
// the class of each position, of which there may be none. The data has no edge or dense attributes.
//
// An attribute gets a weight for a cell once an error calls for one. With AllFrom 0 that must
// be a cell of the gold label, and with 1 any error does. Stiffness and Start are not heeded.
// When ctx ends, the weights so far are returned.
func TrainPruned(ctx context.Context, d *Data, parts [][]uint32, classes []int, o Options) (Result, error) {
	if err := d.check(); err != nil {
		return Result{}, err
	}
	switch prior := o.Prior; {
	case d.Edges.Len() > 0 || d.Dense.Width > 0 || classes != nil && len(classes) != len(d.Gold):
		return Result{}, errors.New("a pruned model takes no edge or dense attributes, and a class for every position or none")
	case parts != nil && (len(parts) != d.Labels || slices.ContainsFunc(parts, func(own []uint32) bool { return len(own) == 0 })):
		return Result{}, errors.New("every label needs parts, or none")
	case prior != nil && (prior.Pruning == nil || prior.Pruning.Labels > d.Labels || !prior.Pruning.begins(parts)):
		return Result{}, errors.New("the prior must be pruned too, and its labels the first of the data's, with the same parts")
	}
	f := newPrunedFit(d, parts, classes, o)
	result := Result{Stop: PassesDone}
	passes, random := cmp.Or(o.Iterations, PrunedPasses(len(d.Gold))), rand.New(rand.NewPCG(o.Seed, 0))
	for result.Iterations < passes && result.Stop == PassesDone {
		loss := 0.0
		f.salt = random.Uint64()
		for k, i := range random.Perm(len(d.Sequences)) {
			if ctx.Err() != nil {
				result.Model, result.Stop = f.model(), Interrupted
				return result, nil
			}
			done := (float64(result.Iterations) + float64(k)/float64(len(d.Sequences))) / float64(passes)
			f.rate = prunedRate + done*(prunedLastRate-prunedRate)
			loss += f.learn(d.Sequences[i])
		}
		result.Iterations++
		result.Objective = loss + f.penalise(f.states, &f.prior.States) + f.penalise(f.moves, &f.priorMoves)
		if math.IsNaN(result.Objective) || math.IsInf(result.Objective, 0) {
			return Result{}, errors.New("the scores overflowed: lower the sequence weights")
		}
		step := Step{result.Iterations, result.Objective, true, float64(result.Iterations) / float64(passes), f.model}
		if o.Progress != nil && !o.Progress(step) {
			result.Stop = Asked
		}
	}
	result.Model = f.model()
	return result, nil
}

// begins reports whether p's parts are the first of some, of which there are enough.
func (p *Pruning) begins(parts [][]uint32) bool {
	return (p.Parts == nil) == (parts == nil) && slices.EqualFunc(p.Parts, parts[:len(p.Parts)], slices.Equal)
}

// PrunedCost estimates the weights that TrainPruned will make over so many cells, and the bytes that it needs.
func PrunedCost(d *Data, cells int, o Options) (weights, bytes int64) {
	counts := make([]int, d.States.limit)
	for _, id := range d.States.ids {
		counts[id]++
	}
	for _, count := range counts {
		if count >= o.MinCount {
			weights += int64(min(count, cells))
		}
	}
	const perAttribute, perWeight = 100, 32
	return weights, perAttribute*int64(len(counts)) + perWeight*weights
}

// A prunedFit is TrainPruned in progress.
type prunedFit struct {
	Pruner
	data       *Data
	classAt    []int
	options    Options
	prior      *Model // what the penalties pull towards; never nil
	priorMoves Weights

	states  []row
	biasRow row
	// scales has the largest value of each attribute, at least 1, or 0 for one that is left out.
	scales        []float64
	rate, dropout float64
	salt          uint64 // of this pass

	sparse    lattice.Sparse
	cells     []float64
	residuals [][]float64 // of each candidate at each position
	pairs     []pairResidual
	gradient  []cellGradient
}

// A residual is an expected count, less that given the gold labels.
type pairResidual struct {
	previous, next int
	residual       float64
}

type cellGradient struct {
	cell  uint32
	value float64
}

func newPrunedFit(d *Data, parts [][]uint32, classes []int, o Options) *prunedFit {
	f := &prunedFit{data: d, classAt: classes, options: o, prior: new(Model)}
	start := cmp.Or(o.Prior, new(Model))
	var w PrunedWeights
	if start.Pruning != nil {
		start = start.scaled(boldness)
		w = start.Pruning.Weights()
	}
	w.Classes = withGoldLabels(w.Classes, classes, d.Gold)
	f.Pruning = NewPruning(d.Labels, parts, w)
	if !o.Resume {
		f.prior, f.priorMoves = start, w.Moves
	}
	f.states = rowsOf(&start.States, max(d.States.limit, start.States.Len()), f.Cells)
	f.biasRow = row{weights: f.biases, squares: make([]float32, len(f.biases))}
	f.biasRow.firmness = firmnessPerWeight * float32(len(w.Biases))
	f.dropout = min(dropoutPerAttribute*float64(len(d.States.ids))/float64(len(d.Gold)), mostDropout)
	f.isLearning = true
	f.findScales()
	return f
}

func (f *prunedFit) findScales() {
	counts := make([]int, len(f.states))
	f.scales = make([]float64, len(f.states))
	for k, id := range f.data.States.ids {
		if counts[id]++; counts[id] >= f.options.MinCount || len(f.states[id].weights) > 0 {
			f.scales[id] = max(f.scales[id], math.Abs(valueAt(f.data.States.values, k)), 1)
		}
	}
}

// withGoldLabels adds the label of each position to those of its class.
func withGoldLabels(byClass [][]int, classAt []int, gold []int32) [][]int {
	byClass = slices.Clone(byClass)
	for t, class := range classAt {
		for len(byClass) <= class {
			byClass = append(byClass, nil)
		}
		if class < 0 || gold[t] == Unknown {
			continue
		}
		if at, found := slices.BinarySearch(byClass[class], int(gold[t])); !found {
			byClass[class] = slices.Insert(slices.Clip(byClass[class]), at, int(gold[t]))
		}
	}
	return byClass
}

func (f *prunedFit) model() *Model {
	return (&Model{Labels: f.Cells, States: weightsOf(f.states), Pruning: f.Pruning}).scaled(1 / boldness)
}

// scaled returns a copy of a pruned model with each weight times a factor.
func (m *Model) scaled(factor float64) *Model {
	times := func(weights []float32) []float32 {
		weights = slices.Clone(weights)
		for i := range weights {
			weights[i] *= float32(factor)
		}
		return weights
	}
	states, w := m.States, m.Pruning.Weights()
	states.Values, w.Biases, w.Moves.Values = times(states.Values), times(w.Biases), times(w.Moves.Values)
	return &Model{Labels: m.Labels, States: states, Pruning: NewPruning(m.Pruning.Labels, m.Pruning.Parts, w)}
}

// learn takes a step on one sequence, and returns its loss before that.
func (f *prunedFit) learn(s Sequence) float64 {
	f.fill(s)
	loss := f.findResiduals(f.data.Gold[s.Start:s.End])
	for t, residuals := range f.residuals {
		f.gradient = f.gradient[:0]
		for i, label := range f.sparse.Labels(t) {
			if math.Abs(residuals[i]) < negligible {
				continue
			}
			f.addGradient(label, s.Weight*residuals[i])
			if f.Parts != nil {
				f.update(&f.biasRow, []cellGradient{{uint32(label), s.Weight * residuals[i]}}, 1, 1)
				f.greatestBias = max(f.greatestBias, float64(f.biases[label]))
			}
		}
		f.gradient = slices.DeleteFunc(f.gradient, func(g cellGradient) bool { return math.Abs(g.value) < s.Weight*negligible })
		ids, values := f.data.States.At(s.Start + t)
		for k := 0; k < len(ids) && len(f.gradient) > 0; k++ {
			if scale := f.scales[ids[k]]; scale > 0 && f.isHeeded(s.Start+t, k) {
				f.update(&f.states[ids[k]], f.gradient, valueAt(values, k)/scale, scale)
			}
		}
	}
	f.updateMoves(s.Weight)
	return s.Weight * loss
}

// isHeeded drops some of the attributes at each position, and others in each pass. Else a
// word's own would soon explain its label, and leave those that serve new words untrained.
func (f *prunedFit) isHeeded(t, k int) bool {
	return float64(keys.Mix(f.salt+uint64(t)<<10+uint64(k))>>48) >= f.dropout*(1<<16)
}

// fill gives the lattice the candidates of a sequence.
func (f *prunedFit) fill(s Sequence) {
	f.Reset(&f.sparse, s.End-s.Start, nil)
	for t := s.Start; t < s.End; t++ {
		cells := vec.Resize(&f.cells, f.Cells)
		clear(cells)
		ids, values := f.data.States.At(t)
		for k, id := range ids {
			if f.isHeeded(t, k) {
				f.states[id].addTo(cells, valueAt(values, k)/(1-f.dropout))
			}
		}
		class, kept := -1, []int(nil)
		if f.classAt != nil {
			class = f.classAt[t]
		}
		if gold := f.data.Gold[t]; gold != Unknown {
			kept = f.every[gold : gold+1]
		}
		f.Add(cells, class, nil, kept)
	}
}

// findResiduals returns the loss of the lattice in hand, as worker.findResiduals does.
func (f *prunedFit) findResiduals(gold []int32) (loss float64) {
	l := &f.sparse
	f.residuals, f.pairs = vec.Resize(&f.residuals, len(gold)), f.pairs[:0]
	for t, label := range gold {
		residuals := vec.Resize(&f.residuals[t], len(l.Labels(t)))
		clear(residuals)
		if label != Unknown && len(residuals) > 1 {
			logZ, right := floats.LogSumExp(l.State(t)), slices.Index(l.Labels(t), int(label))
			for i, score := range l.State(t) {
				residuals[i] = statesAlone * math.Exp(score-logZ)
			}
			residuals[right] -= statesAlone
			loss += statesAlone * (logZ - l.State(t)[right])
		}
		for i, other := range l.Labels(t) {
			if other != int(label) && label != Unknown {
				l.State(t)[i] += margin
			}
		}
	}
	loss += f.count(1)
	for t, label := range gold {
		if label != Unknown {
			l.Allow(t, int(label))
		}
	}
	return loss - f.count(-1)
}

// count adds sign times the lattice's expected counts to the residuals, and returns its log Z.
func (f *prunedFit) count(sign float64) float64 {
	logZ, err := f.sparse.ForwardBackward()
	if err != nil {
		return math.NaN()
	}
	at := 0
	for t, residuals := range f.residuals {
		floats.AddScaled(residuals, sign, f.sparse.Shares(t))
		if t == 0 || !f.data.Transitions {
			continue
		}
		f.sparse.EachPair(t, func(previous, next int, probability float64) {
			if at == len(f.pairs) {
				f.pairs = append(f.pairs, pairResidual{previous, next, 0})
			}
			f.pairs[at].residual += sign * probability
			at++
		})
	}
	return logZ
}

// addGradient adds a label's residual to the gradient of each of its cells.
func (f *prunedFit) addGradient(label int, residual float64) {
	for _, cell := range f.CellsOf(label) {
		if i := slices.IndexFunc(f.gradient, func(g cellGradient) bool { return g.cell == cell }); i >= 0 {
			f.gradient[i].value += residual
		} else {
			f.gradient = append(f.gradient, cellGradient{cell, residual})
		}
	}
}

func (f *prunedFit) updateMoves(weight float64) {
	for _, pair := range f.pairs {
		if math.Abs(pair.residual) < negligible {
			continue
		}
		f.gradient = f.gradient[:0]
		f.addGradient(pair.next, weight*pair.residual)
		from := f.CellsOf(pair.previous)
		for _, cell := range from {
			f.update(&f.moves[cell], f.gradient, 1, float64(len(from)))
		}
	}
}

// update moves a row's weights against a gradient times a value, by steps that are divided by scale.
func (f *prunedFit) update(r *row, gradient []cellGradient, value, scale float64) {
	for _, g := range gradient {
		i, found := r.find(g.cell)
		if !found {
			if !f.earnsWeight(g.value) {
				continue
			}
			i = r.insert(g.cell, f.Cells)
		}
		x := value * g.value
		r.squares[i] += float32(x * x)
		r.weights[i] -= float32(f.rate * r.pace(i) * x / scale)
	}
}

func (f *prunedFit) earnsWeight(gradient float64) bool {
	switch f.options.AllFrom {
	case 0:
		return gradient < 0
	case 1:
		return true
	}
	return gradient >= newWeight || gradient <= -newWeight/2
}

// penalise takes a pass's step on the penalties, which pull some rows towards a prior, and returns their sum.
func (f *prunedFit) penalise(rows []row, prior *Weights) (penalty float64) {
	l1, l2 := f.options.L1, f.options.L2
	for id := range rows {
		r := &rows[id]
		cells, centres := prior.Of(uint32(id))
		for i, weight := range r.weights {
			centre := 0.0
			if k, found := slices.BinarySearch(cells, r.cell(i)); found {
				centre = float64(centres[k])
			}
			rate := f.rate * r.pace(i)
			x := shrink(float64(weight)-centre, rate*l1) / (1 + 2*rate*l2)
			r.weights[i] = float32(centre + x)
			penalty += l1*math.Abs(x) + l2*x*x
		}
	}
	return penalty
}
