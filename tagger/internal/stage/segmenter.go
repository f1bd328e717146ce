package stage

import (
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// Segmenter is the kind of stage that finds words by labelling characters with
// their places in them.
var Segmenter = &UnitSegmenter{name: "segmenter", appendUnits: tokenize.AppendUnits}

// A UnitSegmenter is a kind of stage that labels the units of a text as the
// beginning, middle or end of a word, or as a whole one.
type UnitSegmenter struct {
	name        string
	appendUnits func(dst []tokenize.Unit, text string) []tokenize.Unit
	// addColumns, unless nil, tells the scorer more of each unit than its text.
	addColumns func(room *Instance, text string, units []tokenize.Unit)
}

// Name implements Kind.
func (k *UnitSegmenter) Name() string { return k.name }

// Accepts implements Kind.
func (*UnitSegmenter) Accepts(st *Stage) bool {
	return st.Scorer != nil && len(st.Inputs) == 0 && MarksWords(st.Labels)
}

// A long text is segmented a window of units at a time, so that the lattice stays
// in the cache. Words near a window's end are decided again in the next, where
// the text after them can be seen.
const (
	window  = 1024
	overlap = 64
)

// A segmentation is a stage that is ready to split.
type segmentation struct {
	*Stage
	kind   *UnitSegmenter
	begins uint // a bit for each label that begins a word
	byBond [3][]int
}

// Split implements Splitter.
func (k *UnitSegmenter) Split(st *Stage) SplitFunc {
	s := &segmentation{Stage: st, kind: k}
	for id, label := range st.Labels {
		bond := tokenize.Joined
		if beginsWord(label) {
			s.begins |= 1 << id
			bond = tokenize.Cut
		}
		s.byBond[bond] = append(s.byBond[bond], id)
	}
	return s.split
}

func (s *segmentation) split(dst []Token, text string) ([]Token, error) {
	w := s.borrow()
	defer s.workers.Put(w)
	w.units = s.kind.appendUnits(w.units[:0], text)
	return s.appendWords(dst, w, text)
}

func (s *segmentation) appendWords(dst []Token, w *worker, text string) ([]Token, error) {
	if len(w.units) == 0 {
		return dst, nil
	}
	all, start := dst, w.units[0].Start // of the word in progress
	for from := 0; from < len(w.units); {
		units := w.units[from:min(from+window, len(w.units))]
		if err := s.labelUnits(w, text, units); err != nil {
			return dst, err
		}
		done := len(units)
		if from+done < len(w.units) {
			done = s.restart(w.path)
		}
		all, start = appendCut(all, text, start, units, s.cuts(w.path[:min(done+1, len(units))]))
		from += done
	}
	return appendToken(all, text, start, w.units[len(w.units)-1].End), nil
}

// appendCut appends the word that ends before each cut, and returns where the next one starts.
func appendCut(dst []Token, text string, start int, units []tokenize.Unit, cuts []int) ([]Token, int) {
	dst = slices.Grow(dst, len(cuts)+1)
	words := dst[len(dst):][:len(cuts)]
	for k, i := range cuts {
		end := units[i-1].End
		words[k] = Token{Text: text[start:end], Start: start, End: end}
		start = units[i].Start
	}
	return dst[:len(dst)+len(cuts)], start
}

// cuts overwrites a path with the places after the first where a word begins.
// Listing them first saves a branch that no processor could predict.
func (s *segmentation) cuts(path []int) []int {
	n := 0
	for i := 1; i < len(path); i++ {
		isCut := int(s.begins >> (path[i] & 7) & 1)
		path[n] = i
		n += isCut
	}
	return path[:n]
}

func appendToken(dst []Token, text string, start, end int) []Token {
	return append(dst, Token{Text: text[start:end], Start: start, End: end})
}

// restart returns where the next window begins: at a word, unless one word
// fills the latter half of this window.
func (s *segmentation) restart(path []int) int {
	for i := len(path) - overlap; i > len(path)/2; i-- {
		if s.begins>>path[i]&1 != 0 {
			return i
		}
	}
	return len(path) - overlap
}

// labelUnits leaves in w.path the best labels that respect the units' bonds.
func (s *segmentation) labelUnits(w *worker, text string, units []tokenize.Unit) error {
	instance := s.kind.fill(&w.instance, text, units)
	w.allowed = w.allowed[:0]
	for i := 1; i < len(units); i++ {
		if bond := units[i].Bond; bond != tokenize.Free {
			w.allowed = append(w.allowed, Constraint{i, s.byBond[bond]})
		}
	}
	l, err := s.score(w, instance, w.allowed)
	if err != nil {
		return err
	}
	return w.viterbi(l, instance)
}

func (k *UnitSegmenter) fill(room *Instance, text string, units []tokenize.Unit) *corpus.Sentence {
	words := vec.Resize(&room.Words, len(units))
	for i, u := range units {
		words[i] = text[u.Start:u.End]
	}
	if k.addColumns != nil {
		k.addColumns(room, text, units)
	}
	return &room.Sentence
}

// Instance returns what the scorer sees of a text.
func (k *UnitSegmenter) Instance(text string) (s *corpus.Sentence, units []tokenize.Unit) {
	units = k.appendUnits(nil, text)
	return k.fill(new(Instance), text, units), units
}

// PlaceInWord returns the label of unit i of a word that has n.
func PlaceInWord(i, n int) string {
	switch {
	case n == 1:
		return "S"
	case i == 0:
		return "B"
	case i == n-1:
		return "E"
	}
	return "M"
}
