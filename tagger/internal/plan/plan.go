// Package plan decides which stages a corpus can teach, and has them trained.
package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/tagger/internal/methods"
	"github.com/seqtag/seqtag/tagger/internal/stage"
	"github.com/seqtag/seqtag/tagger/internal/template"
	"github.com/seqtag/seqtag/tagger/internal/vectors"
)

// The tasks.
const (
	Tag     = "tag"
	Segment = "segment"
)

// A Request is tagger.Options, which documents the fields.
type Request struct {
	stage.Settings
	Method, Task      string
	Stage, Reads      string
	Label, WordColumn string
	Unknown           string
	NoScheme          bool
	AmongColumns      bool
	Dev               []corpus.Sentence
	Init              *stage.Model

	Language              func() (stage.Model, error) // may be nil
	NoLexicon, NoClusters bool

	Memo *vectors.Memo
}

type plan struct {
	Request
	sentences []corpus.Sentence
	stems     func() *template.Stems
	writing   stage.Writing
	model     stage.Model    // so far
	resumed   []*stage.Stage // that an interrupted run on this corpus had made
}

// A step is a job, with what the plan has to say of it.
type step struct {
	*stage.Job
	method    *stage.Method
	decisions []string
	train     stage.TrainFunc
}

// Train takes sentences that are sound and not empty. When ctx ends, it returns
// ctx's error together with the best model so far, which is nil if there is none.
func Train(ctx context.Context, sentences []corpus.Sentence, r Request) (*stage.Model, error) {
	p := &plan{Request: r, sentences: sentences, writing: stage.WritingOf(stage.WordsOf(sentences))}
	p.model = stage.NewModel(stage.Rules(p.writing.Rules()))
	var fingerprint uint32
	if r.Init != nil {
		fingerprint = stage.Fingerprint(sentences, 1)
		p.rewind(fingerprint)
		if err := p.checkLanguage(); err != nil {
			return nil, err
		}
	}
	p.nameColumn()
	p.stems = sync.OnceValue(func() *template.Stems { return stemsOf(sentences) })
	// Every step is prepared before any runs, so that a fault shows at once.
	steps, err := p.steps(ctx)
	if err != nil {
		return nil, err
	}
	p.sentences, p.stems = nil, nil // so that the corpus can go once its attributes are extracted
	var made []*stage.Stage
	for _, s := range steps {
		if ctx.Err() != nil {
			break
		}
		st, err := s.run(ctx)
		if err != nil && ctx.Err() == nil {
			return nil, err
		}
		if st != nil {
			made = append(made, st)
		}
		*s.Job = stage.Job{Task: s.Task, Base: s.Base} // frees its corpus
	}
	if made == nil {
		return nil, ctx.Err()
	}
	err = ctx.Err()
	for i, st := range made {
		if err != nil && st.Training.Fingerprints == nil { // the stage cannot resume by itself
			st.Origin = steps[i].Base
			st.Training.Fingerprints = []uint32{fingerprint}
		}
		if steps[i].Task == Segment {
			p.model = p.model.WithSplitter(st)
		} else {
			p.model = p.model.WithLabeller(st)
		}
	}
	return new(p.model), err
}

// rewind starts from the initial model as it was before an interrupted run on the same corpus.
// The penalties then pull towards the same weights as they did in that run.
func (p *plan) rewind(fingerprint uint32) {
	p.model = stage.Model{Stages: slices.Clone(p.Init.Stages), Main: p.Init.Main}
	for i, st := range p.Init.Stages {
		if st.Origin == nil || !slices.Contains(st.Training.Fingerprints, fingerprint) {
			continue
		}
		p.Logf("init: the stage %s resumes its interrupted run", st.Name)
		p.resumed = append(p.resumed, st)
		p.model.Stages[i] = st.Origin
		if st == p.model.Main {
			p.model.Main = st.Origin
		}
	}
	p.Init = new(p.model)
}

func (p *plan) steps(ctx context.Context) ([]*step, error) {
	tags, err := p.learnsLabels()
	if err != nil {
		return nil, err
	}
	var labelling *labelling
	if tags {
		if labelling, err = p.planLabelling(); err != nil {
			return nil, err
		}
	}
	var steps []*step
	splitter := p.model.Splitter().Kind.Traits()
	if kind := p.segmenterKind(labelling); kind != nil {
		s, err := p.segmentingStep(kind, tags)
		if err != nil {
			return nil, err
		}
		if err := s.encode(ctx); err != nil {
			return nil, err
		}
		steps = append(steps, s)
		splitter = kind.Traits()
	}
	if !tags {
		return steps, nil
	}
	lacksWords := p.writing.Unspaced && !splitter.Unspaced && !labelling.definition.ReadsCharacters()
	if lacksWords && p.Language != nil && p.sentences[0].Attributes == nil {
		from, err := p.Language()
		if err != nil {
			return nil, err
		}
		p.model = p.model.WithSplitter(from.Splitter())
		labelling.decidef("raw text: split by the built-in segmenter, which the model stores")
	}
	if splitter.MarksWords && !splitter.Unspaced {
		p.sentences = withSomeSurfaceForms(p.sentences)
	}
	s, err := labelling.step(ctx)
	return append(steps, s), err
}

