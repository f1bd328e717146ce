package main

import (
	"os"
	"runtime/debug"
	"sync"
)

// The garbage collector's pace. The heap is mostly a model or one long line, which
// are quick to mark, so collecting often keeps memory flat at little cost.
const (
	usualPercent    = 40
	longLinePercent = 20
)

// The ballast is never touched, so it takes no memory. It counts as heap, though, and
// without it a small heap would be collected so often that it slows the work.
var keepBallast = sync.OnceValue(func() []byte { return make([]byte, 32<<20) })

// paceForManyLines is called late, since collecting would only delay the answer to one line.
var paceForManyLines = sync.OnceFunc(func() {
	keepBallast()
	paceCollector(usualPercent)
})

func paceCollector(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
