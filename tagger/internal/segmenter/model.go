// Package segmenter finds the words of a script without spaces, by a semi-Markov CRF
// (Sarawagi and Cohen, 2004). The score of a split is the sum of those of its cuts
// and its words, and each is a sum of terms from the grams of the text: its symbols,
// its pairs, and the longer strings that are words or begin one.
//
// Training weighs many attributes of a gram, such as its rarity in a lexicon. A model
// keeps only their sums, as bytes.
package segmenter

import (
	"slices"

	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/wire"
)

// maxGram is the length of the longest word that a model can know. It can find longer ones.
const maxGram = 16

// stepsPerNat is the scale of a stored score.
const stepsPerNat = 6

// A term is where a gram adds one of its scores: to the word of that size which starts
// that far from the gram, or to the cut there if the size is 0.
type term struct {
	name     string
	at, size int
	favours  string // the place in a word that it speaks for most
}

// termsOf lists the terms of a gram by its size. The first is for the gram as a word.
var termsOf = func() (terms [maxGram + 1][]term) {
	before := term{"cut-before", 0, 0, "B"}
	terms[1] = []term{{"word", 0, 1, "S"}, before, {"cut-after", 1, 0, "E"}, {"next-alone", 1, 1, "S"},
		{"first-of-2", 0, 2, "B"}, {"first-of-3", 0, 3, "B"}, {"last-of-2", -1, 2, "E"}, {"last-of-3", -2, 3, "E"}}
	terms[2] = []term{{"word", 0, 2, "E"}, before, {"cut-inside", 1, 0, "B"}, {"last-alone", 1, 1, "S"}}
	for size := 3; size <= maxGram; size++ {
		terms[size] = []term{{"word", 0, size, "M"}, before, {"cut-after", size, 0, "E"}}
	}
	return terms
}()

// The places of the terms in that list.
const (
	asWord, cutBefore, cutAfter                = 0, 1, 2
	nextAlone, firstOf2, firstOf3              = 3, 4, 5 // of a symbol
	lastOf2, lastOf3                           = 6, 7
	cutInside, lastAlone                       = 2, 3 // of a pair
	mostTerms, pairTerms, longTerms, shortWord = 8, 4, 3, 4
)

// A record holds a gram. From the bottom it has a byte for each score, a filter of
// the symbols with which longer grams go on, and the key. That of a symbol has scores alone.
type record uint64

const filterBits = 4

func (r record) score(term int) int8 { return int8(r >> (8 * term)) }

// These are for a record that has that many terms. The result of goesOn is 1 or 0.
func (r record) key(terms int) uint64              { return uint64(r) >> (8*terms + filterBits) }
func (r record) goesOn(terms int, next symbol) int { return int(r >> filterBit(terms, next) & 1) }
func filterBit(terms int, next symbol) uint        { return uint(8*terms) + uint(next%filterBits) }

// keyOf names a gram by its last symbol, and the slot of the record of all before that.
func keyOf(prefix uint64, last symbol) uint64 { return prefix<<symbolBits | uint64(last) }

// A model is immutable and safe to share.
type model struct {
	*alphabet
	symbols []uint64 // the record of each
	grams   []table  // of two symbols, of three, and so on
	weights int      // the scores that are not zero
}

// find yields the size and record of each gram that the pieces begin with.
func (m *model) find(pieces []piece, yield func(size int, r record)) {
	slot := uint64(pieces[0].symbol)
	r := record(m.symbols[slot])
	yield(1, r)
	for size := 2; size <= min(len(pieces), len(m.grams)+1); size++ {
		grams, key := &m.grams[size-2], keyOf(slot, pieces[size-1].symbol)
		slot = uint64(grams.slot(key))
		if r = grams.find(uint32(slot), key, len(termsOf[size])); r == 0 {
			return
		}
		yield(size, r)
	}
}

// eachGram yields every gram after its prefix. The symbols are valid during the call.
func (m *model) eachGram(yield func(gram []symbol, r record)) {
	for s, r := range m.symbols {
		yield([]symbol{symbol(s)}, record(r))
	}
	gram := make([]symbol, maxGram)
	for size := 2; size < len(m.grams)+2; size++ {
		for _, r := range m.grams[size-2].records {
			if r != 0 && m.spell(gram[:size], record(r)) {
				yield(gram[:size], record(r))
			}
		}
	}
}

// spell finds the symbols of a record, unless the model is forged.
func (m *model) spell(gram []symbol, r record) bool {
	size := len(gram)
	key := r.key(len(termsOf[size]))
	prefix := key >> symbolBits
	gram[size-1] = symbol(key % maxSymbols)
	if size == 2 {
		gram[0] = symbol(prefix)
		return int(slices.Max(gram)) < len(m.symbols)
	}
	prefixes := m.grams[size-3].records
	return int(gram[size-1]) < len(m.symbols) && prefix < uint64(len(prefixes)) && m.spell(gram[:size-1], record(prefixes[prefix]))
}

// Store implements stage.Scorer.
func (m *model) Store(w *wire.Writer) {
	w.Texts(m.names[classes:])
	w.Int(m.weights)
	wire.Put(w, m.symbols)
	w.Int(len(m.grams) - 1)
	for i := range m.grams {
		m.grams[i].store(w)
	}
}

// loadModel takes the lexicon that the model was trained with. It gives nil if the reader fails.
func loadModel(r *wire.Reader, words *lexicon.Lexicon) *model {
	names := make([]string, int(classes)+r.Count(1))
	for s := copy(names, classNames[:]); s < len(names); s++ {
		names[s] = r.Text()
	}
	m := &model{weights: r.Int(), symbols: wire.View[uint64](r)}
	r.Require(len(names) == len(m.symbols) && len(names) <= maxSymbols)
	m.grams = make([]table, 1+r.Index(maxGram-1))
	for i := range m.grams {
		m.grams[i] = loadTable(r)
	}
	if r.Err() != nil {
		return nil
	}
	m.alphabet = newAlphabet(names, words)
	return m
}
