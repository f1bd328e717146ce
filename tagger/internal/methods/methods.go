// Package methods lists the ways to score a stage's labels. Nothing else names one.
package methods

import (
	"slices"

	"github.com/seqtag/seqtag/tagger/internal/crfscorer"
	"github.com/seqtag/seqtag/tagger/internal/hmmscorer"
	"github.com/seqtag/seqtag/tagger/internal/lemma"
	"github.com/seqtag/seqtag/tagger/internal/segmenter"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// Default is the method of a stage for which nothing chooses another.
var Default = &crfscorer.Method

// All lists every method that options and model files may name.
var All = []stage.Method{
	crfscorer.Method,
	hmmscorer.Method,
}

// For returns a method as it serves a kind of stage, or nil.
func For(kind stage.Kind, method *stage.Method) *stage.Method {
	switch {
	case !kind.Traits().WeighsWords && !kind.Traits().Spells:
		return method
	case method == nil || method.Name != Default.Name:
		return nil
	case kind.Traits().Spells:
		return &lemma.Method
	}
	return &segmenter.Method
}

// Named returns a method, or nil.
func Named(name string) *stage.Method {
	if i := slices.IndexFunc(All, func(m stage.Method) bool { return m.Name == name }); i >= 0 {
		return &All[i]
	}
	return nil
}

// Stored is Named for a model file, which may also hold an imported classifier.
func Stored(name string) *stage.Method {
	if imported := stage.HeadAlone.Method(); name == imported.Name {
		return &imported
	}
	return Named(name)
}
