package stage

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/seqtag/seqtag/internal/memory"
)

const defaultPatience = 50

// A Watcher follows training: it reports progress, and knows which iteration did best on the dev corpus.
type Watcher struct {
	Err error // from scoring it

	job        *Job
	patience   int
	start      time.Time
	last, best Progress
	gaveUp     bool
	improved   int // the last iteration that beat every earlier one
}

// Watch starts the clock. Patience is as in tagger.Options.
func (j *Job) Watch(patience int) *Watcher {
	return &Watcher{job: j, patience: cmp.Or(patience, defaultPatience), start: time.Now()}
}

// Started reports whether an iteration has finished.
func (w *Watcher) Started() bool { return w.last.Iteration > 0 }

// Step reports whether training should go on. It calls keep if the weights are the best so far.
func (w *Watcher) Step(p Progress, scoreDev func() (float64, error), keep func()) bool {
	p.Task, p.DevScore = w.job.Task, math.NaN()
	if len(w.job.Dev) > 0 {
		if p.DevScore, w.Err = scoreDev(); w.Err != nil {
			return false
		}
		if p.DevScore > w.best.DevScore {
			w.improved = p.Iteration
		}
		if p.DevScore >= w.best.DevScore && w.patience > 0 {
			keep()
			w.best = p
		}
	}
	p.Elapsed = time.Since(w.start)
	w.last = p
	if w.job.Progress != nil {
		w.job.Progress(p)
	}
	w.gaveUp = w.best.Iteration > 0 && p.Iteration-w.improved >= w.patience
	return !w.gaveUp
}

// Conclude records why training stopped, and reports whether the kept weights are to replace the last.
func (w *Watcher) Conclude(stop string, objective float64) (useKept bool) {
	record := &w.job.Stage.Training
	record.Stop, record.Objective, record.Iterations = stop, objective, w.last.Iteration
	if w.gaveUp {
		record.Stop = fmt.Sprintf("no better dev score in %d iterations", w.patience)
	}
	w.job.Logf("stopped after %d iterations: %s", record.Iterations, record.Stop)
	if w.best.Iteration == 0 || w.best.Iteration == w.last.Iteration {
		return false
	}
	w.job.Logf("keeping iteration %d, which had the best dev score: %.2f", w.best.Iteration, 100*w.best.DevScore)
	record.Objective, record.Iterations = w.best.Objective, w.best.Iteration
	return true
}

// CheckMemory refuses training that would run out of it.
func (j *Job) CheckMemory(weights, bytes int64) error {
	const megabyte = 1 << 20
	limit := j.MaxMemory
	if limit == 0 {
		limit = memory.Available()
	}
	j.Logf("%d weights to train, needing about %d MB of memory", weights, bytes/megabyte+1)
	if bytes <= limit {
		return nil
	}
	return fmt.Errorf("training needs about %d MB of memory and %d MB are available", bytes/megabyte+1, limit/megabyte)
}
