package features

import (
	"slices"
	"strings"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/wire"
)

// Folds is the number of parts that a corpus is cut into for the tags macro.
// In training, a sentence sees only what the other parts say of its words, so
// that the model learns to trust the macro no more than it deserves on new text.
const Folds = 10

// WordTags holds the tags that each word took in training. It is immutable.
type WordTags struct {
	words []string
	setOf []uint32 // for each word
	sets  []value
	index keys.Table // of words
}

func (w *WordTags) find(key uint64) *value {
	if i := w.index.Get(key); i != keys.Missing {
		return &w.sets[w.setOf[i]]
	}
	return nil
}

func (w *WordTags) add(word string, set uint32) {
	if next := uint32(len(w.words)); w.index.Intern(keys.Of(word).Key, next) == next {
		w.words, w.setOf = append(w.words, word), append(w.setOf, set)
	}
}

// Encode writes what DecodeWordTags reads.
func (w *WordTags) Encode(out *wire.Writer) {
	out.Int(len(w.sets))
	for _, set := range w.sets {
		out.Text(set.text)
	}
	out.Int(len(w.words))
	for i, word := range w.words {
		out.Text(word)
		out.Int(int(w.setOf[i]))
	}
}

// DecodeWordTags reads the tables that the templates need.
func (ts *Templates) DecodeWordTags(r *wire.Reader) []*WordTags {
	var tables []*WordTags
	for range ts.tagViews() {
		w := &WordTags{sets: valuesOf(r.Texts())}
		n := r.Count(2)
		w.words, w.setOf, w.index = make([]string, 0, n), make([]uint32, 0, n), keys.NewTable(n)
		for range n {
			w.add(r.Text(), uint32(r.Index(len(w.sets))))
		}
		tables = append(tables, w)
	}
	return tables
}

// tagViews returns the views whose values the tags macros look up.
func (ts *Templates) tagViews() (parents []int) {
	for _, v := range ts.views {
		if v.macro != nil && v.macro.name == "tags" {
			parents = append(parents, v.parent)
		}
	}
	return parents
}

// A TagCounter collects the WordTags of a corpus.
type TagCounter struct {
	sheet   *Sheet
	views   []int
	tallies []tally
}

type tally struct {
	index  keys.Table
	words  []string
	counts [][]tagCount // for each word, in the order of the tags
}

type tagCount struct {
	tag    string
	byFold [Folds]uint32
}

// NewTagCounter returns nil if the templates have no tags macro.
func (ts *Templates) NewTagCounter(k Knowledge) *TagCounter {
	views := ts.tagViews()
	if len(views) == 0 {
		return nil
	}
	k.WordTags = slices.Repeat([]*WordTags{{}}, len(views))
	// Views come after those they read, so the later ones need not be computed.
	needed := &Templates{views: ts.views[:slices.Max(views)+1]}
	return &TagCounter{sheet: needed.NewSheet(k), views: views, tallies: make([]tally, len(views))}
}

// Add counts a sentence of a fold. An empty tag is not counted.
func (c *TagCounter) Add(columns [][]string, tags []string, fold int) {
	c.sheet.Load(columns)
	for k, view := range c.views {
		y := &c.tallies[k]
		for t, tag := range tags {
			if tag == "" {
				continue
			}
			word := c.sheet.at(view, t)
			i := y.index.Intern(word.Key, uint32(len(y.words)))
			if int(i) == len(y.words) {
				y.words, y.counts = append(y.words, strings.Clone(word.text)), append(y.counts, nil)
			}
			at, found := slices.BinarySearchFunc(y.counts[i], tag, func(c tagCount, tag string) int { return strings.Compare(c.tag, tag) })
			if !found {
				y.counts[i] = slices.Insert(y.counts[i], at, tagCount{tag: tag})
			}
			y.counts[i][at].byFold[fold]++
		}
	}
}

// Tables returns the tags that each word took at least a tenth of the time
// outside one fold, or anywhere if that is -1. Words of the base tables, which
// may be nil, keep the tags they have there.
func (c *TagCounter) Tables(without int, base []*WordTags) (tables []*WordTags) {
	for k, y := range c.tallies {
		w, sets := &WordTags{index: keys.NewTable(len(y.words))}, keys.Table{}
		add := func(word string, set value) {
			i := sets.Intern(set.Key, uint32(len(w.sets)))
			if int(i) == len(w.sets) {
				w.sets = append(w.sets, set)
			}
			w.add(word, i)
		}
		if k < len(base) {
			for i, word := range base[k].words {
				add(word, base[k].sets[base[k].setOf[i]])
			}
		}
		for i, word := range y.words {
			if set := usualTags(y.counts[i], without); set != "" {
				add(word, valueOf(set))
			}
		}
		tables = append(tables, w)
	}
	return tables
}

func usualTags(counts []tagCount, without int) (set string) {
	count := func(c tagCount) (n uint32) {
		for fold, seen := range c.byFold {
			if fold != without {
				n += seen
			}
		}
		return n
	}
	total := uint32(0)
	for _, c := range counts {
		total += count(c)
	}
	for _, c := range counts {
		switch n := count(c); {
		case n == 0 || 10*uint64(n) < uint64(total):
		case set == "":
			set = c.tag
		default:
			set += "|" + c.tag
		}
	}
	return set
}
