package segmenter

import (
	"math"
	"math/bits"

	"github.com/seqtag/seqtag/internal/keys"
)

// An attribute is a fact about a gram. It has a weight for each of four terms, which
// its value multiplies. A smaller value thus makes the penalties hold it more firmly.
type attribute struct {
	id    uint32
	value float32
}

// values are those of attributes that grams share, and of a symbol's and a longer gram's own.
type values struct{ shared, symbol, own float32 }

// chooseValues lets a few sentences correct an initial model's longer grams and little
// else. From some thousands of positions on, they may teach it general rules.
func chooseValues(adapts bool, positions int) values {
	if !adapts {
		return values{shared: 0.4, symbol: 0.4, own: 1}
	}
	odds := math.Pow(float64(positions)/3000, 2)
	blend := func(correction, sample float64) float32 {
		return float32(correction * math.Pow(sample/correction, odds/(1+odds)))
	}
	return values{shared: blend(0.01, 0.05), symbol: blend(0.05, 0.3), own: blend(3, 1)}
}

// A view is a gram as one fold of the corpus sees it. To learn how far the corpus's
// words can be trusted in new text, a fold is told only of what the others show.
type view uint8

const (
	asInUse view = iota
	withoutBroken
	withoutWhole
	views
)

// folds returns in how many the gram is a word, and in how many it is not.
func (n *node) folds(v view) (whole, broken int) {
	whole, broken = bits.OnesCount16(n.whole), bits.OnesCount16(n.broken)
	switch v {
	case withoutWhole:
		whole--
	case withoutBroken:
		broken--
	}
	return whole, broken
}

// known reports whether a gram is scored as a word by its attributes, and not by its first and last symbols.
func (n *node) known(v view) bool {
	whole, _ := n.folds(v)
	return n.size > 1 && (n.tag != 0 || whole > 0)
}

// A describer finds the attributes of grams.
type describer struct {
	*trie
	values
	fewest int      // occurrences, for a gram to have weights of its own
	kinds  []symbol // of each symbol
}

// The families of attributes.
const (
	itself = iota
	anySymbol
	symbolKind
	symbolTag
	symbolRarity
	symbolUse
	pairKinds
	pairTags
	beginsWords
	wordSource
	wordRarity
	wordTag
	wordCost
	wordCohesion
	wordFirst
	wordLast
	wordFolds
)

// describe yields the key and value of each attribute of a gram.
func (d *describer) describe(id uint32, v view, yield func(key uint64, value float32)) {
	n := &d.nodes[id]
	size := int(min(n.size, shortWord+1))
	add := func(value float32, family, a, b, c int) {
		yield(keys.Mix(uint64(family)<<56|uint64(a)<<48|uint64(b)<<32|uint64(c)), value)
	}
	listed := min(int(n.tag), 1)
	if n.size == 1 {
		add(d.symbol, itself, 0, 0, int(id))
		add(d.shared, anySymbol, 0, 0, 0)
		add(d.shared, symbolKind, 0, 0, int(d.kinds[id]))
		add(d.shared, symbolTag, 0, 0, int(n.tag))
		add(d.shared*(typicalCost-n.alone())/3, symbolRarity, 0, 0, 0)
		total := float32(3)
		for _, u := range d.uses[id] {
			total += u.words
		}
		for _, u := range d.uses[id] {
			if share := u.words / total; share > 0.05 {
				add(d.shared*2*share, symbolUse, 0, int(u.place), int(u.tag))
			}
		}
		return
	}
	if int(n.count) >= d.fewest && (size == 2 || n.shown || n.tag != 0 || n.inherited != 0) {
		add(d.own, itself, 0, 0, int(id))
	}
	if n.below > 0 {
		add(d.shared, beginsWords, size, listed, bits.Len32(n.below+1))
	}
	if !n.known(v) {
		return
	}
	if size == 2 {
		add(d.shared, pairKinds, 0, int(d.kinds[n.first]), int(d.kinds[n.last]))
		add(d.shared, pairTags, listed, int(d.nodes[n.first].tag), int(d.nodes[n.last].tag))
	}
	add(d.shared, wordSource, size, listed, 0)
	add(d.shared, wordFirst, min(size, 3), 0, int(n.first))
	add(d.shared, wordLast, min(size, 3), 0, int(n.last))
	if listed == 0 {
		whole, broken := n.folds(v)
		add(d.shared, wordFolds, min(size, 3), min(whole, 4), min(broken, 4))
		return
	}
	add(d.shared, wordTag, size, 0, int(n.tag))
	add(d.shared, wordRarity, size, 0, int(math.Ceil(float64(n.cost)/1.5)))
	add(d.shared*(typicalCost-n.cost)/3, wordCost, size, 0, 0)
	add(d.shared*(d.costInParts(n)-n.cost)/6, wordCohesion, size, 0, 0)
}

// Costs are −log of a probability in the lexicon.
const (
	typicalCost  = 14
	unlistedCost = 18
)

// alone returns the cost of a symbol as a word.
func (n *node) alone() float32 {
	if n.tag == 0 {
		return unlistedCost
	}
	return n.cost
}

// costInParts returns the least cost of a gram as several words, of which the last has one or two symbols.
func (d *describer) costInParts(n *node) float32 {
	prefix := &d.nodes[n.prefix]
	cost := d.leastCost(prefix) + d.nodes[n.last].alone()
	if n.size > 2 {
		if pair := d.child(uint32(prefix.last), n.last); pair != keys.Missing && d.nodes[pair].tag != 0 {
			cost = min(cost, d.leastCost(&d.nodes[prefix.prefix])+d.nodes[pair].cost)
		}
	}
	return cost
}

func (d *describer) leastCost(n *node) float32 {
	if n.size == 1 || n.tag != 0 {
		return n.alone()
	}
	return d.leastCost(&d.nodes[n.prefix]) + d.nodes[n.last].alone()
}
