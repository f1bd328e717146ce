package stage

import (
	"errors"
	"fmt"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/models/lattice"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// MaxLabels is the most labels that a stage can have.
const MaxLabels = 2048

// A lattice takes memory for each label of each token, so both are bounded.
const (
	MaxSentenceTokens = 1 << 21
	maxSentenceCells  = 1 << 27
)

// A worker is the memory that one goroutine needs to run one stage.
type worker struct {
	filler   Filler
	sentence corpus.Sentence // of tokens from raw text
	instance Instance
	collapse collapse
	path     []int
	constraining

	units   []tokenize.Unit
	matches []Token
}

func (st *Stage) borrow() *worker { return st.workers.Get().(*worker) }

// score fills a lattice for what the scorer sees.
func (st *Stage) score(w *worker, instance *corpus.Sentence, allowed Constraints) (Lattice, error) {
	if limit := min(MaxSentenceTokens, maxSentenceCells/len(st.Labels)); instance.Len() > limit {
		return nil, fmt.Errorf("the sentence has %d tokens, and the limit for this model is %d: "+
			"check that line ends or blank lines separate the sentences", instance.Len(), limit)
	}
	if st.Table.Attributes && instance.Attributes == nil && instance.Len() > 0 {
		return nil, errors.New("this model reads the attributes of the crfsuite format, and the input has none")
	}
	return w.filler.Fill(instance, allowed)
}

// fill returns a lattice with a position for each token of s.
func (st *Stage) fill(w *worker, s *corpus.Sentence, allowed Constraints) (Lattice, error) {
	instance, err := st.Kind.(Labeller).Instance(&st.Definition, s, &w.instance)
	if err != nil {
		return nil, err
	}
	if instance.Len() == s.Len() {
		l, err := st.score(w, instance, allowed)
		return l, Located(s, 0, err)
	}
	characters, err := st.score(w, instance, nil)
	if err != nil {
		return nil, Located(s, 0, err)
	}
	words := w.collapse.fill(st, characters, w.instance.Parts)
	allowed.Apply(words)
	return words, nil
}

// best leaves the best labelling in w.path.
func (st *Stage) best(w *worker, s *corpus.Sentence, allowed Constraints) error {
	l, err := st.fill(w, s, allowed)
	if err != nil {
		return err
	}
	return w.viterbi(l, s)
}

func (w *worker) viterbi(l Lattice, s *corpus.Sentence) error {
	_, err := l.Viterbi(vec.Resize(&w.path, s.Len()))
	return explainFailure(s, err)
}

// predict writes the best labels for a later stage to read. Nothing constrains
// them, so that stage sees what it saw in training.
func (st *Stage) predict(s *corpus.Sentence, labels []string) error {
	w := st.borrow()
	defer st.workers.Put(w)
	if err := st.best(w, s, nil); err != nil {
		return err
	}
	for t, id := range w.path {
		labels[t] = st.Labels[id]
	}
	return nil
}

// predictTokens is predict for the tokens of one sentence.
func (st *Stage) predictTokens(tokens []Token) error {
	w := st.borrow()
	defer st.workers.Put(w)
	if err := st.best(w, w.words(tokens), nil); err != nil {
		return err
	}
	for t, id := range w.path {
		tokens[t].Label = st.Labels[id]
	}
	return nil
}

// words makes a sentence of tokens.
func (w *worker) words(tokens []Token) *corpus.Sentence {
	s := &w.sentence
	for t := range vec.Resize(&s.Words, len(tokens)) {
		s.Words[t] = tokens[t].Text
	}
	s.Text = ""
	s.Offsets = s.Offsets[:0]
	return s
}

// place tells the sentence of some tokens where in text they lie.
func (w *worker) place(text string, tokens []Token) {
	s, start := &w.sentence, tokens[0].Start
	s.Text = text[start:tokens[len(tokens)-1].End]
	for t := range vec.Resize(&s.Offsets, len(tokens)) {
		s.Offsets[t] = corpus.Offsets{Start: tokens[t].Start - start, End: tokens[t].End - start}
	}
}

// explainFailure says where in the sentence decoding failed.
func explainFailure(s *corpus.Sentence, err error) error {
	if err == nil {
		return nil
	}
	impossible, ok := errors.AsType[*lattice.ImpossibleError](err)
	if !ok {
		return Located(s, 0, err)
	}
	t := impossible.Position
	return Located(s, t, option.Errorf("%w (%q): the pinned labels contradict each other or the label scheme (%v turns it off), "+
		"or a model without smoothing has not seen this", err, s.Words[t], option.Set("NoScheme", true)))
}

// Located puts the file and line of token t, if they are known, before an error.
func Located(s *corpus.Sentence, t int, err error) error {
	if err == nil || s.Where(t) == "" {
		return err
	}
	return fmt.Errorf("%s: %w", s.Where(t), err)
}
