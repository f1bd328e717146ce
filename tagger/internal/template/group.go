package template

import (
	"slices"
	"strings"

	"github.com/seqtag/seqtag/internal/keys"
)

// A part is one macro of a template.
type part struct{ field, row int }

// A pattern spells literals[0], parts[0], literals[1], and so on.
type pattern struct {
	literals []string
	terms    []keys.Term // of the literals
	parts    []part
	alone    int // the field that is all of it, or -1
}

// A group is the templates whose bodies are one pattern at different rows, such
// as U1:%x[-1,0] and U2:%x[0,0]. The body at one place, the anchor, is that of
// each member at the position anchor − shift, so one look-up serves them all.
// Model files hold a table for each group, so how groups form is part of the format.
type group struct {
	members            []member
	minShift, maxShift int
	// base is the base field whose type at the anchor decides the body, or -1 if
	// the body looks at more than that.
	base    int
	pattern pattern
}

// key returns the key of a pattern in one row, given that row's value in each field.
func (p *pattern) key(values []value) uint64 {
	if p.alone >= 0 {
		return values[p.alone].Key
	}
	key := p.terms[0].Key
	for k, part := range p.parts {
		key = p.terms[k+1].After(values[part.field].After(key))
	}
	return key
}

type member struct{ template, shift int }

// maxGroupRows keeps a group's scores, at 2,048 labels, within a cell's 15 bits. See MostLabels for more.
const maxGroupRows = 15

func (g *group) rows() int { return g.maxShift - g.minShift + 1 }

func (g *group) accepts(t *Template) bool {
	return slices.Equal(g.pattern.literals, t.pattern.literals) && slices.Equal(g.pattern.parts, t.pattern.parts) &&
		max(g.maxShift, t.shift)-min(g.minShift, t.shift) < maxGroupRows &&
		!slices.ContainsFunc(g.members, func(m member) bool { return m.shift == t.shift })
}

// splitHeads takes each template's identifier, up to its colon, as its head.
// Two attributes are then the same text just when their heads and their bodies
// are equal. That fails if a macro can supply the colon; then heads stay empty.
func (ts *Templates) splitHeads() {
	identified := !slices.ContainsFunc(ts.List, func(t Template) bool {
		return len(t.pattern.parts) > 0 && !strings.Contains(t.pattern.literals[0], ":")
	})
	for i := range ts.List {
		t := &ts.List[i]
		if identified {
			t.Head = t.Text[:strings.Index(t.pattern.literals[0], ":")+1]
			t.pattern.literals[0] = t.pattern.literals[0][len(t.Head):]
		}
		t.pattern.alone = -1
		if len(t.pattern.parts) == 1 && t.pattern.literals[0]+t.pattern.literals[1] == "" {
			t.pattern.alone = t.pattern.parts[0].field
		}
		for _, literal := range t.pattern.literals {
			t.pattern.terms = append(t.pattern.terms, keys.Of(literal))
		}
	}
}

// Split divides an attribute into the head and body that the templates give it.
func (ts *Templates) Split(attribute string) (head, body string) {
	if slices.ContainsFunc(ts.List, func(t Template) bool { return t.Head != "" }) {
		head = attribute[:strings.Index(attribute, ":")+1]
	}
	return head, attribute[len(head):]
}

func (ts *Templates) groupByPattern() {
	for i := range ts.List {
		t := &ts.List[i]
		if t.Edge {
			continue
		}
		t.group = slices.IndexFunc(ts.groups, func(g group) bool { return g.accepts(t) })
		if t.group < 0 {
			t.group = len(ts.groups)
			ts.groups = append(ts.groups, group{minShift: t.shift, maxShift: t.shift, base: ts.baseOf(t.pattern), pattern: t.pattern})
		}
		g := &ts.groups[t.group]
		g.members = append(g.members, member{i, t.shift})
		g.minShift = min(g.minShift, t.shift)
		g.maxShift = max(g.maxShift, t.shift)
	}
}

func (ts *Templates) baseOf(p pattern) int {
	if len(ts.fields) == 0 {
		return -1
	}
	base := 0 // any will do for a constant
	for k, part := range p.parts {
		if k > 0 && (part.row != 0 || ts.fields[part.field].base != base) {
			return -1
		}
		base = ts.fields[part.field].base
	}
	return base
}
