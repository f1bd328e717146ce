package wordlist

import "github.com/seqtag/seqtag/internal/wire"

// Clusters are what features.Clusters hold, for the packages that may see it.
type Clusters struct {
	classes Map
	words   int
}

// NewClusters returns the clusters of so many words.
func NewClusters(classes Map, words int) *Clusters { return &Clusters{classes, words} }

// Classes maps each word to its class.
func (c *Clusters) Classes() *Map { return &c.classes }

// Len returns the number of words.
func (c *Clusters) Len() int { return c.words }

// Store writes what LoadClusters reads.
func (c *Clusters) Store(w *wire.Writer) {
	c.classes.Store(w)
	w.Int(c.words)
}

// LoadClusters reads clusters, which use the reader's memory.
func LoadClusters(r *wire.Reader) *Clusters { return &Clusters{LoadMap(r), r.Int()} }
