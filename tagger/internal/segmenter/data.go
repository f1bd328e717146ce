package segmenter

import (
	"context"
	"slices"

	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/tagger/internal/scan"
)

// An example is a text to learn from.
type example struct {
	text string
	// bonds says for each byte whether a word begins there. It is Free where that is not known.
	bonds  []scan.Bond
	weight float64
}

// A sentence is an example as numbers. It begins and ends with an edge.
type sentence struct {
	symbols     []symbol
	rules, gold []scan.Bond // before each symbol
	matches     []match
	weight      float64
}

// A match is a gram of two or more symbols in a sentence.
type match struct {
	row   uint32
	start int32
	size  uint8
	known bool
}

// A row is four terms of a gram, in one view. Symbol s has rows 2s and 2s+1.
type row [rowTerms]float64

const rowTerms = 4

// data is a corpus that is ready for training.
type data struct {
	*alphabet
	describer
	options
	sentences []sentence
	positions int

	// A row's scores are those inherited, and the weights of attributes[starts[row]:starts[row+1]].
	inherited  [][rowTerms]int16
	starts     []uint32
	attributes []attribute
	ids        keys.Table      // of attributes, by key
	rowOf      [][views]uint32 // by node; 0 until it is needed
}

// A corpus is read in folds if it has enough positions and sentences for them to learn from each other.
const (
	folds        = 10
	fewestToFold = 20_000
)

func newData(ctx context.Context, examples []example, o options) (*data, error) {
	var entries []lexicon.Entry
	if o.lexicon != nil {
		entries = slices.Collect(o.lexicon.All())
	}
	d := &data{options: o, alphabet: chooseAlphabet(examples, entries, o)}
	d.sentences = d.read(examples)
	for i := range d.sentences {
		d.positions += len(d.sentences[i].symbols)
	}
	d.trie = newTrie(len(d.names), len(entries)*3/2+d.positions/8)
	d.values = chooseValues(o.init != nil, d.positions)
	d.fewest = o.minCount
	for s := range d.names {
		d.kinds = append(d.kinds, d.kindOf(symbol(s)))
	}
	folded := o.init == nil && d.positions >= fewestToFold && len(d.sentences) >= 10*folds
	for _, step := range []func(){
		func() { d.addLexicon(entries, d.alphabet) },
		func() { d.inherit(o.init) },
		func() { d.addCorpus(folded) },
		func() { d.listRows(folded) },
	} {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		step()
	}
	return d, nil
}

func chooseAlphabet(examples []example, entries []lexicon.Entry, o options) *alphabet {
	c := &census{byName: map[string]int{}}
	for _, e := range examples {
		for i := 0; i < len(e.text); {
			start, end, _, _ := scan.PieceAt(e.text, i)
			if start < end {
				c.add(e.text[start:end])
			}
			i = end
		}
	}
	for _, e := range entries {
		for _, r := range e.Word {
			c.add(string(r))
		}
	}
	names := classNames[:]
	if o.init != nil {
		names = o.init.names
	}
	return newAlphabet(c.extend(names, o.lexicon), o.lexicon)
}

// read lets the rules overrule the examples, since no model could.
func (d *data) read(examples []example) []sentence {
	sentences := make([]sentence, len(examples))
	var pieces []piece
	for i, e := range examples {
		pieces = d.scanAll(pieces, e.text)
		n := len(pieces)
		s := sentence{symbols: appendSymbols(make([]symbol, 0, n), pieces), weight: e.weight}
		s.rules, s.gold = make([]scan.Bond, n), make([]scan.Bond, n)
		for t, p := range pieces {
			if p.cut != 0 {
				s.rules[t], s.gold[t] = scan.Cut, scan.Cut
			} else {
				s.gold[t] = e.bonds[p.Start]
			}
		}
		sentences[i] = s
	}
	return sentences
}

func (d *data) inherit(m *model) {
	if m != nil {
		m.eachGram(func(gram []symbol, r record) { d.add(gram).inherited = r })
	}
}

func (d *data) foldOf(sentence int) uint16 { return 1 << (sentence * folds / len(d.sentences)) }

