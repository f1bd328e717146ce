package template

import (
	"slices"

	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/vec"
)

// joining is an expander's memory for a run of sentences.
type joining struct {
	builder layer.Builder
	parts   []*layer.Column
	joined  []layer.Column
	starts  []int // the position of each sentence
}

// TakesRuns reports whether LoadRun may be called. A scan must see a sentence alone,
// and a long reach would leave more gap than text.
func (ts *Templates) TakesRuns() bool {
	const longestReach = 4
	return ts.reach <= longestReach && !slices.ContainsFunc(ts.bases, func(base int) bool { return ts.fields[base].macro != nil })
}

// LoadRun is Load for several sentences, of which only the scores may be asked. They lie end
// to end, with the tokens outside each between them. It returns the position of each.
func (e *Expander) LoadRun(sentences [][]layer.Column) (starts []int) {
	e.builder.Reset()
	for c := range vec.Resize(&e.joined, e.templates.Columns()) {
		for i := range vec.Resize(&e.parts, len(sentences)) {
			e.parts[i] = &sentences[i][c]
		}
		e.joined[c] = e.builder.Join(e.parts)
	}
	gap, n := 2*e.templates.reach, 0
	for i := range vec.Resize(&e.starts, len(sentences)) {
		e.starts[i] = n
		n += sentences[i][0].Len() + gap
	}
	e.load(e.joined, n-gap)
	for i := range e.caches {
		e.spread(&e.caches[i])
	}
	return e.starts
}

// spread moves the offsets of each sentence's tokens to its position, and fills the gap before it.
func (e *Expander) spread(c *typeCache) {
	reach := e.templates.reach
	offsets, gap, end := e.types[c.base].offsets[reach:], 2*reach, e.n
	for i := len(e.starts) - 1; i > 0; i-- {
		start := e.starts[i]
		firstToken := start - i*gap
		copy(offsets[start:end], offsets[firstToken:])
		end = start - gap
		for k := range reach {
			offsets[end+k] = uint32((reach + k) * c.size)
			offsets[end+reach+k] = uint32(k * c.size)
		}
	}
}
