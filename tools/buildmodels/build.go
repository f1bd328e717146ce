package main

import (
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/features"
	"github.com/seqtag/seqtag/tagger"
)

// unknown marks a label on which the teachers disagree.
const unknown = "_"

// A build knows where the data and the cache are.
type build struct {
	corpora, cache, lac, python, unihan string
	hasProgram                          bool
}

// gold returns the sentences of files among the corpora, each counting weight times.
func (b *build) gold(weight float64, names ...string) []corpus.Sentence {
	return b.goldColumn("", weight, names...)
}

// goldColumn is like gold, with the labels of the named column.
func (b *build) goldColumn(label string, weight float64, names ...string) (all []corpus.Sentence) {
	for _, name := range names {
		all = append(all, read(filepath.Join(b.corpora, name), corpus.Options{Label: label}, weight)...)
	}
	return all
}

// labelled is like gold, for the column files that the teachers wrote.
func (b *build) labelled(weight float64, names ...string) (all []corpus.Sentence) {
	for _, name := range names {
		all = append(all, read(b.labelledPath(name+".tsv"), corpus.Options{Format: corpus.Columns}, weight)...)
	}
	return all
}

// written is like labelled, for a file of spans.
func (b *build) written(weight float64, name string) []corpus.Sentence {
	return read(b.labelledPath(name+".jsonl"), corpus.Options{Format: corpus.Spans}, weight)
}

func (b *build) labelledPath(name string) string { return filepath.Join(b.cache, "labelled", name) }

func (b *build) clusters(language string) *features.Clusters {
	path := b.labelledPath(language + "-clusters.tsv")
	f := must(os.Open(path))
	defer f.Close()
	return must(features.ReadClusters(f, path, ""))
}

func read(path string, o corpus.Options, weight float64) []corpus.Sentence {
	sentences := must(corpus.ReadFile(path, o))
	for i := range sentences {
		sentences[i].Weight = weight
	}
	return sentences
}

// label has the teachers do a job, unless the last file that they write is there.
func (b *build) label(job, last string) {
	if !exists(b.labelledPath(last)) {
		run(b.python, "teachers/label.py", job, "--corpora", b.corpora, "--cache", b.cache, "--tagger", b.program(),
			"--lac", b.lac, "--gse", must(gsePath()))
	}
}

// program builds the command as the checkout now has it, once.
func (b *build) program() string {
	path := must(filepath.Abs(filepath.Join(b.cache, "tagger")))
	if !b.hasProgram {
		run("go", "build", "-C", "..", "-o", path, "./cmd/tagger")
		b.hasProgram = true
	}
	return path
}

func run(program string, args ...string) {
	command := exec.Command(program, args...)
	command.Stdout = os.Stdout
	command.Stderr = os.Stderr
	if err := command.Run(); err != nil {
		log.Fatalf("%s: %v", command, err)
	}
}

// stage returns the model as it stands after a stage, which is trained only if the cache lacks it.
func (b *build) stage(name string, train func() *tagger.Tagger) *tagger.Tagger {
	path := filepath.Join(b.cache, "stages", name+".model")
	if exists(path) {
		log.Printf("%s: kept from an earlier run; delete %s to train it again", name, path)
		return must(tagger.Open(path))
	}
	log.Printf("%s: training", name)
	model := train()
	check(os.MkdirAll(filepath.Dir(path), 0o777))
	check(model.Save(path))
	return model
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func train(sentences []corpus.Sentence, o tagger.Options) *tagger.Tagger {
	o.Log = func(line string) { log.Print(line) }
	return must(tagger.Train(context.Background(), sentences, o))
}
