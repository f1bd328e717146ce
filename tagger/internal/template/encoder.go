package template

import (
	"regexp"
	"unsafe"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/trie"
	"github.com/seqtag/seqtag/internal/vec"
)

// A view gives each token a value. A root view is a column, or a survey of the
// whole sentence. Any other is a macro applied to its parent's value, so its
// value follows from the root's, and is computed once for each type of token.
type view struct {
	column, parent int    // parent is -1 for a column
	macro          *macro // nil for a column
	root           int

	argument   string
	length     int
	expression *regexp.Regexp
	tags       int // its place among the tags macros
}

// A value is what a view shows for one token.
type value struct {
	text string
	keys.Term
}

func valueOf(text string) value { return value{text, keys.Of(text)} }

func valuesOf(texts []string) []value {
	values := make([]value, len(texts))
	for i, text := range texts {
		values[i] = valueOf(text)
	}
	return values
}

// An Encoder gives the attributes of one sentence at a time. It remembers the
// macros' values for recent types of token, and serves one goroutine.
type Encoder struct {
	templates *Templates
	resources Resources
	words     *trie.Trie // of the lexicon
	wordTags  WordTags
	constants

	n          int
	maxTypes   int         // that a root view remembers from earlier sentences
	types      []inventory // for each root view
	fresh      [][]value   // by view, for the types that this sentence is the first to show
	keptAt     []int       // of each view among those that its root keeps
	arena      *[]byte     // of the root view whose values are being computed
	keys       []uint64
	valueTypes []uint32

	surveyed   int // the view that survey describes
	survey     trie.Survey
	characters []trie.Character
	covers     []trie.Cover
	lengths    []int
}

// NewEncoder returns an encoder. The resources must pass CheckResources.
func (ts *Templates) NewEncoder(r Resources, tags WordTags) *Encoder {
	return ts.newEncoder(r, tags, func(int) bool { return true })
}

// newEncoder remembers only the views that keeps names, and those that surveys read.
// The others can be seen for fresh types alone.
func (ts *Templates) newEncoder(r Resources, tags WordTags, keeps func(view int) bool) *Encoder {
	words := (*trie.Trie)(r.Lexicon)
	e := &Encoder{templates: ts, resources: r, words: words, wordTags: tags, maxTypes: defaultMaxTypes}
	e.constants = newConstants(words, ts.reach)
	e.types = make([]inventory, len(ts.views))
	e.fresh = make([][]value, len(ts.views))
	e.keptAt = make([]int, len(ts.views))
	surveyed := make([]bool, len(ts.views))
	for i, v := range ts.views {
		if v.root == i && v.parent >= 0 {
			surveyed[v.parent] = true
		}
	}
	for i, v := range ts.views {
		if types := &e.types[v.root]; keeps(i) || surveyed[i] {
			e.keptAt[i] = len(types.kept)
			types.kept = append(types.kept, i)
		}
	}
	return e
}

// Load takes the next sentence. Every column that a template reads must be as long as the first.
func (e *Encoder) Load(columns []layer.Column) {
	e.n = columns[0].Len()
	e.surveyed = -1
	for _, root := range e.templates.roots {
		e.number(root, &columns[e.templates.views[root].column])
		if types := &e.types[root]; types.size > types.old {
			e.fillFreshTypes(root)
		}
	}
}

// Attribute returns what a template gives at position t.
func (e *Encoder) Attribute(template *Template, t int) string {
	return string(e.appendBody([]byte(template.Head), template, t))
}

// Key returns the hash of what a template gives at position t, without spelling it out.
func (e *Encoder) Key(template *Template, t int) uint64 {
	return e.bodyKey(keys.Of(template.Head).Key, template, t)
}

// number finds the type of each token in a root view, and adds the fresh types.
func (e *Encoder) number(root int, column *layer.Column) {
	v, types, reach := &e.templates.views[root], &e.types[root], e.templates.reach
	types.makeRoom(e.maxTypes)
	types.old = types.size
	e.fresh[root] = e.fresh[root][:0]
	if types.old == 0 {
		e.fresh[root] = append(e.fresh[root], e.outside...)
		types.size = len(e.outside)
	}
	vec.Resize(&types.ids, e.n+2*reach)
	for i := range reach {
		types.ids[i] = uint32(i)
		types.ids[reach+e.n+i] = uint32(reach + i)
	}
	ids := types.ids[reach:][:e.n]
	switch {
	case v.macro != nil:
		v.macro.survey(e, v, vec.Resize(&e.keys, e.n))
		e.numberByKeys(root, ids, nil)
	case column.Numbers == nil:
		e.numberValues(root, ids, column)
	default:
		e.numberValues(root, vec.Resize(&e.valueTypes, len(column.Values)), column)
		for t, number := range column.Numbers {
			ids[t] = e.valueTypes[number]
		}
	}
	if len(types.values) > cachedValues {
		vec.PrefetchRows(types.values, ids, len(types.kept))
	}
}

// cachedValues is how many values are taken to stay in the processor's cache.
const cachedValues = 1 << 15

func (e *Encoder) numberValues(root int, ids []uint32, column *layer.Column) {
	for i := range vec.Resize(&e.keys, len(ids)) {
		e.keys[i] = keys.KeyOf(column.Values[i].In(column.Text))
	}
	e.numberByKeys(root, ids, column)
}

// numberByKeys finds the types that have the encoder's keys. A survey has no column.
func (e *Encoder) numberByKeys(root int, ids []uint32, column *layer.Column) {
	e.types[root].index.GetAll(ids, e.keys)
	for i := range ids {
		ids[i]--
		switch {
		case ids[i] != keys.Missing:
		case column == nil:
			ids[i] = e.addType(root, e.keys[i], "")
		default:
			ids[i] = e.addType(root, e.keys[i], column.Values[i].In(column.Text))
		}
	}
}

