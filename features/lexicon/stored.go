package lexicon

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/fold"
	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/wire"
)

// New makes a lexicon. Of entries that look alike, the most frequent holds.
// Variants, which may be nil, maps Chinese characters to the form to look up,
// as from Traditional to Simplified.
func New(entries []Entry, variants map[rune]rune) (*Lexicon, error) {
	var w, words wire.Writer
	w.Int(len(variants))
	for _, r := range slices.Sorted(maps.Keys(variants)) {
		w.Int(int(r))
		w.Int(int(variants[r]))
	}
	var folder Lexicon
	folder.decodeVariants(wire.NewReader(string(w.Data)))
	sorted := folder.sort(entries)
	if len(sorted) == 0 {
		return nil, errors.New("the lexicon has no words")
	}

	var previous, previousFolded []rune
	var nodes [shortWord]int
	tags, total, size := []string{""}, 1.0, 0
	for _, e := range sorted {
		tag := slices.Index(tags, e.Tag)
		if tag < 0 {
			tag, tags = len(tags), append(tags, e.Tag)
		}
		word, folded := []rune(e.Word), []rune(e.folded)
		shared := sharedLen(word[:len(word)-1], previous)
		words.Int((len(word)-shared-1)*MaxWordLen + shared)
		for _, r := range word[shared:] {
			words.Int(int(r))
		}
		frequency := min(max(e.Frequency, 1), math.MaxInt32)
		words.Int(frequency)
		words.Int(tag)
		for i := sharedLen(folded, previousFolded); i < len(folded); i++ {
			nodes[min(i, shortWord-1)]++
			size++
		}
		previous, previousFolded, total = word, folded, total+float64(frequency)
		if len(tags) > MaxTags+1 || size > maxNodes {
			return nil, fmt.Errorf("a lexicon holds at most %d tags, and %d characters apart from shared prefixes", MaxTags, maxNodes)
		}
	}
	w.Texts(tags[1:])
	w.Float64(total)
	w.Int(len(sorted))
	for _, n := range nodes {
		w.Int(n)
	}
	w.Text(string(words.Data))
	return Decode(string(w.Data))
}

type foldedEntry struct {
	Entry
	folded string
}

// sort orders the usable entries by their folded words, the most frequent first.
func (l *Lexicon) sort(entries []Entry) []foldedEntry {
	sorted, places := make([]foldedEntry, 0, len(entries)), make(map[string]int, len(entries))
	for _, e := range entries {
		switch i, listed := places[e.Word]; {
		case e.Word == "" || utf8.RuneCountInString(e.Word) > MaxWordLen:
		case !listed:
			places[e.Word], sorted = len(sorted), append(sorted, foldedEntry{e, strings.Map(l.Fold, e.Word)})
		case e.Frequency > sorted[i].Frequency:
			sorted[i].Entry = e
		}
	}
	slices.SortFunc(sorted, func(a, b foldedEntry) int {
		return cmp.Or(strings.Compare(a.folded, b.folded), cmp.Compare(b.Frequency, a.Frequency), strings.Compare(a.Word, b.Word))
	})
	return sorted
}

func sharedLen(a, b []rune) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// Encode returns the form that Decode reads.
func (l *Lexicon) Encode() string { return l.stored }

// Decode reads an encoded lexicon, and keeps a reference to data.
func Decode(data string) (*Lexicon, error) {
	r, l := wire.NewReader(data), &Lexicon{stored: data}
	l.decodeVariants(r)
	l.tags = append([]string{""}, r.Texts()...)
	total := r.Float64()
	l.count = r.Count(4)
	var nodes [shortWord]int
	for i := range nodes {
		nodes[i] = r.Count(1)
	}
	l.words = r.Text()
	if r.Finish() != nil || len(l.tags) > MaxTags+1 || slices.Max(nodes[:]) > maxNodes || total < 1 {
		return nil, wire.ErrDamaged
	}
	if err := l.buildTrie(nodes, math.Log(total)); err != nil {
		return nil, err
	}
	return l, nil
}

