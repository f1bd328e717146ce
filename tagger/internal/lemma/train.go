package lemma

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/gonum/floats"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/internal/keys"
	"github.com/seqtag/seqtag/internal/layer"
	"github.com/seqtag/seqtag/internal/parallel"
	"github.com/seqtag/seqtag/internal/vec"
	"github.com/seqtag/seqtag/models/crf"
	"github.com/seqtag/seqtag/tagger/internal/crfscorer"
	"github.com/seqtag/seqtag/tagger/internal/stage"
)

// The settings of AdaGrad, tuned on held-out Turkish, French and English.
const (
	usualPasses  = 5
	rate         = 0.1
	adaptingRate = 0.03
	squaresFloor = 0.1
	negligible   = 0.02 // a gradient that is not worth a step

	weightsPerReading = 8
	folds             = 10
)

func prepare(j *stage.Job) (stage.TrainFunc, error) {
	t := stage.TuningOf[crfscorer.Tuning](&j.Settings)
	switch {
	case j.Templates != "" || j.Functions != nil || j.Lexicon != nil || j.Gazetteer != nil || j.Clusters != nil || j.Encoder != nil:
		return nil, errors.New("lemmas are learnt from the words and the stages that they read: give no templates, word lists or encoder")
	case t != crfscorer.Tuning{Iterations: t.Iterations, Patience: t.Patience, Seed: t.Seed}:
		return nil, errors.New("l1, l2, min-count, min-weight, weights and trainer are for tags: lemmas take only iterations and a seed")
	}
	return func(ctx context.Context) (stage.Scorer, error) { return train(ctx, j, t) }, nil
}

// A sample is a word of a corpus with its lemma.
type sample struct {
	word
	lemma  string
	weight float64
}

func (s *sample) reading() stage.LemmaEntry {
	return stage.LemmaEntry{Form: s.form, Tag: s.tag, Lemma: s.lemma}
}

func samplesOf(sentences []corpus.Sentence, unknown string) (samples []sample) {
	for i := range sentences {
		s := &sentences[i]
		var b layer.Builder
		columns := []layer.Column{b.Column(s.Words)}
		for _, labels := range s.Extra {
			columns = append(columns, b.Column(labels))
		}
		for t, lemma := range s.Labels {
			if !stage.Unannotated(s, t, unknown) {
				samples = append(samples, sample{lemma: lemma, weight: cmp.Or(s.Weight, 1)})
				samples[len(samples)-1].read(columns, t)
			}
		}
	}
	return samples
}

func train(ctx context.Context, j *stage.Job, t crfscorer.Tuning) (stage.Scorer, error) {
	watch := j.Watch(t.Patience)
	samples, dev := samplesOf(j.Sentences, j.Unknown), samplesOf(j.Dev, j.Unknown)
	readings := readingsOf(samples)
	base, f := &model{alphabet: alphabetOf(readings), weights: []uint8{0}}, fitting{rate: rate}
	if j.Base != nil {
		*base, f.rate = *j.Base.Scorer.(*model), adaptingRate
	}
	base.commonGrade = commonGradeFor(&j.Stage)
	for i := range readings {
		readings[i].edit = base.editOf(readings[i].Form, readings[i].Lemma)
	}
	listed := base.listed(j.Lemmas, readings)
	m := base.with(slices.Concat(readings, listed))
	withList := base.with(listed)

	// Each reading is guessed once with tables that lack it, as a new word will be.
	examples := make([][]example, 1+folds)
	parallel.Do(parallel.Workers(j.Threads), len(examples), func(_, fold int) {
		switch {
		case ctx.Err() != nil:
		case fold == folds:
			examples[fold] = m.choices(samples)
		default:
			others := slices.DeleteFunc(slices.Clone(readings), func(r reading) bool { return foldOf(r.Form, r.Tag) == fold })
			examples[fold] = withList.with(others).guesses(samples, fold)
		}
	})
	f.begin(slices.Concat(examples...), base.weights, len(readings))

	passes, random := cmp.Or(t.Iterations, usualPasses), rand.New(rand.NewPCG(t.Seed, 0))
	j.Stage.Training.Trainer, j.Stage.Training.Seed = "online", t.Seed
	j.Logf("lemmas: %d forms with their tags, and %d listed ones; %d passes", len(readings), len(listed), passes)
	var kept *model
	stop, loss := crf.PassesDone, 0.0
	for pass := 1; pass <= passes && stop == crf.PassesDone; pass++ {
		if ctx.Err() != nil {
			stop = crf.Interrupted
			break
		}
		loss = f.pass(random)
		m = m.weighing(f.weights)
		p := stage.Progress{Iteration: pass, Objective: loss, Stochastic: true, Done: float64(pass) / float64(passes)}
		if !watch.Step(p, func() (float64, error) { return m.accuracy(dev), nil }, func() { kept = m }) {
			stop = crf.Asked
		}
	}
	if !watch.Started() {
		return nil, nil
	}
	if watch.Conclude(string(stop), loss) {
		m = kept
	}
	if len(listed) > 0 {
		m.markExceptions(listed)
		m.tables = base.with(slices.Concat(readings, listed)).tables
	}
	return m, nil
}

