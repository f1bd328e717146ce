package main

import (
	"slices"

	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/tagger"
)

// chinese trains on one script only: the lexicon folds the other into it.
func (b *build) chinese() *tagger.Tagger {
	b.stage("zh-treebanks", b.treebankTeacher)
	b.label("en", "en-clusters.tsv") // for the Latin names in Chinese text
	b.label("zh", "zh-clusters.tsv")
	model := b.stage("zh-split", b.chineseWords)
	model = b.stage("zh-upos", func() *tagger.Tagger { return b.chineseTags(model) })
	model = b.stage("zh-entities", func() *tagger.Tagger { return b.chineseEntities(model) })
	return must(model.WithStage("upos"))
}

func (b *build) chineseWords() *tagger.Tagger {
	words := must(lexicon.New(readEntries(b.labelledPath("zh-lexicon.tsv")), b.variants()))
	sentences := b.labelled(1, "zh-words-crosswoz", "zh-words-everyday", "zh-words-gsdsimp", "zh-words-kdconv",
		"zh-words-laws", "zh-words-pud", "zh-words-tatoeba", "zh-words-wiki", "zh-tags-chat", "zh-words-news")
	return train(sentences, tagger.Options{Task: tagger.TaskSegment, Lexicon: words, L1: 0.1, L2: new(1.0), Iterations: 6})
}

func (b *build) chineseTags(words *tagger.Tagger) *tagger.Tagger {
	sentences := b.labelled(1, "zh-tags-gsdsimp", "zh-tags-pud", "zh-tags-everyday", "zh-tags-crosswoz",
		"zh-tags-kdconv", "zh-tags-tatoeba", "zh-tags-laws", "zh-tags-wiki", "zh-tags-chat", "zh-tags-terms")
	sentences = append(sentences, varied(sentences, 4, withJoinedClassifier)...)
	o := tagger.Options{Task: tagger.TaskTag, Init: words, Label: "upos", Unknown: unknown, Clusters: b.clusters("zh"),
		L1: 0.2, L2: new(1.0), Iterations: 30, MinWeight: 0.05}
	return train(sentences, o)
}

// chineseEntities takes its conventions from the gold sentences, and its breadth from the far more labelled ones.
func (b *build) chineseEntities(tags *tagger.Tagger) *tagger.Tagger {
	sentences := slices.Concat(
		b.labelled(1, "zh-entities-uner"),
		b.labelled(0.1, "zh-entities-pud", "zh-entities-everyday", "zh-entities-crosswoz", "zh-entities-kdconv",
			"zh-entities-tatoeba", "zh-entities-laws", "zh-entities-wiki", "zh-entities-terms"))
	english := b.labelled(1, "en-entities-ewt", "en-entities-twitter", "en-entities-wiki")
	sentences = slices.Concat(sentences, varied(sentences, 6, withLatinName(namesIn(english))),
		varied(b.labelled(0.2, "zh-tags-terms"), 1, withLatinTerm(termsIn(english))))
	o := tagger.Options{Init: tags, Unknown: unknown, L2: new(1.2), Iterations: 40, MinWeight: 0.02}
	return train(sentences, o)
}
