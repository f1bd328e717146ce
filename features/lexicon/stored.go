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
	"github.com/seqtag/seqtag/internal/wire"
)

// New makes a lexicon. Of entries that look alike, the most frequent holds.
// Variants, which may be nil, maps Chinese characters to the form to look up,
// as from Traditional to Simplified.
func New(entries []Entry, variants map[rune]rune) (*Lexicon, error) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		return e.Word == "" || utf8.RuneCountInString(e.Word) > MaxWordLen
	})
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(strings.Compare(a.Word, b.Word), cmp.Compare(b.Frequency, a.Frequency))
	})
	entries = slices.CompactFunc(entries, func(a, b Entry) bool { return a.Word == b.Word })

	var words wire.Writer
	var previous []rune
	tags, nodes, total := []string{""}, 0, 1.0
	for _, e := range entries {
		tag := slices.Index(tags, e.Tag)
		if tag < 0 {
			tag, tags = len(tags), append(tags, e.Tag)
		}
		word, shared := []rune(e.Word), 0
		for shared < min(len(word)-1, len(previous)) && word[shared] == previous[shared] {
			shared++
		}
		words.Int((len(word)-shared-1)*MaxWordLen + shared)
		for _, r := range word[shared:] {
			words.Int(int(r))
		}
		frequency := min(max(e.Frequency, 1), math.MaxInt32)
		words.Int(frequency)
		words.Int(tag)
		previous, nodes, total = word, nodes+len(word)-shared, total+float64(frequency)
		if len(tags) > MaxTags+1 || nodes > maxNodes {
			return nil, fmt.Errorf("a lexicon holds at most %d tags, and %d characters apart from shared prefixes", MaxTags, maxNodes)
		}
	}
	if len(entries) == 0 {
		return nil, errors.New("the lexicon has no words")
	}

	var w wire.Writer
	w.Texts(tags[1:])
	w.Int(len(variants))
	for _, r := range slices.Sorted(maps.Keys(variants)) {
		w.Int(int(r))
		w.Int(int(variants[r]))
	}
	w.Float64(total)
	w.Int(len(entries))
	w.Int(nodes)
	w.Text(string(words.Data))
	return Decode(string(w.Data))
}

// Encode returns the form that Decode reads.
func (l *Lexicon) Encode() string { return l.stored }

// Decode reads an encoded lexicon, and keeps a reference to data.
func Decode(data string) (*Lexicon, error) {
	r := wire.NewReader(data)
	l := &Lexicon{stored: data, tags: append([]string{""}, r.Texts()...)}
	l.decodeVariants(r)
	total := r.Float64()
	l.count = r.Count(4)
	nodes := r.Count(1)
	l.words = r.Text()
	if r.Finish() != nil || len(l.tags) > MaxTags+1 || nodes > maxNodes || total < 1 {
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

func (l *Lexicon) buildTrie(nodes int, logTotal float64) error {
	l.slots, l.unknownCost = make([]node, 2*nodes+1), cost(1, logTotal)
	var rareCosts [256]int32 // most words are rare, and a logarithm is slow
	for frequency := 1; frequency < len(rareCosts); frequency++ {
		rareCosts[frequency] = cost(frequency, logTotal)
	}
	c := cursor{Reader: wire.NewReader(l.words)}
	path := [MaxWordLen + 1]uint32{root}
	for range l.count {
		if !c.next(len(l.tags)) {
			break
		}
		if nodes -= c.size - c.shared; nodes < 0 {
			return wire.ErrDamaged
		}
		for i := c.shared; i < c.size; i++ {
			if i > 0 {
				l.slots[path[i]] |= hasChildren
			}
			e := edge(path[i], l.Fold(c.word[i]))
			path[i+1], _ = l.find(e)
			l.slots[path[i+1]] |= node(e<<edgeShift | hasChildren*uint64(min(1, c.size-1-i)))
		}
		var wordCost int32
		if c.frequency < len(rareCosts) {
			wordCost = rareCosts[c.frequency]
		} else {
			wordCost = cost(c.frequency, logTotal)
		}
		if n := &l.slots[path[c.size]]; n.cost() == 0 || wordCost < n.cost() {
			*n = *n&^(hasChildren-1) | node(wordCost)<<8 | node(c.tag)
		}
	}
	return c.Finish()
}

// All yields the entries in the byte order of their words.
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
