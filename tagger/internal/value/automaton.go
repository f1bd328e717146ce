package value

import (
	"cmp"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"
)

// An automaton matches many regular expressions at once, with one look-up for each
// character. Package regexp is too slow to try at every word, and gives no shorter
// match when a check refuses the longest. States are made when a text first needs them.
type automaton struct {
	programs []*syntax.Prog
	classes  [1 << 16]uint16 // of each character; 0 for those that no expression has
	runes    []rune          // one of each class
	start    *state

	mu        sync.Mutex
	states    map[string]*state
	visits    int32     // the calls of stateOf
	lastVisit [][]int32 // of each instruction
}

type state struct {
	threads []thread
	matched []int // the expressions that end here, in order
	next    []atomic.Pointer[state]
}

// A thread is an instruction that waits for a character.
type thread struct {
	program int
	pc      uint32
}

// newAutomaton takes expressions without anchors or negated classes. In alike, the
// second character of each pair is read as the first.
func newAutomaton(expressions []string, alike []rune) *automaton {
	a := &automaton{runes: []rune{0}, states: map[string]*state{}}
	var threads []thread
	for i, expression := range expressions {
		parsed, _ := syntax.Parse(expression, syntax.Perl) // a test compiles each
		program, _ := syntax.Compile(parsed.Simplify())
		a.programs = append(a.programs, program)
		a.lastVisit = append(a.lastVisit, make([]int32, len(program.Inst)))
		threads = append(threads, thread{i, uint32(program.Start)})
		for _, r := range expression {
			a.addClass(r)
		}
	}
	for r := range rune(unicode.MaxASCII) {
		a.addClass(r)
	}
	for pair := range slices.Chunk(alike, 2) {
		a.classes[pair[1]] = a.classes[pair[0]]
	}
	a.start = a.stateOf(threads)
	return a
}

func (a *automaton) addClass(r rune) {
	if a.classes[r] == 0 {
		a.classes[r] = uint16(len(a.runes))
		a.runes = append(a.runes, r)
	}
}

// A match is an expression, and where it ends.
type match struct{ expression, end int }

// appendMatches appends those that start at text[i]. The longest comes last, and of
// those that are as long, the first expression.
func (a *automaton) appendMatches(dst []match, text string, i int) []match {
	for s := a.start; i < len(text) && len(s.threads) > 0; {
		r, size := utf8.DecodeRuneInString(text[i:])
		if int(r) >= len(a.classes) || a.classes[r] == 0 {
			break
		}
		i += size
		next := s.next[a.classes[r]].Load()
		if next == nil {
			next = a.step(s, a.classes[r])
		}
		s = next
		for _, expression := range slices.Backward(s.matched) {
			dst = append(dst, match{expression, i})
		}
	}
	return dst
}

func (a *automaton) step(from *state, class uint16) *state {
	a.mu.Lock()
	defer a.mu.Unlock()
	var threads []thread
	for _, t := range from.threads {
		if inst := &a.programs[t.program].Inst[t.pc]; takes(inst, a.runes[class]) {
			threads = append(threads, thread{t.program, inst.Out})
		}
	}
	to := a.stateOf(threads)
	from.next[class].Store(to)
	return to
}

// takes spares a Han character the slow search of a letter's other cases.
func takes(inst *syntax.Inst, r rune) bool {
	if len(inst.Rune) == 1 && isHan(r) {
		return inst.Rune[0] == r
	}
	return inst.MatchRune(r)
}

// stateOf follows some threads as far as they go without a character.
func (a *automaton) stateOf(threads []thread) *state {
	s := new(state)
	a.visits++
	for i := 0; i < len(threads); i++ {
		t := threads[i]
		if a.lastVisit[t.program][t.pc] == a.visits {
			continue
		}
		a.lastVisit[t.program][t.pc] = a.visits
		switch inst := &a.programs[t.program].Inst[t.pc]; inst.Op {
		case syntax.InstAlt:
			threads = append(threads, thread{t.program, inst.Out}, thread{t.program, inst.Arg})
		case syntax.InstNop, syntax.InstCapture:
			threads = append(threads, thread{t.program, inst.Out})
		case syntax.InstMatch:
			s.matched = append(s.matched, t.program)
		default:
			s.threads = append(s.threads, t)
		}
	}
	slices.Sort(s.matched)
	slices.SortFunc(s.threads, func(x, y thread) int { return cmp.Compare(x.number(), y.number()) })
	key := s.key()
	if a.states[key] == nil {
		s.next = make([]atomic.Pointer[state], len(a.runes))
		a.states[key] = s
	}
	return a.states[key]
}

func (t thread) number() uint64 { return uint64(t.program)<<32 | uint64(t.pc) }

func (s *state) key() string {
	var key []byte
	for _, t := range s.threads {
		key = binary.AppendUvarint(key, t.number())
	}
	for _, program := range s.matched {
		key = binary.AppendUvarint(key, thread{program: program}.number()) // no thread waits at 0
	}
	return string(key)
}
