package main

import (
	"encoding/json"
	"fmt"
	"log"
	"regexp"
	"slices"
	"strconv"
)

// A toolkit is us or CRFsuite, behind the calls that the CRF rows share.
type toolkit interface {
	name() string
	// dependencies are the files on which a calibration depends.
	dependencies(t *task) []string
	// train with 0 iterations runs to the trainer's own stop.
	train(t *task, model string, threads, iterations int, settings []string) sample
	// objectives has the exact objective by iteration, where the log gives one.
	objectives(s sample) map[int]float64
	outcome(s sample, model string) (objective float64, weights int)
	// input is the file of a split that this toolkit reads.
	input(s split) string
	// tag writes a line that ends in its label for each token.
	tag(input, model, labels string, threads int) sample
	// label times tagging alone, with the model open and nothing written.
	label(input, model string) sample
}

type seqtag struct{ *bench }

func (seqtag) name() string { return "seqtag" }

func (k seqtag) dependencies(t *task) []string {
	return []string{k.tagger(), t.template, t.train.columns}
}

func (k seqtag) train(t *task, model string, threads, iterations int, settings []string) sample {
	args := []string{"train", "-o", model, "--format", "columns", "--task", "tag", "--template", t.template,
		"--threads", strconv.Itoa(threads)}
	if iterations > 0 {
		args = append(args, "--iterations", strconv.Itoa(iterations))
	}
	return k.launch(threads, k.tagger(), slices.Concat(args, settings, []string{t.train.columns})...)
}

// Stochastic passes are numbered with the iterations, but their lines begin with "pass".
func (seqtag) objectives(s sample) map[int]float64 {
	return byIteration(s.Log, `(?m)^iteration (\d+)\s+objective ([\d.]+)`)
}

func (k seqtag) outcome(_ sample, model string) (float64, int) {
	var info struct {
		Objective float64
		Weights   int
	}
	check(json.Unmarshal(output(k.tagger(), "inspect", "--json", model), &info))
	return info.Objective, info.Weights
}

func (seqtag) input(s split) string { return s.columns }

func (k seqtag) tag(input, model, labels string, threads int) sample {
	return k.launch(threads, k.tagger(), "tag", "-m", model, "--format", "columns",
		"--threads", strconv.Itoa(threads), "-o", labels, input)
}

func (k seqtag) label(input, model string) sample {
	return k.launch(1, k.worker("columns"), model, input)
}

type crfsuite struct {
	*bench
	cutoffSeconds float64 // 0 is never
}

func (crfsuite) name() string { return "CRFsuite" }

func (k crfsuite) dependencies(t *task) []string { return []string{k.peers.Extension, t.train.items} }

// The first setting is the algorithm.
func (k crfsuite) train(t *task, model string, _, iterations int, settings []string) sample {
	args := append([]string{"train", t.train.items, model, settings[0], fmt.Sprint(k.cutoffSeconds)}, settings[1:]...)
	if iterations > 0 {
		args = append(args, fmt.Sprint("max_iterations=", iterations))
	}
	return k.launch(1, k.crfsuite(), args...)
}

func (crfsuite) objectives(s sample) map[int]float64 {
	return byIteration(s.Log, `Iteration #(\d+) \*+\nLoss: ([\d.]+)`)
}

func (k crfsuite) outcome(s sample, _ string) (float64, int) {
	objectives := k.objectives(s)
	return objectives[len(objectives)], int(numbers(s.Log, `Number of active features: (\d+)`)[0])
}

func (crfsuite) input(s split) string { return s.items }

func (k crfsuite) tag(input, model, labels string, _ int) sample {
	return k.launch(1, k.crfsuite(), "tag", input, model, labels)
}

func (k crfsuite) label(input, model string) sample {
	return k.launch(1, k.crfsuite(), "tag", input, model)
}

// timedModel is a file for each toolkit, since ours refuses to replace another kind of model.
func (b *bench) timedModel(k toolkit) string { return b.scratch(k.name() + "-timed.model") }

func (b *bench) testLabels(k toolkit, t *task, model string) []string {
	labels := b.scratch("labels")
	k.tag(k.input(t.test), model, labels, 1)
	return readLabels(labels)
}

func (b *bench) testAccuracy(k toolkit, t *task, model string) float64 {
	return accuracy(t.test.sentences, 1, b.testLabels(k, t, model))
}

func byIteration(text, pattern string) map[int]float64 {
	values := map[int]float64{}
	for pair := range slices.Chunk(numbers(text, pattern), 2) {
		values[int(pair[0])] = pair[1]
	}
	return values
}

// numbers returns the groups of every match, of which there must be one.
func numbers(text, pattern string) (found []float64) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		for _, group := range match[1:] {
			found = append(found, must(strconv.ParseFloat(group, 64)))
		}
	}
	if found == nil {
		log.Fatalf("nothing matches %q in:\n%s", pattern, text)
	}
	return found
}
