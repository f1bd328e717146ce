package main

import (
	"os"
	"runtime/debug"
	"sync"
)

// The garbage collector's pace in tag and segment. Loading a model leaves little
// garbage, so collecting then only delays the first result. After that the heap is
// mostly the model, which is quick to mark, so collecting often keeps memory flat.
const (
	loadingPercent = 1200
	taggingPercent = 25
)

// holdCollector sets the pace for loading, and returns what sets that for tagging.
func holdCollector() (release func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	debug.SetGCPercent(loadingPercent)
	return sync.OnceFunc(func() { debug.SetGCPercent(taggingPercent) })
}
