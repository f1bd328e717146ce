package encoder

import (
	"math"
	"slices"
)

// EncodePlain is the twin of Encoder.Encode, to check it by: the textbook's forward
// pass in float32, straight from the checkpoint, and some tens of times slower.
func (c *Checkpoint) EncodePlain(options Options, sentences [][]int32) ([]float32, error) {
	options, err := c.resolve(options)
	if err != nil {
		return nil, err
	}
	pieces := slices.Concat(sentences...)
	if err := c.checkPieces(pieces...); err != nil {
		return nil, err
	}
	vectors := make([]float32, len(pieces)*c.width)
	windows := c.windows(sentences, vectors)

	l := c.newLoader()
	states := l.embedPlain(windows, options)
	for n := 1; n <= slices.Max(options.Layers); n++ {
		layer := l.layer(n - 1)
		if l.err != nil {
			return nil, c.blame(l.err)
		}
		for i, state := range states {
			c.attendPlain(state, &layer)
			c.feedForwardPlain(state, &layer)
			if w := windows[i]; slices.Contains(options.Layers, n) {
				add(w.vectors, slices.Concat(state[1+w.skip:]...)[:len(w.vectors)])
			}
		}
	}
	scale(vectors, 1/float32(len(options.Layers)))
	return vectors, nil
}

// embedPlain returns a vector for each position of each window.
func (l *loader) embedPlain(windows []window, options Options) [][][]float32 {
	pieces, positions, n := l.embeddings()
	states := make([][][]float32, len(windows))
	for i, w := range windows {
		for position := range w.rows() {
			x := l.rows(pieces, int(options.piece(w, position)), 1)
			if l.err != nil {
				return nil
			}
			add(x, positions[position*l.width:][:l.width])
			n.apply(x, l.epsilon)
			states[i] = append(states[i], x)
		}
	}
	return states
}

func (s shape) attendPlain(state [][]float32, l *floatLayer) {
	var keys, values [][]float32
	for _, x := range state {
		keys = append(keys, l.key.apply(x))
		values = append(values, l.value.apply(x))
	}
	size := s.width / s.heads
	shares := make([]float32, len(state))
	for _, x := range state {
		query, mixed := l.query.apply(x), make([]float32, s.width)
		for head := 0; head < s.width; head += size {
			for i, key := range keys {
				shares[i] = dot(query[head:][:size], key[head:]) / float32(math.Sqrt(float64(size)))
			}
			softmax(shares)
			for i, value := range values {
				for j := head; j < head+size; j++ {
					mixed[j] += shares[i] * value[j]
				}
			}
		}
		add(x, l.merge.apply(mixed))
		l.attentionNorm.apply(x, s.epsilon)
	}
}

func (s shape) feedForwardPlain(state [][]float32, l *floatLayer) {
	for _, x := range state {
		expanded := l.expand.apply(x)
		for i, v := range expanded {
			expanded[i] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
		}
		add(x, l.contract.apply(expanded))
		l.endNorm.apply(x, s.epsilon)
	}
}

func (d dense) apply(x []float32) []float32 {
	y := slices.Clone(d.bias)
	for i := range y {
		y[i] += dot(x, d.weights[i*len(x):])
	}
	return y
}

func (n norm) apply(x []float32, epsilon float32) {
	mean := sum(x) / float32(len(x))
	for i := range x {
		x[i] -= mean
	}
	deviation := float32(math.Sqrt(float64(dot(x, x)/float32(len(x)) + epsilon)))
	for i := range x {
		x[i] = x[i]/deviation*n.gain[i] + n.bias[i]
	}
}

func softmax(x []float32) {
	best := slices.Max(x)
	for i, v := range x {
		x[i] = float32(math.Exp(float64(v - best)))
	}
	scale(x, 1/sum(x))
}

func sum(x []float32) (total float32) {
	for _, v := range x {
		total += v
	}
	return total
}

func dot(x, y []float32) (total float32) {
	for i, v := range x {
		total += v * y[i]
	}
	return total
}

func add(dst, x []float32) {
	for i, v := range x {
		dst[i] += v
	}
}

func scale(x []float32, factor float32) {
	for i := range x {
		x[i] *= factor
	}
}
