package template

import (
	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/vec"
)

// An Extractor numbers the attributes that templates give on a corpus. It
// spells out an attribute only the first time it sees it.
type Extractor struct {
	states, edges *Alphabet

	templates *Templates
	heads     []int // of each template, in its alphabet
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

func (c *groupCache) entry(key uint64, members int) []uint32 {
	at := int(c.index.Intern(key, uint32(len(c.entries))))
	for len(c.entries) <= at+members {
		c.entries = append(c.entries, keys.Missing)
	}
	return c.entries[at:]
}

// NewExtractor returns an extractor that adds to the given alphabets.
func (ts *Templates) NewExtractor(states, edges *Alphabet) *Extractor {
	x := &Extractor{states: states, edges: edges, templates: ts, caches: make([]groupCache, len(ts.groups))}
	for _, t := range ts.List {
		if t.Edge {
			x.heads = append(x.heads, edges.head(t.Head))
		} else {
			x.heads = append(x.heads, states.head(t.Head))
			x.perToken++
		}
	}
	return x
}

// PerToken returns how many state attributes each token gets.
func (x *Extractor) PerToken() int { return x.perToken }

// StateIDs returns the state attributes of the expander's sentence, token by
// token. They are valid until the next call.
func (x *Extractor) StateIDs(e *Expander) []uint32 {
	vec.Resize(&x.ids, e.n*x.perToken)
	column := 0
	for k := range x.caches {
		g := &x.templates.groups[k]
		e.groupKeys(vec.Resize(&e.hashes, e.anchors(g)), g)
		for i, key := range e.hashes {
			entry := x.caches[k].entry(key, len(g.members))
			for m, member := range g.members {
				t := i + g.minShift - member.shift
				if t < 0 || t >= e.n {
					continue
				}
				if entry[0] == keys.Missing {
					template := &x.templates.List[member.template]
					entry[0] = x.states.body(key, func(dst []byte) []byte { return e.appendBody(dst, template, t) })
				}
				if entry[1+m] == keys.Missing {
					entry[1+m] = x.states.attribute(x.heads[member.template], entry[0])
				}
				x.ids[t*x.perToken+column+m] = entry[1+m]
			}
		}
		column += len(g.members)
	}
	return x.ids
}

// AppendEdgeIDs appends the edge attributes at position t, which is not the first.
func (x *Extractor) AppendEdgeIDs(dst []uint32, e *Expander, t int) []uint32 {
	for i := range x.templates.List {
		if template := &x.templates.List[i]; template.Edge {
			body := x.edges.body(e.bodyKey(0, template, t), func(dst []byte) []byte { return e.appendBody(dst, template, t) })
			dst = append(dst, x.edges.attribute(x.heads[i], body))
		}
	}
	return dst
}
