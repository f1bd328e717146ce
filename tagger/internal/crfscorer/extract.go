package crfscorer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/tagger/internal/template"
)

// An extraction numbers the attributes of a corpus. Those that the weights
// already have keep their numbers, so that these can serve as the prior.
type extraction struct {
	Sources
	weights   *Weights
	columns   columnReader
	extractor *template.Extractor
	expander  *template.Expander
	keepsTags bool // the corpus adds no word to WordTags
}

func newExtraction(src Sources, prior *Weights) *extraction {
	x := &extraction{Sources: src, weights: prior, columns: newColumnReader(src.Templates), expander: src.newExpander()}
	x.extractor = src.Templates.NewExtractor(&prior.StateNames, &prior.EdgeNames)
	return x
}

// learn extracts the training sentences, none of which is empty. Gold holds their
// labels end to end. Words that the sources' own WordTags know keep those tags.
func (x *extraction) learn(ctx context.Context, sentences []corpus.Sentence, gold []int32, labels []string) (*crf.Data, error) {
	counter, err := x.countTags(ctx, sentences, gold, labels)
	if err != nil {
		return nil, err
	}
	d := x.newData(gold, len(labels))
	for fold := range template.Folds {
		if counter != nil {
			x.expander = x.Templates.NewExpander(x.Resources, counter.Tables(fold, x.WordTags))
		}
		if err := x.extract(ctx, d, foldOf(sentences, fold)); err != nil {
			return nil, err
		}
	}
	if counter != nil {
		x.WordTags = counter.Tables(-1, x.WordTags)
	}
	*x = *newExtraction(x.Sources, x.weights) // frees the caches
	return d, nil
}

// heldOut extracts sentences as the trained scorer will see them, after learn.
func (x *extraction) heldOut(ctx context.Context, sentences []corpus.Sentence) (*crf.Data, error) {
	d := x.newData(nil, 0)
	return d, x.extract(ctx, d, sentences)
}

func foldOf(sentences []corpus.Sentence, fold int) []corpus.Sentence {
	return sentences[fold*len(sentences)/template.Folds : (fold+1)*len(sentences)/template.Folds]
}

func (x *extraction) countTags(
	ctx context.Context, sentences []corpus.Sentence, gold []int32, labels []string,
) (*template.TagCounter, error) {
	if x.keepsTags {
		return nil, nil
	}
	counter := x.Templates.NewTagCounter(x.Resources)
	var tags []string
	for fold := 0; fold < template.Folds && counter != nil; fold++ {
		part := foldOf(sentences, fold)
		for i := range part {
			columns, err := x.columns.read(&part[i])
			if err != nil || ctx.Err() != nil {
				return nil, cmp.Or(err, ctx.Err())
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

func (x *extraction) newData(gold []int32, labels int) *crf.Data {
	d := &crf.Data{Labels: labels, Gold: gold, Transitions: x.Templates.Transitions != ""}
	d.States.Grow(len(gold), len(gold)*x.extractor.PerToken())
	return d
}

func (x *extraction) extract(ctx context.Context, d *crf.Data, sentences []corpus.Sentence) error {
	for i := range sentences {
		s := &sentences[i]
		columns, err := x.columns.read(s)
		if err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		start := d.States.Len()
		d.Sequences = append(d.Sequences, crf.Sequence{Start: start, End: start + s.Len(), Weight: cmp.Or(s.Weight, 1)})
		x.expander.Load(columns)
		if err := cmp.Or(x.addStates(&d.States, s), x.addEdges(&d.Edges, s)); err != nil {
			return err
		}
	}
	return nil
}

func (x *extraction) addStates(items *crf.Items, s *corpus.Sentence) error {
	ids, perToken := x.extractor.StateIDs(x.expander), x.extractor.PerToken()
	for t := range s.Len() {
		items.Next(ids[t*perToken:][:perToken]...)
		if err := x.addOwn(items, &x.weights.StateNames, s, t, false); err != nil {
			return err
		}
	}
	return nil
}

func (x *extraction) addEdges(items *crf.Items, s *corpus.Sentence) error {
	if !x.hasEdges() {
		return nil
	}
	items.Next()
	var ids []uint32
	for t := 1; t < s.Len(); t++ {
		ids = x.extractor.AppendEdgeIDs(ids[:0], x.expander, t)
		items.Next(ids...)
		if err := x.addOwn(items, &x.weights.EdgeNames, s, t, true); err != nil {
			return err
		}
	}
	return nil
}

func (x *extraction) addOwn(items *crf.Items, names *template.Alphabet, s *corpus.Sentence, t int, edge bool) error {
	if !x.hasOwn(s) {
		return nil
	}
	var err error
	x.eachOwn(s, t, edge, func(name string, value float64) {
		err = cmp.Or(err, checkValue(name, value))
		items.Add(names.Add(ownHead, name), value)
	})
	if err != nil {
		return fmt.Errorf("%s: %w", cmp.Or(s.Where(t), "the word "+s.Words[t]), err)
	}
	return nil
}

// costliest returns the template that has the most weights in a plan, and how many.
func (x *extraction) costliest(plan *crf.Plan) (text string, weights int64) {
	for _, names := range []*template.Alphabet{&x.weights.StateNames, &x.weights.EdgeNames} {
		edge := names == &x.weights.EdgeNames
		byHead := map[string]int64{}
		for id := range uint32(names.Len()) {
			byHead[names.Head(id)] += int64(plan.WeightsOf(id, edge))
		}
		own := template.Template{Text: "the corpus's own attributes", Head: ownHead, Edge: edge}
		for _, t := range append(slices.Clip(x.Templates.List), own) {
			if t.Edge == edge && byHead[t.Head] > weights {
				text, weights = t.Text, byHead[t.Head]
			}
		}
	}
	return text, weights
}
