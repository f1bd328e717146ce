package encoder

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/neural"
	"github.com/seqtag/seqtag/internal/parallel"
)

// Encoder reads the layers that the options need, and brings them to 8 bits. threads
// is 0 for every core.
func (c *Checkpoint) Encoder(options Options, threads int) (*Encoder, error) {
	options, err := c.resolve(options)
	if err != nil {
		return nil, err
	}
	e := &Encoder{shape: c.shape, options: options}
	e.depth = slices.Max(options.Layers)
	e.layers = make([]layer, e.depth)
	threads = parallel.Workers(threads)
	l := c.newLoader()
	e.embeddings = l.quantizeEmbeddings()
	if l.err != nil {
		return nil, c.blame(l.err)
	}

	// A probe passes through each layer as it is made, to show what the next will be given.
	team := parallel.NewTeam(threads)
	defer team.Close()
	var probe pass
	probe.prepare(e, e.probe(), team, threads)
	probe.embed()
	for i := range e.layers {
		f := l.layer(i)
		if l.err != nil {
			return nil, c.blame(l.err)
		}
		probe.quantizeAttention(&e.layers[i], f)
		probe.attend(&e.layers[i])
		probe.quantizeFeedForward(&e.layers[i], f)
		probe.feedForward(&e.layers[i])
	}
	if !finite(probe.state.values) {
		return nil, c.blame(errOverflow)
	}
	return e, nil
}

func (l *loader) quantizeEmbeddings() embeddings {
	pieces, positions, n := l.embeddings()
	if l.err != nil {
		return embeddings{}
	}
	width, _, _ := l.padded()
	e := embeddings{
		pieces:    make([]uint8, l.vocabulary*width),
		steps:     make([]float32, l.vocabulary),
		positions: padRuns(positions, l.width, width),
		norm:      l.padNorm(n),
	}
	const chunk = 256 // the whole table can take a gigabyte in float32
	for first := 0; first < l.vocabulary && l.err == nil; first += chunk {
		rows := padRuns(l.rows(pieces, first, min(chunk, l.vocabulary-first)), l.width, width)
		for i := range len(rows) / width {
			e.steps[first+i] = neural.Quantize(e.pieces[(first+i)*width:], rows[i*width:][:width])
		}
	}
	return e
}

func (p *pass) quantizeAttention(l *layer, f floatLayer) {
	width, mixed, _ := p.padded()
	head := p.width / p.heads
	// padHeads pads each head, and then all together. Each of their dimensions has size values.
	padHeads := func(values []float32, size int) []float32 {
		return padRuns(padRuns(values, head*size, p.paddedHead()*size), p.heads*p.paddedHead()*size, mixed*size)
	}
	all := dense{weights: make([]float32, 0, 3*mixed*p.width)}
	for _, part := range []dense{f.query, f.key, f.value} {
		all.weights = append(all.weights, padHeads(part.weights, p.width)...)
		all.bias = append(all.bias, padHeads(part.bias, 1)...)
	}
	all = all.pad(width, 3*mixed)
	l.attentionFactors = balance(p.state, all.weights)

	// Scores are divided by the root of the head's size, and Softmax takes them to base 2.
	factor := float32(math.Log2E / math.Sqrt(float64(head)))
	scale(all.weights[:mixed*width], factor)
	scale(all.bias[:mixed], factor)

	l.queryKeyValue = all.quantize(p.team)
	l.merge = dense{padHeads(f.merge.weights, 1), f.merge.bias}.pad(mixed, width).quantize(p.team)
	l.attentionNorm = p.padNorm(f.attentionNorm)
}

func (p *pass) quantizeFeedForward(l *layer, f floatLayer) {
	width, _, inner := p.padded()
	expand := f.expand.pad(width, inner)
	l.expandFactors = balance(p.state, expand.weights)
	l.expand = expand.quantize(p.team)
	l.contract = f.contract.pad(inner, width).quantize(p.team)
	l.endNorm = p.padNorm(f.endNorm)
}

func (d dense) quantize(team *parallel.Team) neural.Linear {
	return neural.NewLinear(d.weights, d.bias, team)
}

func (d dense) pad(inputs, outputs int) dense {
	rows := padRuns(d.weights, len(d.weights)/len(d.bias), inputs)
	return dense{padRuns(rows, len(rows), outputs*inputs), padRuns(d.bias, len(d.bias), outputs)}
}

func (s shape) padNorm(n norm) norm {
	width, _, _ := s.padded()
	return norm{padRuns(n.gain, s.width, width), padRuns(n.bias, s.width, width)}
}

// padRuns lengthens each run of values with zeros.
func padRuns(values []float32, length, padded int) []float32 {
	if length == padded {
		return values
	}
	result := make([]float32, len(values)/length*padded)
	for i := range len(values) / length {
		copy(result[i*padded:], values[i*length:][:length])
	}
	return result
}
