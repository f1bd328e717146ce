// The worker for our built-in Chinese model.
package main

import (
	"github.com/seqtag/seqtag/bench/workers/splitter"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/zh"
)

func main() {
	model, err := zh.Load()
	splitter.Check(err)
	appendTokens := map[string]func([]tagger.Token, string) ([]tagger.Token, error){
		"AppendWords": model.AppendWords,
		"AppendTags":  model.AppendTags,
	}[splitter.Mode()]

	var tokens []tagger.Token
	splitter.Run(func(line string) []tagger.Token {
		tokens, err = appendTokens(tokens[:0], line)
		splitter.Check(err)
		return tokens
	}, func(_ string, token tagger.Token) string { return token.Text })
}
