package stage

import (
	"fmt"

	"github.com/seqtag/seqtag/corpus"
)

// Lemmas is the kind of stage whose scorer spells each word's label from its form, so that they are of no fixed set.
var Lemmas Labeller = &tokenLabels{traits{Name: "lemmas", Plain: true, Spells: true}}

// NoLabels stands in for the Labels of a stage that spells its own.
var NoLabels = []string{"_"}

// A LemmaEntry is tagger.Lemma.
type LemmaEntry struct{ Form, Tag, Lemma string }

func (d *Definition) spells() bool { return d.Kind.Traits().Spells }

// labels returns what the numbers of the worker's last path stand for.
func (w *worker) labels() []string {
	if w.spells() {
		return w.shortlist.Names
	}
	return w.Labels
}

// addSpelt gives the document's next tokens the labels that a worker has just spelt.
func (d *Doc) addSpelt(w *worker) {
	for _, id := range w.path {
		d.Labels = append(d.Labels, len(d.Names))
		d.Names = append(d.Names, w.shortlist.Names[id])
	}
}

// addSpeltMarginals makes the label set all that any token was offered, after ForwardBackward.
func (l *Shortlist) addSpeltMarginals(tagging *corpus.Tagging, tokens int) error {
	ids := map[string]int{}
	for _, name := range l.Names {
		if _, known := ids[name]; !known {
			ids[name] = len(ids)
			tagging.LabelSet = append(tagging.LabelSet, name)
		}
	}
	if tokens*len(ids) > maxSentenceCells {
		return fmt.Errorf("the sentence has %d tokens, which is too many to weigh %d lemmas for each: "+
			"check that line ends or blank lines separate the sentences", tokens, len(ids))
	}
	tagging.Marginals = make([][]float64, tokens)
	for t := range tokens {
		tagging.Marginals[t] = make([]float64, len(ids))
		for i, share := range l.Shares(t) {
			tagging.Marginals[t][ids[l.Names[l.Labels(t)[i]]]] = share
		}
	}
	return nil
}
