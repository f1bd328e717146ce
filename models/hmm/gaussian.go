package hmm

import (
	"math"

	"github.com/seqtag/seqtag/models/lattice"
)

// Within these bounds no log-density, and no sum of them, overflows.
const (
	maxValue    = 1e60
	minVariance = 1e-120
	maxVariance = 1e140
)

// gaussian emits vectors with a diagonal covariance. Its tables are by
// dimension and then state.
type gaussian struct {
	states, stride int
	means          [][]float64
	curvatures     [][]float64 // -1/(2σ²)
	peaks          [][]float64 // the log-density at the mean
}

func newGaussian(p Parameters, stride int) gaussian {
	states, dimensions := len(p.States), len(p.Means[0])
	g := gaussian{states, stride, newRows(dimensions, states), newRows(dimensions, states), newRows(dimensions, states)}
	for state := range states {
		for d, variance := range p.Variances[state] {
			g.means[d][state] = p.Means[state][d]
			g.curvatures[d][state] = -0.5 / variance
			g.peaks[d][state] = -0.5 * math.Log(2*math.Pi*variance)
		}
	}
	return g
}

func (g gaussian) score(l *lattice.Lattice, s *encoded) {
	scores := l.States()
	for d, means := range g.means {
		curvatures, peaks := g.curvatures[d][:len(means)], g.peaks[d][:len(means)]
		for t := range s.steps {
			if x := s.values[t*len(g.means)+d]; !math.IsNaN(x) {
				addDensities(scores[t*g.stride:], x, means, curvatures, peaks)
			}
		}
	}
}

// Out of line, this loop and that of addMoments keep their operands in registers.
//
//go:noinline
func addDensities(row []float64, x float64, means, curvatures, peaks []float64) {
	row, curvatures, peaks = row[:len(means)], curvatures[:len(means)], peaks[:len(means)]
	for j, mean := range means {
		row[j] += peaks[j] + curvatures[j]*(x-mean)*(x-mean)
	}
}

func (g gaussian) newSums() []float64 { return make([]float64, 3*g.states*len(g.means)) }

// moments returns each state's sums of w, w·(x-μ) and w·(x-μ)² in one dimension.
// Measuring from the present mean keeps the variance exact far from 0.
func (g gaussian) moments(sums []float64, d int) (mass, first, second []float64) {
	n := g.states
	sums = sums[3*n*d:]
	return sums[:n], sums[n:][:n], sums[2*n:][:n]
}

func (g gaussian) collect(sums []float64, s *encoded, weights []float64) {
	for d, means := range g.means {
		mass, first, second := g.moments(sums, d)
		for t := range s.steps {
			if x := s.values[t*len(g.means)+d]; !math.IsNaN(x) {
				addMoments(mass, first, second, x, means, weights[t*g.stride:])
			}
		}
	}
}

//go:noinline
func addMoments(mass, first, second []float64, x float64, means, weights []float64) {
	n := len(means)
	mass, first, second, weights = mass[:n], first[:n], second[:n], weights[:n]
	for j, mean := range means {
		w, away := weights[j], x-mean
		mass[j] += w
		first[j] += w * away
		second[j] += w * away * away
	}
}

// update moves the parts of p that are not frozen to their best values.
func (g gaussian) update(p Parameters, sums, floors []float64, frozen Parts) {
	for d, floor := range floors {
		mass, first, second := g.moments(sums, d)
		for j := range mass {
			if mass[j] < negligible {
				continue
			}
			shift := 0.0
			if frozen&Means == 0 {
				shift = first[j] / mass[j]
				p.Means[j][d] = min(max(p.Means[j][d]+shift, -maxValue), maxValue)
			}
			if frozen&Variances == 0 {
				// Lifting a given variance to the floor could lower the likelihood.
				p.Variances[j][d] = max(second[j]/mass[j]-shift*shift, min(floor, p.Variances[j][d]))
			}
		}
	}
}
