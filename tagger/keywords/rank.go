package keywords

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// logOdds says how likely an author is to list a phrase. The weights are rounded from
// a logistic regression on the Chinese abstracts of CSL's dev split.
func (p *phrase) logOdds(characters, documentLength int) float64 {
	share := func(occurrences int32) float64 { return float64(occurrences) / float64(p.count) }
	return -2.3 +
		0.8*math.Log(float64(min(p.leftVariety, p.rightVariety))) +
		0.6*math.Log(float64(1+p.whole)) +
		0.6*math.Log(0.02+p.rarity) +
		1.0*float64(p.last-p.first)/float64(documentLength) +
		-0.3*math.Log(1+float64(p.first)/10) +
		-0.8*share(p.withVerb) +
		-1.2*share(p.endsInAdjective) +
		0.2*share(p.endsInName) +
		-1.0*share(p.glosses) +
		-0.9*float64(max(0, p.length-2)) +
		-1.1*float64(one(characters == 2))
}

// nestedPenalty is what a phrase loses for each better one that it holds or lies in.
const nestedPenalty = 0.5

type ranked struct {
	*phrase
	logOdds float64
}

func (d *document) best(top int) []Keyword {
	text := d.reader.text
	d.ranking = d.ranking[:0]
	for i := range d.phrases {
		p := &d.phrases[i]
		if characters := utf8.RuneCountInString(text[p.start:p.end]); characters > 1 {
			d.ranking = append(d.ranking, ranked{p, p.logOdds(characters, d.length)})
		}
	}
	byOdds := func(a, b ranked) int { return cmp.Or(cmp.Compare(b.logOdds, a.logOdds), a.start-b.start, a.end-b.end) }
	slices.SortFunc(d.ranking, byOdds)
	contenders := d.ranking[:min(len(d.ranking), 30)]
	for i := range contenders {
		for _, better := range contenders[:i] {
			if better.holds(contenders[i].phrase) || contenders[i].holds(better.phrase) {
				contenders[i].logOdds -= nestedPenalty
			}
		}
	}
	slices.SortFunc(d.ranking, byOdds)
	keywords := make([]Keyword, min(top, len(d.ranking)))
	for i := range keywords {
		p := d.ranking[i]
		keywords[i] = Keyword{strings.Clone(text[p.start:p.end]), math.Ceil(1e4/(1+math.Exp(-p.logOdds))) / 1e4}
	}
	return keywords
}

func (p *phrase) holds(part *phrase) bool {
	for i := 0; i+part.length <= p.length; i++ {
		if slices.Equal(p.words[i:i+part.length], part.words[:part.length]) {
			return true
		}
	}
	return false
}
