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
	const mostToSquare = 128
	settle := c.settleByStepping
	if len(c.contexts) <= mostToSquare {
		settle = c.settleBySquaring
	}
	mass, err := settle(ctx)
	if err != nil {
		return nil, err
	}
	shares := make([]float64, len(c.states))
	for id, h := range c.contexts {
		if id != root && h.newest != opening {
			shares[h.newest] += mass[id]
		}
	}
	return stochastic.Normalize(shares), nil
}

// settleBySquaring takes 2^64 steps, so even the stickiest chain settles. Like
// settleByStepping it stays put half the time, which leaves the answer as it is
// and stops a periodic chain from circling.
func (c *Chain) settleBySquaring(ctx context.Context) ([]float64, error) {
	n := len(c.contexts)
	moves, squared := make([]float64, n*n), make([]float64, n*n)
	for id := range n {
		moves[id*n+id] = 0.5
		for state, p := range c.distribution(id) {
			moves[id*n+c.advance(id, state)] += p / 2
		}
	}
	for range 64 {
		clear(squared)
		for i := range n {
			row := squared[i*n:][:n]
			for k, p := range moves[i*n:][:n] {
				for j, q := range moves[k*n:][:n] {
					row[j] += p * q
				}
			}
			stochastic.Normalize(row)
		}
		moves, squared = squared, moves
	}
	return moves[c.first()*n:][:n], ctx.Err()
}

// settleByStepping repeats one step of the chain, in time linear in its size.
func (c *Chain) settleByStepping(ctx context.Context) ([]float64, error) {
	const mostSteps, settled = 100_000, 1e-12
	step := c.stepper()
	mass := make([]float64, len(c.contexts))
	mass[c.first()] = 1
	for range mostSteps {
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
	return nil, fmt.Errorf("the chain has not settled after %d steps: fit it with more smoothing", mostSteps)
}

// stepper returns a function that moves a distribution over contexts one step
// on, without ever spelling out a row. The sequences that will end in context
// h+s are those that end in h now and draw s: from the row of h or of a longer
// context, from the uniform share of those rows, or from a shorter context.
func (c *Chain) stepper() func(mass []float64) []float64 {
	n := len(c.contexts)
	targets := make([][]int, n)
	fromShorter := make([]float64, n)
	for id, h := range c.contexts {
		for _, state := range h.followers {
			targets[id] = append(targets[id], c.advance(id, state))
		}
		if prefix := c.contexts[h.prefix]; h.prefix != root {
			fromShorter[id] = prefix.shorter * c.probability(prefix.suffix, h.newest)
		}
	}
	reach, uniform, indirect, after := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	return func(mass []float64) []float64 {
		copy(reach, mass)
		clear(uniform)
		clear(after)
		for id := n - 1; id >= root; id-- {
			h := &c.contexts[id]
			for i, target := range targets[id] {
				after[target] += reach[id] * h.next[i]
			}
			uniform[id] += reach[id] * h.uniform / float64(len(c.states))
			if id != root {
				reach[h.suffix] += reach[id] * h.shorter
				uniform[h.suffix] += uniform[id]
			}
		}
		// The indirect draws are counted for each suffix too; the longest keeps them.
		for id := 1; id < n; id++ {
			if h := &c.contexts[id]; h.newest != opening {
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
