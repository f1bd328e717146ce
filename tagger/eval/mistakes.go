package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seqtag/seqtag/corpus"
	"github.com/seqtag/seqtag/corpus/scheme"
	"github.com/seqtag/seqtag/tagger/tokenize"
)

// A Mistake is a sentence that was not wholly right.
type Mistake struct {
	File string `json:"file"`
	Line int    `json:"line"` // on which the sentence starts
	Text string `json:"text"`
	// Wanted has what only the gold says, and Found what only the prediction says.
	Wanted []Item `json:"wanted"`
	Found  []Item `json:"found"`
}

// An Item is a word or a span, with its label or type, at some bytes of a Mistake's text.
// A word of a multiword token, as "de" is of "du", has the place of that token.
type Item struct {
	Text  string `json:"text"`
	Label string `json:"label,omitempty"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// Mistakes lists, of the sentences that came through AddAt, those with a wrong span if
// the report scores spans, and otherwise those with a wrong label.
func (r LabelReport) Mistakes() (mistakes []Mistake) {
	if r.source == nil {
		return nil
	}
	l := r.source
	_, spansOf := l.spanReader(scheme.Detect(l.gold, ""))
	if spansOf == nil {
		spansOf = eachToken
	}
	var latest *corpus.Sentence
	var words []Item
	for i, from := range l.origins {
		gold, predicted := spansOf(l.gold[i]), spansOf(l.predicted[i])
		if from.sentence == nil || slices.Equal(gold, predicted) {
			continue
		}
		if from.sentence != latest { // a gap parts a sentence in runs
			latest = from.sentence
			mistakes = append(mistakes, newMistake(latest))
			mistakes[len(mistakes)-1].Text, words = placeWords(latest)
		}
		m := &mistakes[len(mistakes)-1]
		m.Wanted = appendMissing(m.Wanted, gold, predicted, m.Text, words[from.first:])
		m.Found = appendMissing(m.Found, predicted, gold, m.Text, words[from.first:])
	}
	return mistakes
}

// Mistakes lists, of the sentences that came through AddAt, those with a wrong word or label.
func (r WordReport) Mistakes() []Mistake {
	if r.source == nil {
		return nil
	}
	return r.source.mistakes
}

func newMistake(s *corpus.Sentence) Mistake {
	return Mistake{File: s.File, Line: s.Line, Text: s.Text, Wanted: []Item{}, Found: []Item{}}
}

func eachToken(labels []string) []scheme.Span {
	spans := make([]scheme.Span, len(labels))
	for t, label := range labels {
		spans[t] = scheme.Span{Type: label, Start: t, End: t + 1}
	}
	return spans
}

// appendMissing appends those spans of some words that the others, which are in order too, lack.
func appendMissing(dst []Item, spans, others []scheme.Span, text string, words []Item) []Item {
	for _, span := range spans {
		at, starts := slices.BinarySearchFunc(others, span.Start, func(s scheme.Span, t int) int { return cmp.Compare(s.Start, t) })
		if starts && others[at] == span {
			continue
		}
		item := words[span.Start]
		item.Label = span.Type
		if span.End-span.Start > 1 {
			item.End = words[span.End-1].End
			item.Text = text[item.Start:item.End]
		}
		dst = append(dst, item)
	}
	return dst
}

// placeWords returns a sentence's text, or else its words joined, and the words in that.
func placeWords(s *corpus.Sentence) (text string, words []Item) {
	for _, token := range s.Surface() {
		for _, word := range token.Words {
			words = append(words, Item{Text: word, Start: token.Start, End: token.End})
		}
	}
	if words != nil {
		return s.Text, words
	}
	text, places := s.Placed(func() bool { return !tokenize.IsChinese(strings.Join(s.Words, " ")) })
	for t, place := range places {
		words = append(words, Item{Text: s.Words[t], Start: place.Start, End: place.End})
	}
	return text, words
}

// wordMistake compares a sentence with the tokens of its text, given each gold word's partner.
func wordMistake(gold *corpus.Sentence, tokens []tokenize.Token, partners []int) Mistake {
	m := newMistake(gold)
	text, words := placeWords(gold)
	isRight := make([]bool, len(tokens))
	for g, word := range words {
		if gold.Labels != nil {
			word.Label = gold.Labels[g]
		}
		if text != gold.Text { // the words do not spell it, so nothing says where they are
			word.Start, word.End = 0, len(gold.Text)
		}
		if p := partners[g]; p != unmatched && (gold.Labels == nil || tokens[p].Label == word.Label) {
			isRight[p] = true
		} else {
			m.Wanted = append(m.Wanted, word)
		}
	}
	for p, token := range tokens {
		if !isRight[p] {
			m.Found = append(m.Found, Item{token.Text, token.Label, token.Start, token.End})
		}
	}
	return m
}
