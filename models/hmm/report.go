package hmm

import "math"

// A Stop is the reason that fitting ended.
type Stop int

// The reasons for stopping.
const (
	IterationLimit Stop = iota // the objective was still changing
	Converged                  // it changed by less than the tolerance
	Counted                    // every state was known, so counting gave the answer
)

func (s Stop) String() string {
	return map[Stop]string{IterationLimit: "iteration limit", Converged: "converged", Counted: "counted"}[s]
}

// A Report describes the start that gave the fitted model.
type Report struct {
	Stop Stop
	// LogLikelihood is that of the data under the fitted model.
	LogLikelihood float64
	// LogLikelihoods has it after 0, 1, 2... updates. Objectives adds what
	// smoothing stands for: the smoothing times the log of each free probability.
	LogLikelihoods, Objectives []float64
	// Restarts has the last log-likelihood of every start.
	Restarts []float64

	// FreeParameters leaves out frozen parts and structural zeros. Observations
	// leaves out missing ones.
	FreeParameters, Observations int
	// AIC and BIC compare numbers of states on the same data; lower is better.
	AIC, BIC float64
	// Floored lists the states that have a variance held up by the floor.
	Floored []string
	// Collapsed counts those of them that have under ten steps for each dimension. So few
	// points can be fitted exactly, and the floor alone then sets their likelihood.
	// Among starts, and in [Compare], the fit with the fewest such states wins.
	Collapsed int
}

func (f *fitter) report(best *run, runs []*run) *Report {
	r := &Report{
		Stop: best.stop, LogLikelihood: last(best.logLikelihoods),
		LogLikelihoods: best.logLikelihoods, Objectives: best.objectives,
		FreeParameters: f.freeParameters(), Observations: f.observations, Collapsed: best.collapsed,
	}
	for _, other := range runs {
		r.Restarts = append(r.Restarts, last(other.logLikelihoods))
	}
	r.AIC = 2*float64(r.FreeParameters) - 2*r.LogLikelihood
	r.BIC = math.Log(float64(r.Observations))*float64(r.FreeParameters) - 2*r.LogLikelihood
	for state, name := range best.model.p.States {
		if f.isFloored(best.model.p, state) {
			r.Floored = append(r.Floored, name)
		}
	}
	return r
}

func (f *fitter) countCollapsed(m *Model, c *counts) (n int) {
	const stepsPerDimension = 10
	for state := range len(f.states) {
		visits := c.start[state]
		for from := range len(f.states) {
			visits += c.moves[from*m.chain.Stride()+state]
		}
		if visits < float64(stepsPerDimension*f.dimensions) && f.isFloored(m.p, state) {
			n++
		}
	}
	return n
}

func (f *fitter) isFloored(p Parameters, state int) bool {
	if f.Freeze&Variances != 0 {
		return false
	}
	if p.Covariances != nil {
		return !exceeds(p.Covariances[state], f.floors, 1+1e-6)
	}
	for d, floor := range f.floors {
		if p.Variances[state][d] <= floor {
			return true
		}
	}
	return false
}

func (f *fitter) freeParameters() (n int) {
	for _, row := range f.freeRows(f.shape) {
		for _, p := range row {
			if p > 0 {
				n++
			}
		}
		n-- // the row sums to 1
	}
	for _, part := range []Parts{Means, Variances} {
		if f.Freeze&part == 0 {
			n += len(f.states) * f.dimensions
		}
	}
	if f.Freeze&Variances == 0 {
		n += len(f.shape.Covariances) * f.dimensions * (f.dimensions - 1) / 2
	}
	return n
}

func last(values []float64) float64 { return values[len(values)-1] }
