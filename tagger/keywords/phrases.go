package keywords

import (
	"slices"

	"github.com/seqtag/seqtag/internal/keys"
)

// maxWords is the length of the longest phrase.
const maxWords = 4

// A phrase gathers the occurrences of some words in a row.
type phrase struct {
	start, end  int              // of the first occurrence
	words       [maxWords]uint64 // their keys
	length      int
	terms       int // its words, with a spaced name as one
	first, last int // the number of words before the first occurrence, and the last
	rarity      float64

	// These count occurrences.
	count, whole, withVerb, endsInAdjective, endsInName, glosses int32
	// These count the different words beside it. Each edge of a run is another.
	leftVariety, rightVariety int32
}

// A document gathers the phrases of a text, and reuses its memory.
type document struct {
	reader   reader
	rarities rarities

	phrases    []phrase
	numbers    keys.Table // of the phrases
	neighbours keys.Table // a phrase with a word beside it
	length     int        // in words

	keys    []uint64 // of the words in hand
	rarity  []float64
	ranking []ranked
}

func (d *document) reset(r rarities) {
	const usualPhrases = 128
	d.rarities, d.phrases, d.length = r, d.phrases[:0], 0
	d.numbers, d.neighbours = keys.NewTable(usualPhrases), keys.NewTable(usualPhrases)
}

// add counts the phrases of each run of content words.
func (d *document) add(words []word) {
	for len(words) > 0 {
		n := 1
		for n < len(words) && words[n].continues {
			n++
		}
		if words[0].class != function {
			d.addRun(words[:n])
		}
		d.length += n
		words = words[n:]
	}
	if len(d.phrases)+d.neighbours.Len() > mostRemembered {
		d.forgetRare()
	}
}

// mostRemembered bounds the memory for a text of any length. Only a book reaches it.
const mostRemembered = 1 << 18

// forgetRare keeps the commonest phrases. Each may then count a neighbour once more.
func (d *document) forgetRare() {
	slices.SortStableFunc(d.phrases, func(a, b phrase) int { return int(b.count - a.count) })
	d.phrases = d.phrases[:min(len(d.phrases), mostRemembered/8)]
	d.numbers, d.neighbours = keys.NewTable(len(d.phrases)), keys.Table{}
	for i, p := range d.phrases {
		var key uint64
		for _, word := range p.words[:p.length] {
			key = keys.Extend(key, word)
		}
		d.numbers.Intern(key, uint32(i))
	}
}

func (d *document) addRun(run []word) {
	d.keys, d.rarity = d.keys[:0], d.rarity[:0]
	for _, w := range run {
		d.keys = append(d.keys, keys.Mix(keys.KeyOf(w.key)))
		d.rarity = append(d.rarity, d.rarities.of(w.key, w.form))
	}
	for start := range run {
		var key uint64
		for end := start + 1; end <= min(start+maxWords, len(run)); end++ {
			key = keys.Extend(key, d.keys[end-1])
			if isPhrase(run, start, end) {
				d.addOccurrence(key, run, start, end)
			}
		}
	}
}

// isPhrase holds a spaced language, whose tags are surer, to noun phrases.
func isPhrase(run []word, start, end int) bool {
	last := &run[end-1]
	return run[start].class != link && (last.isUnspaced || last.class >= noun) && !cutsName(run, start) && !cutsName(run, end)
}

// cutsName reports whether a place is inside a spaced name that is short enough to be a phrase.
func cutsName(run []word, at int) bool {
	isName := func(i int) bool { return i >= 0 && i < len(run) && run[i].class == name && !run[i].isUnspaced }
	start, end := at, at
	for at-start < maxWords && isName(start-1) {
		start--
	}
	for end-at < maxWords && isName(end) {
		end++
	}
	return start < at && at < end && end-start <= maxWords
}

func (d *document) addOccurrence(key uint64, run []word, start, end int) {
	number := int(d.numbers.Intern(key, uint32(len(d.phrases))))
	if number == len(d.phrases) {
		d.phrases = append(d.phrases, d.newPhrase(run, start, end))
	}
	p := &d.phrases[number]
	p.count++
	p.last = d.length + start
	opens, closes := start == 0, end == len(run)
	p.whole += one((opens || run[start-1].class == verb) && (closes || run[end].class == verb || run[end].class == adjective))
	p.leftVariety += one(opens || d.isNewNeighbour(keys.Extend(key, d.keys[start-1])))
	p.rightVariety += one(closes || d.isNewNeighbour(keys.Extend(key, ^d.keys[end])))
	hasVerb := false
	for i := start; i < end; i++ {
		hasVerb = hasVerb || run[i].class == verb
	}
	p.withVerb += one(hasVerb)
	p.endsInAdjective += one(run[end-1].class == adjective)
	p.endsInName += one(run[end-1].class == name)
	p.glosses += one(run[start].isGloss)
}

func (d *document) newPhrase(run []word, start, end int) phrase {
	p := phrase{start: run[start].start, end: run[end-1].end, length: end - start, first: d.length + start}
	copy(p.words[:], d.keys[start:end])
	for _, rarity := range d.rarity[start:end] {
		p.rarity += rarity / float64(p.length)
	}
	p.terms = 1
	for i := start + 1; i < end; i++ {
		p.terms += int(one(!run[i-1].isInName() || !run[i].isInName()))
	}
	return p
}

func (d *document) isNewNeighbour(key uint64) bool {
	next := uint32(d.neighbours.Len())
	return d.neighbours.Intern(key, next) == next
}

func one(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}