// addType returns the type of a token, which may be a fresh one.
func (e *Encoder) addType(root int, key uint64, text string) uint32 {
	types := &e.types[root]
	if id := types.index.Intern(key, uint32(types.size)); int(id) != types.size {
		return id
	}
	fresh := value{Term: keys.Term{Key: key}}
	if e.templates.views[root].macro == nil {
		// A copy, so that the encoder does not keep the caller's whole text alive.
		start := len(types.arena)
		types.arena = append(types.arena, text...)
		e.arena = &types.arena
		fresh = e.built(start)
	}
	e.fresh[root] = append(e.fresh[root], fresh)
	types.keys = append(types.keys, key)
	types.size++
	return uint32(types.size - 1)
}

// fillFreshTypes applies the macros of a root, and remembers the values that are to be kept.
func (e *Encoder) fillFreshTypes(root int) {
	types := &e.types[root]
	e.arena = &types.arena
	fresh, given := types.size-types.old, 0
	if types.old == 0 {
		given = len(e.outside) // these read the same through every macro
	}
	for i := root + 1; i < len(e.templates.views); i++ {
		if v := &e.templates.views[i]; v.root == root {
			out := vec.Resize(&e.fresh[i], fresh)
			copy(out, e.outside[:given])
			v.macro.fill(e, v, e.fresh[v.parent][given:], out[given:])
		}
	}
	types.values = withRoom(types.values, types.size, len(types.kept), e.maxTypes)
	for t := range fresh {
		for _, view := range types.kept {
			types.values = append(types.values, e.fresh[view][t])
		}
	}
}

// withRoom makes room for the values of n types. Few steps of growth leave little
// garbage, and the last ends a few sentences past maxTypes.
func withRoom[T any](values []T, n, perType, maxTypes int) []T {
	if n*perType <= cap(values) {
		return values
	}
	room := max(n+n/8, min(4*n, maxTypes+maxTypes/16))
	return append(make([]T, 0, room*perType), values...)
}

// built returns what has been appended to the arena since start, without a copy.
func (e *Encoder) built(start int) value {
	text := (*e.arena)[start:]
	return valueOf(unsafe.String(unsafe.SliceData(text), len(text)))
}

// sizes returns n zeros for a survey to work with.
func (e *Encoder) sizes(n int) []int {
	clear(vec.Resize(&e.lengths, n))
	return e.lengths
}

// typesAt returns the type of each token in a view, for n rows from the given one.
func (e *Encoder) typesAt(view, row, n int) []uint32 {
	return e.types[e.templates.views[view].root].ids[e.templates.reach+row:][:n]
}

// valuesOf returns the values of a kept view. That of type id is at id*stride.
func (e *Encoder) valuesOf(view int) (values []value, stride int) {
	types := &e.types[e.templates.views[view].root]
	return types.values[min(e.keptAt[view], len(types.values)):], len(types.kept)
}

func (e *Encoder) at(view, t int) *value {
	values, stride := e.valuesOf(view)
	return &values[int(e.typesAt(view, t, 1)[0])*stride]
}

// freshKeys sets out to the key of a group's body for each fresh type of its root.
func (e *Encoder) freshKeys(out []uint64, g *group) {
	p := &g.pattern
	for i := range out {
		out[i] = p.terms[0].Key
		for k, part := range p.parts {
			out[i] = p.terms[k+1].After(e.fresh[part.view][i].After(out[i]))
		}
	}
}

// anchors returns how many places a group's body is read at: from g.minShift to the
// last position plus g.maxShift.
func (e *Encoder) anchors(g *group) int { return e.n + g.maxShift - g.minShift }

// groupKeys sets out to the key of a group's body at each anchor.
func (e *Encoder) groupKeys(out []uint64, g *group) {
	p := &g.pattern
	for i, first := 0, p.terms[0].Key; i < len(out) && (first != 0 || len(p.parts) == 0); i++ {
		out[i] = first
	}
	for k, part := range p.parts {
		values, stride := e.valuesOf(part.view)
		ids := e.typesAt(part.view, g.minShift+part.row, len(out))
		if k == 0 && p.terms[0].Key == 0 {
			startKeys(out, values, stride, ids, p.terms[1])
		} else {
			extendKeys(out, values, stride, ids, p.terms[k+1])
		}
	}
}

// startKeys is extendKeys for keys of the empty string. Both are loops of their own,
// in which the compiler keeps everything in registers.
//
//go:noinline
func startKeys(out []uint64, values []value, stride int, ids []uint32, literal keys.Term) {
	for i, id := range ids[:len(out)] {
		out[i] = literal.After(values[int(id)*stride].Key)
	}
}

// extendKeys appends the value of each type, and then a literal.
//
//go:noinline
func extendKeys(out []uint64, values []value, stride int, ids []uint32, literal keys.Term) {
	for i, id := range ids[:len(out)] {
		out[i] = literal.After(values[int(id)*stride].After(out[i]))
	}
}

// bodyKey returns the key of a template's body appended to the string that has key.
func (e *Encoder) bodyKey(key uint64, template *Template, t int) uint64 {
	p := &template.pattern
	key = p.terms[0].After(key)
	for k, part := range p.parts {
		key = p.terms[k+1].After(e.at(part.view, t+template.shift+part.row).After(key))
	}
	return key
}

func (e *Encoder) appendBody(dst []byte, template *Template, t int) []byte {
	dst = append(dst, template.pattern.literals[0]...)
	for k, part := range template.pattern.parts {
		dst = append(dst, e.at(part.view, t+template.shift+part.row).text...)
		dst = append(dst, template.pattern.literals[k+1]...)
	}
	return dst
}
