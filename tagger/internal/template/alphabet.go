package template

import (
	"slices"

	"github.com/seqtag/seqtag/internal/keys"
)

// An Alphabet numbers attributes as they are first seen. Each is a head, such as
// "U01:", and a body, whose text is held once. The zero value is empty.
type Alphabet struct {
	heads []string

	bodies   keys.Table
	text     []byte
	textEnds []uint32
	latest   []uint32 // the last attribute of each body

	earlier []uint32 // for each attribute, the one before it with the same body
	headOf  []uint16
}

// Len returns the number of attributes.
func (a *Alphabet) Len() int { return len(a.headOf) }

// Add returns the number of an attribute.
func (a *Alphabet) Add(head, body string) uint32 {
	spell := func(dst []byte) []byte { return append(dst, body...) }
	return a.attribute(a.head(head), a.body(keys.Of(body).Key, spell))
}

// Seal frees the memory that only adding attributes needs. None may be added after it.
func (a *Alphabet) Seal() { a.bodies = keys.Table{} }

// Head returns the head of an attribute.
func (a *Alphabet) Head(id uint32) string { return a.heads[a.headOf[id]] }

// Each visits every attribute. Those that share a body come together. The body
// is valid until an attribute is added.
func (a *Alphabet) Each(visit func(id uint32, body []byte)) {
	for b := range a.textEnds {
		for id := a.latest[b]; id != keys.Missing; id = a.earlier[id] {
			visit(id, a.bodyText(b))
		}
	}
}

func (a *Alphabet) bodyText(b int) []byte {
	if b == 0 {
		return a.text[:a.textEnds[0]]
	}
	return a.text[a.textEnds[b-1]:a.textEnds[b]]
}

func (a *Alphabet) head(text string) int {
	i := slices.Index(a.heads, text)
	if i < 0 {
		i = len(a.heads)
		a.heads = append(a.heads, text)
	}
	return i
}

// body returns the number of a body, and has it spelt out only if it is new.
func (a *Alphabet) body(key uint64, spell func([]byte) []byte) uint32 {
	b := a.bodies.Intern(key, uint32(len(a.latest)))
	if int(b) == len(a.latest) {
		a.text = spell(a.text)
		a.textEnds = append(a.textEnds, uint32(len(a.text)))
		a.latest = append(a.latest, keys.Missing)
	}
	return b
}

func (a *Alphabet) attribute(head int, body uint32) uint32 {
	for id := a.latest[body]; id != keys.Missing; id = a.earlier[id] {
		if int(a.headOf[id]) == head {
			return id
		}
	}
	a.earlier = append(a.earlier, a.latest[body])
	a.headOf = append(a.headOf, uint16(head))
	a.latest[body] = uint32(len(a.headOf) - 1)
	return a.latest[body]
}
