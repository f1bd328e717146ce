package template

import (
	"sync"
	"unsafe"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/trie"
	"github.com/seqtag/seqtag/internal/vec"
)

// An Engine runs some templates with their word lists, and perhaps their weights.
// It is safe to share.
type Engine struct {
	templates *Templates
	resources Resources
	words     *trie.Trie // of the lexicon
	wordTags  WordTags
	constants

	caches      []typeCache // one for each base field
	termOffsets []int       // of each stored field in its base's records
	maxTypes    int         // in a cache
	replacing   sync.Mutex  // held to replace a cache's table

	table        *Table        // nil if the engine only expands
	margin       int           // blocks near either end of a sentence hang over by this much
	conjunctions []*groupTable // the groups that no record sums, such as those of two tokens
}

// newEngine leaves the records to be laid out. The resources must pass CheckResources.
func (ts *Templates) newEngine(r Resources, tags WordTags) *Engine {
	words := (*trie.Trie)(r.Lexicon)
	en := &Engine{templates: ts, resources: r, words: words, wordTags: tags, maxTypes: maxCapacity}
	en.constants = newConstants(ts, r, tags)
	en.caches = make([]typeCache, len(ts.bases))
	for i, base := range ts.bases {
		en.caches[i].base = base
		en.caches[i].rounds = ts.roundsOf(base)
	}
	return en
}

// layOutRecords has the records store the fields that some patterns and the scans read.
func (en *Engine) layOutRecords(patterns []*pattern) {
	fields := en.templates.fields
	stored := make([]bool, len(fields))
	for _, p := range patterns {
		for _, part := range p.parts {
			stored[part.field] = true
		}
	}
	en.termOffsets = make([]int, len(fields))
	for i := range en.caches {
		c := &en.caches[i]
		c.size = c.sums.words
		for k, f := range fields {
			if f.base == c.base && (stored[k] || f.macro == &characterMacro) {
				c.stored = append(c.stored, k)
				en.termOffsets[k] = c.size
				c.size += termWords
			}
		}
		const alignment = 16
		c.size = (max(c.size, c.sums.words+vec.Overhang) + alignment - 1) / alignment * alignment
	}
}

// An Expander gives the attributes of one sentence at a time, and serves one goroutine.
type Expander struct {
	// The last word that the stem macros saw, since they ask in turn.
	splitWord uint64
	split     split

	*Engine
	columns []layer.Column
	n       int
	room    int          // the longest sentence that its offsets and blocks can take
	types   []tokenTypes // by base field

	hashes       []uint64
	valueOffsets []uint32
	text         []byte // of the values that macros have made
	joining
	recording
	scanning
	summing
}

// NewExpander returns an expander with an engine of its own, which has no weights.
// The resources must pass CheckResources.
func (ts *Templates) NewExpander(r Resources, tags WordTags) *Expander {
	var patterns []*pattern
	for i := range ts.List {
		patterns = append(patterns, &ts.List[i].pattern)
	}
	en := ts.newEngine(r, tags)
	en.layOutRecords(patterns)
	return en.NewExpander()
}

// NewExpander returns an expander, which holds no more than its longest sentence needs.
func (en *Engine) NewExpander() *Expander {
	return &Expander{Engine: en, types: make([]tokenTypes, len(en.templates.fields))}
}

// Load takes the next sentence, whose columns must stay as they are until the next.
// Every column that a template reads must be as long as the first.
func (e *Expander) Load(columns []layer.Column) { e.load(columns, columns[0].Len()) }

// load finds the types of the tokens, and makes room for n positions.
func (e *Expander) load(columns []layer.Column, n int) {
	e.columns = columns
	e.n = n
	e.matched = -1
	if e.n > e.room || e.room == 0 {
		e.grow()
	}
	for i := range e.caches {
		e.findTypes(&e.caches[i])
	}
}

