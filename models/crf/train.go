package crf

import (
	"cmp"
	"context"
	"errors"
	"math"
)

// A Stop is the reason why training ended.
type Stop string

// The reasons for stopping.
const (
	running        Stop = ""
	Converged      Stop = "converged"
	Stalled        Stop = "no step lowers the objective further"
	IterationLimit Stop = "reached the iteration limit"
	PassesDone     Stop = "finished its passes"
	Asked          Stop = "asked to stop"
	Interrupted    Stop = "interrupted"
)

// L-BFGS has converged when window iterations lower the objective by less than
// tolerance of it. On the benchmark corpora that is within 0.05% of the optimum.
const (
	window    = 10
	tolerance = 1e-4
)

// A Step reports one iteration or stochastic pass.
type Step struct {
	Iteration int // from 1
	// Objective is an estimate after a stochastic pass, and exact otherwise.
	Objective  float64
	Stochastic bool
	// Done is a rough share of the whole run, from 0 to 1.
	Done float64
	// Model returns the current weights. It is valid during the call only.
	Model func() *Model
}

// A Result is the outcome of training.
type Result struct {
	Model      *Model
	Objective  float64 // only an estimate when the stochastic passes were interrupted
	Iterations int
	Stop       Stop
}

// A run is training in progress.
type run struct {
	*objective
	ctx        context.Context
	options    Options
	iterations int
	done       float64
	values     []float64 // the objective after each exact iteration
	kept       []float64 // the last accepted point
	keptValue  float64
	estimate   float64 // of the objective, from the last stochastic pass
}

// Train fits the weights. When ctx ends it returns the weights so far, with
// Interrupted as the reason and no error.
func (p *Plan) Train(ctx context.Context) (Result, error) {
	if max(p.size.table, p.size.pairs, p.size.weights, int64(len(p.data.Gold))*int64(p.states.width)) >= math.MaxUint32-8 {
		return Result{}, errTooLarge
	}
	o := p.options
	r := &run{objective: newObjective(p), ctx: ctx, options: o}
	x := make([]float64, len(r.slots))
	switch {
	case o.Prior != nil && o.Resume:
		x = r.priorWeights(o.Prior)
	case o.Prior != nil:
		r.centres = r.priorWeights(o.Prior)
	}
	r.keep(x, math.NaN())

	stop := r.minimise(x)
	switch {
	case ctx.Err() != nil:
		stop = Interrupted
	case math.IsNaN(r.keptValue):
		r.keptValue = r.evaluate(context.WithoutCancel(ctx), r.kept, x)
	}
	if stop == Interrupted && math.IsNaN(r.keptValue) {
		r.keptValue = r.estimate
	}
	if r.keptValue-r.keptValue != 0 {
		return Result{}, errors.New("the scores overflowed: lower the penalties or the sequence weights")
	}
	return Result{Model: r.model(r.kept), Objective: r.keptValue, Iterations: r.iterations, Stop: stop}, nil
}

// Stochastic passes start L-BFGS near the optimum, if the corpus is large enough
// for that to save time.
const (
	warmPasses    = 8
	warmPositions = 20000
)

func (r *run) minimise(x []float64) Stop {
	o := r.options
	if len(x) == 0 {
		return Converged
	}
	if o.Online {
		return cmp.Or(r.online(x, o.IterationLimit()), PassesDone)
	}
	if o.Prior == nil && len(r.data.Gold) > warmPositions {
		if stop := r.online(x, min(warmPasses, o.IterationLimit()/2)); stop != running {
			return stop
		}
	}
	if o.L1 > 0 {
		return r.owlqn(x)
	}
	return r.lbfgs(x)
}

// keep remembers a point; its value is NaN when not known exactly.
func (r *run) keep(x []float64, value float64) { r.kept, r.keptValue = append(r.kept[:0], x...), value }

// accept records an exact iteration and says whether to stop.
func (r *run) accept(x []float64, value float64) Stop {
	r.keep(x, value)
	r.values = append(r.values, value)
	fall := 1.0
	if n := len(r.values); n > window {
		fall = (r.values[n-1-window] - value) / max(value, 1)
	}
	// The fall shrinks by about the same factor in each iteration.
	r.done = max(r.done, min(math.Log(max(fall, tolerance))/math.Log(tolerance), 1))
	if stop := r.report(value, false); fall >= tolerance {
		return stop
	}
	return Converged
}

// acceptPass is accept for a stochastic pass.
func (r *run) acceptPass(x []float64, estimate float64) Stop {
	r.keep(x, math.NaN())
	r.estimate = estimate
	return r.report(estimate, true)
}

func (r *run) report(value float64, stochastic bool) Stop {
	r.iterations++
	r.done = max(r.done, float64(r.iterations)/float64(r.options.IterationLimit()))
	step := Step{Iteration: r.iterations, Objective: value, Stochastic: stochastic, Done: r.done, Model: func() *Model { return r.model(r.kept) }}
	switch o := r.options; {
	case o.Progress != nil && !o.Progress(step):
		return Asked
	case !o.Online && r.iterations >= o.IterationLimit():
		return IterationLimit
	}
	return running
}
