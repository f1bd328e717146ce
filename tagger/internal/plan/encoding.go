package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/tagger/internal/vectors"
)

// chooseSource gives a step the encoder that its stage already has, or else the caller's.
func (s *step) chooseSource() error {
	var src vectors.Source
	switch earlier := cmp.Or(s.Start, s.Base); {
	case earlier != nil && earlier.Head != nil:
		src = earlier.Head.Source
		if s.Encoder != nil && s.Encoder.Name != src.Name {
			return option.Errorf("the stage %s has the encoder %s, which its weights depend on: give no other, or name a new stage with %v",
				earlier.Name, src.Name, option.Named("Stage"))
		}
		s.decisions = append(s.decisions, "encoder: the initial model's own copy of "+src.Name)
	case s.Encoder == nil:
		return nil
	case s.Stage.Kind.Traits().WeighsWords:
		return option.Errorf("the initial model's segmenter weighs whole words, and reads no vectors: train a new one, without %v", option.Named("Init"))
	case s.Sentences[0].Format == corpus.CRFsuite:
		return errors.New("a corpus of attributes shows no words for an encoder to read")
	default:
		src = s.Stage.SourceFor(s.Encoder)
		if err := checkCoverage(src, s.Sentences); err != nil {
			return err
		}
		s.decisions = append(s.decisions, fmt.Sprintf("encoder: %s, the mean of its layers %v", src.Name, src.Network.Layers()))
	}
	s.Source.Encoder, s.Source.Reading = src.Encoder, src.Reading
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
