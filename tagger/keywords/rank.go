package keywords

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seqtag/seqtag/internal/keys"
)

// logOdds says how likely an author is to list a phrase. The weights began as
// a logistic regression on the Chinese abstracts of CSL's dev split, and were rounded and adjusted.
func (p *phrase) logOdds(characters, documentLength int) float64 {
	if characters == 1 {
		return math.Inf(-1)
	}
	share := func(occurrences int32) float64 { return float64(occurrences) / float64(p.count) }
	// In a long text, everyday words recur too.
	rarityWeight := 0.6 + 0.6*math.Log(max(1, float64(documentLength)/200))
	return -2.3 +
		0.8*math.Log(float64(min(p.leftVariety, p.rightVariety))) +
		0.6*math.Log(float64(1+p.whole)) +
		rarityWeight*math.Log(0.02+p.rarity) +
		1.0*float64(p.last-p.first)/float64(documentLength) +
		-0.3*math.Log(1+float64(p.first)/10) +
		-0.8*share(p.withVerb) +
		-1.2*share(p.endsInAdjective) +
		0.2*share(p.endsInName) +
		-1.0*share(p.glosses) +
		-0.9*float64(max(0, p.terms-2)) +
		-1.1*float64(one(characters == 2))
}

// What a phrase loses for each better one that it holds or lies in, and for one outside which it never occurs.
const (
	nestedPenalty   = 0.3
	fragmentPenalty = 1.0
)

type ranked struct {
	*phrase
	logOdds, penalty float64
}

func (d *document) best(top int) []Keyword {
	text := d.reader.text
	d.ranking = d.ranking[:0]
	for i := range d.phrases {
		p := &d.phrases[i]
		d.ranking = append(d.ranking, ranked{phrase: p, logOdds: p.logOdds(utf8.RuneCountInString(text[p.start:p.end]), d.length)})
	}
	for i := range d.ranking {
		d.penaliseNested(&d.ranking[i])
	}
	d.ranking = slices.DeleteFunc(d.ranking, func(p ranked) bool { return math.IsInf(p.logOdds, -1) })
	slices.SortFunc(d.ranking, func(a, b ranked) int {
		if order := cmp.Compare(b.logOdds-b.penalty, a.logOdds-a.penalty); order != 0 {
			return order
		}
		return cmp.Or(a.start-b.start, a.end-b.end)
	})
	keywords := make([]Keyword, min(top, len(d.ranking)))
	for i := range keywords {
		p := d.ranking[i]
		keywords[i] = Keyword{strings.Clone(text[p.start:p.end]), math.Ceil(1e4/(1+math.Exp(p.penalty-p.logOdds))) / 1e4}
	}
	return keywords
}

// penaliseNested compares a phrase with each shorter one in it, so that the best few do not repeat each other.
func (d *document) penaliseNested(long *ranked) {
	for start := range long.length {
		var key uint64
		for _, word := range long.words[start:long.length] {
			key = keys.Extend(key, word)
			number := d.numbers.Get(key)
			if number == keys.Missing || &d.ranking[number] == long {
				continue
			}
			switch short := &d.ranking[number]; {
			case short.logOdds > long.logOdds:
				long.penalty += nestedPenalty
			case short.count == long.count:
				short.penalty += fragmentPenalty
			default:
				short.penalty += nestedPenalty
			}
		}
	}
}
