// The worker for gojieba, with its own dictionary.
package main

import (
	"strings"

	"github.com/yanyiwu/gojieba"

	"github.com/seqtag/seqtag/bench/workers/splitter"
)

func main() {
	mode, jieba := splitter.Mode(), gojieba.NewJieba()
	if mode == "Tag" {
		splitter.Run(jieba.Tag, func(_, tagged string) string { return tagged[:strings.LastIndex(tagged, "/")] })
		return
	}
	hmm := mode == "Cut(hmm=true)"
	splitter.Run(func(line string) []string { return jieba.Cut(line, hmm) }, splitter.Itself)
}
