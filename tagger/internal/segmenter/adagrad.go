package segmenter

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/seqtag/seqtag/models/crf"
)

// The settings of AdaGrad, tuned on held-out words. The rate falls in a straight line over the run.
const (
	batchPositions = 1000
	fewestBatches  = 500 // in a pass
	firstRate      = 0.3
	lastRate       = 0.03
	squaresFloor   = 0.05  // keeps the first steps of a rare attribute short
	negligible     = 0.005 // a row whose gradient is smaller takes no step
)

// adagrad takes stochastic steps on small batches, on one goroutine.
type adagrad struct {
	*trainer
	rate     float64
	squares  []float64 // of each weight's past gradients
	gradient []float64 // clear between steps

	batch []*sentence
	met   []uint32 // the rows of the batch
	isMet []bool
}

func newAdagrad(t *trainer) *adagrad {
	return &adagrad{trainer: t, squares: make([]float64, t.size()), gradient: make([]float64, t.size()), isMet: make([]bool, len(t.rows))}
}

func (a *adagrad) run(ctx context.Context, passes int) crf.Stop {
	random := rand.New(rand.NewPCG(a.seed, 0))
	for pass := range passes {
		loss, positions := 0.0, 0
		for k, i := range random.Perm(len(a.sentences)) {
			a.meet(&a.sentences[i])
			positions += len(a.sentences[i].symbols)
			if positions < min(batchPositions, a.positions/fewestBatches) && k < len(a.sentences)-1 {
				continue
			}
			if ctx.Err() != nil {
				return crf.Interrupted
			}
			done := (float64(pass) + float64(k)/float64(len(a.sentences))) / float64(passes)
			a.rate = firstRate + done*(lastRate-firstRate)
			loss += a.step()
			positions = 0
		}
		a.shrink()
		loss += a.penalty(a.weights, a.gradient)
		clear(a.gradient)
		if stop := a.report(loss, true); stop != "" {
			return stop
		}
	}
	return ""
}

// meet adds a sentence to the batch, and scores its rows.
func (a *adagrad) meet(s *sentence) {
	a.batch = append(a.batch, s)
	meet := func(r uint32) {
		if !a.isMet[r] {
			a.isMet[r] = true
			a.met = append(a.met, r)
		}
	}
	for _, symbol := range s.symbols {
		meet(2 * uint32(symbol))
		meet(2*uint32(symbol) + 1)
	}
	for _, m := range s.matches {
		meet(m.row)
	}
}

// step learns from the batch, and empties it.
func (a *adagrad) step() (loss float64) {
	for _, r := range a.met {
		a.rows[r] = a.score(r, a.weights)
	}
	w := &a.workers[0]
	for _, s := range a.batch {
		loss += w.addGradient(s, a.rows, a.unit)
	}
	wrong := a.met[:0]
	for _, r := range a.met {
		if g := &w.gradient[r]; math.Abs(g[0])+math.Abs(g[1])+math.Abs(g[2])+math.Abs(g[3]) > negligible {
			a.spread(r, g, a.gradient)
			wrong = append(wrong, r)
		}
		w.gradient[r], a.isMet[r] = row{}, false
	}
	for _, r := range wrong {
		for _, attribute := range a.attributesOf(r) {
			a.update(attribute.id)
		}
	}
	a.batch, a.met = a.batch[:0], a.met[:0]
	return loss
}

// update moves an attribute's weights, and clears their gradient.
func (a *adagrad) update(id uint32) {
	gradient := rowAt(a.gradient, id)
	if *gradient == (row{}) {
		return
	}
	weights, squares := rowAt(a.weights, id), rowAt(a.squares, id)
	for k, g := range gradient {
		squares[k] += g * g
		weights[k] -= a.rate * g / math.Sqrt(squares[k]+squaresFloor)
	}
	*gradient = row{}
}

// shrink takes the step that the penalties are due for a whole pass.
func (a *adagrad) shrink() {
	for i, w := range a.weights {
		rate := a.rate / math.Sqrt(a.squares[i]+squaresFloor)
		a.weights[i] = math.Copysign(max(math.Abs(w)-rate*a.l1, 0), w) / (1 + 2*rate*a.l2)
	}
}
