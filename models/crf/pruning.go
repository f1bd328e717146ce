package crf

import (
	"math"
	"slices"
	"sync"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/models/lattice"
)

// A Pruning is what a model with many labels has in place of a table of transitions.
// A cheap pass cuts each position's labels to a few candidates, and the lattice has only those.
//
// Labels may share parts, as "Case=Nom|Number=Sing" and "Case=Nom|Number=Plur" do. The
// model's cells are then parts, and a label scores the sum of its own. Otherwise each label is a cell.
type Pruning struct {
	Labels, Cells int
	Parts         [][]uint32 // of each label; nil if they share none

	classes      [][]int
	biases       []float32
	moves        []row // from each cell to the next
	greatestBias float64
	every        []int
	shelves      []func() *shelf // for each class, and then for every label
}

// PrunedWeights are those of a Pruning.
type PrunedWeights struct {
	// Classes has the labels that a position of each class can take. One of any other class can take all.
	Classes [][]int
	Biases  []float32 // of the first labels, if they share parts
	Moves   Weights   // from each cell to the next
}

// NewPruning returns one for labels with these parts, which may be nil.
func NewPruning(labels int, parts [][]uint32, w PrunedWeights) *Pruning {
	p := &Pruning{Labels: labels, Cells: labels, Parts: parts, classes: w.Classes, every: make([]int, labels)}
	for label := range p.every {
		p.every[label] = label
	}
	if parts != nil {
		p.Cells = CountCells(parts)
		p.biases = make([]float32, labels)
		copy(p.biases, w.Biases)
		p.greatestBias = float64(slices.Max(p.biases))
		for _, labels := range append(slices.Clip(w.Classes), p.every) {
			p.shelves = append(p.shelves, sync.OnceValue(func() *shelf { return newShelf(labels, parts) }))
		}
	}
	p.moves = rowsOf(&w.Moves, p.Cells, p.Cells)
	return p
}

// CountCells returns how many different parts some labels have.
func CountCells(parts [][]uint32) int { return 1 + int(slices.Max(slices.Concat(parts...))) }

// Weights returns what NewPruning takes.
func (p *Pruning) Weights() PrunedWeights {
	return PrunedWeights{p.classes, p.biases, weightsOf(p.moves)}
}

// Bias returns what a label scores besides its cells.
func (p *Pruning) Bias(label int) float64 {
	if p.Parts == nil {
		return 0
	}
	return float64(p.biases[label])
}

// CellsOf returns those whose scores a label sums.
func (p *Pruning) CellsOf(label int) []uint32 {
	if p.Parts == nil {
		return []uint32{uint32(label)}
	}
	return p.Parts[label]
}

// Move returns the score of one label after another.
func (p *Pruning) Move(previous, next int) (score float64) {
	if p.Parts == nil {
		return p.moves[previous].at(uint32(next))
	}
	for _, from := range p.Parts[previous] {
		row := &p.moves[from]
		for _, to := range p.Parts[next] {
			score += row.at(to)
		}
	}
	return score
}

func (p *Pruning) state(cells []float64, label int) float64 {
	if p.Parts == nil {
		return cells[label]
	}
	score := float64(p.biases[label])
	for _, part := range p.Parts[label] {
		score += cells[part]
	}
	return score
}

// limits returns how many candidates a position has at most, and how far below the best one may lie.
// Moves between labels that share parts count for less and cost more, so few rivals are worth keeping.
func (p *Pruner) limits() (most int, beam float64) {
	switch {
	case p.Parts == nil:
		return 12, 7
	case p.isLearning:
		return 10, 5
	}
	return 8, 4
}

// leaders is how many candidates lend their moves to the labels of the next position.
const leaders = 3

// A Pruner fills a lattice with candidates, a position at a time. It serves one goroutine and one Pruning.
type Pruner struct {
	*Pruning
	lattice *lattice.Sparse
	allowed func(previous, next int) bool
	left    int // positions still to come

	labels   []int     // the candidates of the last position, the most promising first
	promises []float64 // of each of them
	floor    float64   // what that of a further one must exceed
	scores   []float64
	sums     []float64

	// A move between labels of several parts is a long sum, so it is remembered unless the weights are changing.
	isLearning bool
	knownMoves []struct {
		pair  int // from 1
		score float64
	}
}

// Reset starts on a sequence of n positions. Allowed is as in Model.Chain.
func (p *Pruner) Reset(l *lattice.Sparse, n int, allowed func(previous, next int) bool) {
	l.Reset(p.Labels)
	if p.Parts != nil && !p.isLearning {
		vec.Resize(&p.knownMoves, 1<<13)
	}
	p.lattice, p.left, p.allowed = l, n, allowed
	p.labels, p.promises = p.labels[:0], p.promises[:0]
}

