package segmenter

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/keys"
)

// A node is all that training knows of a gram.
type node struct {
	prefix      uint32
	first, last symbol
	size        uint8
	goesOn      bool
	inherited   record // from the initial model

	// What the lexicon says.
	tag   uint16  // from 1; 0 if it is not listed
	cost  float32 // −log of its probability
	below uint32  // the words that begin with it

	// What the corpus says, with a bit for each fold.
	whole, broken uint16 // it is a word; it occurs, but never as a word
	shown         bool   // it is a word somewhere
	count         uint32 // of its occurrences
}

// A trie holds grams and their prefixes. The node of a symbol has the symbol's number,
// and any other comes after its prefix.
type trie struct {
	nodes  []node
	places keys.Table
	// uses counts, for each symbol, the lexicon's words by its place in them and their tag.
	uses [][]use
}

type use struct {
	place, tag uint16
	words      float32
}

func newTrie(symbols, room int) *trie {
	t := &trie{nodes: make([]node, symbols, symbols+room), places: keys.NewTable(room), uses: make([][]use, symbols)}
	for s := range t.nodes {
		t.nodes[s] = node{first: symbol(s), last: symbol(s), size: 1}
	}
	return t
}

// child returns the node of a gram with one more symbol, or keys.Missing.
func (t *trie) child(prefix uint32, last symbol) uint32 {
	return t.places.Get(keys.Mix(keyOf(uint64(prefix), last)))
}

// add returns the node of a gram, which is valid until the next is added.
func (t *trie) add(gram []symbol) *node {
	id := uint32(gram[0])
	for i, s := range gram[1:] {
		prefix := id
		id = t.places.Intern(keys.Mix(keyOf(uint64(prefix), s)), uint32(len(t.nodes)))
		if int(id) == len(t.nodes) {
			t.nodes = append(t.nodes, node{prefix: prefix, first: gram[0], last: s, size: uint8(i + 2)})
			t.nodes[prefix].goesOn = true
		}
	}
	return &t.nodes[id]
}

// match yields each gram of two or more symbols in a text, by start and then by size.
func (t *trie) match(text []symbol, yield func(start int, id uint32)) {
	for start, s := range text {
		for id, end := uint32(s), start+1; end < len(text) && t.nodes[id].goesOn; end++ {
			if id = t.child(id, text[end]); id == keys.Missing {
				break
			}
			yield(start, id)
		}
	}
}

// addLexicon leaves out entries that no word could match.
func (t *trie) addLexicon(entries []lexicon.Entry, a *alphabet) {
	total := 1.0
	for _, e := range entries {
		total += float64(e.Frequency)
	}
	tags := map[string]uint16{}
	var pieces [maxGram + 1]piece
	var gram []symbol
	for _, e := range entries {
		size, _ := a.scan(pieces[:], e.Word, 0)
		if size == 0 || size > maxGram || size <= 2 && min(pieces[0].symbol, pieces[size-1].symbol) < classes {
			continue
		}
		if tags[e.Label] == 0 {
			tags[e.Label] = uint16(len(tags) + 1)
		}
		gram = appendSymbols(gram[:0], pieces[:size])
		n, cost := t.add(gram), float32(math.Log(total/float64(e.Frequency)))
		if n.tag == 0 && size > 1 {
			t.countUses(n, gram, tags[e.Label])
		}
		if n.tag == 0 || cost < n.cost {
			n.tag, n.cost = tags[e.Label], cost
		}
	}
}

func (t *trie) countUses(n *node, word []symbol, tag uint16) {
	for ; n.size > 2; n.below++ {
		n = &t.nodes[n.prefix]
	}
	for i, s := range word {
		place := uint16(min(i, 1) + (i+1)/len(word)) // first, inner or last
		k := slices.IndexFunc(t.uses[s], func(u use) bool { return u.place == place && u.tag == tag })
		if k < 0 {
			k = len(t.uses[s])
			t.uses[s] = append(t.uses[s], use{place: place, tag: tag})
		}
		t.uses[s][k].words++
	}
}

func appendSymbols(dst []symbol, pieces []piece) []symbol {
	for _, p := range pieces {
		dst = append(dst, p.symbol)
	}
	return dst
}
