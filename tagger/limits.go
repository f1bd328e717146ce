package tagger

import (
	"fmt"

	"github.com/seqtag/seqtag/features"
)

// MaxLabels is the most labels that a model can have.
const MaxLabels = 2048

// A lattice takes memory for each label of each token, so both are bounded.
const (
	maxSentenceTokens = 1 << 21
	maxSentenceCells  = 1 << 27
)

func checkLength(tokens, labels int) error {
	if limit := min(maxSentenceTokens, maxSentenceCells/labels); tokens > limit {
		return fmt.Errorf("the sentence has %d tokens, and the limit for this model is %d: check that line ends or blank lines separate the sentences", tokens, limit)
	}
	return nil
}

// maxSharing lets one name cover every row that a template can reach.
const maxSharing = 65

// checkSharing bounds how far a model swells in memory, where each template
// gets its own copy of the weights that it shares with others of the same name.
func checkSharing(templates *features.Templates, name string) error {
	sharing := map[string]int{}
	for _, t := range templates.List {
		if sharing[t.Head]++; sharing[t.Head] > maxSharing {
			return fmt.Errorf("%s: more than %d templates share a name, which is the limit: start every template with a name of its own and a colon, as in U01:%%x[0,0]", name, maxSharing)
		}
	}
	return nil
}
