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

// score takes each step's best score out as its offset. Left in, a far outlier's
// would round away the differences between paths at every later step.
func (g gaussian) score(l *lattice.Lattice, s *encoded, offsets []float64) (total float64) {
	dimensions := len(g.means)
	for t := range s.steps {
		row := l.State(t)
		for d, x := range s.values[t*dimensions:][:dimensions] {
			if math.IsNaN(x) {
				continue
			}
			means, curvatures, peaks := g.means[d][:len(row)], g.curvatures[d][:len(row)], g.peaks[d][:len(row)]
			for j, mean := range means {
				row[j] += peaks[j] + curvatures[j]*(x-mean)*(x-mean)
			}
		}
		best := row[0]
		for _, score := range row {
			best = max(best, score)
		}
		if pin := s.pin(t); pin != unknown {
			best = row[pin]
		}
		for j := range row {
			row[j] -= best
		}
		if total += best; offsets != nil {
			offsets[t] = best
		}
	}
	return total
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
			x := s.values[t*len(g.means)+d]
			if math.IsNaN(x) {
				continue
			}
			for j, w := range weights[t*g.stride:][:len(means)] {
				away := x - means[j]
				mass[j] += w
				first[j] += w * away
				second[j] += w * away * away
			}
		}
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
