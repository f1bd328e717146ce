package crftagger

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/models/crf"
)

// A Training holds the numbered attributes of a corpus.
type Training struct {
	sources       Sources
	states, edges features.Registry
	extractor     *features.Extractor
	sheet         *features.Sheet
}

// NewTraining starts with the attributes of base, which may be nil. They keep
// their numbers, so its weights can serve as the prior.
func NewTraining(src Sources, base *Model) *Training {
	tr := &Training{sources: src, sheet: src.Templates.NewSheet(src.Knowledge)}
	if base != nil {
		tr.register(&tr.states, base.StateNames)
		tr.register(&tr.edges, base.EdgeNames)
	}
	tr.extractor = src.Templates.NewExtractor(&tr.states, &tr.edges)
	return tr
}

func (tr *Training) register(r *features.Registry, names *features.Names) {
	for id := range uint32(names.Len()) {
		name := names.Name(id)
		head, body := tr.sources.Templates.Split(name)
		if names.Heads[names.Head(id)] == ownHead {
			head, body = ownHead, name[len(ownHead):]
		}
		r.Add(r.Head(head), body)
	}
}

// Learn extracts the training sentences, none of which is empty. Gold holds
// their labels end to end, as places in labels or crf.Unknown. Words that the
// sources' own WordTags know keep those tags.
func (tr *Training) Learn(ctx context.Context, sentences []corpus.Sentence, gold []int32, labels []string) (*crf.Data, error) {
	counter, err := tr.countTags(ctx, sentences, gold, labels)
	if err != nil {
		return nil, err
	}
	d := tr.newData(gold, len(labels))
	for fold := range features.Folds {
		if counter != nil {
			tr.useTags(counter.Tables(fold, tr.sources.WordTags))
		}
		if err := tr.extract(ctx, d, foldOf(sentences, fold)); err != nil {
			return nil, err
		}
	}
	if counter != nil {
		tr.sources.WordTags = counter.Tables(-1, tr.sources.WordTags)
		tr.useTags(tr.sources.WordTags)
	}
	tr.extractor = tr.sources.Templates.NewExtractor(&tr.states, &tr.edges) // frees its caches
	return d, nil
}

func (tr *Training) useTags(tags []*features.WordTags) {
	tr.sheet = tr.sources.Templates.NewSheet(features.Knowledge{Lexicon: tr.sources.Lexicon, WordTags: tags})
}

// HeldOut extracts sentences as the trained model will see them, after Learn.
func (tr *Training) HeldOut(ctx context.Context, sentences []corpus.Sentence) (*crf.Data, error) {
	d := tr.newData(nil, 0)
	return d, tr.extract(ctx, d, sentences)
}

func foldOf(sentences []corpus.Sentence, fold int) []corpus.Sentence {
	return sentences[fold*len(sentences)/features.Folds : (fold+1)*len(sentences)/features.Folds]
}

func (tr *Training) countTags(ctx context.Context, sentences []corpus.Sentence, gold []int32, labels []string) (*features.TagCounter, error) {
	counter := tr.sources.Templates.NewTagCounter(tr.sources.Knowledge)
	var tags []string
	for fold := 0; fold < features.Folds && counter != nil; fold++ {
		part := foldOf(sentences, fold)
		for i := range part {
			columns, err := tr.sources.appendColumns(nil, &part[i])
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			tags = append(tags[:0], make([]string, part[i].Len())...)
			for t := range tags {
				if gold[t] != crf.Unknown {
					tags[t] = labels[gold[t]]
				}
			}
			counter.Add(columns, tags, fold)
			gold = gold[len(tags):]
		}
	}
	return counter, nil
}

func (tr *Training) newData(gold []int32, labels int) *crf.Data {
	d := &crf.Data{Labels: labels, Gold: gold, Transitions: tr.sources.Templates.Transitions != ""}
	d.States.Grow(len(gold), len(gold)*tr.extractor.PerToken())
	return d
}

func (tr *Training) extract(ctx context.Context, d *crf.Data, sentences []corpus.Sentence) (err error) {
	var columns [][]string
	var edgeIDs []uint32
	perToken, edges := tr.extractor.PerToken(), tr.sources.hasEdges()
	for i := range sentences {
		s := &sentences[i]
		if columns, err = tr.sources.appendColumns(columns[:0], s); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		d.Sequences = append(d.Sequences, crf.Sequence{Start: d.States.Len(), End: d.States.Len() + s.Len(), Weight: cmp.Or(s.Weight, 1)})
		tr.sheet.Load(columns)
		ids := tr.extractor.StateIDs(tr.sheet)
		for t := 0; t < s.Len() && err == nil; t++ {
			d.States.Next(ids[t*perToken:][:perToken]...)
			if s.Attributes != nil || len(tr.sources.Functions) > 0 {
				err = tr.addOwn(&d.States, &tr.states, s, t, false)
			}
			if edges && t == 0 {
				d.Edges.Next()
			} else if edges {
				edgeIDs = tr.extractor.AppendEdgeIDs(edgeIDs[:0], tr.sheet, t)
				d.Edges.Next(edgeIDs...)
				err = cmp.Or(err, tr.addOwn(&d.Edges, &tr.edges, s, t, true))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (tr *Training) addOwn(items *crf.Items, r *features.Registry, s *corpus.Sentence, t int, edge bool) (err error) {
	head := r.Head(ownHead)
	tr.sources.eachOwn(s, t, edge, func(name string, value float64) {
		err = cmp.Or(err, checkValue(name, value))
		items.Add(r.Add(head, name), value)
	})
	if err != nil {
		return fmt.Errorf("%s: %w", cmp.Or(s.Where(t), "the word "+s.Words[t]), err)
	}
	return nil
}

// Costliest returns the template that has the most weights in a plan, and how many.
func (tr *Training) Costliest(plan *crf.Plan) (template string, weights int64) {
	for _, r := range []*features.Registry{&tr.states, &tr.edges} {
		edge, byHead := r == &tr.edges, map[string]int64{}
		for id := range uint32(r.Len()) {
			byHead[r.HeadOf(id)] += int64(plan.WeightsOf(id, edge))
		}
		own := features.Template{Text: "the corpus's own attributes", Head: ownHead, Edge: edge}
		for _, t := range append(slices.Clip(tr.sources.Templates.List), own) {
			if t.Edge == edge && byHead[t.Head] > weights {
				template, weights = t.Text, byHead[t.Head]
			}
		}
	}
	return template, weights
}

// Model names the trained weights, and drops the attributes that have none.
func (tr *Training) Model(weights *crf.Model) *Model {
	kept := &crf.Model{Labels: weights.Labels, Transitions: weights.Transitions}
	states := compact(&tr.states, &weights.States, &kept.States)
	edges := compact(&tr.edges, &weights.Edges, &kept.Edges)
	return newModel(tr.sources, states, edges, kept)
}

func compact(r *features.Registry, from, to *crf.Weights) *features.Names {
	to.Grow(from.Len(), len(from.Values))
	return r.Names(func(id uint32) bool {
		cells, values := from.Of(id)
		if len(cells) > 0 {
			to.Next()
		}
		for i, cell := range cells {
			to.Add(cell, values[i])
		}
		return len(cells) > 0
	})
}
