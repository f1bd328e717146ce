package template

import (
	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/trie"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/internal/wordlist"
)

// A Resource is a kind of word list that macros consult.
type Resource string

// The kinds of resource.
const (
	LexiconResource   Resource = "a lexicon"
	GazetteerResource Resource = "a gazetteer"
	ClustersResource  Resource = "clusters"
)

// Resources are the word lists that macros consult besides the text. Each may
// be nil unless the templates need it.
type Resources struct {
	Lexicon   *lexicon.Lexicon
	Gazetteer *Gazetteer
	Clusters  *features.Clusters
}

func (r Resources) has(kind Resource) bool {
	switch kind {
	case LexiconResource:
		return r.Lexicon != nil
	case GazetteerResource:
		return r.Gazetteer != nil
	case ClustersResource:
		return r.Clusters != nil
	}
	return true
}

func (r Resources) classes() *wordlist.Map { return (*wordlist.Clusters)(r.Clusters).Classes() }

// Store writes what LoadResources reads.
func (r Resources) Store(w *wire.Writer) {
	w.Bool(r.Lexicon != nil)
	if r.Lexicon != nil {
		(*trie.Trie)(r.Lexicon).Store(w)
	}
	w.Bool(r.Gazetteer != nil)
	if r.Gazetteer != nil {
		r.Gazetteer.types.Store(w)
		w.Set(r.Gazetteer.entries)
	}
	w.Bool(r.Clusters != nil)
	if r.Clusters != nil {
		(*wordlist.Clusters)(r.Clusters).Store(w)
	}
}

// LoadResources reads resources, which use the reader's memory.
func LoadResources(from *wire.Reader) (r Resources) {
	if from.Bool() {
		r.Lexicon = (*lexicon.Lexicon)(trie.Load(from))
	}
	if from.Bool() {
		r.Gazetteer = &Gazetteer{types: wordlist.LoadMap(from), entries: from.Set()}
	}
	if from.Bool() {
		r.Clusters = (*features.Clusters)(wordlist.LoadClusters(from))
	}
	return r
}
