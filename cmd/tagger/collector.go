package main

import (
	"os"
	"runtime/debug"
	"sync"

	"github.com/seqtag/seqtag/corpus"
)

// The garbage collector's pace in tag and segment. Loading a model leaves little
// garbage, so collecting then only delays the first result. After that the heap is
// mostly the model, which is quick to mark, so collecting often keeps memory flat.
const (
	loadingPercent = 1200
	taggingPercent = 35
)

// isLong reports whether a first sentence leaves too much garbage for the pace of loading.
func isLong(s *corpus.Sentence) bool { return sizeOf(s) > 128<<10 }

// holdCollector sets the pace for loading, and returns what sets that for tagging.
func holdCollector() (release func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	debug.SetGCPercent(loadingPercent)
	return sync.OnceFunc(func() { debug.SetGCPercent(taggingPercent) })
}
