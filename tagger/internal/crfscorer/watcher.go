package crfscorer

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/seqtag/seqtag/internal/parallel"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/models/lattice"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

const defaultPatience = 50

// A watcher follows training: it scores the dev corpus and keeps the best weights.
type watcher struct {
	*training
	start     time.Time
	dev       *crf.Data
	best      crf.Result
	bestScore float64
	improved  int // the last iteration that beat every earlier one
	err       error
}

func (w *watcher) patience() int { return cmp.Or(w.Patience, defaultPatience) }

// step reports whether training should go on.
func (w *watcher) step(step crf.Step) bool {
	p := stage.Progress{
		Task: w.Task, Iteration: step.Iteration, Objective: step.Objective, Stochastic: step.Stochastic, Done: step.Done, DevScore: math.NaN(),
	}
	if len(w.Dev) > 0 {
		m := step.Model()
		p.DevScore, w.err = w.score(m)
		if w.err != nil {
			return false
		}
		if p.DevScore > w.bestScore {
			w.improved = step.Iteration
		}
		if p.DevScore >= w.bestScore && w.patience() > 0 {
			w.best = crf.Result{Model: m, Objective: step.Objective, Iterations: step.Iteration}
			w.bestScore = p.DevScore
		}
	}
	p.Elapsed = time.Since(w.start)
	if w.Progress != nil {
		w.Progress(p)
	}
	return w.best.Model == nil || step.Iteration-w.improved < w.patience()
}

func (w *watcher) score(m *crf.Model) (float64, error) {
	chain := m.Chain(w.Stage.Mask())
	lattices := make([]lattice.Lattice, min(parallel.Workers(w.Threads), len(w.Dev)))
	return w.ScoreDev(context.Background(), func(worker, i int) ([]int, error) {
		l, n := &lattices[worker], w.Dev[i].Len()
		l.Reset(chain, n)
		instance := &crf.Instance{Model: m, States: &w.dev.States, Edges: &w.dev.Edges, Dense: w.head.devAttributes(), Start: w.dev.Sequences[i].Start}
		instance.AddTo(l, n)
		path := make([]int, n)
		_, err := l.Viterbi(path)
		return path, err
	})
}

// conclude records why training stopped, and returns the result to keep.
func (w *watcher) conclude(result crf.Result) crf.Result {
	record := &w.Stage.Training
	record.Stop = string(result.Stop)
	if result.Stop == crf.Asked {
		record.Stop = fmt.Sprintf("no better dev score in %d iterations", w.patience())
	}
	w.Logf("stopped after %d iterations: %s", result.Iterations, record.Stop)
	if w.best.Model != nil && w.best.Iterations < result.Iterations {
		w.Logf("keeping iteration %d, which had the best dev score: %.2f", w.best.Iterations, 100*w.bestScore)
		result = w.best
	}
	record.Objective = result.Objective
	record.Iterations = result.Iterations
	return result
}
