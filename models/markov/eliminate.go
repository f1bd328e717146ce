package markov

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/seqtag/seqtag/internal/stochastic"
)

// Past these, elimination gives up: they are some seconds and some hundreds of megabytes.
const (
	maxMoves = 1 << 24
	maxWork  = 1 << 33
)

// moves are probabilities of going to nodes.
type moves struct {
	to []int32
	p  []float64
}

func (m *moves) add(to int32, p float64) {
	m.to = append(m.to, to)
	m.p = append(m.p, p)
}

// reachable numbers the contexts that a sequence can get to, and returns the moves
// from each. The farthest come first, which keeps elimination sparse, and the start
// comes last. It returns nil if there are too many moves.
func (c *Chain) reachable() (ids []int32, from []moves) {
	ids = []int32{c.first()}
	node, total := map[int32]int32{c.first(): 0}, 0
	for i := 0; i < len(ids); i++ {
		var row moves
		for state, p := range c.possible(ids[i]) {
			target := c.advance(ids[i], state)
			if _, seen := node[target]; !seen {
				node[target] = int32(len(ids))
				ids = append(ids, target)
			}
			row.add(node[target], p)
		}
		from = append(from, row)
		total += len(row.to)
		if total > maxMoves {
			return nil, nil
		}
	}
	slices.Reverse(ids)
	slices.Reverse(from)
	for _, row := range from {
		for i, to := range row.to {
			row.to[i] = int32(len(ids)-1) - to
		}
	}
	return ids, from
}

// An elimination takes nodes out of a chain in order, and sends what went through each
// straight to where it would have gone next. This is the method of Grassmann, Taksar and
// Heyman. It never subtracts, so the stickiest chain loses no digits.
type elimination struct {
	// onward has where each node leads once those before it are out. A node that leads
	// nowhere is the last of a class that cannot be left, and stays in.
	onward  []moves
	leaving []float64 // the chance of taking one of those moves
	through []moves   // how much of each node's way went through each earlier one

	weights     []float64 // of the row at work, by node
	earlier     []int32   // descending
	staying     []int32
	moves, work int
}

// settleByElimination returns nil if the chain is too large.
func (c *Chain) settleByElimination(ctx context.Context) ([]float64, error) {
	ids, from := c.reachable()
	if ids == nil {
		return nil, nil
	}
	e := elimination{weights: make([]float64, len(ids))}
	for node := range from {
		e.eliminate(int32(node), from[node])
		from[node] = moves{}
		if ctx.Err() != nil || e.moves > maxMoves || e.work > maxWork {
			return nil, ctx.Err()
		}
	}
	mass := make([]float64, c.size)
	for node, share := range e.shares() {
		mass[ids[node]] = share
	}
	return mass, nil
}

func (e *elimination) eliminate(node int32, row moves) {
	var through, onward moves
	e.spread(node, row, 1)
	for len(e.earlier) > 0 {
		k := e.earlier[len(e.earlier)-1]
		e.earlier = e.earlier[:len(e.earlier)-1]
		weight := e.take(k)
		through.add(k, weight)
		e.spread(node, e.onward[k], weight)
	}
	for _, k := range e.staying {
		if weight := e.take(k); k != node {
			onward.add(k, weight)
		}
	}
	e.staying = e.staying[:0]
	e.leaving = append(e.leaving, stochastic.Sum(onward.p))
	stochastic.Normalize(onward.p)
	e.onward = append(e.onward, onward)
	e.through = append(e.through, through)
	e.moves += len(through.to) + len(onward.to)
}

// spread adds a share of some moves to the row of node.
func (e *elimination) spread(node int32, m moves, share float64) {
	e.work += len(m.to)
	for i, k := range m.to {
		p := share * m.p[i]
		switch {
		case e.weights[k] > 0 || p == 0:
		case k < node && e.leaving[k] > 0:
			at, _ := slices.BinarySearchFunc(e.earlier, k, func(a, b int32) int { return cmp.Compare(b, a) })
			e.earlier = slices.Insert(e.earlier, at, k)
			e.work += (len(e.earlier) - at) / 16 // moving is that much cheaper than adding
		default:
			e.staying = append(e.staying, k)
		}
		e.weights[k] += p
	}
}

func (e *elimination) take(k int32) float64 {
	weight := e.weights[k]
	e.weights[k] = 0
	return weight
}

// shares puts the nodes back, last first. Each has its share relative to the last of its class,
// as a logarithm, since along a drifting walk those ratios pass the range of a float.
func (e *elimination) shares() []float64 {
	n := len(e.onward)
	logs := slices.Repeat([]float64{math.Inf(-1)}, n)
	class, totals := make([]int32, n), slices.Clone(logs)
	for node := int32(n - 1); node >= 0; node-- {
		switch {
		case e.leaving[node] == 0:
			logs[node], class[node] = 0, node
		case math.IsInf(logs[node], -1):
			continue // it is left for good
		default:
			logs[node] -= math.Log(e.leaving[node])
		}
		totals[class[node]] = floats.LogSumExp([]float64{totals[class[node]], logs[node]})
		for i, k := range e.through[node].to {
			logs[k] = floats.LogSumExp([]float64{logs[k], logs[node] + math.Log(e.through[node].p[i])})
			class[k] = class[node]
		}
	}
	// Nothing leads back to the start, so all its moves are now to the classes' last nodes.
	entered, start := make([]float64, n), e.onward[n-1]
	for i, k := range start.to {
		entered[k] = start.p[i]
	}
	shares := make([]float64, n)
	for node, log := range logs {
		if !math.IsInf(log, -1) {
			shares[node] = entered[class[node]] * math.Exp(log-totals[class[node]])
		}
	}
	return shares
}
