// The worker for prose 2, which gives Penn tags.
package main

import (
	"github.com/jdkato/prose/v2"

	"github.com/seqtag/seqtag/bench/workers/splitter"
)

func main() {
	splitter.Mode()
	// Without a model to use, each document would load its own.
	first, err := prose.NewDocument("", prose.WithSegmentation(false), prose.WithExtraction(false))
	splitter.Check(err)
	splitter.Run(func(_ []prose.Token, line string) ([]prose.Token, error) {
		document, err := prose.NewDocument(line, prose.UsingModel(first.Model),
			prose.WithSegmentation(false), prose.WithExtraction(false))
		if err != nil {
			return nil, err
		}
		return document.Tokens(), nil
	}, func(token prose.Token) string { return token.Text + "/" + token.Tag })
}
