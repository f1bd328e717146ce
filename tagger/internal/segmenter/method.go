package segmenter

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/option"
	"github.com/seqtag/seqtag/internal/parallel"
	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/tagger/internal/ascii"
	"github.com/seqtag/seqtag/tagger/internal/crfscorer"
	"github.com/seqtag/seqtag/tagger/internal/scan"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// Method trains and loads the scorer of a stage.WordSegmenter, which to users is a CRF like any other.
var Method = stage.Method{
	Name: crfscorer.Name, ReadsColumns: true, Iterates: true, Takes: stage.Is[crfscorer.Tuning], Prepare: prepare, Load: load,
}

func load(r *wire.Reader, d *stage.Definition, _ []stage.Function) (stage.Scorer, error) {
	m := loadModel(r, d.Resources.Lexicon)
	return m, r.Err()
}

// Describe implements stage.Scorer.
func (m *model) Describe() stage.Description {
	return stage.Description{Method: crfscorer.Name, Weights: m.weights, Columns: 1}
}

// Transition implements stage.Scorer. No score is for a pair of labels.
func (*model) Transition(_, _ int) float64 { return 0 }

// NewAdder implements stage.Scorer.
func (m *model) NewAdder() stage.Adder { return m }

// AddScores implements stage.Adder.
func (*model) AddScores(stage.Lattice, *stage.Instance) error {
	return errors.New("this segmenter weighs whole words, so it has no scores for characters")
}

func prepare(j *stage.Job) (stage.TrainFunc, error) {
	r := &j.Stage.Resources
	switch {
	case j.Base != nil && (j.Templates != "" || j.Gazetteer != nil || j.Clusters != nil):
		return nil, option.Errorf("the initial segmenter weighs whole words, and reads no templates, gazetteer or clusters: "+
			"train without them, or without %v", option.Named("Init"))
	case j.Base != nil:
		r.Lexicon = cmp.Or(j.Base.Resources.Lexicon, j.Lexicon)
		if j.Lexicon != nil && !r.Lexicon.Equal(j.Lexicon) {
			return nil, errors.New("the initial model has a lexicon of its own, which its weights depend on: give no other")
		}
	case j.Lexicon != nil:
		r.Lexicon = j.Lexicon
	default:
		defaults, err := j.Defaults()
		if err != nil {
			return nil, err
		}
		r.Lexicon = defaults.Lexicon
	}
	return func(ctx context.Context) (stage.Scorer, error) { return train(ctx, j) }, nil
}

func train(ctx context.Context, j *stage.Job) (stage.Scorer, error) {
	tuning := stage.TuningOf[crfscorer.Tuning](&j.Settings)
	watch, o := j.Watch(tuning.Patience), chooseOptions(j, tuning)
	examples, gold := make([]example, len(j.Sentences)), j.Gold
	for i := range examples {
		n := j.Sentences[i].Len()
		examples[i], gold = exampleOf(&j.Sentences[i], gold[:n]), gold[n:]
	}
	j.Sentences = nil
	t, err := newTrainer(ctx, examples, o)
	if err != nil {
		return nil, err
	}
	if err := j.CheckMemory(int64(t.size()), t.memory()); err != nil {
		return nil, option.Errorf("%w: raise %v", err, option.Named("MinCount"))
	}
	scoreDev := t.devScorer(j)
	var kept []float64
	var objective float64
	stop := t.train(ctx, func(p stage.Progress) bool {
		objective = p.Objective
		return watch.Step(p, scoreDev, func() { kept = append(kept[:0], t.weights...) })
	})
	if watch.Err != nil || !watch.Started() && stop == crf.Interrupted {
		return nil, watch.Err
	}
	if watch.Conclude(string(stop), objective) {
		t.weights = kept
	}
	m := t.compile(nil)
	j.Logf("objective %.4f, %d non-zero weights", j.Stage.Training.Objective, m.weights)
	return m, nil
}

// The defaults. More iterations gain no accuracy.
const (
	defaultL2             = 0.2
	defaultIterations     = 15
	smallCorpusIterations = 60
	defaultPasses         = 5
	// largeCorpusMinWeight drops the pairs that a large corpus shows once or twice
	// where the other grams already decide.
	largeCorpusMinWeight = 0.5
)

