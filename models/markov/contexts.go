package markov

const (
	// root is the empty context. The contexts of one state follow it, in order.
	root = 0
	// opening stands before the first state of a sequence.
	opening = -1

	pageSize = 1 << 12
)

// A history is a context and its row.
type history struct {
	extension
	suffix     int32 // the context without its oldest state
	firstChild int32 // the first context to extend it, or root
	shares
}

// shares say what follows a context.
type shares struct {
	from, to         int32 // its part of the chain's followers and next
	shorter, uniform float64
}

// An extension is a context followed by one more state.
type extension struct{ prefix, newest int32 }

// A contextTree numbers contexts. Every part of a context is a context too, with a lower number.
//
// A book has millions, and nearly all of them were seen once. So a context holds its first
// extension itself, which spares most searches of a huge map, and pages spare copying as they grow.
type contextTree struct {
	pages         [][]history
	size          int32
	laterChildren map[extension]int32
}

func newContextTree(states int) contextTree {
	t := contextTree{laterChildren: map[extension]int32{}}
	t.add(history{shares: shares{uniform: 1}})
	for state := int32(opening); int(state) < states; state++ {
		t.add(history{extension: extension{root, state}, shares: shares{shorter: 1}})
	}
	return t
}

func (t *contextTree) at(id int32) *history {
	return &t.pages[uint32(id)/pageSize][uint32(id)%pageSize]
}

func (t *contextTree) add(h history) (id int32) {
	if t.size%pageSize == 0 {
		t.pages = append(t.pages, make([]history, 0, min(t.size, pageSize)))
	}
	page := &t.pages[len(t.pages)-1]
	*page = append(*page, h)
	t.size++
	return t.size - 1
}

// find returns the context that adds state to prefix, or root if there is none.
func (t *contextTree) find(prefix, state int32) int32 {
	if prefix == root {
		return 1 + state - opening
	}
	if child := t.at(prefix).firstChild; child == root || t.at(child).newest == state {
		return child
	}
	return t.laterChildren[extension{prefix, state}]
}

// extend is find, but adds what is missing. A new context defers wholly to its suffix.
func (t *contextTree) extend(prefix, state int32) int32 {
	if id := t.find(prefix, state); id != root {
		return id
	}
	key := extension{prefix, state}
	id := t.add(history{extension: key, suffix: t.extend(t.at(prefix).suffix, state), shares: shares{shorter: 1}})
	if h := t.at(prefix); h.firstChild == root {
		h.firstChild = id
	} else {
		t.laterChildren[key] = id
	}
	return id
}

// advance returns the longest known context once state has followed id.
func (t *contextTree) advance(id, state int32) int32 {
	for ; ; id = t.at(id).suffix {
		if longer := t.find(id, state); longer != root {
			return longer
		}
	}
}

func (t *contextTree) first() int32 { return t.find(root, opening) }
