package hmm

import (
	"errors"
	"fmt"
	"math"

	"github.com/seqtag/seqtag/internal/stochastic"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/models/lattice"
)

// A Sequence is a run of observations: Symbols for a discrete model, or Values
// for a Gaussian one.
type Sequence struct {
	// Symbols has one for each step; "" is a missing observation.
	Symbols []string
	// Values has a row for each step and a value for each dimension; NaN is missing.
	Values [][]float64
	// States is nil, or has the known state of each step and "" where it is
	// unknown. Only paths through the known states count, so a likelihood is then
	// that of the observations and those states together.
	States []string
}

// Scalars makes a sequence of one number a step.
func Scalars(values ...float64) Sequence { return Sequence{Values: splitRows(values, 1, 1)} }

// Len returns the number of steps.
func (s Sequence) Len() int { return max(len(s.Symbols), len(s.Values)) }

// A PositionError reports a step that the model cannot read or cannot produce.
// Its Sequence is the index among those given to Fit, and otherwise 0.
type PositionError = stochastic.PositionError

// An alphabet says what a model's sequences may hold.
type alphabet struct {
	states, symbols map[string]int
	dimensions      int // 0 in a discrete model
}

// unknown marks a missing symbol or a state that is not pinned.
const unknown = -1

// encoded is a checked Sequence, with numbers for names.
type encoded struct {
	index   int
	steps   int
	symbols []int32
	values  []float64 // a row for each step
	pins    []int32   // nil if no state is known

	patterns func() []*pattern // of the gaps in values
}

func (s *encoded) pin(t int) int {
	if s.pins == nil {
		return unknown
	}
	return int(s.pins[t])
}

func (s *encoded) errorAt(t int, format string, args ...any) error {
	return stochastic.ErrorAt(s.index, t, format, args...)
}

func (a alphabet) encode(s Sequence, index int) (e *encoded, err error) {
	e = &encoded{index: index, steps: s.Len()}
	switch {
	case a.dimensions > 0 && len(s.Symbols) > 0:
		return nil, errors.New("the model is Gaussian: give it numbers, not symbols")
	case a.dimensions == 0 && len(s.Values) > 0:
		return nil, errors.New("the model is discrete: give it symbols, not numbers")
	case len(s.States) > 0 && len(s.States) != e.steps:
		return nil, fmt.Errorf("a sequence has %d observations and %d states: give one for each, or none", e.steps, len(s.States))
	case e.steps > maxCells/len(a.states):
		return nil, e.errorAt(maxCells/len(a.states), "the sequence is too long for %d states: split it", len(a.states))
	}
	if e.symbols, err = e.number(s.Symbols, a.symbols, "symbol"); err != nil {
		return nil, err
	}
	if e.pins, err = e.number(s.States, a.states, "state"); err != nil {
		return nil, err
	}
	for t, row := range s.Values {
		if len(row) != a.dimensions {
			return nil, e.errorAt(t, "the model needs a value for each dimension: %d, not %d", a.dimensions, len(row))
		}
		for _, v := range row {
			if math.Abs(v) > maxValue {
				return nil, e.errorAt(t, "%v is beyond ±%v: rescale the data, or mark the value as missing", v, maxValue)
			}
		}
		e.values = append(e.values, row...)
	}
	if a.dimensions > 0 {
		e.patterns = patternsOnce(e.values, a.dimensions)
	}
	return e, nil
}

func (s *encoded) number(names []string, index map[string]int, kind string) ([]int32, error) {
	if len(names) == 0 {
		return nil, nil
	}
	ids := make([]int32, len(names))
	for t, name := range names {
		id, ok := index[name]
		if name == "" {
			id = unknown
		} else if !ok {
			return nil, s.errorAt(t, "the model has no %s %q: correct it, or add it to the model", kind, name)
		}
		ids[t] = int32(id)
	}
	return ids, nil
}

// fill puts a sequence's scores in l.
func (m *Model) fill(l *lattice.Lattice, s *encoded) {
	l.Reset(m.chain, s.steps)
	m.emitter.score(l, s)
	for t, pin := range s.pins {
		if pin != unknown {
			l.Allow(t, int(pin))
		}
	}
}

// load is fill with each step's best density taken out. Left in, a far outlier's
// would round away the differences between paths at every later step. The offset
// must be added to the score of any path.
func (m *Model) load(l *lattice.Lattice, s *encoded) (offset float64) {
	m.fill(l, s)
	if m.dimensions == 0 || s.steps == 0 {
		return 0
	}
	return vec.ShiftRows(l.States(), l.States(), m.chain.Stride())
}

// A trellis is a lattice loaded with one sequence.
type trellis struct {
	lattice.Lattice
	*encoded
	offset float64
}

func (m *Model) newTrellis(s Sequence) (*trellis, error) {
	e, err := m.encode(s, 0)
	if err != nil {
		return nil, err
	}
	tr := &trellis{encoded: e}
	tr.offset = m.load(&tr.Lattice, e)
	return tr, nil
}

func (m *Model) table(s *encoded, kind lattice.TableKind) [][]float64 {
	var l lattice.Lattice
	m.fill(&l, s)
	return l.Table(kind)
}

// explain words the lattice's refusal in the model's terms.
func (m *Model) explain(err error, s *encoded) error {
	impossible, ok := errors.AsType[*lattice.ImpossibleError](err)
	if !ok {
		return err
	}
	t, what := impossible.Position, "this observation"
	if s.symbols != nil && s.symbols[t] != unknown {
		what = fmt.Sprintf("%q", m.p.Symbols[s.symbols[t]])
	}
	if pin := s.pin(t); pin != unknown {
		what += fmt.Sprintf(" in state %q", m.p.States[pin])
	}
	return s.errorAt(t, "%s is impossible here: every path to it crosses a 0 in the model", what)
}
