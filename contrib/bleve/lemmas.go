package seqbleve

import (
	"slices"
	"strings"
	"sync"

	"github.com/seqtag/seqtag/internal/memo"
	"github.com/seqtag/seqtag/tagger"
	"github.com/seqtag/seqtag/tagger/en"
)

// A lemmatiser gives the lemmas of folded English words. A query has no sentence to show whether rose
// is a form of rise, so a document's word is indexed with its lemma alone as well as in its place.
// A nil lemmatiser leaves every word as it is.
type lemmatiser struct {
	tags *tagger.Tagger
	// Tags are far cheaper than lemmas, so a word is lemmatised once for each part that it may play.
	byItself, asNoun, asVerb func(word string) string
}

var english = sync.OnceValues(func() (*lemmatiser, error) {
	tags, err := en.Load()
	if err == nil {
		tags, err = tags.WithStage("upos")
	}
	if err != nil {
		return nil, err
	}
	lemmas, err := tags.WithStage("lemma")
	after := func(context ...string) func(string) string {
		return memo.Of(1<<17, func(word string) string {
			labels, err := lemmas.TagWords(append(slices.Clip(context), word))
			if err != nil {
				return word
			}
			return strings.ToLower(labels[len(context)])
		})
	}
	return &lemmatiser{tags, after(), after("the"), after("they")}, err
})

// mayInflect leaves out short words, which are as often abbreviations: US is no form of we.
func mayInflect(word string) bool {
	return len(word) > 2 && !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}

// alone returns the lemma of a word outside any sentence.
func (l *lemmatiser) alone(word string) string {
	if l == nil || !mayInflect(word) {
		return word
	}
	return l.byItself(word)
}

// inPlace returns the lemmas of the pieces that are verbs or plural nouns in their sentences.
func (l *lemmatiser) inPlace(text string, pieces []piece) map[span]string {
	if l == nil {
		return nil
	}
	lemmas := map[span]string{}
	var tokens []tagger.Token
	for len(pieces) > 0 {
		start, n := pieces[0].start, 1
		for n < len(pieces) && pieces[0].class != ideograph && pieces[n].class != ideograph {
			n++
		}
		if tokens = tokens[:0]; n > 1 {
			tokens, _ = l.tags.AppendTags(tokens, text[start:pieces[n-1].end]) // should it fail, each still has its lemma alone
		}
		for _, t := range tokens {
			switch place := (span{start + t.Start, start + t.End}); {
			case !mayInflect(t.Text):
			case t.Label == "VERB":
				lemmas[place] = l.asVerb(t.Text)
			case t.Label == "NOUN" && strings.HasSuffix(t.Text, "s"):
				lemmas[place] = l.asNoun(t.Text)
			}
		}
		pieces = pieces[n:]
	}
	return lemmas
}
