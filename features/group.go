package features

import (
	"slices"
	"strings"

	"github.com/seqtag/seqtag/internal/keys"
)

// A part is one macro of a template.
type part struct{ view, row int }

// A pattern spells literals[0], parts[0], literals[1], and so on.
type pattern struct {
	literals []string
	terms    []keys.Term // of the literals
	parts    []part
}

// A Group is the templates whose bodies are one pattern at different rows, such
// as U1:%x[-1,0] and U2:%x[0,0]. The body at one place, the anchor, is that of
// each member at the position anchor − shift.
type Group struct {
	Members            []Member
	MinShift, MaxShift int
	// Root is the root view whose type at the anchor decides the body, or -1 if
	// the body looks at more than that.
	Root    int
	pattern pattern
}

// A Member is a template in a Group.
type Member struct{ Template, Shift int }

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

func (ts *Templates) group() {
	for i, t := range ts.List {
		if t.Edge {
			continue
		}
		k := slices.IndexFunc(ts.Groups, func(g Group) bool {
			return slices.Equal(g.pattern.literals, t.pattern.literals) && slices.Equal(g.pattern.parts, t.pattern.parts)
		})
		if k < 0 {
			k, ts.Groups = len(ts.Groups), append(ts.Groups, Group{MinShift: t.shift, MaxShift: t.shift, Root: ts.rootOf(t.pattern), pattern: t.pattern})
		}
		g := &ts.Groups[k]
		g.Members = append(g.Members, Member{i, t.shift})
		g.MinShift, g.MaxShift = min(g.MinShift, t.shift), max(g.MaxShift, t.shift)
	}
}

func (ts *Templates) rootOf(p pattern) int {
	if len(ts.views) == 0 {
		return -1
	}
	root := 0 // any will do for a constant
	for k, part := range p.parts {
		if k > 0 && (part.row != 0 || ts.views[part.view].root != root) {
			return -1
		}
		root = ts.views[part.view].root
	}
	return root
}
