package main

import (
	"compress/gzip"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
)

func (b *build) english() *tagger.Tagger {
	b.label("en", "en-clusters.tsv")
	b.labelEntities("en")
	model := b.stage("en-upos", b.englishTags)
	model = b.stage("en-xpos", func() *tagger.Tagger { return b.pennTags(model) })
	model = b.stage("en-lemma", func() *tagger.Tagger { return b.englishLemmas(model) })
	model = b.stage("en-entities", func() *tagger.Tagger { return b.englishEntities(model) })
	return must(model.WithStage("upos"))
}

func (b *build) englishTags() *tagger.Tagger {
	o := tagger.Options{Label: "upos", Clusters: b.clusters("en"), L1: 0.05, L2: new(0.2), Iterations: 60, MinWeight: 0.03}
	return train(b.englishTreebanks("upos", "SYM"), o)
}

func (b *build) pennTags(model *tagger.Tagger) *tagger.Tagger {
	o := tagger.Options{Init: model, Label: "xpos", L1: 0.05, L2: new(0.2), Iterations: 60, MinWeight: 0.03}
	return train(b.englishTreebanks("xpos", "NFP"), o)
}

// englishTreebanks counts GUM for less, since the tags follow EWT where the two differ.
func (b *build) englishTreebanks(column, emojiTag string) []corpus.Sentence {
	sentences := slices.Concat(b.goldColumn(column, 1, "ewt/train.conllu", "ewt/dev.conllu"), b.goldColumn(column, 0.6, "gum/open.conllu.gz"))
	return slices.Concat(sentences, varied(sentences, 20, withEmoji(emojiTag)), varied(sentences, 5, withOtherNumbers))
}

// englishLemmas reads no Penn tags, which would double its time for no more accuracy.
func (b *build) englishLemmas(model *tagger.Tagger) *tagger.Tagger {
	sentences := slices.Concat(b.goldColumn("lemma", 1, "ewt/train.conllu", "ewt/dev.conllu"), b.goldColumn("lemma", 0.6, "gum/open.conllu.gz"))
	list := b.listedLemmas()
	dropSlips(sentences, list)
	return must(train(sentences, tagger.Options{Init: model, Label: "lemma", Reads: "upos", Lemmas: list}).WithStage("upos"))
}

// dropSlips leaves out a lemma that starts as its listed form does, but is no word: the treebanks have "flead" for "fled".
func dropSlips(sentences []corpus.Sentence, list []tagger.Lemma) {
	isWord := map[string]bool{}
	for _, l := range list {
		isWord[l.Form], isWord[l.Lemma] = true, true
	}
	for _, s := range sentences {
		for t, lemma := range s.Labels {
			if form := s.Words[t]; isWord[form] && !isWord[lemma] && len(lemma) > 2 && strings.HasPrefix(form, lemma[:3]) {
				s.Labels[t] = "_"
			}
		}
	}
}

// listedLemmas reads rows of a form, a class and its lemmas, which a slash separates.
func (b *build) listedLemmas() (lemmas []tagger.Lemma) {
	f := must(os.Open(filepath.Join(b.corpora, "lexicons/en-lemmas.csv.gz")))
	defer f.Close()
	for _, row := range must(csv.NewReader(must(gzip.NewReader(f))).ReadAll()) {
		if strings.Contains(row[0], " ") { // as no token does
			continue
		}
		for lemma := range strings.SplitSeq(row[2], "/") {
			lemmas = append(lemmas, tagger.Lemma{Form: row[0], Tag: strings.ToUpper(row[1]), Lemma: lemma})
		}
	}
	return lemmas
}
