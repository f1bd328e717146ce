package encoder

import (
	"cmp"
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
	failures := make([]error, 1+e.depth)
	parallel.Do(parallel.Workers(threads), len(failures), func(_, job int) {
		l := loader{Checkpoint: c}
		if job == 0 {
			e.embeddings = l.quantizeEmbeddings()
		} else if f := l.layer(job - 1); l.err == nil {
			e.layers[job-1] = e.quantizeLayer(f)
		}
		failures[job] = l.err
	})
	if err := cmp.Or(failures...); err != nil {
		return nil, c.blame(err)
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

func (s shape) quantizeLayer(f floatLayer) layer {
	width, mixed, inner := s.padded()
	head := s.width / s.heads
	// padHeads pads each head, and then all together. Each of their dimensions has size values.
	padHeads := func(values []float32, size int) []float32 {
		return padRuns(padRuns(values, head*size, s.paddedHead()*size), s.heads*s.paddedHead()*size, mixed*size)
	}

	// Scores are divided by the root of the head's size, and Softmax takes them to base 2.
	factor := float32(math.Log2E / math.Sqrt(float64(head)))
	scale(f.query.weights, factor)
	scale(f.query.bias, factor)
	all := dense{weights: make([]float32, 0, 3*mixed*s.width)}
	for _, part := range []dense{f.query, f.key, f.value} {
		all.weights = append(all.weights, padHeads(part.weights, s.width)...)
		all.bias = append(all.bias, padHeads(part.bias, 1)...)
	}
	f.merge.weights = padHeads(f.merge.weights, 1)
	return layer{
		queryKeyValue: all.quantize(width, 3*mixed),
		merge:         f.merge.quantize(mixed, width),
		expand:        f.expand.quantize(width, inner),
		contract:      f.contract.quantize(inner, width),
		attentionNorm: s.padNorm(f.attentionNorm),
		endNorm:       s.padNorm(f.endNorm),
	}
}

// quantize pads the matrix to the given shape, and may overwrite it.
func (d dense) quantize(inputs, outputs int) neural.Linear {
	rows := padRuns(d.weights, len(d.weights)/len(d.bias), inputs)
	return neural.NewLinear(padRuns(rows, len(rows), outputs*inputs), padRuns(d.bias, len(d.bias), outputs))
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
