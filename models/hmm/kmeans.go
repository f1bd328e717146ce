package hmm

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/seqtag/seqtag/internal/stochastic"
)

// A point is one step's values, and its state if that is known.
type point struct {
	values []float64
	pin    int
}

// startGaussians places the means by k-means or, for variety, at random points
// with random widths. A state known at some steps starts at their mean.
func (f *fitter) startGaussians(p Parameters, random *rand.Rand, cluster bool) {
	const rounds = 10
	points, pinned := f.points(random)
	// A first mean for every dimension, in case the chosen points lack some.
	for _, s := range f.sequences {
		for t := range s.steps {
			copyPresent(p.Means[0], s.values[t*f.dimensions:])
		}
	}
	for _, mean := range p.Means {
		copy(mean, p.Means[0])
	}
	f.centre(p.Means, pinned)

	weights := slices.Repeat([]float64{1}, len(points))
	for state := f.named; state < len(p.Means); state++ {
		if cluster && state > 0 {
			// k-means++, with a cap so that an outlier cannot claim a state in every start.
			for i, pt := range points {
				_, distance := f.nearest(p.Means[:state], pt.values)
				weights[i] = min(distance, 100*float64(f.dimensions))
			}
		}
		copyPresent(p.Means[state], points[stochastic.Draw(random, weights)].values)
	}
	if cluster && !f.allKnown {
		for range rounds {
			f.centre(p.Means, points)
		}
	}
	for _, variances := range p.Variances {
		share := 1 / float64(len(p.Means))
		if !cluster {
			share = math.Exp(-3 * random.Float64())
		}
		for d := range variances {
			variances[d] = max(share*f.spreads[d], f.floors[d])
		}
	}
}

// points returns a sample of the steps, and all those whose state is known.
func (f *fitter) points(random *rand.Rand) (sample, pinned []point) {
	share := float64(max(5000, 50*len(f.states))) / float64(f.steps)
	for _, s := range f.sequences {
		for t := range s.steps {
			pt := point{s.values[t*f.dimensions:][:f.dimensions], s.pin(t)}
			if random.Float64() < share {
				sample = append(sample, pt)
			}
			if pt.pin != unknown {
				pinned = append(pinned, pt)
			}
		}
	}
	return sample, pinned
}

// centre moves each mean to the middle of the points that are pinned or nearest to it.
func (f *fitter) centre(means [][]float64, points []point) {
	sums, sizes := newRows(len(means), f.dimensions), newRows(len(means), f.dimensions)
	for _, pt := range points {
		state := pt.pin
		if state == unknown {
			state, _ = f.nearest(means, pt.values)
		}
		for d, v := range pt.values {
			if !math.IsNaN(v) {
				sizes[state][d]++
				sums[state][d] += v
			}
		}
	}
	for state, mean := range means {
		for d, size := range sizes[state] {
			if size > 0 {
				mean[d] = sums[state][d] / size
			}
		}
	}
}

// nearest measures squared distances in each column's own scale.
func (f *fitter) nearest(means [][]float64, values []float64) (state int, least float64) {
	least = math.Inf(1)
	for i, mean := range means {
		distance := 0.0
		for d, v := range values {
			if !math.IsNaN(v) {
				distance += (v - mean[d]) * (v - mean[d]) / f.spreads[d]
			}
		}
		if distance < least {
			state, least = i, distance
		}
	}
	return state, least
}

func copyPresent(dst, src []float64) {
	for d := range dst {
		if !math.IsNaN(src[d]) {
			dst[d] = src[d]
		}
	}
}
