// Package parallel spreads numbered jobs over goroutines.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns threads, or the number of cores when threads is 0.
func Workers(threads int) int {
	if threads > 0 {
		return threads
	}
	return runtime.GOMAXPROCS(0)
}

// Do calls run once for each job below jobs and waits for them all. Calls with
// the same worker, a number below workers, never overlap.
func Do(workers, jobs int, run func(worker, job int)) {
	var next atomic.Int64
	work := func(worker int) {
		for job := int(next.Add(1)) - 1; job < jobs; job = int(next.Add(1)) - 1 {
			run(worker, job)
		}
	}
	var wg sync.WaitGroup
	for worker := 1; worker < min(workers, jobs); worker++ {
		wg.Go(func() { work(worker) })
	}
	work(0)
	wg.Wait()
}