func foldOf(form, tag string) int {
	return int(keys.Mix(join(keys.KeyOf(form), keys.KeyOf(tag))) % folds)
}

func isStorable(l stage.LemmaEntry) bool {
	return min(len(l.Form), len(l.Lemma)) > 0 && max(len(l.Form), len(l.Lemma)) <= longestForm && utf8.ValidString(l.Form) && utf8.ValidString(l.Lemma) &&
		!strings.ContainsAny(l.Form+l.Tag+l.Lemma, endOfField+endOfRecords)
}

// readingsOf returns the different ones, the commonest first.
func readingsOf(samples []sample) (readings []reading) {
	counts := map[stage.LemmaEntry]float64{}
	for i := range samples {
		l := samples[i].reading()
		if counts[l] == 0 && isStorable(l) {
			readings = append(readings, reading{LemmaEntry: l})
		}
		counts[l] += samples[i].weight
	}
	for i := range readings {
		readings[i].count = counts[readings[i].LemmaEntry]
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return cmp.Compare(b.count, a.count) })
	return readings
}

// with returns a model that knows some readings too.
func (m *model) with(readings []reading) *model {
	return &model{alphabet: m.alphabet, tables: newTables(m.alphabet, readings, m.tables), commonGrade: m.commonGrade}
}

// listed returns the entries of a word list whose form and tag the readings of a corpus lack.
// Of several lemmas it keeps the one that the corpus has most, or else the first.
func (m *model) listed(list []stage.LemmaEntry, readings []reading) (listed []reading) {
	if len(list) == 0 {
		return nil
	}
	seen := (&model{alphabet: m.alphabet}).with(readings).newProposer()
	counts := map[stage.LemmaEntry]float64{} // of each lemma with its tag
	for _, r := range readings {
		counts[stage.LemmaEntry{Tag: r.Tag, Lemma: r.Lemma}] += r.count
	}
	countOf := func(l stage.LemmaEntry) float64 { return counts[stage.LemmaEntry{Tag: l.Tag, Lemma: l.Lemma}] }
	places := map[stage.LemmaEntry]int{} // of each form with its tag
	for _, l := range list {
		if !isStorable(l) || seen.remember(l.Form, l.Tag) {
			continue
		}
		r := reading{LemmaEntry: l, edit: m.editOf(l.Form, l.Lemma), isListed: true, isRegular: true}
		form := stage.LemmaEntry{Form: l.Form, Tag: l.Tag}
		if i, known := places[form]; !known {
			places[form], listed = len(listed), append(listed, r)
		} else if countOf(l) > countOf(listed[i].LemmaEntry) {
			listed[i] = r
		}
	}
	return listed
}

// markExceptions finds the listed readings that the model would get wrong, which must be remembered.
func (m *model) markExceptions(listed []reading) {
	r := m.newRanker()
	for i := range listed {
		l := &listed[i]
		l.isRegular = r.rank(&word{form: l.Form, tag: l.Tag})[0].lemma == l.Lemma
	}
}

