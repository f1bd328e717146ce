package plan

import (
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/tagger/internal/methods"
	"github.com/seqtag/seqtag/tagger/internal/scan"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// segmenterKind returns the segmenter to train, or nil. Labelling is nil if no labels are learnt.
func (p *plan) segmenterKind(labelling *labelling) *stage.UnitSegmenter {
	spaced := !p.writing.Unspaced && !p.writing.Characters && showsRawText(p.sentences)
	first := p.model.Splitter()
	has := first.Kind.Traits()
	switch {
	case labelling == nil && spaced:
		return stage.SpacedSegmenter
	case labelling == nil:
		return stage.Segmenter
	case p.Task == Tag || labelling.definition.ReadsCharacters() || p.sentences[0].Attributes != nil:
		return nil
	case p.writing.Unspaced && (p.Init == nil || has.Unspaced && !first.GivesLabels()):
		return stage.Segmenter
	case p.writing.Unspaced && labelling.base == nil && has.Characters && !has.MarksWords:
		return stage.Segmenter // the initial model has no words to give the new stage
	// A few sentences can adapt a segmenter, but would make a poor new one.
	case spaced && (p.Init == nil && p.outdoesRules() || has.MarksWords && !has.Unspaced):
		return stage.SpacedSegmenter
	}
	return nil
}

// segmentingStep learns to label each unit as the beginning, middle or end of a word, or a whole one.
func (p *plan) segmentingStep(kind *stage.UnitSegmenter, alsoTags bool) (*step, error) {
	var base *stage.Stage
	first := p.model.Splitter()
	if has := first.Kind.Traits(); has.MarksWords && !first.GivesLabels() && has.Unspaced == kind.Traits().Unspaced &&
		slices.Equal(first.Labels, stage.PlacesInWord) {
		base = first
	}
	method, err := p.methodFor(base)
	d := stage.Definition{Name: stage.SplitName, Kind: kind, Labels: stage.PlacesInWord, Scheme: scheme.BMES, Masked: true}
	if !kind.Traits().Unspaced && (err != nil || !method.ReadsColumns) {
		return p.defaultSegmentingStep(d, base)
	}
	if err != nil {
		return nil, err
	}
	s := p.newStep(Segment, method, d, base)
	s.Functions = nil
	if alsoTags { // these are the tagger's
		s.Features = stage.Features{Lexicon: s.Lexicon}
	}
	readsTextAlone := s.Templates == "" && s.Gazetteer == nil && s.Clusters == nil && s.Encoder == nil
	if base != nil {
		s.Stage.Kind = base.Kind
	} else if kind.Traits().Unspaced && readsTextAlone && methods.For(stage.WordSegmenter, method) != nil {
		s.Stage.Kind = stage.WordSegmenter
	}
	s.method = methods.For(s.Stage.Kind, method)
	return s, p.prepareSegmenting(s, kind)
}

// defaultSegmentingStep is for a segmenter that the method which was asked for could not train.
func (p *plan) defaultSegmentingStep(d stage.Definition, base *stage.Stage) (*step, error) {
	s := p.newStep(Segment, methods.Default, d, base)
	s.Features, s.Tunings = stage.Features{}, nil
	return s, p.prepareSegmenting(s, stage.SpacedSegmenter)
}

func (p *plan) prepareSegmenting(s *step, kind *stage.UnitSegmenter) (err error) {
	words := p.asWords(p.sentences)
	if s.Stage.Vocabulary, err = vocabularyOf(words, s.Base); err != nil {
		return err
	}
	switch {
	case !kind.Traits().Unspaced:
		s.Unknown = ""
		return s.prepare(labelRuns(p.sentences), labelRuns(p.Dev))
	case p.hasPartialMarks():
		return s.prepare(p.sentences, labelCharacters(p.asWords(p.Dev)))
	}
	s.Unknown = ""
	return s.prepare(labelCharacters(words), labelCharacters(p.asWords(p.Dev)))
}

func (p *plan) asWords(sentences []corpus.Sentence) []corpus.Sentence {
	if stage.ShowsWordMarks(sentences, p.Unknown) {
		return stage.JoinCharacters(sentences)
	}
	return sentences
}

// hasPartialMarks reports whether the corpus labels some characters B, M, E or S, and leaves others unknown.
func (p *plan) hasPartialMarks() bool {
	partial := false
	for i := range p.sentences {
		for _, label := range p.sentences[i].Labels {
			partial = partial || label == p.Unknown
			if label != p.Unknown && !slices.Contains(stage.PlacesInWord, label) {
				return false
			}
		}
		if p.sentences[i].Labels == nil {
			return false
		}
	}
	return partial
}

func labelCharacters(sentences []corpus.Sentence) (instances []corpus.Sentence) {
	var units []scan.Unit
	var characters, labels []string
	for i := range sentences {
		characters, labels = characters[:0], labels[:0]
		for _, word := range sentences[i].Words {
			units = scan.AppendUnits(units[:0], word)
			for k, u := range units {
				characters = append(characters, word[u.Start:u.End])
				labels = append(labels, stage.PlaceInWord(k, len(units)))
			}
		}
		if len(characters) > 0 {
			instance := corpus.Sentence{Words: slices.Clone(characters), Labels: slices.Clone(labels), Weight: sentences[i].Weight}
			instances = append(instances, instance)
		}
	}
	return instances
}
