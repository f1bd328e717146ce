package features

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/wire"
)

// Names lists attributes by number, each as a head and a body. Attributes that
// share a body are neighbours, and its text is held once. It is immutable.
type Names struct {
	Heads []string

	text       string
	textStarts []uint32 // body b is text[textStarts[b]:textStarts[b+1]]
	firsts     []uint32 // and its attributes are those from firsts[b] to firsts[b+1]
	headOf     []uint16
}

// Len returns the number of attributes.
func (n *Names) Len() int { return len(n.headOf) }

// Bodies returns the number of different bodies.
func (n *Names) Bodies() int { return max(len(n.firsts)-1, 0) }

// Body returns the text of a body, and the numbers of its attributes, from first up to end.
func (n *Names) Body(b int) (text string, first, end uint32) {
	return n.text[n.textStarts[b]:n.textStarts[b+1]], n.firsts[b], n.firsts[b+1]
}

// Head returns the place of an attribute's head in Heads.
func (n *Names) Head(id uint32) int { return int(n.headOf[id]) }

// Name returns the text of an attribute.
func (n *Names) Name(id uint32) string {
	next, _ := slices.BinarySearch(n.firsts, id+1)
	body, _, _ := n.Body(next - 1)
	return n.Heads[n.headOf[id]] + body
}

// Index returns a table from the key of each attribute's text to its number.
func (n *Names) Index() keys.Table {
	index, heads := keys.NewTable(n.Len()), valuesOf(n.Heads)
	for b := range n.Bodies() {
		text, first, end := n.Body(b)
		body := keys.Of(text)
		for id := first; id < end; id++ {
			index.Intern(body.After(heads[n.headOf[id]].Key), id)
		}
	}
	return index
}

// Encode writes what DecodeNames reads.
func (n *Names) Encode(w *wire.Writer) {
	w.Texts(n.Heads)
	w.Text(n.text)
	w.Int(n.Bodies())
	w.Int(n.Len())
	for b := range n.Bodies() {
		text, first, end := n.Body(b)
		w.Int(len(text))
		w.Int(int(end - first))
		for _, head := range n.headOf[first:end] {
			w.Int(int(head))
		}
	}
}

// DecodeNames reads a list of attributes.
func DecodeNames(r *wire.Reader) *Names {
	n := &Names{Heads: r.Texts(), text: r.Text()}
	bodies, attributes := r.Count(3), r.Count(1)
	n.textStarts, n.firsts, n.headOf = make([]uint32, bodies+1), make([]uint32, bodies+1), make([]uint16, 0, attributes)
	for b, at := 0, 0; b < bodies; b++ {
		at += r.Index(len(n.text) - at + 1)
		for range r.Count(1) {
			n.headOf = append(n.headOf, uint16(r.Index(min(len(n.Heads), math.MaxUint16))))
		}
		n.textStarts[b+1], n.firsts[b+1] = uint32(at), uint32(len(n.headOf))
	}
	if len(n.headOf) != attributes {
		r.Fail()
	}
	return n
}
