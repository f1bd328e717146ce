package main

import (
	"fmt"
	"log"
	"math"
	"strings"
)

const (
	wantedAccuracy = 95.9
	mostPasses     = 15
)

// The likeliest comes first, since its time limits the trials of the others.
var (
	oursOnline = [][]string{
		{"--trainer", "online"},
		{"--trainer", "online", "--weights", "seen"},
	}
	crfsuiteOnline = [][]string{
		{"passive-aggressive"},
		{"passive-aggressive", "feature.possible_transitions=1"},
		{"passive-aggressive", "type=2"},
		{"passive-aggressive", "c=0.1"},
		{"passive-aggressive", "error_sensitive=0"},
		{"averaged-perceptron"},
		{"averaged-perceptron", "feature.possible_transitions=1"},
		{"arow"},
		{"arow", "variance=0.1"},
		{"arow", "variance=0.01"},
		{"l2sgd", "c2=0.5"},
		{"l2sgd", "c2=0.5", "calibration.candidates=1", "calibration.max_trials=2", "calibration.samples=100"},
	}
)

// A recipe is a trainer's settings, and the fewest passes that reach wantedAccuracy.
type recipe struct {
	Settings []string
	Passes   int
}

func (b *bench) online() {
	t, us := b.chunking(), seqtag{b}
	one, two := b.onlineSide(us, t, oursOnline, 1), b.onlineSide(us, t, oursOnline, 2)
	peer := b.onlineSide(crfsuite{bench: b}, t, crfsuiteOnline, 1)
	b.race(one, two, peer)
	for _, ours := range []*side{one, two} {
		printLine(fmt.Sprint("Online training on CoNLL-2000, to accuracy ", wantedAccuracy), ours, peer, speed(ours, peer, 3))
	}
}

func (b *bench) onlineSide(k toolkit, t *task, candidates [][]string, threads int) *side {
	model := b.scratch("timed.model")
	best, _ := cached(b, k.name()+"-online", []any{candidates, wantedAccuracy}, append(k.dependencies(t), t.test.columns), func(string) recipe {
		return b.quickestRecipe(k, t, candidates, model)
	})
	return &side{
		name: k.name(), threads: threads,
		run: func() sample { return k.train(t, model, threads, best.Passes, best.Settings) },
		judge: func(sample) string {
			reached := b.testAccuracy(k, t, model)
			if reached < wantedAccuracy {
				log.Fatalf("%s reached only %.2f, unlike in its calibration", k.name(), reached)
			}
			return fmt.Sprintf("`%s`, %d passes, accuracy %.2f", strings.Join(best.Settings, " "), best.Passes, reached)
		},
	}
}

// quickestRecipe ranks by CPU time, which other work on the machine disturbs least.
func (b *bench) quickestRecipe(k toolkit, t *task, candidates [][]string, model string) (best recipe) {
	least := math.Inf(1)
	for _, settings := range candidates {
		for passes := 1; passes <= mostPasses; passes++ {
			seconds := k.train(t, model, 1, passes, settings).CPUSeconds
			reached := b.testAccuracy(k, t, model)
			log.Printf("%s, %d passes: accuracy %.2f in %s", settings, passes, reached, duration(seconds))
			if reached >= wantedAccuracy && seconds < least {
				best, least = recipe{settings, passes}, seconds
			}
			if seconds >= least {
				break
			}
		}
	}
	if best.Passes == 0 {
		log.Fatalf("%s does not reach accuracy %g in %d passes", k.name(), wantedAccuracy, mostPasses)
	}
	return best
}
