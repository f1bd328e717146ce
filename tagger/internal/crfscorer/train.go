package crfscorer

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/internal/parallel"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/models/lattice"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// On a large corpus, the built-in templates gain no accuracy from the hundreds of
// iterations that the last percent of the objective takes.
const largeCorpusIterations = 50

// smallCorpus is the number of tokens below which a weight for nearly every pair is cheap.
const smallCorpus = 50_000

func (tr *training) run(ctx context.Context) (stage.Scorer, error) {
	watch := tr.Watch(tr.Patience)
	fingerprint := stage.Fingerprint(tr.Sentences, tr.sources.Templates.Columns())
	options := tr.chooseSettings(tr.Repeats(fingerprint))
	tr.Stage.Training.Fingerprints = []uint32{fingerprint}
	weights, err := tr.continueFromBase(&options)
	if err != nil {
		return nil, err
	}

	x := newExtraction(tr.sources, weights)
	// A correction must be read in use as it was in training, so its words get no tags.
	x.keepsTags = tr.base != nil && !options.Resume && tr.breadth.isCorrection() && tr.Templates == ""
	data, err := x.learn(ctx, tr.Sentences, tr.Gold, tr.Stage.Labels)
	if err != nil {
		return nil, err
	}
	data.Open, data.OpenLabels = tr.Open, tr.OpenLabels
	if tr.Source.Encoder != nil {
		if tr.head, err = tr.fitHead(ctx, data); err != nil {
			return nil, err
		}
	}
	if options.Prior != nil {
		options.Prior.Dense = tr.head.weightsOf(tr.Base)
	}
	if options.Prior != nil && !options.Resume && !tr.Stage.Pruned {
		if err := tr.adapt(&options, weights); err != nil {
			return nil, err
		}
	}
	var classes []int
	if tr.Stage.Pruned {
		classes = classesOf(tr.Sentences, classNames(&tr.Stage, &tr.sources))
	}
	tr.Sentences = nil
	dev, err := x.heldOut(ctx, tr.Dev)
	if err != nil {
		return nil, err
	}
	weights.StateNames.Seal()
	var last, kept *crf.Model
	options.Progress = func(step crf.Step) bool {
		p := stage.Progress{Iteration: step.Iteration, Objective: step.Objective, Stochastic: step.Stochastic, Done: step.Done}
		score := func() (float64, error) {
			last = step.Model()
			return tr.scoreDev(last, dev)
		}
		return watch.Step(p, score, func() { kept = last })
	}
	var result crf.Result
	if tr.Stage.Pruned {
		result, err = tr.fitPruned(ctx, data, classes, options)
	} else {
		result, err = tr.fit(ctx, data, x, options)
	}
	if err != nil || watch.Err != nil || result.Iterations == 0 && result.Stop == crf.Interrupted {
		return nil, cmp.Or(err, watch.Err)
	}

	if watch.Conclude(string(result.Stop), result.Objective) {
		result.Model = kept
	}
	weights.Model = *result.Model
	if tr.head != nil {
		tr.Stage.Head = tr.head.finished(weights.Dense)
		weights.Dense = nil
	}
	if tr.Rivals {
		tr.favourOutside(&weights.Model)
	}
	step := tr.compact(&weights.Model)
	tr.Logf("objective %.4f, %d non-zero weights", tr.Stage.Training.Objective, weights.NonZero())
	sc := New(x.Sources, weights, step)
	sc.setClasses(&tr.Stage)
	return sc, nil
}

func (tr *training) fit(ctx context.Context, data *crf.Data, x *extraction, o crf.Options) (crf.Result, error) {
	plan, err := crf.NewPlan(data, o)
	if err == nil {
		err = tr.checkMemory(plan, x)
	}
	if err != nil {
		return crf.Result{}, err
	}
	return plan.Train(ctx)
}

// continueFromBase returns the weights to start from.
func (tr *training) continueFromBase(o *crf.Options) (*Weights, error) {
	if tr.base == nil {
		return new(Weights), nil
	}
	weights, err := tr.base.unpack()
	if err != nil {
		return nil, err
	}
	o.Prior = new(weights.Model)
	if o.Resume {
		tr.Logf("init: the same corpus, so training resumes")
		return weights, nil
	}
	tr.Logf("init: another corpus, so the penalties pull towards the initial weights, most on frequent attributes")
	tr.sources.WordTags = tr.base.WordTags
	// Resuming on this corpus alone would forget all that came from the initial model.
	tr.Stage.Training.Fingerprints = nil
	return weights, nil
}