func (l *Lexicon) decodeVariants(r *wire.Reader) {
	l.hanVariants, l.otherVariants = make([]uint16, fold.LastHan-fold.FirstHan+1), map[rune]rune{}
	for i := range l.hanVariants {
		l.hanVariants[i] = uint16(fold.FirstHan + i)
	}
	for range r.Count(2) {
		from, to := rune(r.Index(unicode.MaxRune+1)), rune(r.Index(unicode.MaxRune+1))
		if isHan := fold.FirstHan <= from && from <= fold.LastHan; isHan && to <= math.MaxUint16 {
			l.hanVariants[from-fold.FirstHan] = uint16(fold.Rune(to))
			continue
		} else if isHan {
			l.hanVariants[from-fold.FirstHan] = 0
		}
		l.otherVariants[from] = to
	}
}

// A cursor reads the words in order. Each is stored as the characters that
// follow what it shares with the one before.
type cursor struct {
	*wire.Reader
	word                         [2 * MaxWordLen]rune
	shared, size, frequency, tag int
}

func (c *cursor) next(tags int) bool {
	lengths, before := c.Index(MaxWordLen*MaxWordLen), c.size
	c.shared = lengths % MaxWordLen
	c.size = c.shared + lengths/MaxWordLen + 1
	for i := c.shared; i < c.size; i++ {
		c.word[i] = rune(c.Index(unicode.MaxRune + 1))
	}
	c.frequency, c.tag = c.Int(), c.Index(tags)
	if c.shared > before || c.size > MaxWordLen || c.frequency == 0 {
		c.Fail()
	}
	return c.Err() == nil
}

func (l *Lexicon) buildTrie(nodes [shortWord]int, logTotal float64) error {
	l.unknownCost = cost(1, logTotal)
	var rareCosts [256]int32 // most words are rare, and a logarithm is slow
	for frequency := 1; frequency < len(rareCosts); frequency++ {
		rareCosts[frequency] = cost(frequency, logTotal)
	}
	var loaders [shortWord]keys.Loader
	for i, n := range nodes {
		l.levels[i] = keys.NewTable(n)
		loaders[i].Table = &l.levels[i]
	}
	var path [MaxWordLen + 1]uint64 // the keys of the last word's prefixes
	add := func(size int, n node) { loaders[min(size, shortWord)-1].Add(path[size], n-1) }

	// A word waits until the next one shows whether it has children.
	c, size, waiting := cursor{Reader: wire.NewReader(l.words)}, 0, node(0)
	for range l.count {
		if !c.next(len(l.tags)) {
			break
		}
		shared := min(c.shared, size)
		for shared < min(size, c.size) && extend(path[shared], l.Fold(c.word[shared])) == path[shared+1] {
			shared++
		}
		switch {
		case shared == c.size: // a rarer spelling of the last word
			continue
		case size > 0 && shared == size:
			add(size, waiting|hasChildren)
		case size > 0:
			add(size, waiting)
		}
		for size = shared + 1; ; size++ {
			if path[size] = extend(path[size-1], l.Fold(c.word[size-1])); size == c.size {
				break
			}
			add(size, hasChildren)
		}
		if c.frequency < len(rareCosts) {
			waiting = node(rareCosts[c.frequency])<<8 | node(c.tag)
		} else {
			waiting = node(cost(c.frequency, logTotal))<<8 | node(c.tag)
		}
	}
	if size > 0 {
		add(size, waiting)
	}
	for i := range loaders {
		loaders[i].Flush()
	}
	return c.Finish()
}

// All yields the entries in the byte order of their folded words.
func (l *Lexicon) All() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		c := cursor{Reader: wire.NewReader(l.words)}
		for range l.count {
			if !c.next(len(l.tags)) || !yield(Entry{string(c.word[:c.size]), c.frequency, l.tags[c.tag]}) {
				return
			}
		}
	}
}
