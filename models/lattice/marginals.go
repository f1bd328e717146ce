package lattice

import "github.com/seqtag/seqtag/internal/vec"

// Marginal returns the probability of each label at t, after ForwardBackward.
func (l *Lattice) Marginal(t int) []float64 { return l.chain.row(l.marginals, t) }

// Marginals returns all of them as a matrix, which the caller may overwrite.
func (l *Lattice) Marginals() []float64 { return l.marginals }

// PairMarginals sets dst[i*stride+j] to the probability of label i at t-1 and
// label j at t, after ForwardBackward.
func (l *Lattice) PairMarginals(t int, dst []float64) {
	c := l.chain
	dst = dst[:len(c.moves)]
	if !l.inLogs {
		clear(dst)
		vec.AddProduct(dst, l.step(l.alpha, t)[:c.stride], l.emit[t*c.stride:], c.labels, c.stride)
		vec.Mul(dst, l.factorsInto(t).values)
		return
	}
	copy(dst, l.movesInto(t))
	state, beta := l.State(t), c.row(l.emit, t)
	for i, alpha := range c.row(l.alpha, t-1) {
		row := c.row(dst, i)
		for j := range row {
			row[j] += alpha + state[j] + beta[j]
		}
	}
	softmax(dst)
}

// AddTransitionCounts adds the pair marginals of every position to dst.
func (l *Lattice) AddTransitionCounts(dst []float64) {
	c := l.chain
	pairs := vec.Resize(&l.square, len(c.moves))
	if l.inLogs || l.edges != nil || l.n < 2 {
		for t := 1; t < l.n; t++ {
			l.PairMarginals(t, pairs)
			vec.Add(dst[:len(pairs)], pairs)
		}
		return
	}
	// With fixed factors the sum is one matrix product, taken in runs that stay in the cache.
	clear(pairs)
	run := max(16, 2048/c.stride) * c.stride
	for at, end := 0, len(l.alpha)-c.stride; at < end; at += run {
		vec.AddProduct(pairs, l.alpha[at:min(at+run, end)], l.emit[at+c.stride:], c.labels, c.stride)
	}
	vec.Mul(pairs, c.factors.values)
	vec.Add(dst[:len(pairs)], pairs)
}

// softmax turns scores into probabilities.
func softmax(x []float64) {
	vec.ShiftRows(x, x, len(x))
	vec.Exp(x, x)
	normalize(x)
}
