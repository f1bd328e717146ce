// The worker for gse, with its Simplified dictionary.
package main

import (
	"github.com/go-ego/gse"

	"github.com/seqtag/seqtag/bench/workers/splitter"
)

func main() {
	mode := splitter.Mode()
	gse.ToLower = false // quicker, and the words stay as they were written
	segmenter := gse.Segmenter{SkipLog: true, NotLoadHMM: mode != "Cut(hmm=true)"}
	splitter.Check(segmenter.LoadDictEmbed("zh_s"))

	switch mode {
	case "Segment":
		splitter.Run(func(line string) []gse.Segment { return segmenter.Segment([]byte(line)) },
			func(line string, s gse.Segment) string { return line[s.Start():s.End()] })
	case "Cut":
		splitter.Run(func(line string) []string { return segmenter.Cut(line) }, splitter.Itself)
	default:
		hmm := mode == "Cut(hmm=true)"
		splitter.Run(func(line string) []string { return segmenter.Cut(line, hmm) }, splitter.Itself)
	}
}