// chooseOptions fills in the defaults, and records and reports the settings.
func chooseOptions(j *stage.Job, given crfscorer.Tuning) options {
	t, fingerprint := &j.Stage.Training, stage.Fingerprint(j.Sentences, 1)
	o := options{lexicon: j.Stage.Resources.Lexicon, minWeight: given.MinWeight, threads: j.Threads}
	defaults := stage.Training{L2: defaultL2, MinCount: 1}
	t.Fingerprints = []uint32{fingerprint}
	switch {
	case j.Repeats(fingerprint):
		j.Logf("init: the same corpus, so training starts again, since a segmenter keeps only the sums of its weights")
		defaults = j.Base.Training
	case j.Base != nil:
		j.Logf("init: another corpus, so the penalties pull towards the initial weights, most on frequent attributes")
		o.init = j.Base.Scorer.(*model)
		t.Fingerprints = nil // starting again on this corpus alone would forget the initial model
	}
	if j.Start != nil {
		defaults = j.Start.Training
	}
	if o.init == nil && o.minWeight == 0 && t.Tokens > stage.LargeCorpus {
		o.minWeight = largeCorpusMinWeight
	}
	t.Trainer, t.WeightSet, t.Seed = cmp.Or(given.Trainer, "lbfgs"), "all", given.Seed
	t.L1, t.L2, t.MinCount = cmp.Or(given.L1, defaults.L1), *cmp.Or(given.L2, &defaults.L2), cmp.Or(given.MinCount, defaults.MinCount)
	o.l1, o.l2, o.minCount, o.seed = t.L1, t.L2, t.MinCount, t.Seed
	switch o.online = t.Trainer == "online"; {
	case o.online:
		o.iterations = cmp.Or(given.Iterations, defaultPasses)
	case t.Tokens < fewestToFold:
		o.iterations = cmp.Or(given.Iterations, smallCorpusIterations)
	default:
		o.iterations = cmp.Or(given.Iterations, defaultIterations)
	}
	j.Logf("model: whole words; lexicon: %d words", o.lexicon.Len())
	j.Logf("settings: trainer %s, l1 %g, l2 %g, min-count %d, iterations at most %d, seed %d, threads %d",
		t.Trainer, t.L1, t.L2, t.MinCount, o.iterations, t.Seed, parallel.Workers(j.Threads))
	return o
}

// exampleOf takes characters with their places in words, as numbers of stage.PlacesInWord.
func exampleOf(s *corpus.Sentence, gold []int32) example {
	e := example{weight: cmp.Or(s.Weight, 1)}
	isOneOf := func(t int, places string) bool {
		return t >= 0 && gold[t] != stage.Unknown && strings.Contains(places, stage.PlacesInWord[gold[t]])
	}
	var text []byte
	for t, character := range s.Words {
		bond := scan.Free
		if isOneOf(t, "BS") || isOneOf(t-1, "ES") {
			bond = scan.Cut
		} else if isOneOf(t, "ME") || isOneOf(t-1, "BM") {
			bond = scan.Joined
		}
		// A corpus of words has lost the space between two Latin ones.
		if bond == scan.Cut && t > 0 && ascii.IsAlnum(s.Words[t-1][0]) && ascii.IsAlnum(character[0]) {
			text = append(text, ' ')
			e.bonds = append(e.bonds, scan.Cut)
		}
		text = append(text, character...)
		e.bonds = append(e.bonds, bond)
		for len(e.bonds) < len(text) {
			e.bonds = append(e.bonds, scan.Joined)
		}
	}
	e.text = string(text)
	return e
}

// devScorer returns a way to score the current weights, which compiles only the grams of the dev corpus.
func (t *trainer) devScorer(j *stage.Job) func() (float64, error) {
	wanted := make([]bool, len(t.nodes))
	for i := range j.Dev {
		symbols := appendSymbols(nil, t.scanAll(nil, strings.Join(j.Dev[i].Words, "")))
		t.match(symbols, func(_ int, id uint32) { wanted[id] = true })
	}
	return func() (float64, error) {
		m := t.compile(wanted)
		return j.ScoreDev(context.Background(), func(_, i int) (path []int, _ error) {
			words, at := m.AppendWords(nil, strings.Join(j.Dev[i].Words, "")), 0
			for _, character := range j.Dev[i].Words {
				for len(words) > 1 && words[0].End <= at {
					words = words[1:]
				}
				place := stage.PlaceByEdges(at <= words[0].Start, at+len(character) >= words[0].End)
				path = append(path, slices.Index(stage.PlacesInWord, place))
				at += len(character)
			}
			return path, nil
		})
	}
}
