package stage

import (
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/tagger/internal/scan"
)

// Segmenter is the kind of stage that finds words by labelling characters with
// their places in them.
var Segmenter = &UnitSegmenter{
	traits:      traits{Name: "segmenter", MarksWords: true, Split: "segmenter", Unspaced: true},
	appendUnits: scan.AppendUnits,
}

// WordSegmenter is like Segmenter, with a WordScorer.
var WordSegmenter = &UnitSegmenter{
	traits:      traits{Name: "word segmenter", MarksWords: true, WeighsWords: true, Split: "segmenter", Unspaced: true},
	appendUnits: scan.AppendUnits,
}

// A UnitSegmenter is a kind of stage that labels the units of a text as the
// beginning, middle or end of a word, or as a whole one.
type UnitSegmenter struct {
	traits
	appendUnits func(dst []scan.Unit, text string) []scan.Unit
	// addColumns, unless nil, tells the scorer more of each unit than its text.
	addColumns func(in *Instance)
}

// Accepts implements Kind.
func (k *UnitSegmenter) Accepts(st *Stage) bool {
	if k.WeighsWords && !slices.Equal(st.Labels, PlacesInWord) {
		return false
	}
	return st.Scorer != nil && len(st.Inputs) == 0 && MarksWords(st.Labels)
}

// A long text is segmented a window of units at a time, so that the lattice stays
// in the cache. Words near a window's end are decided again in the next, where
// the text after them can be seen.
const (
	window  = 1024
	overlap = 64
)

// Split implements Splitter.
func (k *UnitSegmenter) Split(st *Stage, d *Doc, dst []Span, text string) ([]Span, error) {
	if words, weighs := st.Scorer.(WordScorer); weighs {
		return words.AppendWords(dst, text), nil
	}
	w := st.borrow()
	defer st.release(w)
	w.units = k.appendUnits(w.units[:0], text)
	w.doc = d
	first := len(dst)
	for rest := w.units; len(rest) > 0; {
		units := rest[:min(window, len(rest))]
		if err := k.decode(w, text, units); err != nil {
			return dst[:first], err
		}
		begins := st.wordLabels().begins
		if len(units) < len(rest) {
			units = units[:restart(w.path, begins)]
		}
		if len(dst) == first {
			dst = append(dst, Span{Start: units[0].Start})
		}
		dst = extendWords(dst, units, w.path, begins)
		rest = rest[len(units):]
		if len(rest) > 0 && begins>>w.path[len(units)]&1 != 0 {
			dst = append(dst, Span{Start: rest[0].Start})
		}
	}
	return dst, nil
}

// extendWords goes on from the last word, to which the first unit belongs. It has no
// branch on the labels, which no processor could predict.
func extendWords(words []Span, units []scan.Unit, path []int, begins uint) []Span {
	last := len(words) - 1
	words = slices.Grow(words, len(units))[:last+1+len(units)]
	words[last].End = units[0].End
	for i := 1; i < len(units); i++ {
		words[last+1].Start = units[i].Start
		last += int(begins >> (path[i] & 7) & 1)
		words[last].End = units[i].End
	}
	return words[:last+1]
}

// restart returns where the next window begins: at a word, unless one word
// fills the latter half of this window.
func restart(path []int, begins uint) int {
	for i := len(path) - overlap; i > len(path)/2; i-- {
		if begins>>path[i]&1 != 0 {
			return i
		}
	}
	return len(path) - overlap
}

// wordLabels is what a segmenter's labels mean for words.
type wordLabels struct {
	begins uint // a bit for each label that begins a word
	byBond [3][]int
}

func (d *Definition) newWordLabels() *wordLabels {
	labels := new(wordLabels)
	for id, label := range d.Labels {
		bond := scan.Joined
		if beginsWord(label) {
			labels.begins |= 1 << id
			bond = scan.Cut
		}
		labels.byBond[bond] = append(labels.byBond[bond], id)
	}
	return labels
}

// decode leaves in w.path the best labels that respect the units' bonds.
func (k *UnitSegmenter) decode(w *worker, text string, units []scan.Unit) error {
	in, byBond := w.instance, &w.wordLabels().byBond
	k.show(in, text, units)
	for i := range vec.Resize(&w.allowed, len(units)) {
		w.allowed[i] = byBond[units[i].Bond]
	}
	w.allowed[0] = nil
	if _, err := w.best(w.allowed); err != nil {
		return explainFailure(nil, err, in.Columns[0].At)
	}
	return nil
}

func (k *UnitSegmenter) show(in *Instance, text string, units []scan.Unit) {
	for i := range vec.Resize(&in.spans, len(units)) {
		in.spans[i] = Span{Start: units[i].Start, End: units[i].End}
	}
	in.Reset(text, in.spans)
	if k.addColumns != nil && len(units) > 0 {
		k.addColumns(in)
	}
}

// Instance returns what the scorer sees of a text.
func (k *UnitSegmenter) Instance(text string) (s *corpus.Sentence, units []scan.Unit) {
	var in Instance
	units = k.appendUnits(nil, text)
	k.show(&in, text, units)
	return in.Sentence(), units
}

// PlacesInWord are the labels that a new segmenter gets.
var PlacesInWord = []string{"B", "E", "M", "S"}

// PlaceInWord returns the label of unit i of a word that has n.
func PlaceInWord(i, n int) string { return PlaceByEdges(i == 0, i == n-1) }

// PlaceByEdges returns the label of a unit that may be the first of its word, and may be the last.
func PlaceByEdges(first, last bool) string {
	switch {
	case first && last:
		return "S"
	case first:
		return "B"
	case last:
		return "E"
	}
	return "M"
}
