package trie

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/fold"
	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/internal/wordlist"
)

// New makes a trie of the entries. Of those that fold alike, the most frequent holds.
func New(entries []wordlist.Entry, variants map[rune]rune) (*Trie, error) {
	t := &Trie{tags: []string{""}}
	t.setVariants(variants)
	sorted := t.sort(entries)
	if len(sorted) == 0 {
		return nil, errors.New("the lexicon has no words")
	}
	total := 1.0
	tagIDs := map[string]node{"": 0}
	listed := make([]string, len(sorted))
	for i, e := range sorted {
		if _, known := tagIDs[e.tag]; !known {
			tagIDs[e.tag] = node(len(t.tags))
			t.tags = append(t.tags, e.tag)
		}
		total += float64(e.frequency)
		listed[i] = e.word + separator + strconv.Itoa(e.frequency) + separator + strconv.Itoa(int(tagIDs[e.tag]))
	}
	logTotal := math.Log(total)
	var b builder
	for _, e := range sorted {
		b.add(e.folded, node(cost(e.frequency, logTotal))<<8|tagIDs[e.tag])
	}
	if len(t.tags) > MaxTags+1 || b.size > maxNodes {
		return nil, fmt.Errorf("a lexicon holds at most %d tags, and %d characters apart from shared prefixes", MaxTags, maxNodes)
	}
	for i := range t.levels {
		t.levels[i] = keys.NewIndex(b.keys[i], b.nodes[i])
	}
	t.entries = wire.NewSet(listed)
	t.unknownCost = cost(1, logTotal)
	return t, nil
}

// cost is −log of a word's probability, on a scale that fits a node.
func cost(frequency int, logTotal float64) int32 {
	return min(max(int32((logTotal-math.Log(float64(frequency)))*costPerNat), 1), maxCost)
}

func (t *Trie) setVariants(variants map[rune]rune) {
	if len(variants) == 0 {
		return
	}
	t.hanVariants = make([]uint16, fold.LastHan-fold.FirstHan+1)
	for i := range t.hanVariants {
		t.hanVariants[i] = uint16(fold.FirstHan + i)
	}
	for _, from := range slices.Sorted(maps.Keys(variants)) {
		to := variants[from]
		t.variantsOf = append(t.variantsOf, uint32(from))
		t.variants = append(t.variants, uint32(to))
		switch {
		case from < fold.FirstHan || from > fold.LastHan:
		case to <= math.MaxUint16:
			t.hanVariants[from-fold.FirstHan] = uint16(fold.Rune(to))
		default:
			t.hanVariants[from-fold.FirstHan] = 0
		}
	}
}

// Variants returns the map that the trie was made with.
func (t *Trie) Variants() map[rune]rune {
	variants := make(map[rune]rune, len(t.variants))
	for i, from := range t.variantsOf {
		variants[rune(from)] = rune(t.variants[i])
	}
	return variants
}

type foldedEntry struct {
	word, folded, tag string
	frequency         int
}

// sort orders the usable entries by their folded words, the most frequent first.
func (t *Trie) sort(entries []wordlist.Entry) []foldedEntry {
	sorted := make([]foldedEntry, 0, len(entries))
	var places keys.Table
	removed := map[string]int{} // where a word was last removed, from 1
	for i, e := range entries {
		if e.Removed {
			removed[e.Word] = i + 1
		}
	}
	for n, e := range entries {
		if e.Word == "" || n < removed[e.Word] || utf8.RuneCountInString(e.Word) > MaxWordLen {
			continue
		}
		folded := foldedEntry{e.Word, strings.Map(t.Fold, e.Word), e.Label, min(max(e.Frequency, 1), math.MaxInt32)}
		switch i := int(places.Intern(keys.Of(e.Word).Key, uint32(len(sorted)))); {
		case i == len(sorted):
			sorted = append(sorted, folded)
		case folded.frequency > sorted[i].frequency:
			sorted[i] = folded
		}
	}
	slices.SortFunc(sorted, func(a, b foldedEntry) int {
		if a.folded != b.folded {
			return strings.Compare(a.folded, b.folded)
		}
		return cmp.Or(cmp.Compare(b.frequency, a.frequency), strings.Compare(a.word, b.word))
	})
	return sorted
}

// A builder lists the nodes of words that come in order.
type builder struct {
	keys  [shortWord][]uint64
	nodes [shortWord][]node
	size  int

	// The prefixes of the last word, by length.
	path [MaxWordLen + 1]struct {
		key   uint64
		place int // in its level
	}
	depth int
}

func (b *builder) add(word string, own node) {
	depth, known := 0, b.depth
	for _, r := range word {
		if depth > 0 {
			*b.nodeAt(depth) |= hasChildren
		}
		key := extend(b.path[depth].key, r)
		depth++
		if depth <= known && b.path[depth].key == key {
			continue
		}
		known = 0
		level := min(depth, shortWord) - 1
		b.path[depth].key = key
		b.path[depth].place = len(b.keys[level])
		b.keys[level] = append(b.keys[level], key)
		b.nodes[level] = append(b.nodes[level], 0)
		b.size++
	}
	if last := b.nodeAt(depth); costOf(*last) == 0 { // else it is a rarer spelling of the last word
		*last |= own
	}
	b.depth = depth
}

func (b *builder) nodeAt(depth int) *node {
	return &b.nodes[min(depth, shortWord)-1][b.path[depth].place]
}

// separator sorts before any character, so the stored entries are in the order of their words.
const separator = "\x00"

// Entries unpacks the entries, in the byte order of their words.
func (t *Trie) Entries() ([]wordlist.Entry, error) {
	listed, err := t.entries.Sorted()
	entries := make([]wordlist.Entry, len(listed))
	for i, line := range listed {
		line, tag := cutNumber(line)
		word, frequency := cutNumber(line)
		if tag < 0 || tag >= len(t.tags) || frequency < 1 {
			return nil, wire.ErrDamaged
		}
		entries[i] = wordlist.Entry{Word: word, Label: t.tags[tag], Frequency: frequency}
	}
	return entries, err
}

// cutNumber takes the last field off a stored entry. It is -1 if there is none.
func cutNumber(line string) (rest string, number int) {
	at := strings.LastIndex(line, separator)
	number, err := strconv.Atoi(line[at+1:])
	if at < 0 || err != nil {
		return "", -1
	}
	return line[:at], number
}
