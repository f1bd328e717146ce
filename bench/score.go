package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger/eval"
)

// readLabels returns the last field of every line that has one.
func readLabels(path string) (labels []string) {
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		line = strings.TrimSpace(line)
		if line != "" {
			labels = append(labels, line[strings.LastIndexAny(line, " \t")+1:])
		}
	}
	return labels
}

// accuracy is the percentage of right labels, for so many copies of gold.
func accuracy(gold []corpus.Sentence, copies int, labels []string) float64 {
	var want []string
	for _, s := range gold {
		want = append(want, s.Labels...)
	}
	if len(labels) != copies*len(want) {
		log.Fatalf("got %d labels for %d tokens", len(labels), copies*len(want))
	}
	right := 0
	for i, label := range labels {
		if label == want[i%len(want)] {
			right++
		}
	}
	return 100 * float64(right) / float64(len(labels))
}

// readWords returns the words of every line that has some.
func readWords(path string) (sentences [][]string) {
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		if words := strings.Fields(line); len(words) > 0 {
			sentences = append(sentences, words)
		}
	}
	return sentences
}

// pkuF1 is the word F1 of a split of pku_test, as a percentage.
func (b *bench) pkuF1(sentences [][]string) float64 {
	gold := readWords(b.corpusPath(pkuGold))
	if len(sentences) != len(gold) {
		log.Fatalf("got %d sentences for %d", len(sentences), len(gold))
	}
	var words eval.Words
	for i := range gold {
		check(words.Add(gold[i], nil, sentences[i], nil, nil))
	}
	return 100 * must(words.Report()).Words.F1
}

const (
	pkuText = "peoples-daily/pku_test.utf8"
	pkuGold = "peoples-daily/pku_test_gold.utf8"
)

func describeF1(f1 float64) string { return fmt.Sprintf("word F1 %.2f", f1) }
