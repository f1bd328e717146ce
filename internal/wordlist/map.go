package wordlist

import (
	"slices"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/wire"
)

// A Map gives each of many words one of a few values. It keeps the words' keys alone.
type Map struct {
	Index  keys.Index // to a place in Values, from 1
	Values []string
}

// Find returns the value of the word that has a key.
func (m *Map) Find(key uint64) (value string, found bool) {
	if number := m.Index.Get(key); number > 0 {
		return m.Values[number-1], true
	}
	return "", false
}

// Equal reports whether two maps were built alike.
func (m *Map) Equal(other *Map) bool {
	return slices.Equal(m.Values, other.Values) && m.Index.Equal(&other.Index)
}

// Store writes what LoadMap reads.
func (m *Map) Store(w *wire.Writer) {
	w.Texts(m.Values)
	m.Index.Store(w)
}

// LoadMap reads a map, which uses the reader's memory.
func LoadMap(r *wire.Reader) Map {
	values := r.Texts()
	return Map{keys.LoadIndex(r, len(values)), values}
}

// A MapBuilder makes a Map. The zero value is empty.
type MapBuilder struct {
	keys    []uint64
	numbers []uint32
	values  []string
	places  keys.Table // of values
}

// Add gives a word a value, unless it has one.
func (b *MapBuilder) Add(key uint64, value string) {
	place := b.places.Intern(keys.Of(value).Key, uint32(len(b.values)))
	if int(place) == len(b.values) {
		b.values = append(b.values, value)
	}
	b.keys = append(b.keys, key)
	b.numbers = append(b.numbers, place+1)
}

// Build returns the map.
func (b *MapBuilder) Build() Map { return Map{keys.NewIndex(b.keys, b.numbers), b.values} }
