package main

import (
	_ "embed"
	"slices"

	"github.com/seqtag/seqtag/tagger"
)

// The Chinese templates read no tags, which halves their time. The data makes up for it.
var (
	//go:embed zh-entities.template
	chineseTemplates string
	//go:embed en-entities.template
	englishTemplates string
)

// How many characters of raw text each large model labels.
const taughtCharacters = 10_000_000

// chineseEntities takes its conventions from the gold sentences, and its breadth from the far more that zh-large labels.
func (b *build) chineseEntities(tags *tagger.Tagger) *tagger.Tagger {
	raw := b.mostNovelFirst(tags, "zh-raw/wiki.txt.gz", "zh-raw/news.txt.gz", "zh-raw/kdconv.txt.gz", "zh-raw/crosswoz.txt.gz",
		"zh-raw/laws.txt.gz", "zh-raw/tatoeba.txt.gz")
	sentences := slices.Concat(
		b.labelled(1.5, "zh-entities-uner", "zh-entities-uner-dev"),
		b.taught("zh", raw, taughtCharacters, 0.5),
		b.written(0.18, "zh-entities-written"),
		b.written(0.8, "zh-entities-titles"),
		b.written(0.5, "zh-entities-mentions"))
	// L1 sets the size of the stage, and loses far less than dropping weights afterwards would.
	o := tagger.Options{Init: tags, Templates: chineseTemplates, Reads: "upos", L1: 0.6, L2: new(0.1), Iterations: 80, MinWeight: 0.06}
	return train(sentences, o)
}

// englishEntities reads no tags: they add time, and no accuracy to what the clusters give.
func (b *build) englishEntities(tags *tagger.Tagger) *tagger.Tagger {
	raw := b.mostNovelFirst(tags, "en-raw/wiki.txt.gz", "en-raw/news.txt.gz", "en-raw/oanc.txt.gz")
	sentences := slices.Concat(
		b.labelled(3, "en-entities-uner"), // its dev split leaves too many names unmarked
		b.labelled(1, "en-entities-wikigold", "en-entities-twitter", "en-entities-wnut"),
		b.labelled(0.5, "en-entities-crossner", "en-entities-filings"),
		b.labelled(0.7, "en-entities-written"),
		b.taught("en", raw, taughtCharacters, 0.5))
	sentences = slices.Concat(sentences, varied(sentences, 3, withWordAsCompany(sentences)),
		varied(sentences, 10, inLowerCase), varied(sentences, 40, inCapitals), varied(sentences, 100, withEmoji("O")))
	o := tagger.Options{Init: tags, Templates: englishTemplates, Reads: "none", Unknown: unknown,
		L1: 0.5, L2: new(0.1), Iterations: 100, MinWeight: 0.03}
	return train(sentences, o)
}
