package hmm

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/seqtag/seqtag/internal/parallel"
)

// Fit learns a model from sequences whose states are all known, all unknown or
// any mixture. Symbols give a discrete model and Values a Gaussian one. The same
// data and options always give the same model.
func Fit(ctx context.Context, sequences []Sequence, options Options) (*Model, *Report, error) {
	f, err := newFitter(sequences, options)
	if err != nil {
		return nil, nil, err
	}
	runs, err := f.tryStarts(ctx)
	if err != nil {
		return nil, nil, err
	}
	best := slices.MinFunc(runs, func(a, b *run) int {
		return cmp.Or(a.collapsed-b.collapsed, cmp.Compare(last(b.objectives), last(a.objectives)))
	})
	if best.stop == IterationLimit && len(best.objectives) <= f.Iterations {
		if err := f.climb(ctx, best, f.newEstimator(f.Threads), f.Iterations); err != nil {
			return nil, nil, err
		}
	}
	// New also proves that the result can be saved and read back.
	model, err := New(f.arrange(best.model.p))
	if err != nil {
		return nil, nil, err
	}
	best.model = model
	return model, f.report(best, runs), nil
}

// A fitter holds what every start shares.
type fitter struct {
	Options
	alphabet
	dataset
	// shape has the names of the model, and a 0 wherever one must stay.
	shape     Parameters
	named     int // the states that Init or the data names, which come first
	smoothing float64

	spreads, floors []float64 // variances, for each dimension

	reporting sync.Mutex
}

// countingSuffices is false for full covariances with gaps, which EM has to fill.
func (f *fitter) countingSuffices() bool {
	return f.allKnown && !(f.gaps && f.shape.Covariances != nil)
}

// A run is one start on its way up.
type run struct {
	number                     int
	model                      *Model
	logLikelihoods, objectives []float64
	stop                       Stop
	collapsed                  int // see Report
}

// tryStarts climbs from every start. On large data it goes only far enough to
// rank them, and leaves the rest of the best one's climb to the caller.
func (f *fitter) tryStarts(ctx context.Context) ([]*run, error) {
	const leastTrial, trialSteps = 25, 5_000_000
	trial := f.Iterations
	if f.Restarts > 1 {
		trial = min(trial, max(leastTrial, trialSteps/f.steps))
	}
	// Data with too few batches to share out keeps the cores busy with several
	// starts, as far as the memory for their lattices allows.
	abreast := max(1, min(f.Threads/len(f.batches), f.Restarts, maxCells/8/f.longest/len(f.states)))
	estimators := make([]*estimator, abreast)
	for i := range estimators {
		estimators[i] = f.newEstimator(f.Threads / abreast)
	}
	runs, errs := make([]*run, f.Restarts), make([]error, f.Restarts)
	parallel.Do(abreast, f.Restarts, func(worker, number int) {
		errs[number] = ctx.Err()
		if errs[number] == nil {
			runs[number] = &run{number: number, model: compile(f.start(number), f.alphabet)}
			errs[number] = f.climb(ctx, runs[number], estimators[worker], trial)
		}
	})
	return runs, cmp.Or(errs...)
}

// climb updates a run's model until it stops or has had limit updates in all.
func (f *fitter) climb(ctx context.Context, r *run, e *estimator, limit int) error {
	for iteration := max(len(r.objectives)-1, 0); ; iteration++ {
		totals, err := e.estimate(ctx, r.model)
		if err != nil {
			return err
		}
		objective := totals.logLikelihood + f.logPrior(r.model.p)
		r.logLikelihoods = append(r.logLikelihoods[:iteration], totals.logLikelihood)
		r.objectives = append(r.objectives[:iteration], objective)
		r.collapsed = f.countCollapsed(r.model, totals)
		if f.Progress != nil {
			f.reporting.Lock()
			f.Progress(Progress{r.number + 1, f.Restarts, iteration, totals.logLikelihood, len(f.states)})
			f.reporting.Unlock()
		}
		switch {
		case iteration > 0 && f.countingSuffices():
			r.stop = Counted
			return nil
		case iteration > 0 && math.Abs(objective-r.objectives[iteration-1]) < f.Tolerance*float64(f.steps):
			r.stop = Converged
			return nil
		case iteration == limit:
			return nil
		}
		r.model = compile(f.update(r.model, totals), f.alphabet)
	}
}
