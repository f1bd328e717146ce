package template

import "github.com/seqtag/seqtag/internal/keys"

// An inventory numbers the different values of a root view: its types. The tokens
// outside the sentence come first.
type inventory struct {
	index     keys.Table
	size, old int      // the number of types, and of those from earlier sentences
	ids       []uint32 // token t is at t + the templates' reach
	keys      []uint64 // of the types, but for those outside the sentence
	kept      []int    // the views whose values are remembered
	values    []value  // by type, then by kept view
	arena     []byte   // the text of the values

	early  extent // the types that came first
	prunes int
}

// An extent is how much an inventory held at some time.
type extent struct{ size, keys, arena int }

const (
	defaultMaxTypes = 1 << 16
	maxArena        = 1 << 22
	// Now and then the early types go too, in case the text has changed its subject or its language.
	prunesPerRenewal = 32
)

// makeRoom drops types once there are too many. A text shows its common words
// early, so it is the late types that go.
func (types *inventory) makeRoom(maxTypes int) {
	switch {
	case len(types.arena) > maxArena:
		types.shrinkTo(extent{})
	case types.size > maxTypes:
		types.prunes++
		if types.prunes%prunesPerRenewal == 0 {
			types.early = extent{}
		}
		types.shrinkTo(types.early)
	case types.size <= maxTypes-maxTypes/4:
		types.early = extent{types.size, len(types.keys), len(types.arena)}
	}
}

func (types *inventory) shrinkTo(early extent) {
	types.early = early
	types.size = early.size
	types.keys = types.keys[:early.keys]
	types.values = types.values[:early.size*len(types.kept)]
	types.arena = types.arena[:early.arena]
	types.index.Clear()
	for i, key := range types.keys {
		types.index.Intern(key, uint32(early.size-early.keys+i))
	}
}
