package hmmscorer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/seqtag/seqtag/internal/wire"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// Name is what options and model files call the method.
const Name = "hmm"

// Method trains and loads HMMs.
var Method = stage.Method{Name: Name, Takes: stage.Is[Tuning], Prepare: prepare, Load: load}

// Tuning has those fields of tagger.Options that steer an HMM.
type Tuning struct {
	Order     int
	Smoothing *float64
}

// Check implements stage.Tuning.
func (t Tuning) Check(heeded bool) error {
	switch {
	case t.Order < 0 || t.Order > 2:
		return errors.New("the order of an HMM tagger is 1 or 2")
	case t.Smoothing != nil && (!(*t.Smoothing >= 0) || math.IsInf(*t.Smoothing, 0)):
		return errors.New("smoothing must be finite and not negative")
	case !heeded && (t.Order > 1 || t.Smoothing != nil):
		return errors.New("order and smoothing are for the method hmm")
	}
	return nil
}

func prepare(j *stage.Job) (stage.TrainFunc, error) {
	kind, tuning := j.Stage.Kind.Traits(), stage.TuningOf[Tuning](&j.Settings)
	s := Settings{Order: 2, Smoothing: 1, Folds: kind.MarksWords && !kind.Characters}
	if j.Base != nil {
		s = j.Base.Scorer.(*Scorer).Settings
	}
	s.Labels = len(j.Stage.Labels)
	s.Order = cmp.Or(tuning.Order, s.Order)
	s.Smoothing = *cmp.Or(tuning.Smoothing, &s.Smoothing)
	return func(ctx context.Context) (stage.Scorer, error) { return train(ctx, j, s) }, s.check()
}

func train(ctx context.Context, j *stage.Job, s Settings) (stage.Scorer, error) {
	counts, err := count(j, s)
	if err != nil {
		return nil, err
	}
	sc, err := New(s, counts)
	if err != nil || ctx.Err() != nil {
		return nil, cmp.Or(err, ctx.Err())
	}
	j.Logf("settings: order %d, smoothing %g", s.Order, s.Smoothing)
	if len(j.Dev) == 0 {
		return sc, nil
	}
	score, err := scoreDev(ctx, j, sc)
	if err == nil {
		j.Logf("dev score: %.2f", 100*score)
	}
	return sc, err
}

// count adds the corpus to the counts of the base stage, unless they already hold it.
func count(j *stage.Job, s Settings) (counts Counts, err error) {
	counts = NewCounts()
	if j.Base != nil {
		if counts, err = j.Base.Scorer.(*Scorer).counts(); err != nil {
			return counts, err
		}
		j.Stage.Training.Fingerprints = slices.Clip(j.Base.Training.Fingerprints)
	}
	seen := slices.Clone(j.Sentences)
	for i := 0; s.Folds && i < len(seen); i++ {
		seen[i].Words = slices.Clone(seen[i].Words)
		for t, word := range seen[i].Words {
			seen[i].Words[t] = s.seen(word)
		}
	}
	fingerprint := stage.Fingerprint(seen, 1)
	if j.Repeats(fingerprint) {
		j.Logf("init: the model has already counted this corpus, so its counts stay as they are")
		return counts, nil
	}
	j.Stage.Training.Fingerprints = append(j.Stage.Training.Fingerprints, fingerprint)
	gold := j.Gold
	for i, sentence := range seen {
		if err := counts.addSentence(sentence.Words, gold[:sentence.Len()], sentence.Weight); err != nil {
			return counts, fmt.Errorf("sentence %d: %w", i+1, err)
		}
		gold = gold[sentence.Len():]
	}
	return counts, nil
}

func scoreDev(ctx context.Context, j *stage.Job, sc stage.Scorer) (float64, error) {
	st := stage.New(j.Stage, sc)
	return j.ScoreDev(ctx, func(_, i int) ([]int, error) {
		_, path, err := st.Decode(&j.Dev[i], nil)
		return path, err
	})
}

// Store implements stage.Scorer.
func (sc *Scorer) Store(w *wire.Writer) {
	w.Int(sc.Order)
	w.Float64(sc.Smoothing)
	w.Bool(sc.Folds)
	sc.words.store(w)
	w.Set(sc.spellings)
	wire.Put(w, sc.trigrams)
	wire.Put(w, sc.trigramCounts)
	wire.Put(w, sc.labelTotals)
	wire.Put(w, sc.guesser.prior)
	sc.guesser.votes.store(w)
	wire.Put(w, sc.readyRows)
	wire.Put(w, sc.ready)
}

func load(r *wire.Reader, d *stage.Definition, _ []stage.Function) (stage.Scorer, error) {
	labels := len(d.Labels)
	sc := &Scorer{Settings: Settings{Labels: labels, Order: r.Int(), Smoothing: r.Float64(), Folds: r.Bool()}}
	sc.words = loadTally(r, labels)
	sc.spellings = r.Set()
	sc.trigrams = wire.View[int32](r)
	sc.trigramCounts = wire.View[float64](r)
	sc.labelTotals = wire.View[float64](r)
	sc.guesser.prior = wire.View[float64](r)
	sc.guesser.votes = loadTally(r, labels)
	sc.readyRows = wire.View[int32](r)
	sc.ready = wire.View[float64](r)

	strays := func(end int32) bool { return end != 0 && (int(end) < labels || int(end) > len(sc.ready)) }
	r.Require(sc.check() == nil && sc.trigramsAreSound() && len(sc.labelTotals) == labels && len(sc.guesser.prior) == labels)
	r.Require(len(sc.readyRows) == sc.words.size()+1 && !slices.ContainsFunc(sc.readyRows, strays))
	return sc.withPairs(), r.Err()
}