// chooseSettings fills in the defaults, and records and reports the settings.
func (tr *training) chooseSettings(resume bool) crf.Options {
	defaults := stage.Training{L2: tr.recipe.l2, MinCount: 1, WeightSet: "frequent"}
	switch {
	case resume:
		defaults = tr.Base.Training
		tr.Open = nil
	case tr.Start != nil:
		defaults = tr.Start.Training
	case tr.base != nil:
		defaults.L2 = tr.breadth.l2()
	case tr.Stage.Pruned:
		defaults.L2 = prunedL2
	}
	t := &tr.Stage.Training
	t.Trainer = cmp.Or(tr.Trainer, "lbfgs")
	// A column that reads an earlier one has little left to learn.
	if tr.Stage.Pruned || tr.Trainer == "" && tr.AmongColumns && len(tr.Stage.Inputs) > 0 && tr.base == nil {
		t.Trainer = "online"
	}
	t.L1 = cmp.Or(tr.L1, defaults.L1)
	t.L2 = *cmp.Or(tr.L2, &defaults.L2)
	t.MinCount = cmp.Or(tr.MinCount, defaults.MinCount)
	t.WeightSet = cmp.Or(tr.WeightSet, defaults.WeightSet)
	t.Seed = tr.Seed

	o := crf.Options{
		L1: t.L1, L2: t.L2, MinCount: t.MinCount, AllFrom: map[string]int{"all": 1, "frequent": tr.recipe.frequent}[t.WeightSet],
		Online: t.Trainer == "online", Iterations: tr.Iterations, Seed: t.Seed, Threads: tr.Threads, Resume: resume,
		ReleaseData: true,
	}
	if tr.Stage.Pruned {
		o.Iterations = cmp.Or(o.Iterations, crf.PrunedPasses(len(tr.Gold)))
	}
	if tr.Open != nil && tr.Stage.Training.Tokens < smallCorpus {
		// Open labels barely move, so evidence against a span must go to the span's own labels.
		o.AllFrom = min(o.AllFrom, 2)
	}
	if tr.Iterations == 0 && !o.Online && t.L1 == 0 && (tr.isLargeAndBuiltIn() || tr.Source.Encoder != nil && len(tr.Gold) >= hiddenLayerTokens) {
		o.Iterations = largeCorpusIterations
	}
	tr.Logf("templates: %s; %s", tr.templatesName, tr.describeResources())
	tr.Logf("settings: trainer %s, l1 %g, l2 %g, min-count %d, weights %s, iterations at most %d, seed %d, threads %d",
		t.Trainer, t.L1, t.L2, t.MinCount, t.WeightSet, o.IterationLimit(), t.Seed, parallel.Workers(tr.Threads))
	return o
}

func (tr *training) usesBuiltInTemplates() bool {
	return tr.Templates == "" && !tr.Stage.Table.Attributes
}

func (tr *training) isLargeAndBuiltIn() bool {
	return tr.usesBuiltInTemplates() && tr.Stage.Training.Tokens > stage.LargeCorpus
}

func (tr *training) describeResources() string {
	r := tr.Stage.Resources
	parts := []string{"lexicon: none"}
	if r.Lexicon != nil {
		parts[0] = fmt.Sprintf("lexicon: %d words", r.Lexicon.Len())
	}
	if r.Gazetteer != nil {
		parts = append(parts, fmt.Sprintf("gazetteer: %d entries", r.Gazetteer.Len()))
	}
	if r.Clusters != nil {
		parts = append(parts, fmt.Sprintf("clusters: %d words", r.Clusters.Len()))
	}
	return strings.Join(parts, "; ")
}

func (tr *training) checkMemory(plan *crf.Plan, x *extraction) error {
	err := tr.CheckMemory(plan.Weights(), plan.Memory())
	if err == nil {
		return nil
	}
	template, weights := x.costliest(plan)
	return option.Errorf("%w; the costliest template is %s, with %d of the %d weights: drop it, raise %v or use %v",
		err, template, weights, plan.Weights(), option.Named("MinCount"), option.Set("Weights", "seen"))
}

func (tr *training) scoreDev(m *crf.Model, dev *crf.Data) (float64, error) {
	if m.Pruning != nil {
		return tr.ScoreDev(context.Background(), tr.prunedPaths(m, dev, min(parallel.Workers(tr.Threads), len(tr.Dev))))
	}
	chain := m.Chain(tr.Stage.Mask())
	lattices := make([]lattice.Lattice, min(parallel.Workers(tr.Threads), len(tr.Dev)))
	return tr.ScoreDev(context.Background(), func(worker, i int) ([]int, error) {
		l, n := &lattices[worker], tr.Dev[i].Len()
		l.Reset(chain, n)
		instance := &crf.Instance{Model: m, States: &dev.States, Edges: &dev.Edges, Dense: tr.head.devAttributes(), Start: dev.Sequences[i].Start}
		instance.AddTo(l, n)
		path := make([]int, n)
		_, err := l.Viterbi(path)
		return path, err
	})
}
