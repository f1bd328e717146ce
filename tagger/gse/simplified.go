package gse

import (
	"compress/gzip"
	_ "embed"
	"fmt"
	"io"
	"strings"
)

// simplified has a word and its frequency on each line. tools/buildmodels writes it.
//
//go:embed simplified.txt.gz
var simplified string

// Simplified returns a tokenizer over gse's own dictionary of Simplified Chinese,
// as of gse v0.80.3. Each call loads the 350,000 words anew, so keep the result.
func Simplified() (*Tokenizer, error) {
	unzipped, err := gzip.NewReader(strings.NewReader(simplified))
	if err != nil {
		return nil, fmt.Errorf("gse: reading the dictionary: %w", err)
	}
	list, err := io.ReadAll(unzipped)
	if err != nil {
		return nil, fmt.Errorf("gse: reading the dictionary: %w", err)
	}
	return load(string(list))
}
