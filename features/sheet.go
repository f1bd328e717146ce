package features

import (
	"regexp"
	"slices"
	"strconv"
	"unsafe"

	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/internal/keys"
)

// A view is a column, or a macro applied to another view.
type view struct {
	column, parent, macro int // parent is -1 for a column

	argument   string
	length     int
	expression *regexp.Regexp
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

// A Sheet holds the values of every macro for one sentence. It reuses its
// memory, and serves one goroutine at a time.
type Sheet struct {
	Knowledge
	templates *Templates
	n         int
	values    [][]value // by view; token t is at t + the templates' reach
	arena     []byte    // the text of computed values
	keys      []uint64
	nextTags  int // in WordTags

	before, after []value // the boundary tokens
	constants

	surveyed int // the view that words describes
	runes    []rune
	words    lexicon.Survey
	covers   []lexicon.Cover // empty until a macro needs them
}

// NewSheet returns an empty sheet. Only k.WordTags may change later.
func (ts *Templates) NewSheet(k Knowledge) *Sheet {
	s := &Sheet{Knowledge: k, templates: ts, values: make([][]value, len(ts.views)), constants: newConstants(k.Lexicon)}
	for i := range ts.reach {
		s.before = append(s.before, valueOf("_B-"+strconv.Itoa(ts.reach-i)))
		s.after = append(s.after, valueOf("_B+"+strconv.Itoa(i+1)))
	}
	return s
}

// Load computes the macros for a sentence. Columns[c][t] is column c of token t,
// and every column that a template reads must be as long as the first.
func (s *Sheet) Load(columns [][]string) {
	s.n, s.arena, s.surveyed, s.nextTags = len(columns[0]), s.arena[:0], -1, 0
	for i := range s.templates.views {
		v := &s.templates.views[i]
		padded := append(s.values[i][:0], s.before...)
		s.values[i] = append(slices.Grow(padded, s.n+len(s.after))[:len(padded)+s.n], s.after...)
		if out := s.tokens(i); v.parent >= 0 {
			macros[v.macro].fill(s, v, s.tokens(v.parent), out)
		} else {
			for t, text := range columns[v.column][:len(out)] {
				out[t] = valueOf(text)
			}
		}
	}
}

func (s *Sheet) tokens(view int) []value { return s.values[view][len(s.before):][:s.n] }

// built returns what has been appended to the arena since start, without a copy.
// It is valid until the next Load.
func (s *Sheet) built(start int) value {
	return valueOf(unsafe.String(unsafe.SliceData(s.arena[start:]), len(s.arena)-start))
}

// GroupKeys returns the key of a group's body at each anchor, from g.MinShift to
// the last position plus g.MaxShift. They are valid until the next call.
func (s *Sheet) GroupKeys(g *Group) []uint64 {
	n, p := s.n+g.MaxShift-g.MinShift, &g.pattern
	out := resize(&s.keys, n)
	if len(p.parts) == 0 {
		for i := range out {
			out[i] = p.terms[0].Key
		}
	}
	for k, part := range p.parts {
		values := s.values[part.view][len(s.before)+g.MinShift+part.row:][:len(out)]
		if first, literal := p.terms[0].Key, p.terms[k+1]; k == 0 {
			for i := range out {
				out[i] = literal.After(values[i].After(first))
			}
		} else {
			for i := range out {
				out[i] = literal.After(values[i].After(out[i]))
			}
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
		key = p.terms[k+1].After(s.at(template, part, t).After(key))
	}
	return key
}

// AppendBody appends the body of the attribute that a template gives at position t.
func (s *Sheet) AppendBody(dst []byte, template *Template, t int) []byte {
	dst = append(dst, template.pattern.literals[0]...)
	for k, part := range template.pattern.parts {
		dst = append(append(dst, s.at(template, part, t).text...), template.pattern.literals[k+1]...)
	}
	return dst
}

func (s *Sheet) at(template *Template, p part, t int) *value {
	return &s.values[p.view][len(s.before)+t+template.shift+p.row]
}

func resize[T any](buffer *[]T, n int) []T {
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return *buffer
}
