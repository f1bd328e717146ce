package markov

import (
	"context"
	"fmt"
	"math"

	"github.com/seqtag/seqtag/internal/stochastic"
)

// Stationary returns the share of the time that each state takes in the long
// run. Where that depends on how a sequence begins, it averages over the
// chain's own start.
func (c *Chain) Stationary(ctx context.Context) ([]float64, error) {
	mass, err := c.settle(ctx)
	if err != nil {
		return nil, err
	}
	shares := make([]float64, len(c.states))
	for id := range c.size {
		h := c.at(id)
		if id != root && h.newest != opening {
			shares[h.newest] += mass[id]
		}
	}
	return stochastic.Normalize(shares), nil
}

// settle returns the long-run share of each context. Stepping suits a chain that soon forgets
// where it was, whatever its size. Elimination is exact for any chain, if it is small or sparse.
func (c *Chain) settle(ctx context.Context) ([]float64, error) {
	const small, fewSteps, mostSteps = 128, 500, 100_000
	if c.size > small {
		if mass, err := c.settleByStepping(ctx, fewSteps); mass != nil || err != nil {
			return mass, err
		}
	}
	if mass, err := c.settleByElimination(ctx); mass != nil || err != nil {
		return mass, err
	}
	if mass, err := c.settleByStepping(ctx, mostSteps); mass != nil || err != nil {
		return mass, err
	}
	return nil, fmt.Errorf("the chain is too large to solve, and has not settled after %d steps: fit it with more smoothing", mostSteps)
}

// settleByStepping repeats one step of the chain, and returns nil if it is still moving. It stays put
// half the time, which leaves the answer as it is and stops a periodic chain from circling.
func (c *Chain) settleByStepping(ctx context.Context, steps int) ([]float64, error) {
	const settled = 1e-12
	step := c.stepper()
	mass := make([]float64, c.size)
	mass[c.first()] = 1
	for range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		moved := 0.0
		for id, after := range stochastic.Normalize(step(mass)) {
			moved += math.Abs(after - mass[id])
			mass[id] = (mass[id] + after) / 2
		}
		if moved < settled {
			return mass, nil
		}
	}
	return nil, nil
}

// stepper returns a function that moves a distribution over contexts one step
// on, without ever spelling out a row. The sequences that will end in context
// h+s are those that end in h now and draw s: from the row of h or of a longer
// context, from the uniform share of those rows, or from a shorter context.
func (c *Chain) stepper() func(mass []float64) []float64 {
	n := c.size
	targets := make([]int32, 0, n) // of each context's followers in turn
	fromShorter := make([]float64, n)
	for id := range c.size {
		h := c.at(id)
		for _, state := range c.followers[h.from:h.to] {
			targets = append(targets, c.advance(id, state))
		}
		if prefix := c.at(h.prefix); h.prefix != root {
			fromShorter[id] = prefix.shorter * c.probability(prefix.suffix, h.newest)
		}
	}
	reach, uniform := make([]float64, n), make([]float64, n)
	indirect, after := make([]float64, n), make([]float64, n)
	return func(mass []float64) []float64 {
		copy(reach, mass)
		clear(uniform)
		clear(after)
		rest := len(targets)
		for id := n - 1; id >= root; id-- {
			h := c.at(id)
			rest -= int(h.to - h.from)
			for i, p := range c.next[h.from:h.to] {
				after[targets[rest+i]] += reach[id] * p
			}
			uniform[id] += reach[id] * h.uniform / float64(len(c.states))
			if id != root {
				reach[h.suffix] += reach[id] * h.shorter
				uniform[h.suffix] += uniform[id]
			}
		}
		// The indirect draws are counted for each suffix too; the longest keeps them.
		for id := int32(1); id < n; id++ {
			if h := c.at(id); h.newest != opening {
				indirect[id] = uniform[h.prefix] + reach[h.prefix]*fromShorter[id]
				after[id] += indirect[id]
				after[h.suffix] -= indirect[id]
			}
		}
		for id, p := range after {
			after[id] = max(p, 0)
		}
		return after
	}
}
