package crfscorer

import (
	"math"
	"slices"

	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/template"
)

// A breadth says how far a corpus may change an initial model. At 0 it is a correction,
// which must come right and says nothing of other text. At 1 it is a sample of a
// kind of text, from which general rules can be learnt.
type breadth float64

// breadthOf is a half for 110 sentences with 300 different words, or for any 10,000 tokens.
func breadthOf(j *stage.Job) breadth {
	const sentences, words, tokens = 110, 300, 10_000
	seen := map[string]bool{}
	for word := range stage.WordsOf(j.Sentences) {
		seen[word] = true
	}
	size := j.Stage.Training
	odds := math.Pow(max(min(float64(size.Sentences)/sentences, float64(len(seen))/words), float64(size.Tokens)/tokens), 4)
	return breadth(odds / (1 + odds))
}

// between blends the value of a setting that suits a correction with that for a sample.
func (b breadth) between(correction, sample float64) float64 {
	return correction * math.Pow(sample/correction, float64(b))
}

func (b breadth) isCorrection() bool { return b < 0.01 }

// l2 is the pull on the weights that the model knew nothing of.
func (b breadth) l2() float64 { return math.Round(1000*(0.005+0.295*float64(b))) / 1000 }

// adapt weighs the pull towards the prior, once the corpus's attributes are numbered.
func (tr *training) adapt(o *crf.Options, w *Weights) error {
	if tr.Start != nil {
		start, err := tr.Start.Scorer.(*Scorer).unpack()
		if err != nil {
			return err
		}
		o.Start = &start.Model
		o.Start.States = renumbered(&start.States, &start.StateNames, &w.StateNames)
		o.Start.Edges = renumbered(&start.Edges, &start.EdgeNames, &w.EdgeNames)
		o.Start.Dense = tr.head.weightsOf(tr.Start)
	}
	o.Stiffness = &crf.Stiffness{
		States: w.States.Shares(w.StateNames.Len(), w.StateNames.Head),
		Edges:  w.Edges.Shares(w.EdgeNames.Len(), w.EdgeNames.Head),
	}
	known := 5 * float64(1+o.Prior.NonZero()) // a model that has seen more has more weights
	ofOldLabels := tr.breadth.between(known, 30)
	o.Stiffness.Dense = tr.head.shares(tr.vectorShare(ofOldLabels))
	for label := range tr.Stage.Labels {
		stiffness := ofOldLabels
		switch {
		case label >= w.Labels:
			stiffness = tr.breadth.between(max(known/100, 1000), 1)
		case slices.Contains(tr.OpenLabels, label): // no size of corpus says more about these
			stiffness = known
		}
		o.Stiffness.Labels = append(o.Stiffness.Labels, stiffness)
	}
	if len(tr.Stage.Labels) == w.Labels {
		return nil
	}
	parents, err := tr.parentsOfNewLabels()
	o.Prior = o.Prior.Extended(parents)
	return err
}

// vectorShare stands for the share of positions that have a dense attribute. A vector bears on
// every token, so a correction must move its weights no more, all together, than the bias.
// Those of a new head hold nothing to keep, and are free as far as the corpus is broad.
func (tr *training) vectorShare(stiffness float64) float64 {
	share := tr.breadth.between(vectorLength*vectorLength, 0.1)
	if tr.Base.Head == nil {
		return min(share, 1/(float64(tr.breadth*tr.breadth)*stiffness))
	}
	return share
}

// parentsOfNewLabels returns the shares in which the initial model gives its own labels to the
// tokens of each new one. After a mere correction, a new label must stay weaker than those.
func (tr *training) parentsOfNewLabels() ([][]float64, error) {
	guesses, err := tr.Guesses()
	old := len(tr.Base.Labels)
	parents := make([][]float64, len(tr.Stage.Labels)-old)
	for i := range parents {
		parents[i] = make([]float64, old)
	}
	tokens := make([]float64, len(parents))
	for t, guess := range slices.Concat(guesses...) {
		if i := int(tr.Gold[t]) - old; i >= 0 {
			parents[i][guess]++
			tokens[i]++
		}
	}
	for i, shares := range parents {
		for parent := range shares {
			shares[parent] *= tr.breadth.between(0.8, 1) / max(tokens[i], 1)
		}
	}
	return parents, err
}

// favourOutside makes a new stage slower to claim a span. A narrow corpus has one in nearly
// every sentence and few other names, so the stage would take any name for its own.
func (tr *training) favourOutside(m *crf.Model) {
	bonus := float32(1-tr.breadth) / 2
	for cell := range m.Transitions {
		for _, label := range []int{cell / m.Labels, cell % m.Labels} {
			if len(tr.Stage.Scheme.Spans(tr.Stage.Labels[label:label+1])) == 0 {
				m.Transitions[cell] += bonus
			}
		}
	}
}

// renumbered returns weights under the numbers that another alphabet gives their attributes.
func renumbered(w *crf.Weights, from, to *template.Alphabet) (moved crf.Weights) {
	oldIDs := map[uint32]uint32{}
	from.Each(func(id uint32, body []byte) { oldIDs[to.Add(from.Head(id), string(body))] = id })
	for id := range uint32(to.Len()) {
		moved.Next()
		if old, found := oldIDs[id]; found {
			cells, values := w.Of(old)
			for i, cell := range cells {
				moved.Add(cell, values[i])
			}
		}
	}
	return moved
}