func (e *Expander) grow() {
	e.room = max(e.n+e.n/4, 32)
	e.isBound = false
	reach := e.templates.reach
	for i := range e.caches {
		c := &e.caches[i]
		offsets := make([]uint32, e.room+2*reach)
		for k := range reach {
			offsets[k] = uint32(k * c.size)
		}
		e.types[c.base].offsets = offsets
	}
}

// Attribute returns what a template gives at position t.
func (e *Expander) Attribute(template *Template, t int) string {
	return string(e.appendBody([]byte(template.Head), template, t))
}

// appendBody reads no record, so it is the plain twin of all that does.
func (e *Expander) appendBody(dst []byte, template *Template, t int) []byte {
	e.text = e.text[:0]
	dst = append(dst, template.pattern.literals[0]...)
	for k, part := range template.pattern.parts {
		dst = append(dst, e.valueAt(part.field, t+template.shift+part.row).text...)
		dst = append(dst, template.pattern.literals[k+1]...)
	}
	return dst
}

// valueAt computes a field's value at position t, which may be outside the sentence.
func (e *Expander) valueAt(field, t int) value {
	switch f := &e.templates.fields[field]; {
	case t < 0:
		return e.outside[e.templates.reach+t]
	case t >= e.n:
		return e.outside[e.templates.reach+t-e.n]
	case f.macro == nil:
		return valueOf(e.columns[f.column].At(t))
	case f.base == field:
		return value{Term: keys.Term{Key: e.types[field].scanned[t]}}
	case f.macro.probe != nil:
		in := e.valueAt(f.parent, t)
		return f.macro.found(e, f, in, f.macro.probe(e, f, in).Get())
	default:
		return f.macro.apply(e, f, e.valueAt(f.parent, t))
	}
}

// built returns what has been appended to the expander's text since start, without a copy.
func (e *Expander) built(start int) value {
	text := e.text[start:]
	return valueOf(unsafe.String(unsafe.SliceData(text), len(text)))
}

// termsFrom returns rows that begin with the terms of a stored field, from position t on.
func (e *Expander) termsFrom(field, t int) vec.Rows {
	types := &e.types[e.templates.fields[field].base]
	return vec.Rows{Table: types.records[e.termOffsets[field]:], Offsets: types.offsets[e.templates.reach+t:]}
}

func termOf(terms *vec.Rows, i int) *keys.Term { return (*keys.Term)(vec.TermAt(terms, i)) }

// Key returns the key of what an edge template gives at position t, without spelling it out.
func (e *Expander) Key(template *Template, t int) uint64 {
	return e.bodyKey(keys.KeyOf(template.Head), template, t)
}

// bodyKey returns the key of a template's body appended to the string that has key.
func (e *Expander) bodyKey(key uint64, template *Template, t int) uint64 {
	p := &template.pattern
	key = p.terms[0].After(key)
	for k, part := range p.parts {
		terms := e.termsFrom(part.field, t+template.shift+part.row)
		key = p.terms[k+1].After(termOf(&terms, 0).After(key))
	}
	return key
}

// anchors returns how many places a group's body is read at: from g.minShift to the
// last position plus g.maxShift.
func (e *Expander) anchors(g *group) int { return e.n + g.maxShift - g.minShift }

// groupKeys sets out to the key of a group's body at each anchor.
func (e *Expander) groupKeys(out []uint64, g *group) {
	for i := range out {
		out[i] = g.pattern.terms[0].Key
	}
	for k, part := range g.pattern.parts {
		terms := e.termsFrom(part.field, g.minShift+part.row)
		extendKeys(out, &terms, g.pattern.terms[k+1])
	}
}

// extendKeys appends each token's term, and then a literal. In a function of its own the
// compiler keeps everything in registers.
//
//go:noinline
func extendKeys(out []uint64, terms *vec.Rows, literal keys.Term) {
	first := &terms.Table[0]
	for i, offset := range terms.Offsets[:len(out)] {
		out[i] = literal.After(termAt(first, offset).After(out[i]))
	}
}
