package segmenter

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/parallel"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// options steer training, which minimises
//
//	Σ −log P(split | text) + l1·Σ|w| + l2·Σw²
//
// with the handicap that crossingCost describes.
type options struct {
	lexicon *lexicon.Lexicon // may be nil
	init    *model           // unless nil, the weights add to its scores

	l1, l2     float64
	minCount   int     // for a gram to have weights of its own
	minWeight  float64 // leaves out the grams that have no score as great
	online     bool
	iterations int
	seed       uint64
	threads    int // has no effect on the model
}

// A trainer fits the weights of a corpus.
type trainer struct {
	*data
	weights []float64 // rowTerms for each attribute
	rows    []row     // that the weights sum to
	workers []worker
	// Every term of the gradient is rounded to a multiple of unit. Sums of such
	// terms are exact, so it does not matter which worker adds which.
	unit float64

	iteration int
	progress  func(stage.Progress) bool
}

// Each worker holds a gradient, and summing more of them costs as much as they save.
const mostWorkers = 8

func newTrainer(ctx context.Context, examples []example, o options) (*trainer, error) {
	heaviest := 0x1p-100
	for _, e := range examples {
		heaviest = max(heaviest, e.weight)
	}
	d, err := newData(ctx, examples, o)
	if err != nil {
		return nil, err
	}
	_, exponent := math.Frexp(float64(d.positions) * heaviest)
	workers := make([]worker, min(parallel.Workers(o.threads), mostWorkers, 1+d.positions/fewestToFold))
	return &trainer{data: d, unit: math.Ldexp(1, exponent-50), workers: workers}, nil
}

func (t *trainer) size() int { return t.ids.Len() * rowTerms }

// memory estimates the bytes that train will allocate.
func (t *trainer) memory() int64 {
	const vectors = 2*history + 10
	return 8 * (vectors*int64(t.size()) + int64(1+len(t.workers))*int64(len(t.inherited))*rowTerms)
}

// train calls progress after each iteration, until that returns false.
func (t *trainer) train(ctx context.Context, progress func(stage.Progress) bool) crf.Stop {
	t.progress = progress
	t.weights, t.rows = make([]float64, t.size()), make([]row, len(t.inherited))
	for w := range t.workers {
		t.workers[w].gradient = make([]row, len(t.rows))
	}
	a := newAdagrad(t)
	if t.online {
		return cmp.Or(a.run(ctx, t.iterations), crf.PassesDone)
	}
	if stop := a.run(ctx, min(warmPasses, t.iterations/2)); stop != "" {
		return stop
	}
	return t.lbfgs(ctx, a.squares)
}

// warmPasses of AdaGrad start L-BFGS near the optimum.
const warmPasses = 3

// report says whether to stop after an iteration.
func (t *trainer) report(objective float64, stochastic bool) crf.Stop {
	t.iteration++
	done := float64(t.iteration) / float64(t.iterations)
	switch {
	case !t.progress(stage.Progress{Iteration: t.iteration, Objective: objective, Stochastic: stochastic, Done: done}):
		return crf.Asked
	case done >= 1 && !t.online:
		return crf.IterationLimit
	}
	return ""
}

// L-BFGS has converged when lookBack iterations lower the objective by less than tolerance of it.
const (
	history   = 3
	lookBack  = 10
	tolerance = 1e-4
	maxTrials = 50 // halvings of one step
)

// lbfgs works in units that make the objective curve about equally along each weight,
// as the squares of past gradients tell. It drives gonum's method by hand, so that each
// point costs one pass.
func (t *trainer) lbfgs(ctx context.Context, squares []float64) crf.Stop {
	units, trial := squares, make([]float64, t.size())
	for i, square := range squares {
		units[i] = 1 / math.Sqrt(max(2*t.l2, 2*t.l1, 0.1)+square/warmPasses)
	}
	loc := &optimize.Location{X: floats.DivTo(make([]float64, t.size()), t.weights, units), Gradient: make([]float64, t.size())}
	evaluate := func() {
		loc.F = t.evaluate(ctx, floats.MulTo(trial, loc.X, units), loc.Gradient)
		floats.Mul(loc.Gradient, units)
	}
	evaluate()
	method := optimize.LinesearchMethod{NextDirectioner: &optimize.LBFGS{Store: history}, Linesearcher: &optimize.Backtracking{}}
	var values []float64
	op, err := method.Init(loc)
	for trials := 0; err == nil && trials < maxTrials && ctx.Err() == nil; op, err = method.Iterate(loc) {
		switch {
		case op == optimize.MajorIteration:
			t.weights, trial = trial, t.weights
			values = append(values, loc.F)
			stop := t.report(loc.F, false)
			if n := len(values); n > lookBack && values[n-1-lookBack]-loc.F < tolerance*max(loc.F, 1) {
				return crf.Converged
			} else if stop != "" {
				return stop
			}
			trials = 0
		case op&optimize.FuncEvaluation != 0: // a later request for the gradient is already met
			evaluate()
			trials++
		}
	}
	if ctx.Err() != nil {
		return crf.Interrupted
	}
	return crf.Stalled
}

// evaluate returns the objective and writes its gradient. It gives +Inf when the scores overflow or ctx ends.
func (t *trainer) evaluate(ctx context.Context, weights, gradient []float64) float64 {
	for r := range t.rows {
		t.rows[r] = t.score(uint32(r), weights)
	}
	const chunk = 64 // sentences
	losses := make([]float64, (len(t.sentences)+chunk-1)/chunk)
	parallel.Do(len(t.workers), len(losses), func(w, job int) {
		for i := job * chunk; i < min((job+1)*chunk, len(t.sentences)) && ctx.Err() == nil; i++ {
			losses[job] += t.workers[w].addGradient(&t.sentences[i], t.rows, t.unit)
		}
	})
	total := t.penalty(weights, gradient)
	for r := range t.rows {
		var sum row
		for w := range t.workers {
			sum.add(1, &t.workers[w].gradient[r])
			t.workers[w].gradient[r] = row{}
		}
		t.spread(uint32(r), &sum, gradient)
	}
	if ctx.Err() != nil {
		return math.Inf(1)
	}
	for _, loss := range losses {
		total += loss
	}
	return total
}

// penalty writes its gradient. The corner of |w| is rounded off, by less than a stored score can tell.
func (t *trainer) penalty(weights, gradient []float64) (total float64) {
	const corner = 0.05
	for i, w := range weights {
		total += t.l2 * w * w
		gradient[i] = 2 * t.l2 * w
		if t.l1 > 0 {
			size := math.Sqrt(w*w + corner*corner)
			total += t.l1 * (size - corner)
			gradient[i] += t.l1 * w / size
		}
	}
	return total
}
