// columns MODEL FILE prints the time that the library takes to label sentences that are in memory.
package main

import (
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/seqtag/seqtag/bench/workers/splitter"
	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
)

func main() {
	model, err := tagger.Open(os.Args[1])
	splitter.Check(err)
	sentences, err := corpus.ReadFile(os.Args[2], corpus.Options{Format: corpus.Columns})
	splitter.Check(err)

	runtime.GC() // so that the garbage of reading is not counted
	start := time.Now()
	for i := range sentences {
		_, err := model.Label(&sentences[i], tagger.Query{})
		splitter.Check(err)
	}
	fmt.Printf(`{"seconds": %f}`, time.Since(start).Seconds())
}
