package lattice

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// sparseWithTwin returns a random sparse lattice, and the full one that forbids all other labels.
func sparseWithTwin(random *rand.Rand, sparse *Sparse, labels, n int) *Lattice {
	moves := make([]float64, labels*labels)
	for i := range moves {
		moves[i] = random.NormFloat64()
		if random.IntN(5) == 0 {
			moves[i] = math.Inf(-1)
		}
	}
	full := new(Lattice)
	full.Reset(NewChain(labels, nil, nil, moves), n)
	sparse.Reset(labels)
	for t := range n {
		candidates := random.Perm(labels)[:1+random.IntN(5)]
		var scores []float64
		for _, label := range candidates {
			full.State(t)[label] = random.NormFloat64()
			scores = append(scores, full.State(t)[label])
		}
		full.Allow(t, candidates...)
		sparse.Add(candidates, scores, func(previous, next int) float64 { return moves[previous*labels+next] })
		if random.IntN(6) == 0 {
			full.Allow(t, candidates[0])
			sparse.Allow(t, candidates[0])
		}
	}
	return full
}

func TestSparseAnswersAsAFullLattice(t *testing.T) {
	const labels = 9
	random := rand.New(rand.NewPCG(1, 2))
	isNear := func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }
	var sparse Sparse
	possible, impossible := 0, 0
	for trial := range 300 {
		n := 1 + random.IntN(7)
		full := sparseWithTwin(random, &sparse, labels, n)
		got, want := make([]int, n), make([]int, n)
		gotScore, gotErr := sparse.Viterbi(got)
		wantScore, wantErr := full.Viterbi(want)
		if wantErr != nil {
			impossible++
			if e, is := errors.AsType[*ImpossibleError](gotErr); !is || e.Error() != wantErr.Error() {
				t.Fatalf("trial %d: got %v, want %v", trial, gotErr, wantErr)
			}
			continue
		}
		possible++
		if gotErr != nil || !slices.Equal(got, want) || !isNear(gotScore, wantScore) {
			t.Fatalf("trial %d: got %v %v %v, want %v %v", trial, got, gotScore, gotErr, want, wantScore)
		}
		gotPaths, _ := sparse.NBest(6)
		wantPaths, _ := full.NBest(6)
		if !slices.EqualFunc(gotPaths, wantPaths, func(a, b Path) bool { return slices.Equal(a.Labels, b.Labels) && isNear(a.Score, b.Score) }) {
			t.Fatalf("trial %d: got the paths %v, want %v", trial, gotPaths, wantPaths)
		}
		gotZ, _ := sparse.ForwardBackward()
		wantZ, _ := full.ForwardBackward()
		sets := slices.Repeat([][]int{{0, 2, 3, 5, 8}}, (n+1)/2)
		if !isNear(gotZ, wantZ) || !isNear(sparse.RunProbability(n/2, sets...), full.RunProbability(n/2, sets...)) {
			t.Fatalf("trial %d: the sums differ", trial)
		}
		pairs := make([]float64, labels*full.chain.stride)
		for at := range n {
			if !slices.EqualFunc(sparse.Marginal(at), full.Marginal(at), isNear) {
				t.Fatalf("trial %d: the marginals at %d differ", trial, at)
			}
			if at == 0 {
				continue
			}
			full.PairMarginals(at, pairs)
			sparse.EachPair(at, func(previous, next int, probability float64) {
				if !isNear(probability, pairs[previous*full.chain.stride+next]) {
					t.Fatalf("trial %d: the pairs at %d differ", trial, at)
				}
			})
		}
	}
	if possible < 100 || impossible < 10 {
		t.Errorf("%d trials had a path and %d none, which tests too little", possible, impossible)
	}
}
