package stage

// A run is some sequences that a stage scores together. Scoring is largely waiting for
// memory, and one sentence has too few look-ups to overlap their waits.
type run struct {
	sequences []sequence
	size      int
	// instances has what the scorer sees of each sequence, if it expects them.
	instances []Instance
}

type sequence struct {
	doc    *Doc
	tokens []Span
}

// A run is small enough for its scores to stay in the processor's cache.
const (
	runTokens    = 128
	runSequences = 16
)

// eachSequence visits those of some documents, which the worker is to decode in turn.
func (p *Pipeline) eachSequence(w *worker, docs []*Doc, visit func(d *Doc, tokens []Span) error) error {
	r := &w.run
	defer w.endRun() // even if a caller's feature panics, since the worker goes back to its pool
	for _, d := range docs {
		for tokens := range d.sequences(w.Stage) {
			const hugeToken = 64 // bytes, which count as one more
			size := len(tokens) + len(d.textOf(tokens))/hugeToken
			// A document holds the vectors of one sentence.
			if r.size+size > runTokens || len(r.sequences) == runSequences || p.hasEncoder {
				if err := w.finishRun(visit); err != nil {
					return err
				}
			}
			r.sequences = append(r.sequences, sequence{d, tokens})
			r.size += size
		}
	}
	return w.finishRun(visit)
}

func (w *worker) finishRun(visit func(d *Doc, tokens []Span) error) error {
	r := &w.run
	w.expectRun()
	for i, s := range r.sequences {
		if w.isShown = i < len(r.instances); w.isShown {
			w.instance = &r.instances[i]
		}
		if err := visit(s.doc, s.tokens); err != nil {
			return err
		}
	}
	w.endRun()
	return nil
}

func (w *worker) endRun() {
	r := &w.run
	for _, s := range r.sequences {
		s.doc.dropLayers()
	}
	for i := range r.instances {
		r.instances[i].release()
	}
	w.instance, w.isShown = &w.own, false
	clear(r.sequences)
	*r = run{sequences: r.sequences[:0], instances: r.instances[:0]}
}

// expectRun has the scorer score all the run, if it can. Any fault will be met again.
func (w *worker) expectRun() {
	r := &w.run
	adder, takesRuns := w.adder.(RunAdder)
	if len(r.sequences) < 2 || !takesRuns || !adder.TakesRuns() {
		return
	}
	if r.instances == nil {
		r.instances = make([]Instance, 0, runSequences)
	}
	r.instances = r.instances[:len(r.sequences)]
	for i, s := range r.sequences {
		if w.show(&r.instances[i], s.doc, s.tokens) != nil {
			r.instances = r.instances[:0]
			return
		}
		r.instances[i].InRun = i + 1
	}
	adder.Expect(r.instances)
}
