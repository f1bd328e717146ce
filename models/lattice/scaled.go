package lattice

import (
	"math"

	"github.com/seqtag/seqtag/internal/vec"
)

// Underflow loses at most 1e-308 from a value. These bounds keep that loss
// negligible; a sequence that breaks one is redone in logarithms.
const (
	mixingRange  = 200 // moves within e^200 of each other cannot break a bound
	largestScale = 1e90
	safeAlpha    = 1e-100
	safeArrival  = safeAlpha / largestScale
	largestBeta  = 1e200
)

// factors are transition scores as multipliers: exp(score - shift).
type factors struct {
	values []float64
	shift  float64
	mixing bool
}

func (f *factors) set(moves []float64, c *Chain) {
	lowest := math.Inf(1)
	for i := range c.labels {
		for _, score := range c.row(moves, i) {
			if score < lowest {
				lowest = score
			}
		}
	}
	f.shift = vec.ShiftRows(vec.Resize(&f.values, len(moves)), moves, len(moves))
	f.mixing = f.shift-lowest <= mixingRange
	vec.Exp(f.values, f.values)
}

func (l *Lattice) factorsInto(t int) *factors {
	if l.edges == nil {
		return &l.chain.factors
	}
	l.factors.set(l.movesInto(t), l.chain)
	return &l.factors
}

// ForwardBackward returns the logarithm of the sum of exp(score) over all
// paths, and prepares the marginals.
func (l *Lattice) ForwardBackward() (logZ float64, err error) {
	vec.Resize(&l.alpha, len(l.States()))
	vec.Resize(&l.emit, len(l.state))
	vec.Resize(&l.marginals, len(l.state))
	vec.Resize(&l.scales, l.n)
	if l.n == 0 {
		return 0, nil
	}
	logZ, mixing := l.forward()
	if l.overflowed || vec.Overflowed(l.state) {
		return 0, ErrOverflow
	}
	l.inLogs = !finite(logZ) || !mixing && !l.forwardIsExact() || !l.backward(mixing)
	if l.inLogs {
		return l.forwardBackwardInLogs()
	}
	vec.Mul(l.marginals, l.alpha)
	return logZ, nil
}

// forward computes α[t] = (α[t-1] · factors) ∘ emit[t], each row scaled to sum
// to 1. It returns NaN when a row all but vanishes.
func (l *Lattice) forward() (logZ float64, mixing bool) {
	c, last := l.chain, l.n-1
	copy(l.emit, l.state)
	vec.Add(c.row(l.emit, 0), c.start)
	vec.Add(c.row(l.emit, last), c.end)
	logZ = vec.ShiftRows(l.emit, l.emit, c.stride)
	vec.Exp(l.emit, l.emit)
	copy(l.alpha, l.emit[:c.stride])
	l.scales[0] = 1 / normalize(l.alpha[:c.stride])

	if l.edges == nil {
		vec.Forward(l.alpha, l.emit, c.factors.values, l.scales, c.labels, c.stride)
		logZ += float64(last) * c.factors.shift
		mixing = c.factors.mixing
	} else {
		mixing = true
		for t := 1; t <= last; t++ {
			f := l.factorsInto(t)
			vec.Forward(l.step(l.alpha, t), l.step(l.emit, t), f.values, l.scales[t-1:t+1], c.labels, c.stride)
			logZ += f.shift
			mixing = mixing && f.mixing
		}
	}

	product := 1.0 // one logarithm serves many scales
	for _, scale := range l.scales {
		if !(scale <= largestScale) {
			return math.NaN(), false
		}
		product *= scale
		if product > 1e200 || product < 1e-200 {
			logZ -= math.Log(product)
			product = 1
		}
	}
	return logZ - math.Log(product), mixing
}

// forwardIsExact reports whether every cell that some path reaches got enough
// from its predecessors to dwarf what they lost to underflow.
func (l *Lattice) forwardIsExact() bool {
	c := l.chain
	reached := vec.Resize(&l.column, 2*c.labels) // -Inf where no path comes
	before, now := reached[:c.labels], reached[c.labels:]
	for j, score := range l.State(0) {
		now[j] = score + c.start[j]
	}
	for t := 1; t < l.n; t++ {
		before, now = now, before
		copy(now, l.State(t))
		var moves, factors []float64
		for j, alpha := range c.row(l.alpha, t) {
			if alpha >= safeAlpha || math.IsInf(now[j], -1) {
				continue
			}
			if moves == nil {
				moves, factors = l.movesInto(t), l.factorsInto(t).values
			}
			arrival, possible := 0.0, false
			for i, from := range c.row(l.alpha, t-1) {
				arrival += from * factors[i*c.stride+j]
				possible = possible || finite(before[i]+moves[i*c.stride+j])
			}
			if !possible {
				now[j] = math.Inf(-1)
			} else if arrival < safeArrival {
				return false
			}
		}
	}
	return true
}

// backward computes β[t-1] = factors · emit[t] into l.marginals, after turning
// emit[t] into emit[t] ∘ β[t] · scale[t]. It reports whether β stayed in range.
func (l *Lattice) backward(mixing bool) bool {
	c, beta := l.chain, l.marginals
	for j := len(beta) - c.stride; j < len(beta); j++ {
		beta[j] = 1
	}
	if l.edges == nil {
		vec.Backward(beta, l.emit, c.reversed, l.scales, c.labels, c.stride)
	} else {
		for t := l.n - 1; t > 0; t-- {
			l.backwardStep(t)
		}
	}
	if !mixing {
		for _, v := range beta {
			if !(v <= largestBeta) {
				return false
			}
		}
	}
	return true
}

func (l *Lattice) backwardStep(t int) {
	c, beta := l.chain, l.step(l.marginals, t)
	emit, factors := c.row(l.emit, t), l.factorsInto(t).values
	for j := range emit {
		emit[j] *= l.scales[t] * beta[c.stride+j]
	}
	clear(beta[:c.stride])
	for i := range c.labels {
		total := 0.0
		for j, factor := range c.row(factors, i) {
			total += factor * emit[j]
		}
		beta[i] = total
	}
}

// normalize scales x to sum to 1 and returns the sum it had.
func normalize(x []float64) (total float64) {
	for _, v := range x {
		total += v
	}
	for i := range x {
		x[i] /= total
	}
	return total
}
