package crf

import (
	"cmp"
	"errors"
	"math"
	"runtime/debug"

	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/internal/parallel"
	"github.com/seqtag/seqtag/internal/vec"
)

var errTooLarge = option.Errorf("the corpus has too many features: raise %v or drop a template", option.Named("MinCount"))

// Options steer training. The zero value runs L-BFGS to the optimum, without a
// penalty, on the features that the corpus shows.
type Options struct {
	L1, L2 float64
	// MinCount leaves out attributes that occur less often.
	MinCount int
	// AllFrom gives a weight for every label to attributes that occur at least
	// this often. With 0, all get only the labels they were seen with.
	AllFrom int
	// Online makes stochastic passes in place of L-BFGS.
	Online bool
	// Iterations limits L-BFGS, or counts the passes. With 0 it is 2000, or 5.
	Iterations int
	Seed       uint64
	// Threads is the most that run at once; 0 means all cores. It has no effect
	// on the result.
	Threads int
	// Prior, whose attributes and labels are the first ones of the data, is
	// where training starts. The penalties pull towards it rather than towards
	// zero, unless Resume is set.
	Prior  *Model
	Resume bool
	// Stiffness, unless nil, makes the pull towards Prior differ from weight to weight.
	Stiffness *Stiffness
	// Start, unless nil, is where an earlier run from the same Prior stopped. Training goes on from there.
	Start *Model
	// ReleaseData lets Train empty Data.States once it has its own form of them,
	// which saves four bytes for each occurrence of an attribute. Train can then be
	// called only once. On a large corpus it also runs the collector between its phases.
	ReleaseData bool
	// Progress, if set, is called after each iteration, and returns whether to go on.
	Progress func(Step) bool
}

// IterationLimit returns Iterations, or its default.
func (o Options) IterationLimit() int {
	if o.Online {
		return cmp.Or(o.Iterations, 5)
	}
	return cmp.Or(o.Iterations, 2000)
}

// A Plan has chosen the features and knows their cost, but has not yet spent it.
type Plan struct {
	data          *Data
	options       Options
	states, edges *layout
	size          footprint
	workers       int
	bySGD         bool // the warm passes are sgd's, and not AdaGrad's
}

// NewPlan prepares to train on d, which must not change until Train returns.
func NewPlan(d *Data, o Options) (*Plan, error) {
	if err := d.check(); err != nil {
		return nil, err
	}
	if !(o.L1 >= 0 && o.L2 >= 0) || math.IsInf(o.L1+o.L2, 0) || min(o.MinCount, o.AllFrom, o.Iterations, o.Threads) < 0 {
		return nil, errors.New("training settings must be finite and not negative")
	}
	labels, prior := d.Labels, &Model{}
	for _, m := range []*Model{o.Prior, o.Start} {
		if m != nil && (m.Labels < 1 || m.Labels > labels) {
			return nil, errors.New("the prior model has labels that the data lacks")
		}
		if m != nil && len(m.Dense) != m.Labels*d.Dense.Width {
			return nil, errors.New("the prior model has other dense attributes than the data")
		}
	}
	if o.Prior == nil && (o.Start != nil || o.Stiffness != nil) {
		return nil, errors.New("a start and a stiffness need a prior model")
	}
	if o.Prior != nil {
		prior = o.Prior.widened(labels)
		o.Prior = prior
	}
	if o.Resume {
		o.Start = o.Prior
	}
	if o.Start != nil {
		o.Start = o.Start.widened(labels)
	}
	move := func(t int) int32 {
		if t == 0 || d.Gold[t-1] == Unknown || d.Gold[t] == Unknown {
			return Unknown
		}
		return d.Gold[t-1]*int32(labels) + d.Gold[t]
	}
	states := selectFeatures(&d.States, labels, func(t int) int32 { return d.Gold[t] }, &prior.States, o)
	edges := selectFeatures(&d.Edges, labels*labels, move, &prior.Edges, o)
	if s := o.Stiffness; s != nil && (len(s.Labels) < labels || len(s.States) < len(states.counts) || len(s.Edges) < len(edges.counts) ||
		len(s.Dense) < d.Dense.Width) {
		return nil, errors.New("the stiffness must cover every label and attribute")
	}
	p := &Plan{data: d, options: o}
	p.states = &layout{selection: states, labels: labels, width: vec.Stride(labels)}
	p.edges = &layout{selection: edges, labels: labels, width: labels * vec.Stride(labels)}
	p.size = footprint{table: int64(p.edges.width)}
	if d.Transitions {
		p.size.weights, p.size.variables = int64(labels*labels), int64(labels*labels)
	}
	p.size.add(p.states.measure())
	p.size.add(p.edges.measure())
	dense := int64(labels * d.Dense.Width)
	p.size.add(footprint{weights: dense, variables: dense, table: dense})

	// Each worker holds a gradient, so more of them than can be kept busy only cost memory.
	const positionsPerWorker = 2 * chunkPositions
	p.workers = min(parallel.Workers(o.Threads), 1+len(d.Gold)/positionsPerWorker)
	p.bySGD = p.warmPasses() >= fewestSGDPasses && d.States.values == nil && len(d.Edges.ids) == 0 && d.Dense.Width == 0
	return p, nil
}

// warmPasses returns the number of stochastic passes before L-BFGS. On a small
// corpus they would save no time.
func (p *Plan) warmPasses() int {
	const fewestPositions, most = 20000, 8
	if p.options.Online || p.options.Prior != nil || len(p.data.Gold) <= fewestPositions {
		return 0
	}
	return min(most, p.options.IterationLimit()/2)
}

// history returns the number of past steps that L-BFGS remembers. Once it is
// preconditioned, more than a few would only cost memory.
func (p *Plan) history() int {
	if p.bySGD {
		return 3
	}
	return maxHistory
}

// returnMemory comes between the phases of Train. The large arrays of one seldom
// fit in the holes that another leaves, so those would add to the peak.
func (p *Plan) returnMemory() {
	const large = 100 << 20
	if p.options.ReleaseData && p.Memory() > large {
		debug.FreeOSMemory()
	}
}

// Weights returns how many weights will be trained.
func (p *Plan) Weights() int64 { return p.size.weights }

// WeightsOf returns how many of them belong to a state or an edge attribute.
func (p *Plan) WeightsOf(id uint32, edge bool) int {
	l := p.states
	if edge {
		l = p.edges
	}
	if int(id) >= len(l.counts) || l.counts[id] == 0 {
		return 0
	}
	return len(l.cells(id))
}

// Memory estimates the bytes that Train will allocate.
func (p *Plan) Memory() int64 {
	perVariable := int64(4 + 4 + 4 + 8 + 8) // slot and root; stretch or AdaGrad's squares; x and the gradient
	if !p.options.Online {
		perVariable += 8 + 4 + 2*8 + int64(p.history())*2*4 // the last x and gradient; two for the line search; the history
	}
	if p.states.factors != nil || p.edges.factors != nil {
		perVariable += 8
	}
	longest := 0
	for _, s := range p.data.Sequences {
		longest = max(longest, s.End-s.Start)
	}
	perWorker := 8*p.size.table + 4*8*int64(longest)*int64(p.states.width)
	const perWeight = 2 * 8 // the model, and an earlier one that the caller keeps
	return perVariable*p.size.variables + perWeight*p.size.weights + 8*p.size.table + perWorker*int64(p.workers) +
		4*p.size.rows + 8*p.size.pairs
}
