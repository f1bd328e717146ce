package template

import (
	"slices"
	"strings"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/internal/wordlist"
)

// Folds is the number of parts that a corpus is cut into for the tags macro.
// In training, a sentence sees only what the other parts say of its words, so
// that the model learns to trust the macro no more than it deserves on new text.
const Folds = 10

// WordTags hold the tags that words took in training, for each tags macro of some
// templates. They are immutable, and the zero value knows no word.
type WordTags struct {
	// Each corpus that a model was adapted to adds a layer, and the first to know a word holds.
	layers [][]wordlist.Map // by macro
}

func (w WordTags) find(macro int, key uint64) (tags string, found bool) {
	if macro >= len(w.layers) {
		return "", false
	}
	for i := range w.layers[macro] {
		if tags, found := w.layers[macro][i].Find(key); found {
			return tags, true
		}
	}
	return "", false
}

// NewWordTags makes the tables from the words that each tags macro knows, which
// are listed in turn with their tags.
func NewWordTags(wordsAndTags [][][2]string) (w WordTags) {
	for _, list := range wordsAndTags {
		var b wordlist.MapBuilder
		for _, pair := range list {
			b.Add(keys.Of(pair[0]).Key, pair[1])
		}
		w.layers = append(w.layers, []wordlist.Map{b.Build()})
	}
	return w
}

// Store writes what LoadWordTags reads.
func (w WordTags) Store(to *wire.Writer) {
	to.Int(len(w.layers))
	for _, layers := range w.layers {
		to.Int(len(layers))
		for i := range layers {
			layers[i].Store(to)
		}
	}
}

// LoadWordTags reads tables, which use the reader's memory.
func LoadWordTags(r *wire.Reader) WordTags {
	w := WordTags{layers: make([][]wordlist.Map, r.Count(1))}
	for macro := range w.layers {
		for range r.Count(13) {
			w.layers[macro] = append(w.layers[macro], wordlist.LoadMap(r))
		}
	}
	return w
}

// TagMacros returns how many different tags macros the templates have.
func (ts *Templates) TagMacros() int { return len(ts.tagFields()) }

// tagFields returns the fields whose values the tags macros look up.
func (ts *Templates) tagFields() (parents []int) {
	for _, f := range ts.fields {
		if f.macro != nil && f.macro.name == "tags" {
			parents = append(parents, f.parent)
		}
	}
	return parents
}

var noTags wordlist.Map

func (w WordTags) firstLayer(macro int) *wordlist.Map {
	if macro >= len(w.layers) || len(w.layers[macro]) == 0 {
		return &noTags
	}
	return &w.layers[macro][0]
}

func probeTags(e *Expander, f *field, in value) keys.Probe {
	return keys.Probe{Index: &e.wordTags.firstLayer(f.tags).Index, Key: in.Key}
}

func foundTags(e *Expander, f *field, in value, number uint32) value {
	if f.tags < len(e.wordTags.layers) && len(e.wordTags.layers[f.tags]) > 1 && number == 0 {
		if tags, found := e.wordTags.find(f.tags, in.Key); found {
			return valueOf(tags)
		}
	}
	return e.tagSets[f.tags][number]
}

// A TagCounter collects the WordTags of a corpus.
type TagCounter struct {
	expander *Expander
	fields   []int
	tallies  []tally
}

type tally struct {
	index  keys.Table
	words  []uint64
	counts [][]tagCount // for each word, in the order of the tags
}

type tagCount struct {
	tag    string
	byFold [Folds]uint32
}

// NewTagCounter returns nil if the templates have no tags macro.
func (ts *Templates) NewTagCounter(r Resources) *TagCounter {
	fields := ts.tagFields()
	if len(fields) == 0 {
		return nil
	}
	var counted pattern
	for _, field := range fields {
		counted.parts = append(counted.parts, part{field: field})
	}
	en := ts.newEngine(r, WordTags{})
	en.layOutRecords([]*pattern{&counted})
	return &TagCounter{expander: en.NewExpander(), fields: fields, tallies: make([]tally, len(fields))}
}

// Add counts a sentence of a fold. An empty tag is not counted.
func (c *TagCounter) Add(columns []layer.Column, tags []string, fold int) {
	c.expander.Load(columns)
	for k, field := range c.fields {
		words := c.expander.termsFrom(field, 0)
		for t, tag := range tags {
			if tag != "" {
				c.tallies[k].add(termOf(&words, t).Key, tag, fold)
			}
		}
	}
}

func (y *tally) add(word uint64, tag string, fold int) {
	i := y.index.Intern(word, uint32(len(y.words)))
	if int(i) == len(y.words) {
		y.words = append(y.words, word)
		y.counts = append(y.counts, nil)
	}
	at, found := slices.BinarySearchFunc(y.counts[i], tag, func(c tagCount, tag string) int { return strings.Compare(c.tag, tag) })
	if !found {
		y.counts[i] = slices.Insert(y.counts[i], at, tagCount{tag: tag})
	}
	y.counts[i][at].byFold[fold]++
}

// Tables returns the tags that each word took at least a tenth of the time
// outside one fold, or anywhere if that is -1. Words that base knows keep the
// tags they have there.
func (c *TagCounter) Tables(without int, base WordTags) WordTags {
	tables := WordTags{layers: make([][]wordlist.Map, len(c.tallies))}
	copy(tables.layers, base.layers)
	for macro, y := range c.tallies {
		var b wordlist.MapBuilder
		for i, word := range y.words {
			_, known := base.find(macro, word)
			if tags := usualTags(y.counts[i], without); tags != "" && !known {
				b.Add(word, tags)
			}
		}
		if layer := b.Build(); len(layer.Values) > 0 {
			tables.layers[macro] = append(slices.Clip(tables.layers[macro]), layer)
		}
	}
	return tables
}

func (c *tagCount) outside(without int) (n uint64) {
	for fold, seen := range c.byFold {
		if fold != without {
			n += uint64(seen)
		}
	}
	return n
}

func usualTags(counts []tagCount, without int) (tags string) {
	total := uint64(0)
	for i := range counts {
		total += counts[i].outside(without)
	}
	for i := range counts {
		switch n := counts[i].outside(without); {
		case n == 0 || 10*n < total:
		case tags == "":
			tags = counts[i].tag
		default:
			tags += "|" + counts[i].tag
		}
	}
	return tags
}
