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

// A collector is held at the pace for loading until release sets that for tagging.
type collector struct{ release func() }

func holdCollector() collector {
	if os.Getenv("GOGC") != "" {
		return collector{func() {}}
	}
	debug.SetGCPercent(loadingPercent)
	return collector{sync.OnceFunc(func() { debug.SetGCPercent(taggingPercent) })}
}

// releasedBy waits for a converter's first sentence, which finishes loading the model.
func (c collector) releasedBy(convert converter) converter {
	first := true
	return func(dst []byte, s *corpus.Sentence) ([]byte, error) {
		if !first || isLong(s) {
			c.release()
		}
		first = false
		return convert(dst, s)
	}
}
