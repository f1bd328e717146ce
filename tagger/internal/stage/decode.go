package stage

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/models/lattice"
	"github.com/seqtag/seqtag/tagger/internal/scan"
)

// MaxLabels is the most labels that a stage can have, and MaxPairedLabels the most unless it is Pruned.
const (
	MaxLabels       = 6000
	MaxPairedLabels = 2048
)

// A lattice takes memory for each label of each token, so both are bounded.
const (
	MaxSentenceTokens = 1 << 21
	maxSentenceCells  = 1 << 27
)

// A worker is the memory that one goroutine needs to run one stage.
type worker struct {
	*Stage
	adder       Adder
	doc         *Doc      // that the instance is part of, or nil
	instance    *Instance // its own, or one of the run
	isShown     bool      // the instance has the tokens that are to be decoded next
	own         Instance
	run         run
	firstOrder  lattice.Lattice
	secondOrder lattice.SecondOrder
	shortlist   *Shortlist
	collapse    collapse
	path        []int
	constraints

	units    []scan.Unit
	spans    []scheme.Span
	entities []weighedSpan
}

// borrow returns a worker without constraints.
func (st *Stage) borrow() *worker {
	w := st.workers.Get().(*worker)
	w.constraints.reset()
	w.instance = &w.own
	return w
}

func (st *Stage) release(w *worker) {
	w.own.release()
	w.doc = nil
	st.workers.Put(w)
}

// decode leaves in w.path the best labels of some tokens, under the worker's constraints.
// The lattice has a position for each token.
func (w *worker) decode(d *Doc, tokens []Span) (l Lattice, err error) {
	w.doc = d
	if !w.isShown {
		if err := w.show(w.instance, d, tokens); err != nil {
			return nil, err
		}
	}
	w.isShown = false // constraints change the scores, so a second decoding starts afresh
	if w.instance.Len() == len(tokens) {
		l, err = w.best(w.allowed)
	} else {
		l, err = w.bestOfWords()
	}
	if err != nil {
		return nil, explainFailure(d.source(tokens), err, func(t int) string { return tokens[t].In(d.Text) })
	}
	return l, nil
}

func (w *worker) show(in *Instance, d *Doc, tokens []Span) error {
	in.InRun = 0
	if len(w.description.Functions) == 0 {
		in.wanted = w.description.Columns
	}
	return w.Kind.(Labeller).Show(in, &w.Definition, d, tokens)
}

// Decode returns the lattice and the best labels of a sentence as the scorer sees it,
// with what the stage's inputs say. Allowed is empty, or has each token's possible labels.
func (st *Stage) Decode(s *corpus.Sentence, allowed [][]int) (Lattice, []int, error) {
	w := &worker{Stage: st, adder: st.Scorer.NewAdder()}
	w.instance = &Instance{Columns: []layer.Column{new(layer.Builder).Column(s.Words)}, Source: s}
	l, err := w.best(allowed)
	return l, w.path, err
}

// best leaves in w.path the best labels of the worker's instance.
func (w *worker) best(allowed [][]int) (Lattice, error) {
	l, err := w.score(allowed)
	if err == nil {
		_, err = l.Viterbi(vec.Resize(&w.path, w.instance.Len()))
	}
	return l, err
}

// score returns the lattice of the worker's instance.
func (w *worker) score(allowed [][]int) (Lattice, error) {
	in, n := w.instance, w.instance.Len()
	if limit := min(MaxSentenceTokens, maxSentenceCells/len(w.Labels)); n > limit {
		return nil, fmt.Errorf("the sentence has %d tokens, and the limit for this model is %d: "+
			"check that line ends or blank lines separate the sentences", n, limit)
	}
	if w.Table.Attributes && n > 0 && (in.Source == nil || in.Source.Attributes == nil) {
		return nil, errors.New("this model reads the attributes of the crfsuite format, and the input has none")
	}
	if w.description.Shortlists {
		return w.shortlisted(allowed)
	}
	var l Lattice = &w.firstOrder
	if w.description.Order == 2 {
		w.secondOrder.Reset(w.secondOrderChain(), n)
		l = &w.secondOrder
	} else {
		w.firstOrder.Reset(w.chain(), n)
	}
	if err := w.adder.AddScores(l, in); err != nil {
		return nil, err
	}
	if w.Head != nil {
		if err := w.addHead(l.State); err != nil {
			return nil, err
		}
	}
	// Under a mask, a label outside the beam may be the only legal one.
	for t := 0; w.description.Beam > 0 && !w.Masked && t < n; t++ {
		if len(allowed) == 0 || len(allowed[t]) == 0 {
			prune(l.State(t), w.description.Beam)
		}
	}
	allow(l, allowed)
	return l, nil
}

func prune(scores []float64, beam float64) {
	lowest := slices.Max(scores) - beam
	for label, score := range scores {
		if score < lowest {
			scores[label] = math.Inf(-1)
		}
	}
}

func allow(l Lattice, allowed [][]int) {
	for t, labels := range allowed {
		if len(labels) > 0 {
			l.Allow(t, labels...)
		}
	}
}

// explainFailure says where in a sentence, which may be nil, decoding failed.
func explainFailure(s *corpus.Sentence, err error, word func(t int) string) error {
	impossible, ok := errors.AsType[*lattice.ImpossibleError](err)
	if !ok {
		return Located(s, 0, err)
	}
	t := impossible.Position
	return Located(s, t, option.Errorf("%w (%q): the pinned labels contradict each other or the label scheme (%v turns it off), "+
		"or a model without smoothing has not seen this", err, word(t), option.Set("NoScheme", true)))
}

// Located puts the file and line of token t, if they are known, before an error.
func Located(s *corpus.Sentence, t int, err error) error {
	if err == nil || s == nil || s.Where(t) == "" {
		return err
	}
	return fmt.Errorf("%s: %w", s.Where(t), err)
}
