package lattice

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
)

// Small spreads make ties, and the largest makes costs stop growing.
func TestWholeStepsEqualFloats(t *testing.T) {
	const step, rounds = 1.0 / 256, 900
	narrow := 0
	for seed := range uint64(rounds) {
		r := rand.New(rand.NewPCG(seed, 1))
		labels, n := []int{1, 2, 4, 7, 9, 17, 49, 64, 65}[r.IntN(9)], 1+r.IntN(12)
		steps := func(spread int) int { return r.IntN(2*spread+1) - spread }
		spreads, forbidding := []int{1, 3, 1000, math.MaxInt16}, r.IntN(2) == 0
		moveSpread, stateSpread := spreads[r.IntN(4)], spreads[r.IntN(4)]
		scores := func(count int) (list []float64) {
			for range count {
				list = append(list, float64(steps(moveSpread))*step)
				if forbidding && r.IntN(3) == 0 {
					list[len(list)-1] = math.Inf(-1)
				}
			}
			return list
		}
		moves := scores(labels * labels)
		if r.IntN(20) == 0 {
			moves[0] = step / 2
		}
		chain := NewChain(labels, scores(labels), scores(labels), moves)

		var fast, plain Lattice
		fast.Reset(chain, n)
		plain.Reset(chain, n)
		for range 1 + r.IntN(10)/9 {
			matrix := make([]int16, n*chain.Stride())
			for i := range matrix {
				matrix[i] = int16(steps(stateSpread))
				plain.States()[i] += float64(matrix[i]) * step
			}
			fast.AddSteps(matrix, step)
		}
		for range r.IntN(3) {
			at, allowed := r.IntN(n), []int{r.IntN(labels), r.IntN(labels)}
			fast.Allow(at, allowed...)
			plain.Allow(at, allowed...)
		}

		best := func(l *Lattice) string {
			path := make([]int, n)
			score, err := l.Viterbi(path)
			if err != nil {
				return err.Error()
			}
			return fmt.Sprint(path, score)
		}
		if got, want := best(&fast), best(&plain); got != want {
			t.Fatalf("seed %d: the best path is %s, want %s", seed, got, want)
		}
		if fast.deferred {
			narrow++
		}
		query := []func(*Lattice) any{
			func(l *Lattice) any { return fmt.Sprint(l.NBest(4)) },
			func(l *Lattice) any { return fmt.Sprint(l.ForwardBackward()) },
			func(l *Lattice) any { return l.Table(Backward) },
		}[seed%3]
		if got, want := query(&fast), query(&plain); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
	if narrow < rounds/2 {
		t.Errorf("only %d of %d lattices were decoded in 16 bits", narrow, rounds)
	}
}
