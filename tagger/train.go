package tagger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/plaintext"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/tagger/internal/crfscorer"
	"github.com/seqtag/seqtag/tagger/internal/hmmscorer"
	"github.com/seqtag/seqtag/tagger/internal/plan"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/vectors"
)

// Train learns all that the sentences show. From Chinese words with tags it
// makes one model that both segments and tags. The stage that learnt the labels
// is the new model's main one.
//
// When ctx ends, Train returns ctx's error together with the best model so far,
// which is nil if no iteration had finished.
func Train(ctx context.Context, sentences []corpus.Sentence, o Options) (*Tagger, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	sentences, err := usable(sentences)
	if err != nil {
		return nil, err
	}
	if len(sentences) == 0 {
		return nil, errors.New("the corpus has no sentences")
	}
	if o.Dev, err = usable(o.Dev); err != nil {
		return nil, err
	}
	if name := o.Language.Name; name != "" {
		if found := plan.LanguageOf(sentences); found != "" && found != name {
			return nil, fmt.Errorf("the corpus is in another language than Options.Language: give %s.Language", found)
		}
	}
	if strings.EqualFold(o.Label, AllColumns) {
		return trainColumns(ctx, sentences, o)
	}
	m, err := plan.Train(ctx, sentences, o.request())
	if m == nil {
		return nil, err
	}
	return new(Tagger).with(*m, stage.Choices{}), err
}

// usable turns ranges into labels, checks the shape of each sentence and leaves out the empty ones.
func usable(sentences []corpus.Sentence) ([]corpus.Sentence, error) {
	sentences, err := TokenizeRanges(sentences, nil)
	if err != nil {
		return nil, err
	}
	for i := range sentences {
		s := &sentences[i]
		var problem string
		switch {
		case s.Labels != nil && len(s.Labels) != s.Len():
			problem = fmt.Sprintf("has %d words but %d labels", s.Len(), len(s.Labels))
		case slices.Contains(s.Words, "") || slices.Contains(s.Labels, ""):
			problem = "has an empty word or label"
		case !(s.Weight >= 0 && s.Weight <= crf.MaxWeight):
			problem = fmt.Sprintf("has a weight that is negative or above %g", crf.MaxWeight)
		default:
			continue
		}
		return nil, stage.Located(s, 0, fmt.Errorf("sentence %d %s", i+1, problem))
	}
	for i := range sentences {
		if words := plaintext.CleanWords(sentences[i].Words); !slices.Equal(words, sentences[i].Words) {
			sentences = slices.Clone(sentences)
			for k := range sentences {
				sentences[k].Words = plaintext.CleanWords(sentences[k].Words)
			}
			break
		}
	}
	if empty := func(s corpus.Sentence) bool { return s.Len() == 0 }; slices.ContainsFunc(sentences, empty) {
		sentences = slices.DeleteFunc(slices.Clone(sentences), empty)
	}
	return sentences, nil
}

func (o *Options) request() plan.Request {
	r := plan.Request{
		Settings: o.settings(), Method: string(o.Method), Task: string(o.Task), Stage: o.Stage, Reads: o.Reads,
		Label: o.Label, WordColumn: o.WordColumn, Unknown: o.Unknown, NoScheme: o.NoScheme, Dev: o.Dev,
		Language: modelOf(o.Language.Load), NoLexicon: o.NoLexicon, NoClusters: o.NoClusters, Memo: o.vectorMemo(),
		AmongColumns: o.amongColumns,
	}
	if r.Preparing = o.Preparing; r.Preparing == nil {
		r.Preparing = func(string, float64) {}
	}
	if o.Init != nil {
		r.Init = &o.Init.pipeline.Model
	}
	if o.Progress != nil {
		r.Progress = func(p stage.Progress) {
			o.Progress(Progress{Task(p.Task), p.Iteration, p.Objective, p.Stochastic, p.Done, p.DevScore, p.Elapsed})
		}
	}
	return r
}

// vectorMemo returns where to keep an encoder's vectors.
func (o *Options) vectorMemo() *vectors.Memo {
	if o.Encoder != nil {
		return &o.Encoder.memo
	}
	return cmp.Or(o.memo, new(vectors.Memo))
}

func (o *Options) settings() stage.Settings {
	return stage.Settings{
		Features: stage.Features{
			Templates: o.Templates, TemplateName: o.TemplateName, Functions: functionsOf(o.Features),
			Lexicon: o.Lexicon, Gazetteer: o.Gazetteer, Clusters: o.Clusters, Encoder: cmp.Or(o.Encoder, new(Encoder)).encoder,
			Lemmas: lemmasOf(o.Lemmas),
		},
		Tunings: []stage.Tuning{
			crfscorer.Tuning{
				L1: o.L1, L2: o.L2, MinCount: o.MinCount, MinWeight: o.MinWeight, WeightSet: string(o.Weights),
				Trainer: string(o.Trainer), Iterations: o.Iterations, Seed: o.Seed, Patience: o.Patience,
			},
			hmmscorer.Tuning{Order: o.Order, Smoothing: o.Smoothing},
		},
		Threads: o.Threads, MaxMemory: o.MaxMemory, Log: o.Log,
	}
}

func lemmasOf(list []Lemma) (lemmas []stage.LemmaEntry) {
	for _, l := range list {
		lemmas = append(lemmas, stage.LemmaEntry(l))
	}
	return lemmas
}

func functionsOf(features []Feature) (functions []stage.Function) {
	for _, f := range features {
		functions = append(functions, stage.Function(f))
	}
	return functions
}

func modelOf(load func() (*Tagger, error)) func() (stage.Model, error) {
	if load == nil {
		return nil
	}
	return func() (stage.Model, error) {
		t, err := load()
		if err != nil {
			return stage.Model{}, err
		}
		return t.pipeline.Model, nil
	}
}
