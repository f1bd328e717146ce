package stage

import "github.com/seqtag/seqtag/corpus/scheme"

// An Offer is what training has for a new stage: a corpus, and perhaps stages to read.
type Offer struct {
	Writing
	Labels         []string
	Scheme         scheme.Scheme
	Splitter, Tags *Stage // both nil if there is nothing to read
}

// A Learner is a kind of stage that training can choose.
type Learner interface {
	Labeller
	// Bid says how well the kind suits an offer, from 0 for not at all, and what it would read.
	Bid(o Offer) (rank int, inputs []*Stage)
}

// Best returns the kind that bids highest, and its inputs.
func (o Offer) Best() (best Labeller, inputs []*Stage) {
	highest := 0
	for _, kind := range Kinds {
		if learner, learns := kind.(Learner); learns {
			if rank, reads := learner.Bid(o); rank > highest {
				best, inputs, highest = learner, reads, rank
			}
		}
	}
	return best, inputs
}

// KindFor returns the kind that labels such tokens with such labels, and reads nothing.
func KindFor(characters bool, labels []string) Labeller {
	kind, _ := Offer{Writing: Writing{Characters: characters}, Labels: labels}.Best()
	return kind
}

func (o Offer) marksWords() bool { return o.Characters && MarksWords(o.Labels) }

func (k *tokenLabels) Bid(o Offer) (int, []*Stage) {
	switch {
	case k.Spells || k.Characters != o.Characters || k.MarksWords != o.marksWords():
		return 0, nil
	case o.Tags == nil || o.Tags.ReadsCharacters() != k.Characters:
		return 1, nil
	}
	return 1, []*Stage{o.Tags}
}

func (*characterSpans) Bid(o Offer) (int, []*Stage) {
	if o.Tags == nil || !o.Unspaced || !SuitsCharacters(o.Scheme) || o.marksWords() || o.Splitter.Scorer == nil || o.Tags.ReadsCharacters() {
		return 0, nil
	}
	return 2, []*Stage{o.Splitter, o.Tags}
}
