package main

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// The heap is mostly a model or one long line, which are quick to mark. So garbage gets
// the same room whatever they take, which keeps memory flat, and a share of a large heap.
const (
	garbageBytes = 10 << 20
	leastPercent = 20
	leastHeap    = 4 << 20 // below which the runtime does not count
)

var (
	isPacedByUser = os.Getenv("GOGC") != ""
	pace          atomic.Int64
)

// paceCollector is called once there is much input, since it would only delay the answer
// to one line, and again as the heap changes.
func paceCollector() {
	if isPacedByUser {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := int64(max(100*garbageBytes/max(live[0].Value.Uint64(), leastHeap), leastPercent))
	if pace.Swap(percent) != percent {
		debug.SetGCPercent(int(percent))
	}
}
