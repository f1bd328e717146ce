// Command buildmodels trains the built-in models from the open corpora, gse's
// dictionary and Unihan. docs/models.md says where to get them.
//
//	go run -C tools ./buildmodels -corpora DIR
package main

import (
	"context"
	"flag"
	"log"
	"path/filepath"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
)

func main() {
	corpora := flag.String("corpora", "", "the folder that holds ewt, gsd, gsdsimp and zh-extra")
	unihan := flag.String("unihan", "/usr/share/unicode/Unihan_Variants.txt.bz2", "Unihan's table of variants")
	out := flag.String("out", "../tagger", "the folder that holds the packages zh and en")
	flag.Parse()
	log.SetFlags(0)
	if *corpora == "" || flag.NArg() > 0 {
		log.Fatal("usage: buildmodels -corpora DIR [-unihan FILE] [-out DIR]")
	}
	must(0, english(folder(*corpora)).Save(filepath.Join(*out, "en", "en.model")))
	must(0, chinese(folder(*corpora), *unihan).Save(filepath.Join(*out, "zh", "zh.model")))
}

func english(corpora folder) *tagger.Tagger {
	return train(corpora.read(1, "ewt/train.conllu", "ewt/dev.conllu"), tagger.Options{Label: "upos", L1: 0.05, L2: new(0.3)})
}

// A folder holds the corpora.
type folder string

// read returns the sentences of the named files, each counting weight times.
func (f folder) read(weight float64, names ...string) (all []corpus.Sentence) {
	for _, name := range names {
		all = append(all, must(corpus.ReadFile(filepath.Join(string(f), name), corpus.Options{}))...)
	}
	for i := range all {
		all[i].Weight = weight
	}
	return all
}

func train(sentences []corpus.Sentence, o tagger.Options) *tagger.Tagger {
	o.Log = func(line string) { log.Print(line) }
	return must(tagger.Train(context.Background(), sentences, o))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