// addCorpus adds its pairs and its words.
func (d *data) addCorpus(folded bool) {
	for i, s := range d.sentences {
		start := 0 // of the word in progress, or -1 if that is not known
		for t := 1; t < len(s.symbols); t++ {
			d.add(s.symbols[t-1 : t+1])
			switch s.gold[t] {
			case scan.Free:
				start = -1
			case scan.Cut:
				if start >= 0 && t-start > 1 && t-start <= maxGram {
					word := d.add(s.symbols[start:t])
					word.shown = true
					if folded {
						word.whole |= d.foldOf(i)
					}
				}
				start = t
			}
		}
	}
}

// listRows finds the grams of each sentence, and the attributes of each gram.
func (d *data) listRows(folded bool) {
	for i := range d.sentences {
		d.findMatches(&d.sentences[i], func(n *node) {
			n.count++
			if folded {
				n.broken |= d.foldOf(i) &^ n.whole
			}
		})
	}
	d.starts = []uint32{0}
	d.rowOf = make([][views]uint32, len(d.nodes))
	for s := range uint32(len(d.names)) {
		d.addRow(s, asInUse, 0)
		d.addRow(s, asInUse, 1)
	}
	for i := range d.sentences {
		fold := d.foldOf(i)
		if !folded {
			fold = 0
		}
		d.nameRows(d.sentences[i].matches, fold)
	}
	d.rowOf = nil
}

// findMatches leaves the number of each match's node in place of its row.
func (d *data) findMatches(s *sentence, visit func(*node)) {
	matches := make([]match, 0, len(s.symbols)*3/2)
	d.match(s.symbols, func(start int, id uint32) {
		visit(&d.nodes[id])
		matches = append(matches, match{row: id, start: int32(start), size: d.nodes[id].size})
	})
	s.matches = matches
}

func (d *data) nameRows(matches []match, fold uint16) {
	for k := range matches {
		id := matches[k].row
		n, v := &d.nodes[id], asInUse
		switch {
		case n.tag != 0: // the lexicon vouches for it
		case n.whole&fold != 0:
			v = withoutWhole
		case n.broken&fold != 0 && n.known(asInUse):
			v = withoutBroken
		}
		if d.rowOf[id][v] == 0 {
			d.rowOf[id][v] = d.addRow(id, v, 0)
		}
		matches[k].row, matches[k].known = d.rowOf[id][v], n.known(v)
	}
}

// addRow adds the first or the second row of a gram.
func (d *data) addRow(id uint32, v view, half int) uint32 {
	d.describe(id, v, func(key uint64, value float32) {
		d.attributes = append(d.attributes, attribute{d.ids.Intern(key+uint64(half), uint32(d.ids.Len())), value})
	})
	d.starts = append(d.starts, uint32(len(d.attributes)))
	d.inherited = append(d.inherited, d.inheritedRow(&d.nodes[id], v, half))
	return uint32(len(d.inherited) - 1)
}

// inheritedRow undoes what compiling did to a known word.
func (d *data) inheritedRow(n *node, v view, half int) (scores [rowTerms]int16) {
	for t := range min(rowTerms, len(termsOf[n.size])) {
		scores[t] = int16(n.inherited.score(half*rowTerms + t))
	}
	if n.known(v) {
		scores[asWord] += int16(n.spelling(d.nodes[n.first].inherited, d.nodes[n.last].inherited))
	}
	return scores
}

// spelling returns the score that a gram has as a word from the records of its first and last symbols.
func (n *node) spelling(first, last record) int {
	if n.size != 2 && n.size != 3 {
		return 0
	}
	return int(first.score(firstOf2+int(n.size)-2)) + int(last.score(lastOf2+int(n.size)-2))
}

func (d *data) attributesOf(row uint32) []attribute {
	return d.attributes[d.starts[row]:d.starts[row+1]]
}

// score sums the weights of a row.
func (d *data) score(r uint32, weights []float64) (scores row) {
	for t, steps := range d.inherited[r] {
		scores[t] = float64(steps) / stepsPerNat
	}
	for _, a := range d.attributesOf(r) {
		scores.add(float64(a.value), rowAt(weights, a.id))
	}
	return scores
}

// spread is the transpose of score.
func (d *data) spread(r uint32, residuals *row, gradient []float64) {
	for _, a := range d.attributesOf(r) {
		rowAt(gradient, a.id).add(float64(a.value), residuals)
	}
}

func rowAt(weights []float64, id uint32) *row { return (*row)(weights[int(id)*rowTerms:]) }

func (r *row) add(factor float64, other *row) {
	r[0] += factor * other[0]
	r[1] += factor * other[1]
	r[2] += factor * other[2]
	r[3] += factor * other[3]
}