// Add takes the score of each cell at the next position. Its candidates are the most promising
// among some labels, or if there are none those of its class, and any that are to be kept besides.
func (p *Pruner) Add(cells []float64, class int, among, kept []int) {
	isFirst := len(p.labels) == 0
	p.left--
	if class < 0 || class >= len(p.classes) || len(p.classes[class]) == 0 {
		class = len(p.classes)
	}
	switch {
	case len(among) > 0:
		p.choose(cells, among)
	case p.Parts != nil:
		p.chooseFrom(cells, p.shelves[class]())
	case class < len(p.classes):
		p.choose(cells, p.classes[class])
	default:
		p.choose(cells, p.every)
	}
	for _, label := range kept {
		if !slices.Contains(p.labels, label) {
			p.labels = append(p.labels, label)
		}
	}
	p.scores = p.scores[:0]
	for _, label := range p.labels {
		score := p.state(cells, label)
		if p.allowed != nil && (isFirst && !p.allowed(-1, label) || p.left == 0 && !p.allowed(label, -1)) {
			score = math.Inf(-1)
		}
		p.scores = append(p.scores, score)
	}
	p.lattice.Add(p.labels, p.scores, p.move)
}

func (p *Pruner) move(previous, next int) float64 {
	if p.allowed != nil && !p.allowed(previous, next) {
		return math.Inf(-1)
	}
	if p.Parts == nil || p.isLearning {
		return p.Move(previous, next)
	}
	pair := previous*p.Labels + next + 1
	known := &p.knownMoves[keys.Mix(uint64(pair))%uint64(len(p.knownMoves))]
	if known.pair != pair {
		known.pair, known.score = pair, p.Move(previous, next)
	}
	return known.score
}

// choose leaves the candidates in p.labels. A label's promise is its state and, unless labels share parts,
// any favourable move from a leading candidate, since the inside of a span may show nothing of its type.
func (p *Pruner) choose(cells []float64, among []int) {
	promises := append(p.sums[:0], cells...)
	if p.Parts != nil {
		promises = vec.Resize(&promises, p.Labels)
		for _, label := range among {
			promises[label] = p.state(cells, label)
		}
	}
	for k := 0; p.Parts == nil && k < min(len(p.promises), leaders); k++ {
		row, lag := &p.moves[p.labels[k]], p.promises[0]-p.promises[k]
		for i, weight := range row.weights {
			if gain := float64(weight) - lag; gain > 0 {
				next := row.cell(i)
				promises[next] = max(promises[next], cells[next]+gain)
			}
		}
	}
	p.sums = promises
	p.begin(among[0], promises[among[0]])
	for _, label := range among[1:] {
		if promises[label] > p.floor {
			p.consider(label, promises[label])
		}
	}
}

// chooseFrom is choose for the labels of a shelf.
func (p *Pruner) chooseFrom(cells []float64, s *shelf) {
	sums := vec.Resize(&p.sums, len(s.heads)+len(s.tails))
	heads, tails := sums[:len(s.heads)], sums[len(s.heads):]
	s.heads.sum(heads, cells)
	bestRest, first := s.tails.sum(tails, cells)+p.greatestBias, -1
	for head, members := range s.members {
		if len(members) > 0 && (first < 0 || heads[head] > heads[first]) {
			first = head
		}
	}
	promise := func(head int, m shelved) float64 { return heads[head] + tails[m.tail] + float64(p.biases[m.label]) }
	considerAll := func(head int, members []shelved) {
		for _, m := range members {
			if promise := promise(head, m); promise > p.floor {
				p.consider(m.label, promise)
			}
		}
	}
	p.begin(s.members[first][0].label, promise(first, s.members[first][0]))
	considerAll(first, s.members[first][1:])
	for head, members := range s.members {
		if heads[head]+bestRest > p.floor && head != first {
			considerAll(head, members)
		}
	}
}

// begin makes a label the only candidate, so that there is one whatever the scores.
func (p *Pruner) begin(label int, promise float64) {
	p.labels, p.promises = append(p.labels[:0], label), append(p.promises[:0], promise)
	_, beam := p.limits()
	p.floor = promise - beam
}

// consider adds a candidate whose promise is above the floor, and drops those that it leaves behind.
func (p *Pruner) consider(label int, promise float64) {
	at := len(p.labels)
	for at > 0 && p.promises[at-1] < promise {
		at--
	}
	p.labels, p.promises = slices.Insert(p.labels, at, label), slices.Insert(p.promises, at, promise)
	most, beam := p.limits()
	p.floor = p.promises[0] - beam
	n := min(len(p.labels), most)
	for n > 1 && p.promises[n-1] <= p.floor {
		n--
	}
	p.labels, p.promises = p.labels[:n], p.promises[:n]
	if n == most {
		p.floor = p.promises[n-1]
	}
}
