package features

import (
	"regexp"
	"slices"
	"strconv"
	"unsafe"

	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/vec"
)

// A view gives each token a value. A root view is a column or a survey of the
// lexicon. Any other is a macro applied to its parent's value, so its value
// follows from the root's, and is computed once for each type of token.
type view struct {
	column, parent int    // parent is -1 for a column
	macro          *macro // nil for a column
	root           int

	argument   string
	length     int
	expression *regexp.Regexp
	tags       int // its place in Knowledge.WordTags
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

// Knowledge is what macros consult besides the text.
type Knowledge struct {
	Lexicon  *lexicon.Lexicon // may be nil unless the templates need one
	WordTags []*WordTags      // one for each tags macro
}

// A Sheet holds the values of every macro for one sentence, and remembers those
// of recent ones. It serves one goroutine at a time.
type Sheet struct {
	// MaxTypes is how many types a root view remembers from earlier sentences.
	MaxTypes int

	Knowledge
	constants
	templates *Templates
	n         int
	types     []inventory // for each root view
	values    [][]value   // by view and type; the boundary tokens come first
	arena     *[]byte     // of the root view whose values are being computed
	keys      []uint64

	surveyed   int // the view that words describes
	characters []lexicon.Character
	words      lexicon.Survey
	covers     []lexicon.Cover
}

// An inventory numbers the different values of a root view: its types.
type inventory struct {
	index keys.Table
	ids   []uint32 // token t is at t + the templates' reach
	arena []byte   // the text of the values
	epoch int      // counts the times it has been emptied
}

const (
	defaultMaxTypes = 1 << 16
	maxArena        = 1 << 22
)

// NewSheet returns an empty sheet.
func (ts *Templates) NewSheet(k Knowledge) *Sheet {
	s := &Sheet{MaxTypes: defaultMaxTypes, Knowledge: k, templates: ts, constants: newConstants(k.Lexicon)}
	var boundary []value
	for i := range ts.reach {
		boundary = append(boundary, valueOf("_B-"+strconv.Itoa(ts.reach-i)))
	}
	for i := range ts.reach {
		boundary = append(boundary, valueOf("_B+"+strconv.Itoa(i+1)))
	}
	for range ts.views {
		s.types, s.values = append(s.types, inventory{}), append(s.values, slices.Clone(boundary))
	}
	return s
}

// Load computes the macros for a sentence. Columns[c][t] is column c of token t,
// and every column that a template reads must be as long as the first.
func (s *Sheet) Load(columns [][]string) {
	s.n, s.surveyed = len(columns[0]), -1
	for i := range s.templates.views {
		switch v, known := &s.templates.views[i], len(s.values[i]); {
		case v.root == i:
			s.number(i, columns[v.column])
		case known < len(s.values[v.root]):
			in := s.values[v.parent][known:]
			if known+len(in) > cap(s.values[i]) {
				s.values[i] = append(make([]value, 0, s.Room(known+len(in))), s.values[i]...)
			}
			s.values[i], s.arena = s.values[i][:known+len(in)], &s.types[v.root].arena
			v.macro.fill(s, v, in, s.values[i][known:])
		}
	}
}

// Room returns how many types to make room for when there are n. Few steps of
// growth leave little garbage, and the last ends a few sentences past MaxTypes.
func (s *Sheet) Room(n int) int { return max(n+n/8, min(4*n, s.MaxTypes+s.MaxTypes/16)) }

// BytesPerType estimates what a sheet keeps for each type that it remembers.
func (ts *Templates) BytesPerType() int { return (1 + len(ts.views)) * int(unsafe.Sizeof(value{})) }

// number finds the type of each token in a root view, and adds the new types.
func (s *Sheet) number(root int, column []string) {
	v, inv, reach := &s.templates.views[root], &s.types[root], s.templates.reach
	if inv.index.Len() > s.MaxTypes || len(inv.arena) > maxArena {
		s.forget(root)
	}
	tokens := vec.Resize(&s.keys, s.n)
	if v.macro != nil {
		v.macro.survey(s, v, tokens)
	} else {
		for t, text := range column[:len(tokens)] {
			tokens[t] = keys.Of(text).Key
		}
	}
	vec.Resize(&inv.ids, s.n+2*reach)
	for i := range reach {
		inv.ids[i], inv.ids[reach+s.n+i] = uint32(i), uint32(reach+i)
	}
	ids := inv.ids[reach:][:s.n]
	inv.index.GetAll(ids, tokens)
	for t := range ids {
		if ids[t]--; ids[t] != keys.Missing {
			continue
		}
		next := uint32(len(s.values[root]))
		if ids[t] = inv.index.Intern(tokens[t], next); ids[t] != next {
			continue
		}
		fresh := value{Term: keys.Term{Key: tokens[t]}}
		if v.macro == nil {
			// A copy, so that the sheet does not keep the caller's whole text alive.
			start := len(inv.arena)
			inv.arena, s.arena = append(inv.arena, column[t]...), &inv.arena
			fresh = s.built(start)
		}
		s.values[root] = append(s.values[root], fresh)
	}
}

func (s *Sheet) forget(root int) {
	inv := &s.types[root]
	inv.index.Clear()
	inv.arena, inv.epoch = inv.arena[:0], inv.epoch+1
	for i := range s.values {
		if s.templates.views[i].root == root {
			s.values[i] = s.values[i][:2*s.templates.reach]
		}
	}
}

// built returns what has been appended to the arena since start, without a copy.
func (s *Sheet) built(start int) value {
	text := (*s.arena)[start:]
	return valueOf(unsafe.String(unsafe.SliceData(text), len(text)))
}

// TypesAt returns the type of each token in a view, for n rows from the given one.
func (s *Sheet) TypesAt(view, row, n int) []uint32 {
	return s.types[s.templates.views[view].root].ids[s.templates.reach+row:][:n]
}

// Types returns how many types a root view has numbered. They keep their numbers
// for as long as the epoch stays the same.
func (s *Sheet) Types(root int) (n, epoch int) { return len(s.values[root]), s.types[root].epoch }

// TypeKeys returns the key of a group's body for each type of g.Root, from the
// given one on. They are valid until the next call.
func (s *Sheet) TypeKeys(g *Group, from int) []uint64 {
	p, out := &g.pattern, vec.Resize(&s.keys, len(s.values[g.Root])-from)
	for i := range out {
		out[i] = p.terms[0].Key
		for k, part := range p.parts {
			out[i] = p.terms[k+1].After(s.values[part.view][from+i].After(out[i]))
		}
	}
	return out
}

// GroupKeys returns the key of a group's body at each anchor, from g.MinShift to
// the last position plus g.MaxShift. They are valid until the next call.
func (s *Sheet) GroupKeys(g *Group) []uint64 {
	p, out := &g.pattern, vec.Resize(&s.keys, s.n+g.MaxShift-g.MinShift)
	for i, first := 0, p.terms[0].Key; i < len(out); i++ {
		out[i] = first
	}
	for k, part := range p.parts {
		values, literal := s.values[part.view], p.terms[k+1]
		for i, id := range s.TypesAt(part.view, g.MinShift+part.row, len(out)) {
			out[i] = literal.After(values[id].After(out[i]))
		}
	}
	return out
}

// Key returns the key of the attribute that a template gives at position t.
func (s *Sheet) Key(template *Template, t int) uint64 {
	return s.bodyKey(keys.Of(template.Head).Key, template, t)
}

// bodyKey returns the key of a template's body appended to the string that has key.
func (s *Sheet) bodyKey(key uint64, template *Template, t int) uint64 {
	p := &template.pattern
	key = p.terms[0].After(key)
	for k, part := range p.parts {
		key = p.terms[k+1].After(s.at(part.view, t+template.shift+part.row).After(key))
	}
	return key
}

// AppendBody appends the body of the attribute that a template gives at position t.
func (s *Sheet) AppendBody(dst []byte, template *Template, t int) []byte {
	dst = append(dst, template.pattern.literals[0]...)
	for k, part := range template.pattern.parts {
		dst = append(append(dst, s.at(part.view, t+template.shift+part.row).text...), template.pattern.literals[k+1]...)
	}
	return dst
}

func (s *Sheet) at(view, t int) *value { return &s.values[view][s.TypesAt(view, t, 1)[0]] }
