package plan

import (
	"context"
	"errors"
	"fmt"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/tagger/internal/vectors"
)

var errEncoderForSegmenter = errors.New("an encoder serves a stage that gives labels, and this run would only learn to split words: " +
	"a segmenter has a model of its own, which reads no vectors")

// chooseSource gives a step the encoder that its stage already has, or else the caller's.
func (l *labelling) chooseSource(s *step, instances []corpus.Sentence) error {
	earlier := s.Base
	if s.Start != nil {
		earlier = s.Start
	}
	switch {
	case earlier != nil && earlier.Head != nil:
		s.Source = earlier.Head.Source
		if l.Encoder != nil && l.Encoder.Name != s.Source.Name {
			return option.Errorf("the stage %s has the encoder %s, which its weights depend on: give no other, or name a new stage with %v",
				earlier.Name, s.Source.Name, option.Named("Stage"))
		}
		l.decidef("encoder: the initial model's own copy of %s", s.Source.Name)
	case l.Encoder == nil:
		return nil
	case !s.method.ReadsColumns:
		return fmt.Errorf("the method %s learns from words alone: an encoder is for a CRF", s.method.Name)
	case instances[0].Format == corpus.CRFsuite:
		return errors.New("a corpus of attributes shows no words for an encoder to read")
	default:
		s.Source = s.Stage.SourceFor(l.Encoder)
		if err := checkCoverage(s.Source, instances); err != nil {
			return err
		}
		l.decidef("encoder: %s, the mean of its layers %v", l.Encoder.Name, l.Encoder.Network.Layers())
	}
	s.Source.Memo = l.Memo
	return nil
}

func checkCoverage(src vectors.Source, instances []corpus.Sentence) error {
	tokens, lacking := src.Coverage(instances)
	if 2*lacking <= tokens {
		return nil
	}
	return fmt.Errorf("the vocabulary of %s lacks %d%% of the corpus's tokens, so it was made for another language: "+
		"use google-bert/bert-base-chinese for Chinese, FacebookAI/roberta-base for English, or FacebookAI/xlm-roberta-base for others",
		src.Name, 100*lacking/tokens)
}

// encode gives the step the vectors of its sentences, if it has an encoder.
func (s *step) encode(ctx context.Context) (err error) {
	if s.Source.Encoder == nil {
		return nil
	}
	s.Vectors, err = s.Source.Corpus(ctx, s.Sentences, s.Threads, func(done float64) { s.Preparing("encoding the corpus", done) })
	if err != nil {
		return err
	}
	s.DevVectors, err = s.Source.Corpus(ctx, s.Dev, s.Threads, func(done float64) { s.Preparing("encoding the dev corpus", done) })
	return err
}
