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
	StemsResource     Resource = "a treebank with lemmas"
)

// Resources are the word lists that macros consult besides the text. Each may
// be nil unless the templates need it.
type Resources struct {
	Lexicon   *lexicon.Lexicon
	Gazetteer *Gazetteer
	Clusters  *features.Clusters
	Stems     *Stems
}

func (r Resources) has(kind Resource) bool {
	switch kind {
	case LexiconResource:
		return r.Lexicon != nil
	case GazetteerResource:
		return r.Gazetteer != nil
	case ClustersResource:
		return r.Clusters != nil
	case StemsResource:
		return r.Stems != nil
	}
	return true
}

func (r Resources) classes() *wordlist.Map { return (*wordlist.Clusters)(r.Clusters).Classes() }

// stemsMark comes in place of the flag for a lexicon, which then follows the stems.
const stemsMark = 2

// Store writes what LoadResources reads.
func (r Resources) Store(w *wire.Writer) {
	if r.Stems != nil {
		w.Int(stemsMark)
		r.Stems.store(w)
	}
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
	flag := from.Index(stemsMark + 1)
	if flag == stemsMark {
		r.Stems = loadStems(from)
		flag = from.Index(stemsMark)
	}
	if flag == 1 {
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
