package encoder

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/neural"
	"github.com/seqtag/seqtag/internal/parallel"
	"github.com/seqtag/seqtag/internal/vec"
)

// A pass takes one batch through the encoder. Its matrices have a row for each piece.
type pass struct {
	*Encoder
	windows []window
	rows    int
	team    *parallel.Team

	state  matrix    // what each layer adds to
	change matrix    // what it adds
	wide   []float32 // the queries, keys and values, or the expanded state
	mixed  matrix    // what the heads have gathered
	input  []uint8   // of the next product, quantised
	steps  []float32 // of input's rows
	spaces []workspace
}

// A workspace belongs to one thread.
type workspace struct{ keys, scores, gathered []float32 }

type matrix struct {
	values  []float32
	columns int
}

func (m matrix) row(i int) []float32 { return m.values[i*m.columns:][:m.columns] }

func (p *pass) forward() {
	p.embed()
	for i := range p.layers {
		p.attend(&p.layers[i])
		p.feedForward(&p.layers[i])
		if slices.Contains(p.options.Layers, i+1) {
			p.collect()
		}
	}
}

// embed starts each row as the sum of its piece's vector and its position's.
func (p *pass) embed() {
	e, columns := &p.embeddings, p.state.columns
	for _, w := range p.windows {
		for position := range w.rows() {
			piece := int(p.options.piece(w, position))
			neural.Restore(p.state.row(w.row+position), e.pieces[piece*columns:][:columns], e.steps[piece])
		}
		copy(p.change.values[w.row*columns:], e.positions[:w.rows()*columns])
	}
	p.addNormalize(e.norm)
}

func (o *Options) piece(w window, position int) int32 {
	switch position {
	case 0:
		return o.Start
	case w.rows() - 1:
		return o.End
	}
	return w.pieces[position-1]
}

// attend lets each piece gather from the others of its window.
func (p *pass) attend(l *layer) {
	projected := matrix{p.wide, l.queryKeyValue.Outputs}
	p.quantizeState(l.attentionFactors)
	p.multiply(projected, &l.queryKeyValue)
	p.team.Do(len(p.windows)*p.heads, func(worker, job int) {
		p.attendHead(&p.spaces[worker], projected, p.windows[job/p.heads], job%p.heads)
	})
	p.eachRow(func(i int) { p.quantize(i, p.mixed.row(i)) })
	p.multiply(p.change, &l.merge)
	p.addNormalize(l.attentionNorm)
}

// attendHead computes softmax(queries · keysᵀ) · values. The queries are already scaled.
func (p *pass) attendHead(s *workspace, projected matrix, w window, head int) {
	n, size, stride := w.rows(), p.paddedHead(), projected.columns
	queries := projected.values[w.row*stride+head*size:]
	keys, values := queries[p.mixed.columns:], queries[2*p.mixed.columns:]

	padded := neural.Pad(n, neural.Panel)
	transposed := vec.Resize(&s.keys, size*padded)
	for i := range n {
		for j, key := range keys[i*stride:][:size] {
			transposed[j*padded+i] = key
		}
	}
	scores := matrix{vec.Resize(&s.scores, neural.Tile*padded), padded}
	gathered := matrix{vec.Resize(&s.gathered, neural.Tile*size), size}
	for first := 0; first < n; first += neural.Tile {
		// The last tile may reach past the window. Its spare rows are dropped.
		rows := min(neural.Tile, n-first)
		neural.Multiply(scores.values, queries[first*stride:], transposed, padded, stride, padded, size, padded)
		for i := range rows {
			row := scores.row(i)
			for j := n; j < padded; j++ {
				row[j] = -math.MaxFloat32
			}
			neural.Softmax(row)
		}
		neural.Multiply(gathered.values, scores.values, values, size, padded, stride, n, size)
		for i := range rows {
			copy(p.mixed.row(w.row + first + i)[head*size:], gathered.row(i))
		}
	}
}

// feedForward passes each piece through a hidden layer.
func (p *pass) feedForward(l *layer) {
	expanded := matrix{p.wide, l.expand.Outputs}
	p.quantizeState(l.expandFactors)
	p.multiply(expanded, &l.expand)
	p.eachRow(func(i int) {
		neural.GELU(expanded.row(i))
		p.quantize(i, expanded.row(i))
	})
	p.multiply(p.change, &l.contract)
	p.addNormalize(l.endNorm)
}

// addNormalize adds the change to the state.
func (p *pass) addNormalize(n norm) {
	p.eachRow(func(i int) {
		neural.AddNormalize(p.state.row(i), p.change.row(i), n.gain, n.bias, p.width, p.epsilon)
	})
}

// collect adds this layer's share to the vectors.
func (p *pass) collect() {
	share := 1 / float32(len(p.options.Layers))
	for _, w := range p.windows {
		for i := range len(w.vectors) / p.width {
			vector := w.vectors[i*p.width:][:p.width]
			for j, v := range p.state.row(w.row + 1 + w.skip + i)[:p.width] {
				vector[j] += float32(share * v)
			}
		}
	}
}

// quantizeState makes the state, scaled to match the weights, the input.
func (p *pass) quantizeState(factors []float32) {
	p.eachRow(func(i int) {
		spare := p.change.row(i)
		neural.Scale(spare, p.state.row(i), factors)
		p.quantize(i, spare)
	})
}

// quantize makes x, which it overwrites, row i of the input.
func (p *pass) quantize(i int, x []float32) {
	p.steps[i] = neural.Quantize(p.input[i*len(x):], x)
}

// multiply sets dst to the input times l. A job takes a run of blocks, since each
// fetches the weights of the next.
func (p *pass) multiply(dst matrix, l *neural.Linear) {
	blocks, jobs := l.Outputs/neural.Block, 2*len(p.spaces)
	p.team.Do(jobs, func(_, job int) {
		for block := blocks * job / jobs; block < blocks*(job+1)/jobs; block++ {
			l.Apply(dst.values, p.input, p.steps, block*neural.Block, (block+1)*neural.Block)
		}
	})
}

func (p *pass) eachRow(do func(i int)) {
	const chunk = 4
	p.team.Do((p.rows+chunk-1)/chunk, func(_, job int) {
		for i := job * chunk; i < min((job+1)*chunk, p.rows); i++ {
			do(i)
		}
	})
}

func (p *pass) prepare(e *Encoder, batch []window, team *parallel.Team, threads int) {
	last := batch[len(batch)-1]
	p.Encoder, p.windows, p.rows, p.team = e, batch, last.row+last.rows(), team
	width, mixed, inner := e.padded()
	p.state = matrix{vec.Resize(&p.state.values, p.rows*width), width}
	p.change = matrix{vec.Resize(&p.change.values, p.rows*width), width}
	p.mixed = matrix{vec.Resize(&p.mixed.values, p.rows*mixed), mixed}
	clear(p.mixed.values) // no head writes the padding
	vec.Resize(&p.wide, (p.rows+neural.Tile)*max(3*mixed, inner))
	vec.Resize(&p.input, p.rows*max(width, mixed, inner))
	vec.Resize(&p.steps, p.rows)
	vec.Resize(&p.spaces, threads)
}