// learnsLabels refuses a task that the corpus cannot teach.
func (p *plan) learnsLabels() (bool, error) {
	labelled := slices.ContainsFunc(p.sentences, func(s corpus.Sentence) bool { return s.Labels != nil })
	first := &p.sentences[0]
	var problem string
	switch {
	case p.Task == Segment && first.Attributes != nil:
		problem = "a corpus of attributes shows no words to learn segmenting from"
	case p.Task == Segment && p.writing.Characters && labelled && !stage.ShowsWordMarks(p.sentences, p.Unknown):
		problem = "the corpus has a character for each token, and its labels are not B, M, E and S, so it shows no words"
	case p.Task == Segment:
		return false, nil
	case !labelled && (p.Task == Tag || !p.writing.Unspaced):
		problem = "the corpus has words but no labels to learn: check its format, or ask for the task segment"
	default:
		return labelled, nil
	}
	return false, stage.Located(first, 0, errors.New(problem))
}

// methodFor returns the method of the stage to continue from, or the one that was
// asked for, or that of the initial model, or the default.
func (p *plan) methodFor(base *stage.Stage) (*stage.Method, error) {
	if base != nil {
		name := base.Scorer.Describe().Method
		if name == stage.ImportedMethod {
			name = methods.Default.Name // its head is a CRF's without templates
		}
		if p.Method != "" && p.Method != name {
			return nil, fmt.Errorf("a model of method %s cannot continue from one of method %s", p.Method, name)
		}
		return methods.Named(name), nil
	}
	if p.Method == "" && p.Init != nil && p.Init.Main.Head == nil && p.Init.Main.Scorer != nil {
		return cmp.Or(methods.Named(p.Init.Main.Scorer.Describe().Method), methods.Default), nil
	}
	return cmp.Or(methods.Named(p.Method), methods.Default), nil
}

// newStep makes a job of the plan's settings.
func (p *plan) newStep(task string, method *stage.Method, d stage.Definition, base *stage.Stage) *step {
	j := &stage.Job{Settings: p.Settings, Task: task, Stage: d, Base: base, Writing: p.writing, Unknown: p.Unknown}
	if i := slices.IndexFunc(p.resumed, func(st *stage.Stage) bool { return st.Origin == base }); i >= 0 {
		j.Start = p.resumed[i]
	}
	j.Source.Memo = p.Memo
	j.Stems, j.AmongColumns = func() *template.Stems { return p.stems() }, p.AmongColumns
	j.Defaults = func() (template.Resources, error) { return p.defaultResources(d.Inputs) }
	return &step{Job: j, method: method}
}

// prepare takes the labelled instances to learn and to score.
func (s *step) prepare(instances, dev []corpus.Sentence) (err error) {
	s.Sentences = instances
	s.Dev = dev
	ids := stage.IndexOf(s.Stage.Labels)
	for i := range instances {
		s.Stage.Training.Tokens += instances[i].Len()
	}
	s.Stage.Training.Sentences = len(instances)
	s.Gold = make([]int32, 0, s.Stage.Training.Tokens)
	for i := range instances {
		for t, label := range instances[i].Labels {
			id, known := ids[label]
			if !known || stage.Unannotated(&instances[i], t, s.Unknown) {
				id = stage.Unknown
			}
			s.Gold = append(s.Gold, int32(id))
		}
	}
	if err := s.method.Check(&s.Settings); err != nil {
		return err
	}
	if !s.method.ReadsColumns && (s.Stage.Table.Attributes || len(s.Stage.Inputs) > 0) {
		return fmt.Errorf("the method %s learns from words alone, so it can read neither attributes nor other stages", s.method.Name)
	}
	if err := s.chooseSource(); err != nil {
		return err
	}
	if s.train, err = s.method.Prepare(s.Job); err == nil && len(s.Stage.Labels) > stage.MaxPairedLabels && !s.Stage.Pruned {
		return option.Errorf("the corpus has more than %d labels, which is the limit where every pair of them is weighed: "+
			"train a new stage without %v, %v, an encoder or a B template with a macro",
			stage.MaxPairedLabels, option.Set("Method", "hmm"), option.Set("Trainer", "lbfgs"))
	}
	return err
}

// run returns nil if ctx ends before there is anything to keep.
func (s *step) run(ctx context.Context) (*stage.Stage, error) {
	size := s.Stage.Training
	labels := fmt.Sprint(len(s.Stage.Labels), " labels")
	if s.Stage.Kind.Traits().Spells {
		labels = "each with its lemma"
	}
	s.Logf("task: %s; method: %s; %d sentences, %d tokens, %s", s.Task, s.method.Name, size.Sentences, size.Tokens, labels)
	for _, decision := range s.decisions {
		s.Logf("%s", decision)
	}
	scorer, err := s.train(ctx)
	if scorer == nil {
		return nil, err
	}
	return stage.New(s.Stage, scorer), err
}

// vocabularyOf adds the words of a corpus to those of a stage, which may be nil.
func vocabularyOf(sentences []corpus.Sentence, base *stage.Stage) (*wire.Set, error) {
	words := map[string]struct{}{}
	if base != nil {
		known, err := base.Vocabulary.Sorted()
		if err != nil {
			return nil, err
		}
		for _, word := range known {
			words[word] = struct{}{}
		}
	}
	if sentences[0].Format != corpus.CRFsuite {
		for word := range stage.WordsOf(sentences) {
			words[word] = struct{}{}
		}
	}
	list := slices.Collect(maps.Keys(words))
	for i, word := range list {
		list[i] = strings.Clone(word) // so that the model does not keep the corpus alive
	}
	return wire.NewSet(list), nil
}
