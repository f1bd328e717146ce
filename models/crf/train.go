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
	history    int
	iterations int
	done       float64
	values     []float64 // the objective after each exact iteration
	x          []float64 // between iterations, the last accepted point
	value      float64   // the objective there, or NaN if it is not known exactly
	estimate   float64   // of the objective, from the last stochastic pass
}

// Train fits the weights. When ctx ends it returns the weights so far, with
// Interrupted as the reason and no error.
func (p *Plan) Train(ctx context.Context) (Result, error) {
	if max(p.size.table, p.size.pairs, p.size.weights, int64(len(p.data.Gold))*int64(p.states.width)) >= math.MaxUint32-8 {
		return Result{}, errTooLarge
	}
	if p.data.States.Len() != len(p.data.Gold) {
		return Result{}, errors.New("the data was released by an earlier Train")
	}
	o := p.options
	r := &run{objective: newObjective(p), ctx: ctx, options: o, history: p.history(), value: math.NaN()}
	r.x = r.begin(o)

	stop := r.minimise(p)
	if ctx.Err() == nil && math.IsNaN(r.value) {
		r.value = r.evaluate(context.WithoutCancel(ctx), r.x, make([]float64, len(r.x)))
	}
	if ctx.Err() != nil {
		stop = Interrupted
	}
	if stop == Interrupted && math.IsNaN(r.value) {
		r.value = r.estimate
	}
	if math.IsNaN(r.value) || math.IsInf(r.value, 0) {
		return Result{}, errors.New("the scores overflowed: lower the penalties or the sequence weights")
	}
	p.returnMemory()
	return Result{Model: r.currentModel(), Objective: r.value, Iterations: r.iterations, Stop: stop}, nil
}

func (r *run) minimise(p *Plan) Stop {
	if len(r.x) == 0 {
		return Converged
	}
	if r.options.Online {
		return cmp.Or(r.online(r.x, r.options.IterationLimit()), PassesDone)
	}
	if stop := r.warm(p); stop != running {
		return stop
	}
	p.returnMemory()
	if r.l1 > 0 {
		return r.owlqn(r.x)
	}
	return r.lbfgs(r.x)
}

// warm makes the stochastic passes that start L-BFGS near the optimum.
func (r *run) warm(p *Plan) Stop {
	switch passes := p.warmPasses(); {
	case passes == 0:
		return running
	case !p.bySGD:
		return r.online(r.x, passes)
	default:
		stop := r.warmStart(r.x, passes)
		if stop == running {
			r.precondition(r.ctx, r.x)
		}
		return stop
	}
}

func (r *run) currentModel() *Model { return r.model(r.x) }

// accept records an exact iteration and says whether to stop.
func (r *run) accept(value float64) Stop {
	r.value = value
	r.values = append(r.values, value)
	fall := 1.0
	if n := len(r.values); n > window {
		fall = (r.values[n-1-window] - value) / max(value, 1)
	}
	// The fall shrinks by about the same factor in each iteration.
	r.done = max(r.done, min(math.Log(max(fall, tolerance))/math.Log(tolerance), 1))
	stop := r.report(value, false)
	if fall < tolerance {
		return Converged
	}
	return stop
}

// acceptPass is accept for a stochastic pass.
func (r *run) acceptPass(estimate float64) Stop {
	r.estimate = estimate
	return r.report(estimate, true)
}

func (r *run) report(value float64, stochastic bool) Stop {
	r.iterations++
	r.done = max(r.done, float64(r.iterations)/float64(r.options.IterationLimit()))
	step := Step{Iteration: r.iterations, Objective: value, Stochastic: stochastic, Done: r.done, Model: r.currentModel}
	switch o := r.options; {
	case o.Progress != nil && !o.Progress(step):
		return Asked
	case !o.Online && r.iterations >= o.IterationLimit():
		return IterationLimit
	}
	return running
}
