package features

import (
	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/vec"
)

// An Extractor numbers the attributes that templates give on a corpus. It
// spells out an attribute only the first time it sees it.
type Extractor struct {
	States, Edges *Registry

	templates *Templates
	heads     []int // of each template, in its registry
	caches    []groupCache
	perToken  int
	ids       []uint32
}

// A groupCache has an entry for each body seen in a group: the body's number,
// and then the attribute of each member. Both are Missing until first needed.
type groupCache struct {
	index   keys.Table
	entries []uint32
}

// NewExtractor returns an extractor that adds to the given registries.
func (ts *Templates) NewExtractor(states, edges *Registry) *Extractor {
	e := &Extractor{States: states, Edges: edges, templates: ts, caches: make([]groupCache, len(ts.Groups))}
	for _, t := range ts.List {
		if t.Edge {
			e.heads = append(e.heads, edges.Head(t.Head))
		} else {
			e.heads, e.perToken = append(e.heads, states.Head(t.Head)), e.perToken+1
		}
	}
	return e
}

// PerToken returns how many state attributes each token gets.
func (e *Extractor) PerToken() int { return e.perToken }

// StateIDs returns the state attributes of the sentence on a sheet, token by
// token. They are valid until the next call.
func (e *Extractor) StateIDs(s *Sheet) []uint32 {
	vec.Resize(&e.ids, s.n*e.perToken)
	column := 0
	for k := range e.caches {
		g, c := &e.templates.Groups[k], &e.caches[k]
		for i, key := range s.GroupKeys(g) {
			at := c.index.Intern(key, uint32(len(c.entries)))
			for len(c.entries) <= int(at)+len(g.Members) {
				c.entries = append(c.entries, keys.Missing)
			}
			entry := c.entries[at:]
			for m, member := range g.Members {
				t := i + g.MinShift - member.Shift
				if t < 0 || t >= s.n {
					continue
				}
				if entry[0] == keys.Missing {
					entry[0] = e.States.body(key, func(dst []byte) []byte { return s.AppendBody(dst, &e.templates.List[member.Template], t) })
				}
				if entry[1+m] == keys.Missing {
					entry[1+m] = e.States.attribute(e.heads[member.Template], entry[0])
				}
				e.ids[t*e.perToken+column+m] = entry[1+m]
			}
		}
		column += len(g.Members)
	}
	return e.ids
}

// AppendEdgeIDs appends the edge attributes at position t, which is not the first.
func (e *Extractor) AppendEdgeIDs(dst []uint32, s *Sheet, t int) []uint32 {
	for i := range e.templates.List {
		if template := &e.templates.List[i]; template.Edge {
			body := e.Edges.body(s.bodyKey(0, template, t), func(dst []byte) []byte { return s.AppendBody(dst, template, t) })
			dst = append(dst, e.Edges.attribute(e.heads[i], body))
		}
	}
	return dst
}
