package plan

import (
	"fmt"
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/tagger/internal/modelfile"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// ReadsNone is the value of Request.Reads that keeps a stage from reading any other.
const ReadsNone = "none"

// chooseInputs decides which earlier stages a new one reads. Unless told, only FEATS and
// lemmas do, and one that finds spans with the built-in templates.
func (l *labelling) chooseInputs() error {
	d := &l.definition
	named := l.Reads != "" && l.Reads != ReadsNone
	switch {
	case l.base != nil && l.Reads != "" && (named || len(d.Inputs) > 0):
		return fmt.Errorf("the stage %s goes on from the initial model, so what it reads cannot change", d.Name)
	case l.base != nil || l.Reads == ReadsNone:
		return nil
	case named && l.Init == nil && l.Language == nil:
		return option.Errorf("%v names a stage of the initial model, so it needs %v", option.Named("Reads"), option.Named("Init"))
	}
	if inputs := l.earlierColumns(); !named && inputs != nil {
		d.Inputs = inputs
		return nil
	}
	findsSpans := d.Name == stage.EntitiesName || d.Scheme != "" && !d.Kind.Traits().MarksWords
	builtInTemplates := l.method.ReadsColumns && l.Templates == "" && l.Functions == nil && !d.Table.Attributes
	// English tags add too little to be worth storing, where the words of Chinese add much.
	offered := l.Init != nil || l.Language != nil && l.writing.Unspaced
	if !named && !(findsSpans && builtInTemplates && offered) {
		return nil
	}
	from, err := l.source()
	if err != nil {
		return err
	}
	tags := from.Labeller()
	if named {
		if tags, err = from.Find(l.Reads); err != nil {
			return err
		}
	}
	switch spells := tags != nil && tags.Kind.Traits().Spells; {
	case spells && named:
		return fmt.Errorf("the stage %s gives lemmas, which no other can read", l.Reads)
	case spells:
		tags = from.Named(stage.UPOSName)
	}
	if tags != nil && isReadable(tags) {
		offer := l.offer(d.Labels)
		offer.Splitter, offer.Tags = from.Splitter(), tags
		d.Kind, d.Inputs = offer.Best()
	}
	if named && d.Inputs == nil {
		return fmt.Errorf("the stage %s labels other tokens than the corpus has, so it cannot be read", l.Reads)
	}
	if l.Init == nil && slices.Contains(d.Inputs, from.Splitter()) {
		l.model = l.model.WithSplitter(from.Splitter())
	}
	return nil
}

func (l *labelling) offer(labels []string) stage.Offer {
	return stage.Offer{Writing: l.writing, Labels: labels, Scheme: l.definition.Scheme}
}

// source returns the model whose stages a new one may read.
func (p *plan) source() (stage.Model, error) {
	if p.Init != nil {
		return *p.Init, nil
	}
	return p.Language()
}

// completeLabels gives a stage of characters every label that spelling a word may need.
func (l *labelling) completeLabels() {
	d := &l.definition
	if !d.Kind.Traits().TakesWords {
		return
	}
	for _, spanType := range d.SpanTypes() {
		for _, label := range d.LabelsOfType(spanType) {
			if !slices.Contains(d.Labels, label) {
				d.Labels = append(d.Labels, label)
			}
		}
	}
}

func (l *labelling) describeInputs(s *step) {
	inputs := l.definition.Inputs
	if len(inputs) == 0 {
		return
	}
	what := "labels words, and reads the tags of the stage " + inputs[0].Name
	for _, input := range inputs[1:] {
		what += ", and of " + input.Name
	}
	if l.definition.Kind.Traits().TakesWords {
		what = "labels characters, and reads the words and tags of the stages split and " + inputs[len(inputs)-1].Name
	}
	if l.Init != nil {
		l.decidef("inputs: %s", what)
		return
	}
	without := s.Stage.Resources
	if l.definition.Kind.Traits().TakesWords && (l.writing.Characters || !l.takesClusters()) {
		without.Clusters = l.Clusters // only a stage of words would store the default ones anyway
	}
	if l.NoLexicon {
		without.Lexicon = l.Lexicon // no other would be stored without the inputs
	}
	megabytes := float64(modelfile.BytesAdded(inputs, without)) / 1e6
	l.decidef("inputs: %s from the built-in model; storing them adds %.1f MB, and %v does without",
		what, megabytes, option.Set("Reads", ReadsNone))
}

// instances returns what the scorer is to see of each sentence. The labels that it
// reads are predicted ones, as they will be in use.
func (l *labelling) instances(sentences []corpus.Sentence) ([]corpus.Sentence, error) {
	d := &l.definition
	if len(d.Inputs) == 0 && d.Kind.Traits().Plain {
		return sentences, nil
	}
	ids, spellings := stage.IndexOf(d.Labels), d.Spellings()
	instances := make([]corpus.Sentence, len(sentences))
	for i := range sentences {
		s := &sentences[i]
		instance, parts, err := d.InstanceOf(s)
		if err != nil {
			return nil, stage.Located(s, 0, err)
		}
		instances[i] = *instance
		spelt := &instances[i]
		spelt.Weight, spelt.Labels = s.Weight, nil
		if len(parts) == 0 {
			spelt.Labels = s.Labels
		}
		for t, n := range parts {
			id, known := ids[s.Labels[t]]
			for k := range n {
				label := s.Labels[t]
				if known {
					label = d.Labels[spellings[id].At(k, n, id)]
				}
				spelt.Labels = append(spelt.Labels, label)
			}
		}
	}
	return instances, nil
}
