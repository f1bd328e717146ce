package main

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"

	"github.com/seqtag/seqtag/corpus"
)

const peoplesDaily = "peoples-daily/199801.gbk.txt"

// trainOnAllCores is `tagger train` with its defaults, but for any -iterations.
func (b *bench) trainOnAllCores(v version, model string, args ...string) sample {
	command := []string{"train", "-o", model}
	if b.iterations > 0 {
		command = append(command, "--iterations", strconv.Itoa(b.iterations))
	}
	return b.launch(0, v.tagger, slices.Concat(command, args)...)
}

// shortened keeps a run that -iterations cut short from passing for a whole one.
func (b *bench) shortened(work string) string {
	if b.iterations > 0 {
		return fmt.Sprintf("%s, **stopped after %d iterations**", work, b.iterations)
	}
	return work
}

func (b *bench) modelF1(model string) float64 {
	split := b.scratch("words")
	output(b.tagger(), "segment", "-m", model, "-o", split, b.corpusPath(pkuText))
	return b.pkuF1(readWords(split))
}

const peoplesDailyWork = "Training a segmenter and a tagger on People's Daily"

// peoplesDailySide is the whole default training, segmenter and tagger.
func (b *bench) peoplesDailySide(v version) (s *side, model string) {
	model = b.scratch(v.name + "-peoples-daily.model")
	return &side{
		name: v.name, threads: runtime.NumCPU(),
		run:   func() sample { return b.trainOnAllCores(v, model, "--encoding", "gbk", b.corpusPath(peoplesDaily)) },
		judge: func(sample) string { return "PKU " + describeF1(b.modelF1(model)) },
	}, model
}

func (b *bench) peoplesDaily() {
	ours, model := b.peoplesDailySide(b.current())
	old, _ := b.peoplesDailySide(b.baseline())
	if b.preparing {
		return
	}
	b.race(ours, old)
	f1 := b.modelF1(model)
	b.printLine(b.shortened(peoplesDailyWork), ours, old, atMost("time", ours.Seconds, old.Seconds, noWorse),
		ceiling("peak", ours.PeakKB/1024, 600, "MB"), ceiling("file", fileMegabytes(model), 25, "MB"),
		judged(describeF1(f1), "F1 ≥ 96.3", f1 >= 96.3))
}

// peoplesDailyCRFsuite lets CRFsuite follow us in the race, since its cutoff depends on our time.
func (b *bench) peoplesDailyCRFsuite() {
	ours, _ := b.peoplesDailySide(b.current())
	peer := b.crfsuiteSegmenter(ours)
	b.race(ours, peer)
	b.printLine(b.shortened(peoplesDailyWork), ours, peer, speed(ours, peer, 1))
}

// crfsuiteSegmenter learns to segment People's Daily, and not to tag it.
func (b *bench) crfsuiteSegmenter(ours *side) *side {
	t := b.characterTask("pku", "People's Daily characters",
		b.read(peoplesDaily, corpus.Options{Encoding: "gbk"}), b.read(pkuGold, corpus.Options{Format: corpus.Words}))
	model := b.timedModel(crfsuite{})
	return &side{
		name: "CRFsuite, segmenter alone", threads: 1,
		run: func() sample { return crfsuite{b, b.cutoff * ours.Seconds}.train(t, model, 1, 0, crfsuiteL2) },
		judge: func(s sample) string {
			if s.CutOff {
				return "cut off before it converged"
			}
			return describeF1(b.pkuF1(joinCharacters(t.test.sentences, b.testLabels(crfsuite{bench: b}, t, model))))
		},
	}
}

// joinCharacters starts a word at each B or S.
func joinCharacters(sentences []corpus.Sentence, labels []string) [][]string {
	words := make([][]string, len(sentences))
	for i, s := range sentences {
		for t, character := range s.Words {
			if t == 0 || labels[t] == "B" || labels[t] == "S" {
				words[i] = append(words[i], "")
			}
			words[i][len(words[i])-1] += character
		}
		labels = labels[s.Len():]
	}
	return words
}
