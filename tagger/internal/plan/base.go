package plan

import (
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// chooseBase returns the stage of the initial model whose labels the corpus has, or nil
// if the corpus calls for a new one. Where it might be either, the caller must say.
func (l *labelling) chooseBase(counts map[string]int) (*stage.Stage, error) {
	switch {
	case l.Init == nil:
		return nil, nil
	case l.Stage != "":
		return l.Init.Named(l.Stage), nil
	case l.definition.Name == stage.FeatsName:
		return l.Init.Named(stage.FeatsName), nil
	}
	choose := l.baseForTags
	if l.definition.Name == stage.EntitiesName {
		choose = l.baseForSpans
	}
	closest, fit := choose(counts)
	taken := l.Init.Named(l.definition.Name)
	switch {
	case fit == same:
		return closest, nil
	case fit == apart && taken == nil:
		return nil, nil
	case fit == apart:
		closest = taken
	}
	return nil, stage.Located(&l.sentences[0], 0, option.Errorf("the corpus has the labels %s, and the model's stage %s has %s: "+
		"name a new stage for them with %v, or mix the two with %v", sample(l.seen), closest.Name, sample(closest.Labels),
		option.Named("Stage"), option.Set("Stage", closest.Name)))
}

func sample(labels []string) []string {
	const shown = 8
	if len(labels) <= shown {
		return labels
	}
	return append(labels[:shown:shown], "…")
}

// A fit says whether the labels of a corpus are those of a stage.
type fit int

const (
	same fit = iota
	unclear
	apart
)

// closest returns the stage with the highest score, which is nil if all are negative. The main one wins a tie.
func (l *labelling) closest(score func(*stage.Stage) int) (closest *stage.Stage, best int) {
	best = -1
	for _, st := range append([]*stage.Stage{l.Init.Main}, l.Init.Stages...) {
		if st.GivesLabels() && !st.Kind.Traits().Spells && score(st) > best {
			closest, best = st, score(st)
		}
	}
	return closest, best
}

// baseForTags goes by how many tokens have a label that a stage knows.
func (l *labelling) baseForTags(counts map[string]int) (*stage.Stage, fit) {
	closest, known := l.closest(func(st *stage.Stage) (tokens int) {
		for _, label := range st.Labels {
			tokens += counts[label]
		}
		return tokens
	})
	if closest == nil {
		return nil, apart
	}
	tokens, added := 0, 0
	for label, n := range counts {
		tokens += n
		if !slices.Contains(closest.Labels, label) {
			added++
		}
	}
	const fewestInSet = 4 // fewer may be all that a corpus adds to a set
	isWholeSet := l.Unknown == "" && len(counts) >= fewestInSet
	switch {
	case 2*known >= tokens && added <= max(1, len(counts)/8):
		return closest, same
	case 4*known < tokens && isWholeSet || known == 0 && (closest.MarksSpans() || l.definition.Name != stage.LabelsName):
		return closest, apart
	}
	return closest, unclear
}

// baseForSpans lets new types of entity join the old ones, but not spans that divide
// up all of a text, as chunks and the fields of a record do.
func (l *labelling) baseForSpans(counts map[string]int) (*stage.Stage, fit) {
	types := (&stage.Definition{Labels: l.seen, Scheme: l.definition.Scheme}).SpanTypes()
	closest, shared := l.closest(func(st *stage.Stage) int {
		if !st.MarksSpans() || st.Kind.Traits().MarksWords {
			return -1
		}
		return len(slices.DeleteFunc(st.SpanTypes(), func(t string) bool { return !slices.Contains(types, t) }))
	})
	if closest == nil {
		return nil, apart
	}
	tokens := 0
	for _, n := range counts {
		tokens += n
	}
	const nounPhrase = "NP"
	dividesText := len(l.sentences) > mostInCorrection && 5*counts["O"] < tokens
	if 2*shared < len(types) && dividesText || slices.Contains(types, nounPhrase) != slices.Contains(closest.SpanTypes(), nounPhrase) {
		return closest, unclear
	}
	return closest, same
}

// adoptSchemeOfBase rewrites the corpus's spans, so that one type does not get two sets of labels.
func (l *labelling) adoptSchemeOfBase(from scheme.Scheme) (found scheme.Decision, err error) {
	if l.sentences, err = l.respelt(l.sentences, from); err != nil {
		return found, err
	}
	if l.Dev, err = l.respelt(l.Dev, from); err != nil {
		return found, err
	}
	_, err = l.countLabels()
	return stage.SchemeOf(l.sentences, l.Unknown), err
}

// respelt returns sentences whose spans are written as the base stage writes them.
func (l *labelling) respelt(sentences []corpus.Sentence, from scheme.Scheme) ([]corpus.Sentence, error) {
	sentences = slices.Clone(sentences)
	for i := range sentences {
		s := &sentences[i]
		labels, err := l.base.Scheme.LabelsFrom(l.base.Labels, from.Spans(s.Labels), s.Len())
		if err != nil {
			return nil, stage.Located(s, 0, err)
		}
		for t := range labels {
			if stage.Unannotated(s, t, l.Unknown) {
				labels[t] = s.Labels[t]
			}
		}
		s.Labels = labels
	}
	return sentences, nil
}