// An example is a choice among candidates.
type example struct {
	features features
	ends     []int // of each candidate's features
	right    int
	weight   float64
}

// appendExample adds the choice among a proposer's candidates, if one of several is right.
func (p *proposer) appendExample(examples []example, s *sample) []example {
	e := example{right: slices.IndexFunc(p.candidates, func(c candidate) bool { return c.lemma() == s.lemma }), weight: min(s.weight, 1)}
	if e.right < 0 || len(p.candidates) < 2 {
		return examples
	}
	var c wordKeys
	c.read(&s.word)
	for i := range p.candidates {
		p.describe(&e.features, &c, &p.candidates[i], i)
		e.ends = append(e.ends, len(e.features))
	}
	return append(examples, e)
}

// choices returns an example for each sample whose form and tag have had several lemmas.
func (m *model) choices(samples []sample) (examples []example) {
	p := m.newProposer()
	for i := range samples {
		p.remember(samples[i].form, samples[i].tag)
		examples = p.appendExample(examples, &samples[i])
	}
	return examples
}

// guesses returns an example for each reading of a fold.
func (m *model) guesses(samples []sample, fold int) (examples []example) {
	p, done := m.newProposer(), map[stage.LemmaEntry]bool{}
	for i := range samples {
		if s := &samples[i]; foldOf(s.form, s.tag) == fold && !done[s.reading()] {
			done[s.reading()] = true
			p.guess(s.form, s.tag)
			examples = p.appendExample(examples, s)
		}
	}
	return examples
}

// A fitting minimises the examples' summed negative log-likelihood.
type fitting struct {
	rate             float64
	examples         []example
	weights, squares []float64
	shares           []float64
}

// begin starts from some weights, which are repeated to fill a larger table.
func (f *fitting) begin(examples []example, weights []uint8, readings int) {
	size := len(weights)
	for size < max(weightsPerReading*readings, 1<<12) {
		size *= 2
	}
	f.examples, f.weights, f.squares = examples, make([]float64, size), make([]float64, size)
	for i := range f.weights {
		f.weights[i] = float64(int8(weights[i%len(weights)])) * step
	}
}

func (f *fitting) pass(random *rand.Rand) (loss float64) {
	mask := uint32(len(f.weights) - 1)
	for _, i := range random.Perm(len(f.examples)) {
		e := &f.examples[i]
		shares, first := vec.Resize(&f.shares, len(e.ends)), 0
		for c, end := range e.ends {
			shares[c] = 0
			for _, feature := range e.features[first:end] {
				shares[c] += f.weights[feature&mask]
			}
			first = end
		}
		logZ := floats.LogSumExp(shares)
		loss += e.weight * (logZ - shares[e.right])
		first = 0
		for c, end := range e.ends {
			gradient := math.Exp(shares[c] - logZ)
			if c == e.right {
				gradient--
			}
			gradient *= e.weight
			for k := first; k < end && math.Abs(gradient) > negligible; k++ {
				at := e.features[k] & mask
				f.squares[at] += gradient * gradient
				f.weights[at] -= f.rate * gradient / math.Sqrt(f.squares[at]+squaresFloor)
			}
			first = end
		}
	}
	return loss
}

// weighing returns a model with m's tables and these weights.
func (m *model) weighing(weights []float64) *model {
	m = &model{alphabet: m.alphabet, tables: m.tables, weights: make([]uint8, len(weights)), commonGrade: m.commonGrade}
	for i, weight := range weights {
		m.weights[i] = uint8(int8(max(min(math.Round(weight/step), math.MaxInt8), math.MinInt8)))
		if m.weights[i] != 0 {
			m.nonZero++
		}
	}
	return m
}

func (m *model) accuracy(samples []sample) float64 {
	r, right := m.newRanker(), 0
	for i := range samples {
		if r.rank(&samples[i].word)[0].lemma == samples[i].lemma {
			right++
		}
	}
	return float64(right) / float64(max(len(samples), 1))
}
