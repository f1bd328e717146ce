package template

import (
	"math"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/internal/wire"
)

// A Table holds the weights of the state templates as tagging reads them, and a
// model file holds it as it is. It is immutable and safe to share.
//
// One look-up of a body gives the weights of every template in its group. They
// form a block of scores for the run of positions that see the body: the first
// row is for the position at the group's greatest shift.
type Table struct {
	templates      *Templates
	labels, stride int
	groups         []groupTable

	// With a step, the weights are whole multiples of it, in 16 bits. Without, they are float32.
	// A narrow table's are such that no token's sum needs more.
	step   float64
	narrow bool
	shorts []int16
	floats []float32
	// Dense blocks start at offsets up to lastDense; that at 0 is all zeros. A greater
	// offset counts on into sparse, which lists each weight with its cell.
	lastDense uint32
	sparse    []uint32
}

type groupTable struct {
	*group
	width               int        // of a block
	index               keys.Index // from a body to the offset of its block
	hasDense, hasSparse bool
	bodies              *wire.Set
}

// A sparse entry holds its cell in the low bits, with lastEntry set at the end of
// a block. A 16-bit weight lies above them, and a float32 follows in a word of its own.
const (
	lastEntry = 1 << 15
	cellMask  = lastEntry - 1
)

func newTable(ts *Templates, labels int, step float64) *Table {
	t := &Table{templates: ts, labels: labels, stride: vec.Stride(labels), step: step}
	for k := range ts.groups {
		t.groups = append(t.groups, groupTable{group: &ts.groups[k], width: ts.groups[k].rows() * t.stride})
	}
	return t
}

// MostLabels returns how many a table of these templates can have, for a sparse entry to hold its cell.
func (ts *Templates) MostLabels() int {
	rows := 1
	for k := range ts.groups {
		rows = max(rows, ts.groups[k].rows())
	}
	return lastEntry / rows / vec.Stride(1) * vec.Stride(1)
}

// widest returns the width of the widest block.
func (t *Table) widest() (width int) {
	for k := range t.groups {
		width = max(width, t.groups[k].width)
	}
	return width
}

// Compact reports whether the weights take 16 bits each.
func (t *Table) Compact() bool { return t.step != 0 }

// Narrow reports whether every sum of the weights takes 16 bits too.
func (t *Table) Narrow() bool { return t.narrow }

// Step returns what the weights of a compact table are multiples of.
func (t *Table) Step() float64 { return t.step }

// padding returns how many zeros follow the last dense block, so that one of any width fits at any offset.
func (t *Table) padding() int {
	if t.narrow {
		return t.widest() + vec.Overhang
	}
	return t.widest()
}

// readBlock sets block to the weights of a body.
func (t *Table) readBlock(block []float64, g *groupTable, body uint64) {
	clear(block)
	t.addBlocks(g, []uint32{g.index.Get(body)}, block, 0)
}

// Weight returns what a state template adds to a label's score at position at of
// the expander's sentence.
func (t *Table) Weight(e *Expander, template *Template, at, label int) float64 {
	g := &t.groups[template.group]
	block := make([]float64, g.width)
	t.readBlock(block, g, keys.KeyOf(string(e.appendBody(nil, template, at))))
	return block[(g.maxShift-template.shift)*t.stride+label]
}

// Each visits every attribute that has weights, with their labels, which rise.
// An attribute that several templates share is visited for each of them.
func (t *Table) Each(visit func(head, body string, labels []uint32, weights []float32)) error {
	var labels []uint32
	var weights []float32
	for k := range t.groups {
		g := &t.groups[k]
		bodies, err := g.bodies.Sorted()
		if err != nil {
			return err
		}
		block := make([]float64, g.width)
		for _, body := range bodies {
			t.readBlock(block, g, keys.Of(body).Key)
			for _, m := range g.members {
				labels, weights = labels[:0], weights[:0]
				for label, weight := range block[(g.maxShift-m.shift)*t.stride:][:t.labels] {
					if weight != 0 {
						labels = append(labels, uint32(label))
						weights = append(weights, float32(weight))
					}
				}
				if len(labels) > 0 {
					visit(t.templates.List[m.template].Head, body, labels, weights)
				}
			}
		}
	}
	return nil
}

// Store writes what LoadTable reads. The step of a narrow table is negated.
func (t *Table) Store(w *wire.Writer) {
	if t.narrow {
		w.Float64(-t.step)
	} else {
		w.Float64(t.step)
	}
	if t.Compact() {
		wire.Put(w, t.shorts)
	} else {
		wire.Put(w, t.floats)
	}
	wire.Put(w, t.sparse)
	for k := range t.groups {
		g := &t.groups[k]
		g.index.Store(w)
		w.Bool(g.hasDense)
		w.Bool(g.hasSparse)
		w.Set(g.bodies)
	}
}

// LoadTable reads the table of some templates, which uses the reader's memory.
// An index gives no offset whose block would end outside the arrays. The weights go
// unread, since a lattice refuses a score that is not a number.
func (ts *Templates) LoadTable(r *wire.Reader, labels int) *Table {
	step := r.Float64()
	t := newTable(ts, labels, math.Abs(step))
	t.narrow = step < 0
	if t.Compact() {
		t.shorts = wire.View[int16](r)
	} else {
		t.floats = wire.View[float32](r)
	}
	t.sparse = wire.View[uint32](r)
	lastDense := len(t.shorts) + len(t.floats) - t.padding()
	t.lastDense = uint32(lastDense)
	r.Require(lastDense >= 0 && t.step <= 1 && (!t.narrow || labels <= vec.MaxNarrowLabels))
	for k := range t.groups {
		g := &t.groups[k]
		g.index = keys.LoadIndex(r, lastDense+len(t.sparse))
		g.hasDense = r.Bool()
		g.hasSparse = r.Bool()
		if !g.hasSparse {
			g.index.Limit(t.lastDense)
		}
		g.bodies = r.Set()
	}
	return t
}
