// Package en is the built-in model for English. It splits text as Universal
// Dependencies does, gives its part-of-speech tags and finds entities. The stage
// named xpos gives Penn Treebank tags.
//
// The model is under CC BY-SA 4.0; docs/reference/models.md credits its data.
package en

import (
	_ "embed"
	"sync"

	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/tagger"
)

//go:embed en.model
var model string

var load = sync.OnceValues(func() (*tagger.Tagger, error) { return tagger.ParseEmbedded(model) })

// Language lends the model to training on English text, as tagger.Options.Language.
var Language = tagger.Language{Name: "en", Load: Load}

// Load returns the model. Every call gives the same immutable tagger.
func Load() (*tagger.Tagger, error) { return load() }

// Entities returns the people, places and organisations in text, with PER, LOC or ORG as each one's Label.
func Entities(text string) ([]tagger.Token, error) {
	t, err := load()
	if err != nil {
		return nil, err
	}
	return t.Entities(text)
}

// Clusters returns the model's word classes, to train with.
func Clusters() (*features.Clusters, error) { return Language.Clusters() }
