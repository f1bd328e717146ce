package encoder

import (
	"fmt"
	"slices"

	"github.com/seqtag/seqtag/internal/neural"
)

// A shape holds an encoder's sizes.
type shape struct {
	vocabulary int
	positions  int // of a window, with Start and End
	depth      int
	width      int
	heads      int
	inner      int // the width of the feed-forward layers
	epsilon    float32
}

// maxPositions bounds the memory of a pass, and attention's cost for a piece.
const maxPositions = 512

func (s shape) check() error {
	for _, size := range []struct {
		name               string
		value, least, most int
	}{
		{"number of pieces", s.vocabulary, 1, 1 << 20},
		{"number of positions", s.positions, 3, maxPositions},
		{"number of layers", s.depth, 1, 64},
		{"width", s.width, 1, 1 << 12},
		{"number of heads", s.heads, 1, 64},
		{"feed-forward width", s.inner, 1, 1 << 14},
	} {
		if size.value < size.least || size.value > size.most {
			return fmt.Errorf("the %s is %d, and must be from %d to %d", size.name, size.value, size.least, size.most)
		}
	}
	if s.width%s.heads != 0 {
		return fmt.Errorf("a width of %d cannot be shared among %d heads", s.width, s.heads)
	}
	if !(s.epsilon > 0 && s.epsilon < 1) {
		return fmt.Errorf("the layer norms' epsilon is %g, and must be between 0 and 1", s.epsilon)
	}
	return nil
}

// resolve checks options against the shape, and fills in their default.
func (s shape) resolve(o Options) (Options, error) {
	o.Layers = slices.Clone(o.Layers)
	if len(o.Layers) == 0 {
		o.Layers = []int{s.depth}
	}
	previous := 0
	for _, n := range o.Layers {
		if n <= previous || n > s.depth {
			return o, fmt.Errorf("the layers %v must rise, from 1 to %d at most", o.Layers, s.depth)
		}
		previous = n
	}
	return o, s.checkPieces(o.Start, o.End)
}

// The kernels take whole panels and blocks, so other sizes are padded with zeros.

func (s shape) paddedHead() int { return neural.Pad(s.width/s.heads, neural.Panel) }

// padded returns the widths of the state, of all heads together and of the
// feed-forward layers.
func (s shape) padded() (width, mixed, inner int) {
	return neural.Pad(s.width, neural.Block), neural.Pad(s.heads*s.paddedHead(), neural.Block), neural.Pad(s.inner, neural.Block)
}
