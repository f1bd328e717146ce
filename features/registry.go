package features

import (
	"slices"

	"github.com/seqtag/seqtag/internal/keys"
)

// A Registry numbers attributes as they are first seen. The zero value is empty.
type Registry struct {
	heads []string

	bodies   keys.Table
	text     []byte
	textEnds []uint32
	latest   []uint32 // the last attribute of each body

	earlier []uint32 // for each attribute, the one before it with the same body
	headOf  []uint16
}

// Head returns the number that stands for a head.
func (r *Registry) Head(text string) int {
	i := slices.Index(r.heads, text)
	if i < 0 {
		i, r.heads = len(r.heads), append(r.heads, text)
	}
	return i
}

// HeadOf returns the head of an attribute.
func (r *Registry) HeadOf(id uint32) string { return r.heads[r.headOf[id]] }

// Len returns the number of attributes.
func (r *Registry) Len() int { return len(r.headOf) }

// Add returns the number of an attribute.
func (r *Registry) Add(head int, body string) uint32 {
	return r.attribute(head, r.body(keys.Of(body).Key, func(dst []byte) []byte { return append(dst, body...) }))
}

// body returns the number of a body, and has it spelt out only if it is new.
func (r *Registry) body(key uint64, spell func([]byte) []byte) uint32 {
	b := r.bodies.Intern(key, uint32(len(r.latest)))
	if int(b) == len(r.latest) {
		r.text = spell(r.text)
		r.textEnds, r.latest = append(r.textEnds, uint32(len(r.text))), append(r.latest, keys.Missing)
	}
	return b
}

func (r *Registry) attribute(head int, body uint32) uint32 {
	for id := r.latest[body]; id != keys.Missing; id = r.earlier[id] {
		if int(r.headOf[id]) == head {
			return id
		}
	}
	r.earlier, r.headOf = append(r.earlier, r.latest[body]), append(r.headOf, uint16(head))
	r.latest[body] = uint32(len(r.headOf) - 1)
	return r.latest[body]
}

// Names offers each attribute to keep, and lists those it accepts in that order.
func (r *Registry) Names(keep func(id uint32) bool) *Names {
	n := &Names{Heads: slices.Clone(r.heads), textStarts: []uint32{0}, firsts: []uint32{0}}
	text, start := make([]byte, 0, len(r.text)), uint32(0)
	for b, end := range r.textEnds {
		before := len(n.headOf)
		for id := r.latest[b]; id != keys.Missing; id = r.earlier[id] {
			if keep(id) {
				n.headOf = append(n.headOf, r.headOf[id])
			}
		}
		if len(n.headOf) > before {
			text = append(text, r.text[start:end]...)
			n.textStarts, n.firsts = append(n.textStarts, uint32(len(text))), append(n.firsts, uint32(len(n.headOf)))
		}
		start = end
	}
	n.text = string(text)
	return n
}
