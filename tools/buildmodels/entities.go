package main

import (
	_ "embed"
	"slices"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/tagger"
)

// The Chinese templates read no tags, which halves their time. The data makes up for it.
var (
	//go:embed zh-entities.template
	chineseTemplates string
	//go:embed en-entities.template
	englishTemplates string
)

// How many characters of raw text the large models label.
const chineseTaught, englishTaught = 3_700_000, 3_600_000

// chineseEntities takes its conventions from the gold sentences, and its breadth from the far more that zh-large labels.
func (b *build) chineseEntities(tags *tagger.Tagger) *tagger.Tagger {
	raw := b.mostNovelFirst(tags, "zh-raw/wiki.txt.gz", "zh-raw/news.txt.gz", "zh-raw/kdconv.txt.gz", "zh-raw/crosswoz.txt.gz",
		"zh-raw/laws.txt.gz", "zh-raw/tatoeba.txt.gz")
	sentences := slices.Concat(
		b.labelled(1, "zh-entities-uner", "zh-entities-uner-dev"),
		b.taught("zh", raw, chineseTaught, 0.5),
		read(b.labelledPath("zh-entities-written.jsonl"), corpus.Options{Format: corpus.Spans}, 0.1))
	// L1 sets the size of the stage.
	o := tagger.Options{Init: tags, Templates: chineseTemplates, Reads: "upos", L1: 0.36, L2: new(0.2), Iterations: 70, MinWeight: 0.07}
	return train(sentences, o)
}

// englishEntities reads no tags: they add time, and no accuracy to what the clusters give.
func (b *build) englishEntities(tags *tagger.Tagger) *tagger.Tagger {
	raw := b.mostNovelFirst(tags, "en-raw/wiki.txt.gz", "en-raw/news.txt.gz", "en-raw/oanc.txt.gz")
	sentences := slices.Concat(
		b.labelled(3, "en-entities-uner", "en-entities-uner-dev"),
		b.labelled(1, "en-entities-wikigold", "en-entities-twitter", "en-entities-wnut"),
		b.labelled(0.5, "en-entities-crossner", "en-entities-filings"),
		b.labelled(0.3, "en-entities-written"),
		b.taught("en", raw, englishTaught, 0.5))
	sentences = slices.Concat(sentences, varied(sentences, 3, withWordAsCompany(sentences)),
		varied(sentences, 10, inLowerCase), varied(sentences, 40, inCapitals), varied(sentences, 100, withEmoji("O")))
	o := tagger.Options{Init: tags, Templates: englishTemplates, Reads: "none", Unknown: unknown,
		L1: 0.33, L2: new(0.4), Iterations: 70, MinWeight: 0.09}
	return train(sentences, o)
}
