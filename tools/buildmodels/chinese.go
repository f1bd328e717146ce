package main

import (
	"github.com/seqtag/seqtag/features/lexicon"
	"github.com/seqtag/seqtag/tagger"
)

// chinese trains on one script only: the lexicon folds the other into it.
func (b *build) chinese() *tagger.Tagger {
	b.labelEntities("zh")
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
