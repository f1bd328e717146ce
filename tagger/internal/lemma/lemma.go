// Package lemma scores the lemmas of words, for a stage of the kind stage.Lemmas.
//
// A form that training showed with the same tag has the lemmas that it had there. Any other
// has those that the corpus's edits make of it, such as "cut ies, add y". A log-linear model
// ranks these candidates, by the edit, the word's labels and whether the lemma is known.
package lemma

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/tagger/internal/crfscorer"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// Method trains and loads the scorer, which to users is a CRF without transitions.
var Method = stage.Method{
	Name: crfscorer.Name, ReadsColumns: true, Iterates: true, Takes: stage.Is[crfscorer.Tuning], Prepare: prepare, Load: load,
}

// A model implements stage.Scorer.
type model struct {
	alphabet
	tables  tables
	weights []uint8 // each an int8, in steps; their number is a power of two
	nonZero int

	commonGrade grade
}

const step = 1.0 / 32

func (m *model) Store(w *wire.Writer) {
	w.Bool(m.isTurkic)
	m.tables.store(w)
	wire.Put(w, m.weights)
	w.Int(m.nonZero)
}

func load(r *wire.Reader, d *stage.Definition, _ []stage.Function) (stage.Scorer, error) {
	m := &model{alphabet{r.Bool()}, loadTables(r), wire.View[uint8](r), r.Int(), commonGradeFor(d)}
	r.Require(bits.OnesCount(uint(len(m.weights))) == 1)
	return m, r.Err()
}

func (m *model) Describe() stage.Description {
	return stage.Description{Method: crfscorer.Name, Weights: m.nonZero, Columns: 1, Shortlists: true}
}

func (*model) Transition(_, _ int) float64 { return 0 }

func (m *model) NewAdder() stage.Adder { return m.newRanker() }

func (m *model) newRanker() *ranker {
	return &ranker{proposer: m.newProposer(), guessed: map[uint64][]offer{}}
}

// A ranker weighs candidates. It serves one goroutine.
type ranker struct {
	*proposer
	word     word
	keys     wordKeys
	features features
	offers   []offer
	// guessed has the offers for words that had to be guessed, since a text repeats its own rare words.
	guessed map[uint64][]offer

	labels []int
	scores []float64
}

// An offer is a lemma that is among the best few of a word, and not far less likely than the best.
type offer struct {
	lemma string
	score float64
}

const (
	mostOffers  = 8
	beam        = 7
	mostGuessed = 1 << 14
)

// AddScores implements stage.Adder.
func (r *ranker) AddScores(l stage.Lattice, in *stage.Instance) error {
	list, forms := l.(*stage.Shortlist), &in.Columns[0]
	if in.Len() == 0 {
		return nil
	}
	// Most lemmas are part of the text, whose own memory may be used again.
	first := forms.Values[0].Start
	text := strings.Clone(forms.Text[first:forms.Values[in.Len()-1].End])
	for t, place := range forms.Values {
		r.word.read(in.Columns, t)
		r.word.form = place.Moved(-first).In(text)
		offers := r.rank(&r.word)
		if t < len(list.Pinned) && len(list.Pinned[t]) > 0 {
			offers = pinned(offers, list.Pinned[t])
		}
		r.labels, r.scores = r.labels[:0], r.scores[:0]
		for _, o := range offers {
			r.labels, r.scores = append(r.labels, len(list.Names)), append(r.scores, o.score)
			list.Names = append(list.Names, o.lemma)
		}
		list.Add(r.labels, r.scores, nil)
	}
	r.word.neighbours = [3]string{} // so that a pool does not keep the text alive
	return nil
}

// pinned offers some lemmas alone. One that was not on offer is less likely than any that was.
func pinned(offers []offer, lemmas []string) (kept []offer) {
	for _, lemma := range slices.Compact(slices.Sorted(slices.Values(lemmas))) {
		o := offer{lemma, offers[0].score - 2*beam}
		if i := slices.IndexFunc(offers, func(o offer) bool { return o.lemma == lemma }); i >= 0 {
			o = offers[i]
		}
		kept = append(kept, o)
	}
	return kept
}

// read makes w token t of a sentence's forms and labels.
func (w *word) read(columns []layer.Column, t int) {
	forms, last := &columns[0], &columns[len(columns)-1]
	*w = word{form: forms.At(t), isFirst: t == 0, details: w.details[:0]}
	if len(columns) > 1 {
		w.tag = columns[1].At(t)
	}
	for c := 2; c < len(columns); c++ {
		w.details = append(w.details, columns[c].At(t))
	}
	if t > 0 {
		w.neighbours[0] = forms.At(t - 1)
	}
	if t+1 < forms.Len() {
		w.neighbours[1], w.neighbours[2] = forms.At(t+1), last.At(t+1)
	}
}

// rank returns a word's offers, best first. They are valid until the next call.
func (r *ranker) rank(w *word) []offer {
	if r.remember(w.form, w.tag) {
		return r.weigh(w)
	}
	key := join(keys.KeyOf(w.form), keys.KeyOf(w.tag))
	for _, detail := range w.details {
		key = join(key, keys.KeyOf(detail))
	}
	if offers, known := r.guessed[key]; known {
		return offers
	}
	if len(r.guessed) == mostGuessed {
		clear(r.guessed)
	}
	r.guess(strings.Clone(w.form), w.tag)
	offers := r.weigh(w)
	if len(w.form) <= longestForm {
		r.guessed[key] = slices.Clone(offers)
	}
	return offers
}

// weigh turns the candidates into offers.
func (r *ranker) weigh(w *word) []offer {
	r.offers = r.offers[:0]
	if len(r.candidates) == 1 {
		r.offers = append(r.offers, offer{r.candidates[0].lemma(), 0})
		return r.offers
	}
	r.keys.read(w)
	r.scores = r.scores[:0]
	for i := range r.candidates {
		r.features = r.features[:0]
		r.describe(&r.features, &r.keys, &r.candidates[i], i)
		sum := 0
		for _, feature := range r.features {
			sum += int(int8(r.weights[feature&uint32(len(r.weights)-1)]))
		}
		r.scores = append(r.scores, float64(sum)*step)
	}
	floor := slices.Max(r.scores) - beam
	for i, score := range r.scores {
		if score >= floor {
			r.offers = append(r.offers, offer{r.candidates[i].lemma(), score})
		}
	}
	slices.SortStableFunc(r.offers, func(a, b offer) int { return cmp.Compare(b.score, a.score) })
	return r.offers[:min(len(r.offers), mostOffers)]
}
