package tagger

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/crftagger"
	"github.com/seqtag/seqtag/internal/hmmtagger"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/models/lattice"
)

// A labeler is one trained CRF or HMM.
type labeler struct {
	Part
	crf   *crftagger.Model
	chain *lattice.Chain
	hmm   *hmmtagger.Model

	ids       map[string]int
	scratches sync.Pool // of *scratch
}

// A decoder is a lattice of any order, filled with a sentence's scores.
type decoder = hmmtagger.Decoder

type scratch struct {
	crf  crftagger.Scratch
	hmm  hmmtagger.Scratch
	path []int
}

func newLabeler(p Part, crf *crftagger.Model, hmm *hmmtagger.Model) *labeler {
	l := &labeler{Part: p, crf: crf, hmm: hmm, ids: indexOf(p.Labels)}
	if crf != nil {
		l.chain = crf.Weights.Chain(p.mask())
	} else if p.Masked {
		l.hmm = hmm.WithMask(p.mask())
	}
	l.scratches.New = func() any { return new(scratch) }
	return l
}

func indexOf(labels []string) map[string]int {
	ids := make(map[string]int, len(labels))
	for id, label := range labels {
		ids[label] = id
	}
	return ids
}

// mask returns the legal moves, with -1 for either end, or nil if all are legal.
func (p *Part) mask() func(previous, next int) bool {
	if !p.Masked {
		return nil
	}
	labels, scheme := p.Labels, p.Scheme
	return func(previous, next int) bool {
		switch {
		case previous < 0 && next < 0:
			return true
		case previous < 0:
			return scheme.CanStart(labels[next])
		case next < 0:
			return scheme.CanEnd(labels[previous])
		}
		return scheme.CanFollow(labels[previous], labels[next])
	}
}

// fill scores a sentence. Where allowed[t] is not empty, only those labels are
// possible at t.
func (l *labeler) fill(sc *scratch, s *corpus.Sentence, allowed [][]int) (decoder, error) {
	if err := checkLength(s.Len(), len(l.Labels)); err != nil {
		return nil, located(s, 0, err)
	}
	vec.Resize(&sc.path, s.Len())
	if l.hmm != nil {
		return l.hmm.Fill(&sc.hmm, s.Words, allowed), nil
	}
	if l.Attributes && s.Attributes == nil && s.Len() > 0 {
		return nil, errors.New("this model reads the attributes of the crfsuite format, and the input has none")
	}
	d, err := l.crf.Fill(&sc.crf, l.chain, l.aligned(s))
	if err != nil {
		return nil, located(s, 0, err)
	}
	for t, labels := range allowed {
		if len(labels) > 0 {
			d.Allow(t, labels...)
		}
	}
	return d, nil
}

// aligned puts a gap in input that lacks a gold column from the middle of the corpus.
func (p *Part) aligned(s *corpus.Sentence) *corpus.Sentence {
	if p.Width != len(s.Extra)+2 || s.Labels != nil {
		return s
	}
	if gold, err := strconv.Atoi(p.Label); err == nil && 0 < gold && gold < p.Width {
		s = new(*s)
		s.Extra = slices.Insert(slices.Clone(s.Extra), gold-1, nil)
	}
	return s
}

// best leaves the best labelling in sc.path.
func (l *labeler) best(sc *scratch, s *corpus.Sentence, allowed [][]int) error {
	d, err := l.fill(sc, s, allowed)
	if err != nil {
		return err
	}
	_, err = d.Viterbi(sc.path)
	return explainFailure(s, err)
}

func (p *Part) names(path []int) []string {
	labels := make([]string, len(path))
	for t, id := range path {
		labels[t] = p.Labels[id]
	}
	return labels
}

// explainFailure says where in the sentence decoding failed.
func explainFailure(s *corpus.Sentence, err error) error {
	if err == nil {
		return nil
	}
	if impossible, ok := errors.AsType[*lattice.ImpossibleError](err); ok {
		t := impossible.Position
		return located(s, t, fmt.Errorf("%w (%q): the pinned labels contradict each other or the label scheme (--scheme none turns it off), or a model without smoothing has not seen this", err, s.Words[t]))
	}
	return located(s, 0, err)
}

// located puts the file and line of token t, if they are known, before an error.
func located(s *corpus.Sentence, t int, err error) error {
	if where := s.Where(t); where != "" {
		return fmt.Errorf("%s: %w", where, err)
	}
	return err
}
