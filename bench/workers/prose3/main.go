// The worker for prose 3, which gives Penn tags.
package main

import (
	"github.com/jdkato/prose/v3"

	"github.com/seqtag/seqtag/bench/workers/splitter"
)

func main() {
	splitter.Mode()
	splitter.Run(func(_ []prose.Token, line string) ([]prose.Token, error) {
		document, err := prose.NewDocument(line, prose.WithSegmentation(false), prose.WithExtraction(false))
		if err != nil {
			return nil, err
		}
		return document.Tokens(), nil
	}, func(token prose.Token) string { return token.Text + "/" + token.Tag })
}
