package mlp

import (
	"math"
	"math/rand/v2"

	"github.com/seqtag/seqtag/internal/neural"
	"github.com/seqtag/seqtag/internal/parallel"
)

const panelSize = neural.Panel

// A layer is a matrix of weights, with the batch that is passing through it. Its outputs
// are split into panels, each of which stays in the cache of the worker that takes it.
type layer struct {
	inputs, outputs int
	panels          []panel
	rows, steps     int
	batch, byInput  []float32 // the inputs with a row for each example, and transposed
}

type panel struct {
	weights, gradient, momentum []float32 // a row for each input
	squares                     []float32 // of the gradient, averaged over each row
	signals                     []float32 // a row for each example: the outputs, and then their deltas
}

func newLayer(inputs, outputs int, random *rand.Rand) *layer {
	l := &layer{inputs: inputs, outputs: outputs, batch: make([]float32, batchSize*inputs), byInput: make([]float32, batchSize*inputs)}
	for range l.padded() / panelSize {
		matrix := func() []float32 { return make([]float32, inputs*panelSize) }
		p := panel{matrix(), matrix(), matrix(), make([]float32, inputs), make([]float32, batchSize*panelSize)}
		for i := range p.weights {
			p.weights[i] = float32(random.NormFloat64() / math.Sqrt(3*float64(inputs)))
		}
		l.panels = append(l.panels, p)
	}
	return l
}

func (l *layer) padded() int { return neural.Pad(l.outputs, panelSize) }

func (l *layer) input(row int) []float32 { return l.batch[row*l.inputs:][:l.inputs] }

func (l *layer) signal(row, output int) *float32 {
	return &l.panels[output/panelSize].signals[row*panelSize+output%panelSize]
}

func (l *layer) weight(input, output int) *float32 {
	return &l.panels[output/panelSize].weights[input*panelSize+output%panelSize]
}

func (l *layer) byOutput() []float32 {
	weights := make([]float32, l.outputs*l.inputs)
	for i := range weights {
		weights[i] = *l.weight(i%l.inputs, i/l.inputs)
	}
	return weights
}

// forward sets the signals of the batch's first rows.
func (l *layer) forward(team *parallel.Team, rows int) {
	l.rows = rows
	team.Do(len(l.panels), func(_, i int) {
		neural.Product(l.panels[i].signals, l.batch, l.panels[i].weights, rows, l.inputs, panelSize)
	})
}

// descend takes a step of Adam, once the signals are deltas.
func (l *layer) descend(team *parallel.Team, rate float64) {
	const band = 16 // inputs, which fill a cache line
	team.Do((l.inputs+band-1)/band, func(_, job int) {
		for row := range l.rows {
			for i, x := range l.input(row)[job*band : min((job+1)*band, l.inputs)] {
				l.byInput[(job*band+i)*l.rows+row] = x
			}
		}
	})
	l.steps++
	rate *= math.Sqrt(1-math.Pow(squaresKept, float64(l.steps))) * min(1, float64(l.steps)/warmSteps)
	team.Do(len(l.panels), func(_, i int) {
		p := &l.panels[i]
		neural.Product(p.gradient, l.byInput, p.signals, l.inputs, l.rows, panelSize)
		p.update(float32(rate))
	})
}

const (
	momentumKept = 0.9
	squaresKept  = 0.99
	decay        = 0.1 // of the weights, for each unit of the rate
	warmSteps    = 50
)

// update shares Adam's second moment along each row, which saves most of its square roots.
func (p *panel) update(rate float32) {
	kept := 1 - rate*decay
	for input := range p.squares {
		at := input * panelSize
		weights, gradient, momentum := (*[panelSize]float32)(p.weights[at:]), (*[panelSize]float32)(p.gradient[at:]), (*[panelSize]float32)(p.momentum[at:])
		var sum float32 = negligible
		for _, g := range gradient {
			sum += g * g
		}
		p.squares[input] += (1 - squaresKept) * (sum/panelSize - p.squares[input])
		length := rate / float32(math.Sqrt(float64(p.squares[input])))
		for i, g := range gradient {
			momentum[i] += (1 - momentumKept) * (g + negligible - momentum[i])
			weights[i] = kept*weights[i] - length*momentum[i]
		}
	}
}
